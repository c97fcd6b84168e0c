"""What the rules would answer, as features for a learned model."""

from __future__ import annotations

from typing import NamedTuple

from korcoref_allennlp.analysis.morphology import MorphemeIndex
from korcoref_allennlp.document import Document
from korcoref_allennlp.rules.detection import detect_mentions
from korcoref_allennlp.rules.linking import link_mentions


class Hints(NamedTuple):
    """For each morpheme: its part in the rules' mentions, and the entity that it heads or -1."""

    labels: list[str]
    entities: list[int]


def sieve_hints(document: Document) -> Hints:
    text, analysis, dtype = document.text, document.analysis, document.dtype
    if analysis.dependencies is None or analysis.named_entities is None:
        raise document.error("the sieves feature needs both taggers, or their layers in analysis")
    index = MorphemeIndex(analysis.morphemes or ())
    places, roles = ["outside"] * len(index.morphemes), [""] * len(index.morphemes)
    entities = [-1] * len(index.morphemes)
    groups = link_mentions(text, analysis, detect_mentions(text, analysis, dtype), dtype)
    # Where two mentions share a head, the larger entity has the last word.
    for entity, group in enumerate(sorted(groups, key=len)):
        for position, span in enumerate(group):
            head = index.head(span)
            if head is None:
                continue
            first = index.covering(span)[0]
            for inner in range(first + 1, head + 1):
                places[inner] = "start" if places[inner] == "start" else "inside"
            places[first] = "start"
            roles[head] = " alone" if len(group) == 1 else " later" if position else " first"
            entities[head] = entity
    return Hints([place + role for place, role in zip(places, roles, strict=True)], entities)
