"""Pair features of version 2: whether two candidates agree, and how salient the earlier one is.

Most are paired with the later candidate's form, since 그, 이날 and an omitted subject each look for
something else.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from korcoref_allennlp.features.pairs import SENTENCE_DISTANCES, distances, ids
from korcoref_allennlp.features.traits import Form, Role, Traits, Type

_FORMS, _TYPES, _ROLES = len(Form), len(Type), len(Role)
# The number of values of each feature, in the order that `agreement_features` gives them.
AGREEMENT_SIZES = (
    *(_FORMS * size for size in (_FORMS, _TYPES, _ROLES, 10, 12, 8, 8, 12, 4)),
    _TYPES * _TYPES,
    2 * _ROLES * _ROLES,
)


def _between(counted: np.ndarray, most: int) -> np.ndarray:
    """For each pair, how many `counted` candidates lie between them."""
    through = counted.cumsum(dtype=np.int16)
    return ((through - counted)[:, None] - through).clip(0, most).astype(np.uint8)


def _rivals(types: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """For each pair, how many phrases of the earlier one's type lie between them."""
    people = (types >= Type.PERSON) & (types <= Type.WOMAN)
    types = np.where(people, Type.PERSON, types)
    counted = (types[:, None] == np.arange(_TYPES)) & whole[:, None]
    through = counted.cumsum(0, dtype=np.int16)
    own = through[np.arange(len(types)), types]
    return ((through - counted)[:, types] - own).clip(0, 3).astype(np.uint8)


def _salience(traits: Sequence[Traits]) -> np.ndarray:
    """How often a candidate's name recurs, and whether it is that of the first topic."""
    keys = [item.name or item.noun for item in traits]
    counts = Counter(zip(keys, (item.noun for item in traits), strict=True))
    topics = (k for k, item in zip(keys, traits, strict=True) if k and item.role is Role.TOPIC)
    topic = next(topics, None)
    often = [counts[key, item.noun] for key, item in zip(keys, traits, strict=True)]
    return 2 * np.searchsorted((1, 2, 4), often) + np.array([key == topic for key in keys])


def _names(traits: Sequence[Traits]) -> np.ndarray:
    """2 × how the names relate + whether the nouns are the same."""
    names = [item.name for item in traits]
    whole, initial, noun = ids(names), ids(n[:1] for n in names), ids(t.noun for t in traits)
    given, lengths = ids(name[-2:] for name in names), np.array(list(map(len, names)))
    relation = np.select(
        [
            (lengths == 0)[:, None] | (lengths == 0),
            whole[:, None] == whole,
            (initial[:, None] == initial) & ((lengths == 1)[:, None] | (lengths == 1)),
            given[:, None] == given,
            initial[:, None] == initial,
        ],
        np.arange(5, dtype=np.uint8),
        np.uint8(5),
    )
    return 2 * relation + (noun[:, None] == noun)


def agreement_features(
    traits: Sequence[Traits], sentences: Sequence[int], quotations: np.ndarray
) -> list[np.ndarray]:
    """Each of the shape (candidates, candidates). Each candidate has its quotation's number."""
    forms, types, roles = np.array([item[:3] for item in traits], dtype=np.uint8).T
    apart = distances(np.array(sentences), SENTENCE_DISTANCES)
    quoted = (quotations > 0).astype(np.uint8)
    nouns = forms != Form.PREDICATE
    topics = (roles == Role.TOPIC) & nouns & (quoted == 0)
    whole = nouns & (roles != Role.INNER)

    def by_form(values: np.ndarray, size: int) -> np.ndarray:
        return forms[:, None] * np.uint8(size) + values.astype(np.uint8)

    return [
        by_form(forms, _FORMS),
        by_form(types, _TYPES),
        by_form(roles, _ROLES),
        by_form(apart, 10),
        by_form(2 * _between(topics, 5) + topics, 12),
        by_form(2 * _rivals(types, whole) + whole, 8),
        by_form(_salience(traits), 8),
        by_form(_names(traits), 12),
        by_form(2 * quoted[:, None] + quoted, 4),
        types[:, None] * np.uint8(_TYPES) + types,
        2 * (roles[:, None] * np.uint8(_ROLES) + roles) + (apart == 0),
    ]
