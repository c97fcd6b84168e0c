"""From a document to its analysis and its passages."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from korcoref_allennlp.analysis.interfaces import Analyzer, Tagger, complete
from korcoref_allennlp.analysis.markup import readable
from korcoref_allennlp.analysis.passages import Cutter, Passage
from korcoref_allennlp.analysis.speech import split_before_quotations
from korcoref_allennlp.document import Document


@dataclass(frozen=True)
class Preparation:
    """A passage has at most `max_passage` morphemes, and repeats up to `overlap` of the one before.

    With `by_sentence`, each sentence is a passage.
    """

    version: int
    analyzer: Analyzer
    dependency_tagger: Tagger | None
    entity_tagger: Tagger | None
    max_passage: int
    overlap: int
    by_sentence: bool

    def analysed(self, document: Document) -> Document:
        """The document as a network reads it, with the same offsets and a complete analysis."""
        mended = self.version > 1 and document.analysis.morphemes is None
        if mended:
            document = replace(document, text=readable(document.text))
        analysis = complete(document, self.analyzer, self.dependency_tagger, self.entity_tagger)
        if mended and document.analysis.sentences is None:
            analysis = split_before_quotations(document.text, analysis)
        return replace(document, analysis=analysis)

    def passages(self, analysed: Document, two_sentences: bool = False) -> Iterator[Passage]:
        cutter = Cutter(analysed, analysed.analysis, max(1, self.max_passage // 4))
        if self.by_sentence:
            yield from cutter.sentence_groups(1)
        else:
            yield from cutter.windows(self.max_passage, self.overlap)
        if two_sentences and len(analysed.analysis.sentences or ()) > 2:
            yield from cutter.sentence_groups(2)
