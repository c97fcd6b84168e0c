"""Which morphemes stand for a mention's two ends: Md0 to Md3 (Park et al. 2017, Table 2)."""

from __future__ import annotations

from itertools import pairwise

from korcoref_allennlp.analysis.morphology import MorphemeIndex, is_candidate, word_starts
from korcoref_allennlp.document import Document, Span

FIRST, LAST = 0, -1
# The morpheme of the last eojeol that points, and the morpheme of the first that it points at.
# Md3 points from the head noun at the mention's own first morpheme.
CRITERIA = {"Md0": (FIRST, FIRST), "Md1": (LAST, LAST), "Md2": (LAST, FIRST), "Md3": None}


class Criterion:
    """Translates between a document's spans and pointers from one morpheme to another."""

    def __init__(self, name: str, document: Document) -> None:
        self._ends = CRITERIA[name]
        self._morphemes = document.analysis.morphemes or ()
        self._index = MorphemeIndex(self._morphemes)
        starts = [i for i, new in enumerate(word_starts(document.text, self._morphemes)) if new]
        words = [range(*edges) for edges in pairwise([*starts, len(self._morphemes)])]
        # The morphemes of each morpheme's eojeol.
        self.words = [word for word in words for _ in word]

    def candidates(self) -> list[int]:
        """The morphemes that would point if every noun were a head."""
        nouns = [i for i, m in enumerate(self._morphemes) if is_candidate(m.form, m.tag)]
        return sorted({self.words[i][self._ends[0]] for i in nouns}) if self._ends else nouns

    def pointer(self, span: Span) -> tuple[int, int] | None:
        """The morpheme that points and its target, or None if `span` covers no morpheme."""
        head = self._index.head(span)
        if head is None:
            return None
        start = self._index.covering(span)[0]
        if self._ends is None:
            return head, start
        return self.words[head][self._ends[0]], self.words[start][self._ends[1]]

    def mention(self, source: int, target: int) -> tuple[Span, Span] | None:
        """The span and the head that a pointer stands for, without particles.

        None if it is empty, or starts at the particle or ending of the word before.
        """
        if self._ends is not None:
            source, target = self.words[source][LAST], self.words[target][FIRST]
        if target > self.words[target][FIRST] and self._morphemes[target].tag[:1] in ("J", "E"):
            return None
        start = self._morphemes[target].start
        head = self._index.last_content(range(target, source + 1))
        end = self._morphemes[head].end
        if self._morphemes[head].tag == "XSN" and head > max(target, self.words[head][FIRST]):
            head -= 1  # 학생들, not 들
        head_start = min(max(start, self._morphemes[head].start), end - 1)
        return ((start, end), (head_start, end)) if start < end else None

    def given_head(self, span: Span, pointer: tuple[int, int] | None) -> Span:
        """The head of a given mention: its pointer's, cut to `span`, or else all of `span`."""
        _, (start, end) = (pointer and self.mention(*pointer)) or (span, span)
        start, end = max(span[0], start), min(span[1], end)
        return (start, end) if start < end else span
