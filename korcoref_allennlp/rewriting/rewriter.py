"""Makes a document's edits: each one that could be made, then those that the options ask for."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from korcoref_allennlp.analysis.interfaces import complete
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.markup import readable
from korcoref_allennlp.analysis.morphology import MorphemeIndex
from korcoref_allennlp.analysis.speech import split_before_quotations
from korcoref_allennlp.document import Analysis, Detail, Document, Entity, Replacement, Span
from korcoref_allennlp.rewriting.brackets import quoted_spans
from korcoref_allennlp.rewriting.confidence import evidence, probability
from korcoref_allennlp.rewriting.entities import Entities, Named
from korcoref_allennlp.rewriting.entity_types import is_unlikely
from korcoref_allennlp.rewriting.options import DEFAULT_KINDS, Options
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader
from korcoref_allennlp.rewriting.references import Namer
from korcoref_allennlp.rewriting.selection import equated
from korcoref_allennlp.rewriting.styles import annotated, in_markup
from korcoref_allennlp.rewriting.subjects import insertion
from korcoref_allennlp.rewriting.substitution import Name, substitute

# What `rewrite` has always done, for a caller who gives no options.
_PLAIN = Options(DEFAULT_KINDS - {"title"})


def rewrite(
    document: Document, analysis: Analysis | None = None, options: Options = _PLAIN
) -> Document:
    """A copy with `entities`, `replacements` and a head for each mention.

    `analysis` is the document's complete analysis in Kiwi's tags, for a caller who has it already.
    """
    if not document.groups and not options.aliases:
        return replace(document, entities=(), replacements=())
    text = readable(document.text)
    if analysis is None:
        analysis = complete(replace(document, text=text), KiwiAnalyzer())
        analysis = split_before_quotations(text, analysis)
    reader = PhraseReader(text, analysis)
    document, forms = options.aliases.applied(document, text, reader.index)
    editor = _Editor(document, analysis, reader, forms, options)
    edits = editor.edits()
    threshold = options.min_edit_score
    return replace(
        document,
        details=dict(_with_heads(document, reader.index)),
        entities=tuple(
            Entity(entity.label, len(entity.spans)).but(type=entity.type)
            for entity in editor.entities.named[: len(document.clusters)]
        ),
        replacements=tuple(e for e in edits if e.score is None or e.score >= threshold),
        withheld=tuple(e for e in edits if e.score is not None and e.score < threshold),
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


class _Editor:
    def __init__(
        self,
        document: Document,
        analysis: Analysis,
        reader: PhraseReader,
        forms: dict[Span, str],
        options: Options,
    ) -> None:
        self._document, self._reader, self._options = document, reader, options
        self._sentences, self._forms = analysis.sentences or (), forms
        self._omitted = [
            item
            for item in document.omitted or ()
            if item.role == "subject" and "subject" in options.kinds
        ]
        alone = {item.antecedent for item in self._omitted}.intersection(document.singletons)
        groups = [*document.clusters, *((span,) for span in sorted(alone))]
        self.entities = Entities(groups, reader, forms, document.details)

    def edits(self) -> list[Replacement]:
        """In text order. Of two that overlap, the first stays."""
        quoted = self._options.keep_quotations and quoted_spans(self._document.text)
        edges = [edge for start, end in quoted or () for edge in (start + 1, end)]
        edits, position = [], 0
        for edit in sorted(chain(self._references(), self._subjects()), key=lambda e: e[:2]):
            if edit.start >= position and not bisect_right(edges, edit.start) % 2:
                edits.append(edit)
                position = edit.end
        return edits

    def _references(self) -> Iterator[Replacement]:
        reader, named = self._reader, self.entities.named
        kept = set(chain(*(equated(e.phrases, e.chosen, self._sentences, reader) for e in named)))
        aliased = {i for i, entity in enumerate(named) if self._forms.keys() & entity.spans}
        namer = Namer(reader, aliased)
        for phrase in self.entities.references:
            entity, link = named[phrase.cluster], self._score(phrase)
            if (phrase.start, phrase.end) in kept or is_unlikely(
                phrase, entity.chosen, link, reader
            ):
                continue
            name, kind = namer(phrase, entity, predicted=link is not None)
            if name and kind in self._options.kinds and (edit := self._written(phrase, name)):
                yield self._described(edit, name, kind, link, phrase, entity)

    def _written(self, phrase: Phrase, name: Name) -> Replacement | None:
        text = self._document.text
        if self._options.style == "annotate":
            return annotated(phrase, name.text, text)
        edit = substitute(phrase, name, self._reader, len(text))
        return edit and in_markup(edit, phrase, name.text, text, self._reader.text)

    def _subjects(self) -> Iterator[Replacement]:
        named, clusters = self.entities.named, len(self._document.clusters)
        numbers = {span: i for i, entity in enumerate(named) for span in entity.spans}
        for item in self._omitted:
            number = numbers[item.antecedent]
            entity, cluster = named[number], number if number < clusters else None
            if entity.name is None or entity.chosen.kind is Kind.DEMONSTRATIVE:
                continue
            if edit := insertion(item, entity.name, cluster, self._reader.text, self._sentences):
                if self._options.style == "annotate":
                    edit = edit._replace(text=f"({edit.text.rstrip()}) ")
                edit = in_markup(
                    edit, None, entity.name.text, self._document.text, self._reader.text
                )
                yield self._described(edit, entity.name, "subject", item.score, None, entity)

    def _score(self, phrase: Phrase) -> float | None:
        span = self.entities.named[phrase.cluster].spans[phrase.position]
        return self._document.details.get(span, Detail()).score

    def _described(
        self,
        edit: Replacement,
        name: Name,
        kind: str,
        link: float | None,
        phrase: Phrase | None,
        entity: Named,
    ) -> Replacement:
        edit = edit.but(name=name.text, kind=kind)
        if link is None:
            return edit
        for score in self._inner_scores(entity.inner if kind != "title" else ()):
            link *= score
        place, weights = phrase or edit.start, self._options.edit_weights
        found = evidence(kind, link, place, entity, self._document.details, self._reader)
        return edit.but(score=probability(found, weights) if weights else link, evidence=found)

    def _inner_scores(self, inner: Iterable[Phrase]) -> Iterator[float]:
        """A name such as 그의 형 is only as sure as the reference inside it."""
        return (score for phrase in inner if (score := self._score(phrase)) is not None)
