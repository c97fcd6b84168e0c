"""Beam search for the likeliest set of spans of which no two cross."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from korcoref_allennlp.document import Span


class Option(NamedTuple):
    log_prob: float
    # None is the choice of no mention.
    span: Span | None = None
    head: Span | None = None


def _clash(span: Span, other: Span) -> bool:
    (a, b), (c, d) = span, other
    return a < c < b < d or c < a < d < b or span == other


def best_options(steps: Iterable[Sequence[Option]], beam_size: int) -> list[Option]:
    """One option of each step, with the highest sum. Keep the steps to one sentence.

    A step whose options all clash gives no mention.
    """
    beam: list[tuple[float, tuple[Option, ...]]] = [(0.0, ())]
    for options in steps:
        extended = [
            (total + option.log_prob, (*chosen, option))
            for total, chosen in beam
            for option in options
            if option.span is None
            or not any(other.span and _clash(option.span, other.span) for other in chosen)
        ]
        extended = extended or [(total, (*chosen, Option(0.0))) for total, chosen in beam]
        beam = sorted(extended, key=lambda entry: -entry[0])[:beam_size]
    return list(beam[0][1])
