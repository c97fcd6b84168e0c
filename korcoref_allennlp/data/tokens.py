"""Tokens that carry the paper's features."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from allennlp.data import Token

from korcoref_allennlp.analysis.morphology import MorphemeIndex, is_candidate, word_starts
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import Analysis, Labelled

OUTSIDE = "O"


class KoreanToken(Token):
    """A morpheme or a subword. A special token has no `idx`.

    A subword's `text` has its tokenizer's marks (▁, ##). `tag_`, `dep_` and `ent_type_` are its
    morpheme's, and `candidate` is true on the first subword of a noun.
    """

    __slots__ = ("candidate", "dtype", "hint", "starts_entity", "starts_morpheme", "starts_word")

    def __init__(
        self,
        text: str,
        dtype: str | None = None,
        starts_word: bool = False,
        starts_morpheme: bool = False,
        starts_entity: bool = False,
        candidate: bool = False,
        hint: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(text, **kwargs)
        self.dtype = dtype
        self.starts_word = starts_word
        self.starts_morpheme = starts_morpheme
        self.starts_entity = starts_entity
        self.candidate = candidate
        self.hint = hint

    @property
    def special(self) -> bool:
        return self.idx is None

    def piece(self, text: str, text_id: int, start: int, end: int, first: bool) -> KoreanToken:
        """One of this morpheme's subwords."""
        return KoreanToken(
            text,
            self.dtype,
            starts_word=first and self.starts_word,
            starts_morpheme=first,
            starts_entity=first and self.starts_entity,
            candidate=first and self.candidate,
            hint=self.hint,
            idx=start,
            idx_end=end,
            tag_=self.tag_,
            dep_=self.dep_,
            ent_type_=self.ent_type_,
            text_id=text_id,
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


def as_korean(tokens: Sequence[Token]) -> list[KoreanToken]:
    """Reads the features of another reader's tokens from `idx`, `tag_`, `dep_` and `ent_type_`.

    Each token is a morpheme. Without offsets, each is a word as well.
    """
    korean: list[KoreanToken] = []
    end, entity = -1, None
    for token in tokens:
        if not isinstance(token, KoreanToken):
            text = token.text or ""
            start = end + 1 if token.idx is None else token.idx
            label = token.ent_type_
            prefixed = (label or "").startswith(("B-", "I-"))
            kind = label[2:] if prefixed else OUTSIDE if label == "" else label
            token, end, entity = (
                KoreanToken(
                    text,
                    starts_word=start > end,
                    starts_morpheme=True,
                    starts_entity=kind != entity or (prefixed and label[0] == "B"),
                    candidate=is_candidate(text, token.tag_ or ""),
                    idx=start,
                    tag_=token.tag_ or None,
                    dep_=token.dep_ or None,
                    ent_type_=kind,
                ),
                getattr(token, "idx_end", None) or start + len(text),
                kind,
            )
        korean.append(token)
    return korean
