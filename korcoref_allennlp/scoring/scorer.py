"""Adds up the counts of many documents and turns them into scores."""

from __future__ import annotations

from itertools import chain

import numpy

from korcoref_allennlp.document import Document, Span
from korcoref_allennlp.scoring.alignment import MATCHES, Eojeols, align, check_match
from korcoref_allennlp.scoring.corefud import align_heads
from korcoref_allennlp.scoring.counting import (
    CLUSTER_METRICS,
    CONLL_METRICS,
    MENTION_METRICS,
    Clusters,
    Counts,
    cluster_counts,
    mention_counts,
)
from korcoref_allennlp.scoring.pairing import check_same_text

_METRICS = (*CLUSTER_METRICS, *MENTION_METRICS, "omitted")


class Scorer:
    """`counts` is a plain vector: the sum of two scorers' counts is that of all their documents.

    `match` and `singletons` govern the coreference metrics. Mention scores cover every mention.
    """

    def __init__(self, match: str = "head", singletons: bool = False) -> None:
        check_match(match, (*MATCHES, "corefud"))
        self.match = match
        self.singletons = singletons
        self.counts: numpy.ndarray = numpy.zeros(len(_METRICS) * len(Counts._fields))

    def aligned(
        self, gold: Document, predicted: Document
    ) -> tuple[Clusters, Clusters, dict[Span, Span]]:
        """The gold and predicted entities that count, and each predicted mention's partner."""
        check_same_text(gold, predicted)
        keys, responses = (d.groups if self.singletons else d.clusters for d in (gold, predicted))
        if self.match == "corefud":
            return keys, responses, align_heads(gold, predicted, chain(*keys), chain(*responses))
        return keys, responses, align(gold.text, chain(*keys), chain(*responses), self.match)

    def count(self, gold: Document, predicted: Document) -> numpy.ndarray:
        """One document's counts, without adding them."""
        rows = cluster_counts(*self.aligned(gold, predicted)) + mention_counts(
            gold.text, set(chain(*gold.groups)), set(chain(*predicted.groups))
        )
        return numpy.array([*rows, _omitted_counts(gold, predicted)], dtype=float).ravel()

    def add(self, gold: Document, predicted: Document) -> None:
        self.counts = self.counts + self.count(gold, predicted)

    @property
    def has_omitted(self) -> bool:
        """Whether any gold document omits an argument."""
        return bool(self.counts.reshape(len(_METRICS), -1)[-1, 1])

    def scores(self) -> dict[str, float]:
        return scores_from(self.counts)


def _omitted_counts(gold: Document, predicted: Document) -> Counts:
    """One is right when its predicate's eojeol and its antecedent's entity are."""
    if gold.omitted is None:
        return Counts(0, 0, 0, 0)
    eojeols, found = Eojeols(gold.text), predicted.omitted or ()
    entity_of = {span: i for i, group in enumerate(gold.groups) for span in group}
    partners = align(gold.text, entity_of, chain(*predicted.groups)) if found else {}
    wanted = {(eojeols.at(o.end - 1), o.role, entity_of[o.antecedent]) for o in gold.omitted}
    given = {
        (eojeols.at(o.end - 1), o.role, entity_of[partners[o.antecedent]])
        for o in found
        if o.antecedent in partners
    }
    return Counts(len(wanted & given), len(wanted), len(wanted & given), len(found))


def scores_from(counts: numpy.ndarray) -> dict[str, float]:
    """Scores from 0 to 1. A metric's bare name is its F1, and a rate of nothing is 0."""
    scores = {}
    for name, row in zip(_METRICS, counts.reshape(len(_METRICS), -1).tolist(), strict=True):
        recalled, gold, correct, predicted = row
        precision, recall = _ratio(correct, predicted), _ratio(recalled, gold)
        if name != "mention_inner":
            scores[name] = _ratio(2 * precision * recall, precision + recall)
            scores[f"{name}_precision"] = precision
        scores[f"{name}_recall"] = recall
    for side in ("", "_precision", "_recall"):
        scores[f"conll{side}"] = sum(scores[name + side] for name in CONLL_METRICS) / 3
    return scores


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
