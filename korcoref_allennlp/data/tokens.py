"""Our tokens as AllenNLP's, and AllenNLP's as ours."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from allennlp.data import Token

from korcoref_allennlp.analysis.morphology import is_candidate
from korcoref_allennlp.features.tokens import OUTSIDE, KoreanToken


class _Wrapped(Token):
    __slots__ = ("korean",)

    def __init__(self, korean: KoreanToken) -> None:
        known = () if korean.special else ("idx", "idx_end", "tag_", "dep_", "ent_type_")
        super().__init__(
            korean.text, text_id=korean.text_id, **{k: getattr(korean, k) for k in known}
        )
        self.korean = korean


def as_allennlp(tokens: Iterable[KoreanToken]) -> list[Token]:
    return list(map(_Wrapped, tokens))


def as_korean(tokens: Sequence[Token]) -> list[KoreanToken]:
    """Reads the features of another reader's tokens from `idx`, `tag_`, `dep_` and `ent_type_`.

    Each token is a morpheme. Without offsets, each is a word as well.
    """
    korean: list[KoreanToken] = []
    end, entity = -1, None
    for token in tokens:
        if isinstance(token, _Wrapped):
            korean.append(token.korean)
            continue
        text = token.text or ""
        start = end + 1 if token.idx is None else token.idx
        label = token.ent_type_
        prefixed = (label or "").startswith(("B-", "I-"))
        kind = label[2:] if prefixed else OUTSIDE if label == "" else label
        korean.append(
            KoreanToken(
                text,
                idx=start,
                idx_end=getattr(token, "idx_end", None) or start + len(text),
                tag_=token.tag_ or "",
                dep_=token.dep_ or None,
                ent_type_=kind,
                starts_word=start > end,
                starts_morpheme=True,
                starts_entity=kind != entity or (prefixed and label[0] == "B"),
                candidate=is_candidate(text, token.tag_ or ""),
            )
        )
        end, entity = korean[-1].idx_end, kind
    return korean
