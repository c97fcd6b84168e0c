"""From antecedent probabilities to entities."""

from __future__ import annotations

import numpy as np


def link(
    antecedents: np.ndarray,
    mentions: np.ndarray,
    link_threshold: float | np.ndarray,
    mention_threshold: float,
) -> list[dict[int, float]]:
    """Entities, each a map from its candidates to their scores.

    `antecedents[t, k]` is the probability that candidate t points at the earlier k, and
    `mentions[t]` that it is a mention. A candidate joins the entity whose members have the most
    probability together, if that passes `link_threshold`. An entity's first member takes the best
    score that a later one gave to it.
    """
    entity_of = np.arange(len(mentions))
    thresholds = np.broadcast_to(link_threshold, len(mentions))
    entities: dict[int, dict[int, float]] = {}
    for candidate in np.flatnonzero(antecedents.sum(1) > link_threshold).tolist():
        totals = np.bincount(entity_of[:candidate], antecedents[candidate, :candidate])
        first = int(totals.argmax())
        if totals[first] > thresholds[candidate]:
            entity_of[candidate] = first
            members = entities.setdefault(first, {first: 0.0})
            members[candidate] = min(1.0, float(totals[first]))
            members[first] = max(members[first], members[candidate])
    linked = {candidate for members in entities.values() for candidate in members}
    found = np.flatnonzero(mentions > mention_threshold).tolist()
    return [*entities.values(), *({c: float(mentions[c])} for c in found if c not in linked)]
