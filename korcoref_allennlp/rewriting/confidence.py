"""The probability that an edit names the right entity.

A link's score is most of it, but a right link can still lead to a wrong name. An archive may hold
weights for the evidence below, which `training.calibration` learns on held-out documents.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from korcoref_allennlp.document import Detail, Span
from korcoref_allennlp.rewriting.entities import Named
from korcoref_allennlp.rewriting.entity_types import phrase_type
from korcoref_allennlp.rewriting.naming import is_list
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader

_PERSONAL = ("그", "그녀", "그분", "걔", "걘")
_SEVERAL = re.compile(r"들$|[와과,·] ?\S|\d ?[명개곳]|^[두세네] | 및 | 등")
# How many of an entity's mentions before an edit are read.
_RECENT = 12
_SENTENCE_END = re.compile(r"[.?!]\s|\n")
_READ = 300  # characters of a sentence


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(probability / (1 - probability))


def evidence(
    kind: str,
    link: float,
    place: Phrase | int,
    entity: Named,
    details: Mapping[Span, Detail],
    reader: PhraseReader,
) -> dict[str, float]:
    """`link` is the score of the reference at `place`, which for a subject is an offset."""
    name, start = entity.chosen, place if isinstance(place, int) else place.start
    count = bisect_left(entity.spans, (start,))
    earlier = entity.phrases[max(count - _RECENT, 0) : count]
    nearest = next((phrase for phrase in reversed(earlier) if phrase.kind is Kind.NOUN), name)

    def certainty(phrase: Phrase) -> float:
        score = details.get(entity.spans[phrase.position], Detail()).score
        return min(log_odds(score or 1), 3) / 3

    found = {
        kind: 1.0,
        f"{kind} link": log_odds(link),
        "name's link": certainty(name),
        "nearest name's link": certainty(nearest) if nearest.position != name.position else 1,
        "nearest name differs": len(set(nearest.text) & set(name.text)) < min(2, len(nearest.text)),
        "nearest name is a part": nearest.text != name.text and nearest.text in name.text,
        "proper name": entity.is_proper,
        "other names": entity.other_names,
        "mentions": math.log(min(len(entity.spans), 8)),
        "name has a clause": any(m.tag in ("JKS", "JKO", "JKB", "EC") for m in name.morphemes),
        "name is a list": is_list(name),
        "name has a modifier": any(m.tag in ("JKG", "ETM") for m in name.morphemes),
        "name comes first": name.position == 0,
    }
    if isinstance(place, int):
        weakest = min((certainty(p) for p in earlier if p.kind is Kind.NOUN), default=1)
        return (
            found | {"subject's weakest link": weakest} | _subject(place, entity, earlier, reader)
        )
    return found | _agreement(kind, place, entity, reader)


def _subject(
    start: int, entity: Named, earlier: Sequence[Phrase], reader: PhraseReader
) -> dict[str, float]:
    sentence = _SENTENCE_END.split(reader.text[start : start + _READ], maxsplit=1)[0]
    last = earlier[-1] if earlier else entity.chosen
    tags = (
        reader.index.morphemes[i].tag for i in reader.index.covering((start, start + len(sentence)))
    )
    return {
        f"subject {entity.type}": 1.0,
        "subject in a new paragraph": reader.text.find("\n", last.end, start) >= 0,
        "subject after a reference": last.kind is not Kind.NOUN,
        "subject's name in its sentence": any(
            len(w) > 1 and w in sentence for w in entity.label.split()
        ),
        "subject beside another": "JKS" in tags,
        "subject's words": min(len(entity.label.split()), 6) / 3,
    }


def _agreement(kind: str, phrase: Phrase, entity: Named, reader: PhraseReader) -> dict[str, float]:
    name, head = entity.chosen, phrase.morphemes[-1].form
    own, named = phrase_type(phrase, reader), phrase_type(name, reader)
    plural = phrase.text.endswith("들") or phrase.text.startswith("이들")
    return {
        "name comes later": phrase.position < name.position,
        "bare 이": phrase.text == "이",
        "plural": plural,
        "number differs": plural != bool(_SEVERAL.search(name.text)),
        "pronoun for a person": phrase.text in _PERSONAL and named == "person",
        "pronoun for no person": phrase.text in _PERSONAL and named not in ("person", None),
        "types differ": kind == "phrase" and len({own, named} - {None}) > 1,
        "thing for a person": kind == "phrase" and own != "person" and named == "person",
        "noun in the name": kind == "phrase" and head in name.text,
    }


def probability(found: Mapping[str, float], weights: Mapping[str, float]) -> float:
    total = sum(weights.get(name, 0) * value for name, value in found.items())
    return (1 + math.tanh(total / 2)) / 2
