"""Rule-based mention detection (Park et al. 2017, Table 12), in each corpus's convention."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from korcoref_allennlp.document import Analysis, Span
from korcoref_allennlp.rules import common, proper
from korcoref_allennlp.rules.characters import characters
from korcoref_allennlp.rules.text import PlainText

Rule = Callable[[PlainText], Iterable[Span]]


class _Rules(NamedTuple):
    """Mentions of `nesting` rules are all kept. Each `filling` rule takes only unclaimed text."""

    nesting: tuple[Rule, ...]
    filling: tuple[Rule, ...] = ()


_GENERAL = _Rules(
    (common.demonstratives, proper.named_entities, proper.entity_parts, proper.titled_names),
    (
        common.pronouns,
        common.reflexives,
        common.questions,
        proper.proper_nouns,
        proper.repeated_names,
        common.antecedent_heads,
        common.people,
        common.repeated_topics,
    ),
)
_BY_DTYPE: dict[str | None, _Rules] = {
    "fiction": _Rules((characters,)),
    "wiki": _Rules(
        (),
        (
            common.pronouns,
            common.back_references,
            proper.dates,
            proper.titles_of_works,
            proper.name_phrases,
            common.demonstratives,
            common.typed_compounds,
            common.antecedent_heads,
            proper.repeated_names,
            common.terms,
        ),
    ),
}


def detect_mentions(text: str, analysis: Analysis, dtype: str | None) -> list[Span]:
    """Mentions without their particles, in text order. `analysis` has all four layers."""
    plain = PlainText(text, analysis)
    rules = _BY_DTYPE.get(dtype, _GENERAL)
    claimed = bytearray(len(plain.text))
    found: set[Span] = set()
    for rule in rules.nesting + rules.filling:
        for start, end in rule(plain):
            if start < end and (rule in rules.nesting or 1 not in claimed[start:end]):
                claimed[start:end] = b"\1" * (end - start)
                found.add((start, end))
    return sorted({plain.original_span(*span) for span in _without_crossings(found)})


def _without_crossings(spans: set[Span]) -> Iterable[Span]:
    """Of two spans that cross, the earlier stays."""
    open_ends: list[int] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            open_ends.append(end)
            yield start, end
