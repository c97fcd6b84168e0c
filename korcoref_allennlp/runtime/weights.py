"""Weights as stored: safetensors, in which a large matrix may be int8 with a scale for each row."""

from __future__ import annotations

import numpy as np

SCALE = ".int8_scale"
SMALLEST_PACKED = 100_000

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
