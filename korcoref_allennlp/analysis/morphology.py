"""Sejong-tagged morphemes: which can be a head, and where a mention's particles begin."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from korcoref_allennlp.analysis.units import Units
from korcoref_allennlp.document import Labelled, Morpheme, Span

NOUN_TAGS = frozenset({"NNG", "NNP", "NNB", "NP", "NR", "SL", "SH", "SN", "XSN", "W_SERIAL"})
# Pronouns that Kiwi often tags as a determiner or an interjection.
_MISTAGGED_PRONOUNS = frozenset({"그", "얘", "걔", "쟤", "저", "제", "내", "네", "너", "여보"})
_TRAILING_TAGS = frozenset(
    {"JKS", "JKC", "JKG", "JKO", "JKB", "JKV", "JKQ", "JX", "JC"}
    | {"EP", "EF", "EC", "ETN", "ETM", "VCP", "XSV", "XSA", "XSM", "Z_CODA"}
    | {"SF", "SP", "SS", "SSO", "SSC", "SE", "SO"}
)


def is_candidate(form: str, tag: str) -> bool:
    """Whether a morpheme can be the head of a mention."""
    return tag in NOUN_TAGS or (tag in ("MM", "IC") and form in _MISTAGGED_PRONOUNS)


def is_trailing(tag: str) -> bool:
    """Whether a morpheme follows a head without being part of it: a particle, ending or symbol."""
    return tag in _TRAILING_TAGS


def word_starts(text: str, morphemes: Sequence[Morpheme]) -> list[bool]:
    """For each morpheme, whether it is the first of its eojeol."""
    starts, end = [], None
    for morpheme in morphemes:
        starts.append(end is None or any(map(str.isspace, text[end : morpheme.start])))
        end = max(end or 0, morpheme.end)
    return starts


def label_at(spans: Sequence[Labelled], offset: int) -> str:
    i = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return spans[i].label if i >= 0 and offset < spans[i].end else ""


class MorphemeIndex(Units):
    """Finds the morphemes of a character span."""

    def __init__(self, morphemes: Sequence[Morpheme]) -> None:
        super().__init__(morphemes)
        self.morphemes = morphemes

    def head(self, span: Span) -> int | None:
        """The last morpheme of `span` before its particles, or None if it covers no morpheme."""
        covered = self.covering(span)
        return self.last_content(covered) if covered else None

    def last_content(self, indices: range) -> int:
        """The last of these morphemes that is not trailing, or else the last."""
        content = (i for i in reversed(indices) if not is_trailing(self.morphemes[i].tag))
        return next(content, indices[-1])
