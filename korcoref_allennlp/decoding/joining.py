"""Carries entities across the passages of a long document.

Each passage's entities join at most one entity from before, and two earlier entities never merge,
so one wrong link cannot fuse two characters for the length of a novel. The evidence is the mentions
that overlapping passages share, and the names that each entity has gone by.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Detail, Document, SentenceScores, Span


class Joiner:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._entity_of: dict[Span, int] = {}
        self._details: dict[Span, Detail] = {}
        self._sentence_scores: list[SentenceScores] = []
        self._bearers: dict[str, Counter[int]] = defaultdict(Counter)
        self._entities = 0

    def add(self, passage: Passage, predicted: Document) -> None:
        """Takes the passages in order. A mention belongs to the first passage that covers it."""

        def shift(span: Span) -> Span:
            return span[0] + passage.offset, span[1] + passage.offset

        for group in predicted.groups:
            entity = self._entities
            self._entities += 1
            for span in group:
                if span[1] > passage.context:
                    head, score = predicted.details.get(span, Detail())
                    self._entity_of[shift(span)] = entity
                    self._details[shift(span)] = Detail(head and shift(head), score)

    def document(self) -> Document:
        groups = defaultdict(list)
        for span, entity in self._entity_of.items():
            groups[entity].append(span)
        return self._document.with_clusters(groups.values(), self._details)
