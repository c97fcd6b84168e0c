"""Weights as stored: safetensors, in which a large matrix may be int8 with a scale for each row."""

from __future__ import annotations

import numpy as np

from korcoref_allennlp.runtime import settings

SCALE = ".int8_scale"
SMALLEST_PACKED = 100_000

# Without VNNI, a CPU adds pairs of byte products in 16 bits, which 8-bit weights can overflow.
# These have 7 bits on every CPU, so that results do not depend on it.
_LARGEST_MULTIPLIED = 63

Weights = dict[str, np.ndarray]


def _scales(matrix: np.ndarray, largest: int) -> np.ndarray:
    return np.abs(matrix).max(1, keepdims=True).clip(min=1e-12) / np.float32(largest)


def quantised(matrix: np.ndarray, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Integers up to `largest`, and each row's scale."""
    scale = _scales(matrix, largest)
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


def in_form(weights: Weights, wanted: str) -> np.ndarray:
    """The array that a graph calls `NAME:FORM`."""
    name, _, form = wanted.rpartition(":")
    if form in (settings.ROWS, settings.ROW_SCALES):
        return weights[name if form == settings.ROWS else name + SCALE]
    name, *columns = name.split("/")
    weight = restored(weights, name)
    if columns:
        weight = weight[:, int(columns[0]) :: int(columns[1])].T
    if form == settings.SCALES:
        return _scales(weight, _LARGEST_MULTIPLIED)[:, 0].copy()
    if form == settings.INTEGERS:
        weight = quantised(weight, _LARGEST_MULTIPLIED)[0]
    return weight if form == settings.VALUES else np.ascontiguousarray(weight.T)
