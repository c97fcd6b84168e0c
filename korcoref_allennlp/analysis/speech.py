"""Tells quoted speech from narration."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from korcoref_allennlp.document import Morpheme, Span

_QUOTATION = re.compile(r'"[^"\n]+"|“[^“”]+”|(?<![^\n])[\'‘][^\n\'’]+[\'’]')


def quotations(text: str) -> list[Span]:
    """Each direct quotation, with its marks. Single marks count only where they open a line."""
    return [found.span() for found in _QUOTATION.finditer(text)]


def quotation_numbers(text: str, morphemes: Sequence[Morpheme]) -> np.ndarray:
    """For each morpheme, the number of the quotation that holds it, or 0."""
    edges = [edge for span in quotations(text) for edge in span]
    passed = np.searchsorted(edges, [morpheme.start for morpheme in morphemes], side="right")
    return (passed + 1) // 2 * (passed % 2)
