"""Tells quoted speech from narration."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from korcoref_allennlp.document import Analysis, Morpheme, Span

_QUOTATION = re.compile(r'"[^"\n]+"|“[^“”]+”|(?<![^\n])[\'‘][^\n\'’]+[\'’]')


def quotations(text: str) -> list[Span]:
    """Each direct quotation, with its marks. Single marks count only where they open a line."""
    return [found.span() for found in _QUOTATION.finditer(text)]


def split_before_quotations(text: str, analysis: Analysis) -> Analysis:
    """Kiwi runs on past a full stop where the next sentence opens as "…"고 했다 does."""
    openings = {start for start, _ in quotations(text)}
    cuts = [
        (stop.end, following.start)
        for stop, following in pairwise(analysis.morphemes or ())
        if stop.tag == "SF" and stop.end < following.start and following.start in openings
    ]
    sentences = []
    for start, end in analysis.sentences or ():
        for stop, opening in cuts[bisect_left(cuts, (start,)) : bisect_left(cuts, (end,))]:
            sentences.append((start, stop))
            start = opening
        sentences.append((start, end))
    return replace(analysis, sentences=tuple(sentences))


def quotation_numbers(text: str, morphemes: Sequence[Morpheme]) -> np.ndarray:
    """For each morpheme, the number of the quotation that holds it, or 0."""
    edges = [edge for span in quotations(text) for edge in span]
    passed = np.searchsorted(edges, [morpheme.start for morpheme in morphemes], side="right")
    return (passed + 1) // 2 * (passed % 2)
