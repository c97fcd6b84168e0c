"""What only version 1 of the features uses. Archives of 0.1.0 depend on it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from korcoref_allennlp.document import Morpheme

_OPENING_QUOTES, _CLOSING_QUOTES = "“「『", "”」』"


def quotation_numbers(text: str, morphemes: Sequence[Morpheme]) -> np.ndarray:
    """For each morpheme, the number of the quotation that holds it, or 0."""
    numbers, count, inside, position = [], 0, False, 0
    for morpheme in morphemes:
        for character in text[position : morpheme.end]:
            if character in _OPENING_QUOTES:
                count, inside = count + 1, True
            elif character in _CLOSING_QUOTES:
                inside = False
            elif character == '"':
                # A quote that starts a word opens, so one lost mark does not invert the rest.
                before = text[morpheme.start - 1 : morpheme.start]
                inside = not before.strip() or not (inside or before in ".?!…")
                count += inside
        position = max(position, morpheme.end)
        numbers.append(count * inside)
    return np.array(numbers)
