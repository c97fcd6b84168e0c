"""From a character span to the tokens, words or morphemes that it touches."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from korcoref_allennlp.document import Span


class Units:
    """Each unit is a tuple that opens with its start and its end. They are in text order."""

    def __init__(self, units: Sequence[tuple[Any, ...]]) -> None:
        self._starts = [unit[0] for unit in units]
        self._ends = list(accumulate((unit[1] for unit in units), max))

    def covering(self, span: Span) -> range:
        """The indices of the units that share a character with `span`."""
        return range(bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1]))

    def edges(self, span: Span) -> tuple[int, int]:
        """The first and the last of them. The last is before the first if there is none."""
        covered = self.covering(span)
        return covered.start, covered.stop - 1
