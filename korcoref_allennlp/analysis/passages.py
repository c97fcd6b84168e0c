"""Cuts an analysed document into passages, the bounded pieces that a model reads."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

from korcoref_allennlp.document import Analysis, Document, Labelled, Morpheme, Omitted, Span

_Spanned = TypeVar("_Spanned", Morpheme, Labelled)
_CHARACTERS_A_UNIT = 8


def _size(morpheme: Morpheme) -> int:
    """A long morpheme, such as a URL, has many subwords and counts as several."""
    return 1 + len(morpheme.form) // _CHARACTERS_A_UNIT


class Whole(NamedTuple):
    """A labelled document with its analysis, its place in the data, and its number of passages."""

    document: Document
    number: int
    passages: int
    feature_version: int


@dataclass(frozen=True)
class Passage:
    """Whole sentences of a document, as a document of their own with a complete analysis."""

    document: Document
    # Where the text starts in the whole document.
    offset: int
    # How many of the first characters repeat the passage before.
    context: int
    # The first morpheme of each sentence, then the number of morphemes.
    sentence_bounds: tuple[int, ...]
    # Where a reader is asked to say so: what it is a part of.
    whole: Whole | None = None

    @property
    def morphemes(self) -> tuple[Morpheme, ...]:
        return self.document.analysis.morphemes or ()

    @cached_property
    def size(self) -> int:
        return sum(map(_size, self.morphemes))


class Cutter:
    """Sentences of more than `max_sentence` morphemes count as several."""

    def __init__(self, document: Document, analysis: Analysis, max_sentence: int) -> None:
        self._document, self._analysis = document, analysis
        self._morphemes = analysis.morphemes or ()
        starts = {bisect_left(self._morphemes, (start,)) for start, _ in analysis.sentences or ()}
        total = len(self._morphemes)
        before = [0, *accumulate(map(_size, self._morphemes))]
        self._bounds = [0]
        for end in sorted({total, *starts}):
            while (start := self._bounds[-1]) < end:
                fitting = bisect_right(before, before[start] + max_sentence) - 1
                self._bounds.append(min(end, max(start + 1, fitting)))
        self._size_before = [before[bound] for bound in self._bounds]
        self._mentions = sorted(
            (span, entity) for entity, group in enumerate(document.groups) for span in group
        )
        self._entity_of = dict(self._mentions)

    def windows(self, max_morphemes: int, overlap: int) -> Iterator[Passage]:
        """Passages of at most `max_morphemes`, each repeating up to `overlap` of the one before."""
        bounds, own = self._size_before, 0
        while own < len(bounds) - 1:
            context = max(0, min(overlap, max_morphemes - (bounds[own + 1] - bounds[own])))
            first = bisect_left(bounds, bounds[own] - context)
            last = max(own + 1, bisect_right(bounds, bounds[first] + max_morphemes) - 1)
            yield self._passage(first, own, last)
            own = last

    def sentence_groups(self, size: int) -> Iterator[Passage]:
        """Passages of `size` sentences that do not overlap."""
        count = len(self._bounds) - 1
        for first in range(0, count, size):
            yield self._passage(first, first, min(first + size, count))

    def _offset(self, sentence: int) -> int:
        if sentence == len(self._bounds) - 1:
            return len(self._document.text)
        return self._morphemes[self._bounds[sentence]].start if sentence else 0

    def _omitted(self, start: int, end: int, groups: dict[int, list[Span]]) -> Iterator[Omitted]:
        """Those whose entity has an earlier mention in the passage, as their antecedent."""
        omitted = self._document.omitted or ()
        for item in omitted[bisect_left(omitted, (start,)) : bisect_left(omitted, (end,))]:
            mentions = groups.get(self._entity_of[item.antecedent], ())
            earlier = [span for span in mentions if span[1] <= item.start - start]
            if earlier and item.end <= end:
                yield Omitted(item.start - start, item.end - start, earlier[-1], item.role)

    def _passage(self, first: int, own: int, last: int) -> Passage:
        bounds = self._bounds[first : last + 1]
        morphemes = self._morphemes[bounds[0] : bounds[-1]]
        start = self._offset(first)
        end = max(self._offset(last), *(morpheme.end for morpheme in morphemes))

        def shifted(spans: Sequence[_Spanned]) -> tuple[_Spanned, ...]:
            return tuple(s._replace(start=s.start - start, end=s.end - start) for s in spans)

        def layer(spans: tuple[Labelled, ...] | None) -> tuple[Labelled, ...] | None:
            if spans is None:
                return None
            return shifted(spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))])

        analysis = Analysis(
            sentences=tuple(
                (self._morphemes[a].start - start, self._morphemes[b - 1].end - start)
                for a, b in pairwise(bounds)
            ),
            morphemes=shifted(morphemes),
            dependencies=layer(self._analysis.dependencies),
            named_entities=layer(self._analysis.named_entities),
        )
        whole = self._document
        dtype = whole.dtype and whole.dtype.lower()
        document = Document(
            whole.text[start:end],
            whole.id,
            dtype,
            analysis=analysis,
            extra=whole.extra,
            origin=whole.origin,
        )
        if whole.annotated:
            groups: dict[int, list[Span]] = {}
            inside = slice(*(bisect_left(self._mentions, ((edge,),)) for edge in (start, end)))
            for (left, right), entity in self._mentions[inside]:
                if right <= end:
                    groups.setdefault(entity, []).append((left - start, right - start))
            document = document.with_clusters(groups.values())
            if whole.omitted is not None:
                document = document.with_omitted(self._omitted(start, end, groups))
        local_bounds = tuple(bound - bounds[0] for bound in bounds)
        return Passage(document, start, self._offset(own) - start, local_bounds)
