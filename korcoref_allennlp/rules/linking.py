"""A Korean multi-sieve resolver, after Lee et al. 2013, as in the baselines of both papers."""

from __future__ import annotations

from collections.abc import Sequence

from korcoref_allennlp.document import Analysis, Span
from korcoref_allennlp.rules import nominals, pronouns, speakers
from korcoref_allennlp.rules.discourse import Discourse
from korcoref_allennlp.rules.text import PlainText

# The most precise first. Speakers come last, because the narration often names one by a pronoun.
SIEVES = (
    nominals.exact_match,
    nominals.name_and_title,
    nominals.abbreviation,
    nominals.apposition,
    nominals.predicate_noun,
    nominals.head_match,
    speakers.narrator,
    pronouns.demonstratives,
    pronouns.pronouns,
    pronouns.reflexives,
    speakers.speakers,
)


def link_mentions(
    text: str, analysis: Analysis, mentions: Sequence[Span], dtype: str | None
) -> list[list[Span]]:
    """Every given span once, in sorted entities. Spans may include their particles."""
    spans = {(start, end) for start, end in mentions}
    discourse = Discourse(PlainText(text, analysis), spans, dtype)
    for sieve in SIEVES:
        sieve(discourse)
    return discourse.clusters()
