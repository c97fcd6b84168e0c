"""Cuts a passage's subwords into the windows that an encoder reads."""

from __future__ import annotations

import math
from collections.abc import Iterator


def windows(length: int, window: int, margin: int) -> Iterator[tuple[list[int], slice]]:
    """Each window's positions, and the part of it whose states are kept.

    The first and the last of the `length` tokens are special, and every window has both. `margin`
    tokens on each side are only context.
    """
    inner = length - 2
    count = 1 if length <= window else math.ceil(inner / (window - 2 - 2 * margin))
    for i in range(count):
        start, end = inner * i // count, inner * (i + 1) // count
        left, right = max(0, start - margin), min(inner, end + margin)
        # The first window keeps the opening token, and the last the closing one.
        kept = slice(1 + start - left - (i == 0), 1 + end - left + (i == count - 1))
        yield [0, *range(left + 1, right + 1), length - 1], kept
