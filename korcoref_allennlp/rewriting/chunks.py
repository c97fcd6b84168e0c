"""Cuts a resolved document anywhere, and maps offsets between its two texts."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from korcoref_allennlp.document import Document, Entity, Span


class Chunk(NamedTuple):
    """`start` and `end` count the original text, and `text` is that range rewritten."""

    start: int
    end: int
    text: str
    entities: tuple[Entity, ...]


class Rewritten:
    """A range that ends inside an edit grows to hold all of it.

    An inserted subject belongs to the range that starts at its place.
    """

    def __init__(self, document: Document) -> None:
        self._document, self.text = document, document.resolved
        edits = document.replacements
        growth = [0, *accumulate(len(edit.text) - edit.end + edit.start for edit in edits)]
        self._old = [edit[:2] for edit in edits]
        self._new = [(e.start + growth[i], e.end + growth[i + 1]) for i, e in enumerate(edits)]
        places = [(span, i) for i, cluster in enumerate(document.clusters) for span in cluster]
        places += [(e[:2], e.cluster) for e in edits if e.cluster is not None]
        self._places = sorted((span[0], cluster) for span, cluster in places)

    def resolved_span(self, start: int, end: int) -> Span:
        """Where a range of the original text is in the rewritten one."""
        self._check(start, end, self._document.text)
        return _mapped(start, end, self._old, self._new)

    def original_span(self, start: int, end: int) -> Span:
        """Where a range of the rewritten text, such as a search hit, is in the original."""
        self._check(start, end, self.text)
        return _mapped(start, end, self._new, self._old)

    def chunk(self, start: int, end: int) -> Chunk:
        """A range of the original text, rewritten, with the entities that start a mention in it."""
        span = self.resolved_span(start, end)
        start, end = self.original_span(*span)
        first, last = (bisect_left(self._places, (edge,)) for edge in (start, end))
        clusters = dict.fromkeys(cluster for _, cluster in self._places[first:last])
        entities = tuple(self._document.entities[cluster] for cluster in clusters)
        return Chunk(start, end, self.text[slice(*span)], entities)

    @staticmethod
    def _check(start: int, end: int, text: str) -> None:
        if not 0 <= start <= end <= len(text):
            raise ValueError(f"[{start}, {end}] is not a range in {len(text)} characters")


def _mapped(start: int, end: int, source: Sequence[Span], target: Sequence[Span]) -> Span:
    def moved(offset: int, side: int) -> int:
        """By the last edit that starts before `offset`."""
        last = bisect_right(source, (offset,)) - 1
        if last < 0:
            return offset
        if offset < source[last][1]:
            return target[last][side]
        return offset - source[last][1] + target[last][1]

    return moved(start, 0), moved(end, 1)
