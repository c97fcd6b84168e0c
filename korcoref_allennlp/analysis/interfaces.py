"""What an analyzer and a tagger provide, and how they fill in a document's analysis."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace

from korcoref_allennlp.document import Analysis, Document, InputError, Labelled


class Analyzer(ABC):
    """Splits text into sentences and tagged morphemes."""

    @abstractmethod
    def analyse(self, text: str) -> Analysis:
        """The sentences and morphemes of `text`, in its own offsets."""

    def own_tag(self, tag: str) -> str:
        """This analyzer's tag for one that a document brings. Raises InputError if it has none."""
        return tag


class Tagger(ABC):
    """Labels words with their dependency relation, or phrases with their entity type."""

    @abstractmethod
    def tag(self, text: str, analysis: Analysis) -> tuple[Labelled, ...]:
        """Labelled spans in text order. `analysis` has sentences and morphemes."""

    @abstractmethod
    def own_label(self, label: str) -> str:
        """This tagger's label for one that a document brings. Raises InputError if it has none."""


def complete(
    document: Document,
    analyzer: Analyzer,
    dependency_tagger: Tagger | None = None,
    entity_tagger: Tagger | None = None,
) -> Analysis:
    """The document's own analysis in the tools' tag sets, with what it lacks filled in."""
    analysis = document.analysis
    try:
        if analysis.morphemes is not None:
            mapped = tuple(m._replace(tag=analyzer.own_tag(m.tag)) for m in analysis.morphemes)
            analysis = replace(analysis, morphemes=mapped)
        if analysis.morphemes is None or analysis.sentences is None:
            found = analyzer.analyse(document.text)
            analysis = replace(
                analysis,
                morphemes=found.morphemes if analysis.morphemes is None else analysis.morphemes,
                sentences=found.sentences if analysis.sentences is None else analysis.sentences,
            )

        def layer(
            given: tuple[Labelled, ...] | None, tagger: Tagger | None
        ) -> tuple[Labelled, ...] | None:
            if tagger is None:
                return given
            if given is None:
                return tagger.tag(document.text, analysis)
            return tuple(span._replace(label=tagger.own_label(span.label)) for span in given)

        return replace(
            analysis,
            dependencies=layer(analysis.dependencies, dependency_tagger),
            named_entities=layer(analysis.named_entities, entity_tagger),
        )
    except InputError as error:
        raise document.error(error.cause) from None
