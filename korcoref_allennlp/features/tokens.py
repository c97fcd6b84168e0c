"""Tokens that carry the paper's features. Their attributes have AllenNLP's names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from korcoref_allennlp.analysis.morphology import MorphemeIndex, is_candidate, word_starts
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import Analysis, Labelled

OUTSIDE = "O"


@dataclass(slots=True)
class KoreanToken:
    """A morpheme or a subword. A `special` token, such as [CLS], has no characters.

    A subword's `text` has its tokenizer's marks (▁, ##). `tag_`, `dep_` and `ent_type_` are its
    morpheme's, and `candidate` is true on the first subword of a noun.
    """

    text: str
    dtype: str | None = None
    idx: int = 0
    idx_end: int = 0
    tag_: str = ""
    dep_: str | None = None
    ent_type_: str | None = None
    hint: str | None = None
    text_id: int | None = None
    starts_word: bool = False
    starts_morpheme: bool = False
    starts_entity: bool = False
    candidate: bool = False
    special: bool = False

    def piece(self, text: str, text_id: int, start: int, end: int, first: bool) -> KoreanToken:
        """One of this morpheme's subwords."""
        return KoreanToken(
            text,
            self.dtype,
            start,
            end,
            self.tag_,
            self.dep_,
            self.ent_type_,
            self.hint,
            text_id,
            starts_word=first and self.starts_word,
            starts_morpheme=first,
            starts_entity=first and self.starts_entity,
            candidate=first and self.candidate,
        )


def _labels(
    index: MorphemeIndex, spans: Sequence[Labelled] | None
) -> Sequence[tuple[str | None, bool]]:
    """Each morpheme's label, and whether its span starts there. Outer spans win."""
    if spans is None:
        return [(None, False)] * len(index.morphemes)
    labels = [(OUTSIDE, False)] * len(index.morphemes)
    for start, end, label in sorted(spans, key=lambda span: span.end - span.start):
        for position, morpheme in enumerate(index.covering((start, end))):
            labels[morpheme] = (label, position == 0)
    return labels


def morpheme_tokens(text: str, analysis: Analysis, dtype: str | None = None) -> list[KoreanToken]:
    morphemes = analysis.morphemes or ()
    index = MorphemeIndex(morphemes)
    relations = _labels(index, analysis.dependencies)
    entities = _labels(index, analysis.named_entities)
    tokens: list[KoreanToken] = []
    for i, starts_word in enumerate(word_starts(text, morphemes)):
        start, end, form, tag = morphemes[i]
        # An omitted copula has no character, and so no label of its own.
        relation = tokens[-1].dep_ if start == end and not starts_word else relations[i][0]
        tokens.append(
            KoreanToken(
                normalise(form),
                dtype,
                starts_word=starts_word,
                starts_morpheme=True,
                starts_entity=entities[i][1],
                candidate=is_candidate(form, tag),
                idx=start,
                idx_end=end,
                tag_=tag,
                dep_=relation,
                ent_type_=entities[i][0],
            )
        )
    return tokens
