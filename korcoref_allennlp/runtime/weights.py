"""Weights as stored: safetensors, in which a large matrix may be int8 with a scale for each row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from korcoref_allennlp.runtime import settings

SCALE = ".int8_scale"
SMALLEST_PACKED = 100_000

# Without VNNI, a CPU adds pairs of byte products in 16 bits, which 8-bit weights can overflow.
# These have 7 bits on every CPU, so that results do not depend on it.
_LARGEST_MULTIPLIED = 63

Weights = dict[str, np.ndarray]


def quantised(matrix: np.ndarray, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Integers up to `largest`, and each row's scale."""
    scale = np.abs(matrix).max(1, keepdims=True).clip(min=1e-12) / np.float32(largest)
    return np.rint(matrix / scale).astype(np.int8), scale


def packed(weights: Weights) -> Weights:
    """Large matrices become int8. Everything else is small, and stays as it is."""
    result = dict(weights)
    for name, weight in weights.items():
        if weight.dtype.kind == "f" and weight.ndim == 2 and weight.size >= SMALLEST_PACKED:
            result[name], result[name + SCALE] = quantised(weight)
    return result


def restored(weights: Weights, name: str) -> np.ndarray:
    """The weight's values. Bare int8 would load as garbage, without complaint."""
    weight = weights[name]
    if name + SCALE in weights:
        return weight * weights[name + SCALE]
    return weight.astype(np.float32) if weight.dtype == np.float16 else weight


def _matrix(weights: Weights, path: str) -> np.ndarray:
    name, *columns = path.split("/")
    weight = restored(weights, name)
    return weight[:, int(columns[0]) :: int(columns[1])].T if columns else weight


def in_forms(weights: Weights, wanted: Iterable[str]) -> Iterator[np.ndarray]:
    """The array that a graph calls `NAME:FORM`, for each such name."""

    @lru_cache(1)  # in a sorted list, a matrix's integers and scales are neighbours
    def multiplied(name: str) -> tuple[np.ndarray, np.ndarray]:
        return quantised(_matrix(weights, name), _LARGEST_MULTIPLIED)

    for name, _, form in (item.rpartition(":") for item in wanted):
        if form in (settings.ROWS, settings.ROW_SCALES):
            yield weights[name if form == settings.ROWS else name + SCALE]
        elif form == settings.SCALES:
            yield multiplied(name)[1][:, 0].copy()
        elif form == settings.VALUES:
            yield _matrix(weights, name)
        else:
            matrix = multiplied(name)[0] if form == settings.INTEGERS else _matrix(weights, name)
            yield np.ascontiguousarray(matrix.T)
