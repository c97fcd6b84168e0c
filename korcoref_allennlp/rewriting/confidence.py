"""The probability that an edit names the right entity.

A link's score is most of it, but a right link can still lead to a wrong name. An archive may hold
weights for the evidence below, which `training.calibration` learns on held-out documents.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

from korcoref_allennlp.document import Detail, Span
from korcoref_allennlp.rewriting.entities import Named
from korcoref_allennlp.rewriting.phrases import Phrase

_PERSONAL = ("그", "그녀", "그분", "걔", "걘")


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(probability / (1 - probability))


def evidence(
    kind: str, link: float, phrase: Phrase | None, entity: Named, details: Mapping[Span, Detail]
) -> dict[str, float]:
    """`link` is the reference's score. An omitted subject has no `phrase`."""
    scores = [details.get(span, Detail()).score for span in entity.spans]
    found = {
        kind: 1.0,
        f"{kind} link": log_odds(link),
        "name's link": min(log_odds(scores[entity.chosen.position] or 1), 3) / 3,
        "proper name": entity.is_proper,
        "other names": entity.other_names,
        "mentions": math.log(min(len(entity.spans), 8)),
    }
    if phrase is None:
        return found | {f"subject {entity.type}": 1.0}
    head = phrase.morphemes[-1].form
    return found | {
        "first mention": phrase.position == 0,
        "name comes later": phrase.position < entity.chosen.position,
        "bare 이": phrase.text == "이",
        "plural": phrase.text.endswith("들"),
        "pronoun for a person": phrase.text in _PERSONAL and entity.type == "person",
        "pronoun for no person": phrase.text in _PERSONAL and entity.type != "person",
        "noun in the name": kind == "phrase" and head in entity.chosen.text,
    }


def probability(found: Mapping[str, float], weights: Mapping[str, float]) -> float:
    total = sum(weights.get(name, 0) * value for name, value in found.items())
    return (1 + math.tanh(total / 2)) / 2
