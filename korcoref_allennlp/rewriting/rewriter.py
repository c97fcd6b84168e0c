"""Names a document's entities in the order in which they depend on each other, then edits."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from korcoref_allennlp.analysis.interfaces import complete
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.morphology import MorphemeIndex
from korcoref_allennlp.document import Analysis, Detail, Document, Entity, Replacement, Span
from korcoref_allennlp.rewriting.naming import MAX_NAME_LENGTH, choose_name, is_bound
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader, plain_name
from korcoref_allennlp.rewriting.selection import equated, gains
from korcoref_allennlp.rewriting.substitution import Name, pronounce, substitute


def rewrite(document: Document, analysis: Analysis | None = None) -> Document:
    """A copy with `entities`, `replacements` and a head for each mention.

    `analysis` is the document's complete analysis in Kiwi's tags, for a caller who has it already.
    """
    if not document.groups:
        return replace(document, entities=(), replacements=())
    analysis = analysis or complete(document, KiwiAnalyzer())
    reader = PhraseReader(document.text, analysis.morphemes or ())
    rewriter = _Rewriter(document, reader)
    return replace(
        document,
        details=dict(_with_heads(document, reader.index)),
        entities=rewriter.entities(),
        replacements=rewriter.replacements(analysis.sentences or ()),
    )


def _with_heads(document: Document, index: MorphemeIndex) -> Iterator[tuple[Span, Detail]]:
    for span in chain(*document.groups):
        detail = document.details.get(span, Detail())
        if detail.head is None:
            head = span
            if (found := index.head(span)) is not None:
                morpheme = index.morphemes[found]
                head = max(morpheme.start, span[0]), min(morpheme.end, span[1])
            detail = detail._replace(head=head if head[0] < head[1] else span)
        yield span, detail


class _Rewriter:
    def __init__(self, document: Document, reader: PhraseReader) -> None:
        self.reader = reader
        self.clusters = [reader.read(spans, i) for i, spans in enumerate(document.clusters)]
        # The phrases that stand for a name, in text order. Of [[그 집] 주인], only 그 집 does.
        self.references: list[Phrase] = []
        for phrase in sorted(chain(*self.clusters), key=lambda phrase: (phrase.start, phrase.end)):
            repeated = self.references and self.references[-1].start == phrase.start
            if phrase.kind is not Kind.NOUN and not repeated:
                self.references.append(phrase)
        self.chosen = [choose_name(phrases, reader) for phrases in self.clusters]
        # The names that are fit to put into the text, with the pronouns inside them resolved.
        self.names: dict[int, Name] = {}
        self._resolve_names()

    def entities(self) -> tuple[Entity, ...]:
        return tuple(
            Entity(self.names[i].text if i in self.names else self.chosen[i].text, len(phrases))
            for i, phrases in enumerate(self.clusters)
        )

    def replacements(self, sentences: Sequence[Span]) -> tuple[Replacement, ...]:
        kept: set[Span] = set()
        for phrases, name in zip(self.clusters, self.chosen, strict=True):
            kept |= equated(phrases, name, sentences, self.reader)
        wanted = (
            phrase
            for phrase in self.references
            if (phrase.start, phrase.end) not in kept and self._gains(phrase)
        )
        return tuple(self._edits(wanted, len(self.reader.text)))

    def _gains(self, phrase: Phrase) -> bool:
        return gains(phrase, self.chosen[phrase.cluster], self.reader)

    def _edits(self, phrases: Iterable[Phrase], limit: int) -> Iterator[Replacement]:
        position = 0
        for phrase in phrases:
            name = self.names.get(phrase.cluster)
            if name is None or phrase.start < position:
                continue
            if edit := substitute(phrase, name, self.reader, limit):
                position = edit.end
                yield edit

    def _inside(self, name: Phrase) -> list[Phrase]:
        """The references in a name. Even 내 in 내 동생 counts, since the speaker may change."""
        first, last = (
            bisect_left(self.references, offset, key=lambda phrase: phrase.start)
            for offset in (name.start, name.end)
        )
        return [
            phrase
            for phrase in self.references[first:last]
            if phrase.end <= name.end
            and (phrase.start, phrase.end) != (name.start, name.end)
            and (phrase.kind is Kind.PERSONAL or self._gains(phrase))
        ]

    def _resolve_names(self) -> None:
        inside = [self._inside(name) for name in self.chosen]
        order = TopologicalSorter({i: [p.cluster for p in found] for i, found in enumerate(inside)})
        # Names that are defined by each other never become ready, and their pronouns stay.
        with suppress(CycleError):
            order.prepare()
        while ready := order.get_ready():
            for cluster in ready:
                self._resolve_name(self.chosen[cluster], inside[cluster])
            order.done(*ready)

    def _resolve_name(self, name: Phrase, inside: Sequence[Phrase]) -> None:
        if name.kind in (Kind.PRONOUN, Kind.PERSONAL) or is_bound(name):
            return
        parts, position = [], name.start
        for edit in self._edits(inside, name.end):
            parts += [self.reader.text[position : edit.start], edit.text]
            position = edit.end
        head = name.morphemes[-1]
        if head.tag.startswith("NN") and head.start >= position:
            # The form, since the text may have a particle fused into it: 친구 for 친군.
            parts += [self.reader.text[position : head.start], head.form]
            position = name.end
        text = plain_name("".join(parts) + self.reader.text[position : name.end])
        if 0 < len(text) <= MAX_NAME_LENGTH:
            self.names[name.cluster] = pronounce(text, self.clusters[name.cluster], self.reader)
