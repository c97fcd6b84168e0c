"""A labelled passage's gold pointers, and how much each candidate's losses count."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter

import numpy as np

from korcoref_allennlp.features.pointers import Layout
from korcoref_allennlp.features.traits import REFERENCES, Form

ALIGNED = "aligned"


def gold_arrays(
    layout: Layout, reach: Counter[str], reference_weight: float
) -> dict[str, np.ndarray]:
    """Counts each mention in `reach`, as `ALIGNED` or under why it is not.

    A head with several mentions keeps every start, and the entity of the one most linked.
    """
    passage, candidates = layout.passage, layout.candidates
    rows = {c.head: row for row, c in enumerate(candidates) if not c.predicate}
    starts = np.zeros((len(candidates), layout.max_mention), dtype=bool)
    entities = np.full(len(candidates), -1, dtype=np.int64)
    groups = sorted(passage.document.groups, key=len, reverse=True)
    entity_of = {span: entity for entity, group in enumerate(groups) for span in group}
    for span, entity in entity_of.items():
        pointer = layout.criterion.pointer(span)
        if pointer is None:
            outcome = "cover no morpheme"
        elif (head := pointer[0]) not in rows:
            outcome = "have a head that is not a candidate noun"
        else:
            row, outcome = rows[head], ALIGNED
            distance = layout.distance(candidates[row], span)
            if entities[row] >= 0:
                outcome = "share their head with another mention"
            elif distance != head - pointer[1]:
                outcome = "were shortened to their sentence or to max_mention"
            elif passage.morphemes[head].end > span[1]:
                outcome = "end inside a morpheme"
            starts[row, distance] = True
            entities[row] = entity if entities[row] < 0 else entities[row]
        if span[1] > passage.context:
            reach[outcome] += 1
    arrays = {"gold_starts": starts, "gold_entities": entities}
    if layout.version > 1:
        predicates = {c.sentence: row for row, c in enumerate(candidates) if c.predicate}
        ends = [end for _, end in passage.document.analysis.sentences or ()]
        for item in passage.document.omitted or ():
            found = predicates.get(bisect_left(ends, item.end))
            if found is not None and item.role == "subject":
                starts[found, 0], entities[found] = True, entity_of[item.antecedent]
        arrays["gold_weights"] = _weights(layout, starts, entities, reference_weight)
    elif passage.document.extra.get("partial") is True:
        raise passage.document.error("partial labels need version 2 of the features")
    return arrays


def _weights(
    layout: Layout, starts: np.ndarray, entities: np.ndarray, reference_weight: float
) -> np.ndarray:
    """Shape: (candidates, 2), for the antecedent and the start. A corpus teaches what it knows."""
    document = layout.passage.document
    labelled = starts.any(1)
    references = np.array([item.form in REFERENCES for item in layout.traits], dtype=bool)
    predicates = np.array([item.form is Form.PREDICATE for item in layout.traits], dtype=bool)
    weights = np.where(references, reference_weight, 1.0)[:, None].repeat(2, 1).astype(np.float32)
    inside = np.zeros(len(layout.passage.morphemes), dtype=bool)
    for row, distance in zip(*starts.nonzero(), strict=True):
        head = layout.candidates[row].head
        inside[head - distance : head + 1] = True
    unmarked = ~labelled & ~inside[[candidate.head for candidate in layout.candidates]]
    if document.extra.get("partial") == "references":
        weights[unmarked & ~references] = 0
    elif document.extra.get("partial") is True:
        weights[~labelled] = 0
        # An entity's first marked mention may have an antecedent that is not marked.
        weights[np.unique(entities, return_index=True)[1], 0] = 0
    if document.extra.get("singletons") is False:
        names = np.array([item.form is Form.NAME for item in layout.traits], dtype=bool)
        weights[unmarked & names, 1] = 0
    if document.omitted is None:
        weights[predicates] = 0
    return weights
