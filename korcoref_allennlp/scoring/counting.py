"""Each metric's summable counts for one document.

MUC is from Vilain et al. 1995, B³ from Bagga and Baldwin 1998 and CEAF-e from Luo 2005, all as the
CoNLL reference scorer treats mentions that only one side has (Pradhan et al. 2014).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from korcoref_allennlp.document import Span
from korcoref_allennlp.scoring.alignment import Eojeols
from korcoref_allennlp.scoring.assignment import solve_sparse

Clusters = Sequence[Sequence[Span]]
# How many mentions gold entity i shares with predicted entity j.
Shared = Counter[tuple[int, int]]


class Counts(NamedTuple):
    """Recall is `recalled / gold`, and precision `correct / predicted`."""

    recalled: float
    gold: float
    correct: float
    predicted: float


def _muc(gold: Clusters, predicted: Clusters, shared: Shared) -> Counts:
    links = shared.total() - len(shared)
    in_gold, in_predicted = (sum(map(len, side)) - len(side) for side in (gold, predicted))
    return Counts(links, in_gold, links, in_predicted)


def _b3(gold: Clusters, predicted: Clusters, shared: Shared) -> Counts:
    return Counts(
        sum(n * n / len(gold[i]) for (i, _), n in shared.items()),
        sum(map(len, gold)),
        sum(n * n / len(predicted[j]) for (_, j), n in shared.items()),
        sum(map(len, predicted)),
    )


def _ceafe(gold: Clusters, predicted: Clusters, shared: Shared) -> Counts:
    dice = {(i, j): 2 * n / (len(gold[i]) + len(predicted[j])) for (i, j), n in shared.items()}
    similarity = sum(dice[pair] for pair in solve_sparse(dice))
    return Counts(similarity, len(gold), similarity, len(predicted))


class ClusterMetric(NamedTuple):
    """`counts` takes one document's gold entities, its predicted ones, and what they share."""

    title: str
    counts: Callable[[Clusters, Clusters, Shared], Counts]


# A row here reaches `korcoref score`, training, the bootstrap and the experiments.
CLUSTER_METRICS = {
    "muc": ClusterMetric("MUC", _muc),
    "b3": ClusterMetric("B³", _b3),
    "ceafe": ClusterMetric("CEAF-e", _ceafe),
}
CONLL_METRICS = ("muc", "b3", "ceafe")
# With their titles, in the order of `mention_counts`.
MENTION_METRICS = {
    "mention_exact": "exact span",
    "mention_eojeol": "first and last eojeol",
    "mention_outer": "outermost",
    "mention_inner": "inside another",
}


def cluster_counts(
    gold: Clusters, predicted: Clusters, partners: Mapping[Span, Span]
) -> list[Counts]:
    """The counts of `CLUSTER_METRICS`. `partners` maps predicted mentions to gold ones."""
    entity_of = {span: i for i, cluster in enumerate(gold) for span in cluster}
    shared = Counter(
        (entity_of[partners[span]], j)
        for j, cluster in enumerate(predicted)
        for span in cluster
        if span in partners
    )
    return [metric.counts(gold, predicted, shared) for metric in CLUSTER_METRICS.values()]


def mention_counts(text: str, gold: set[Span], predicted: set[Span]) -> list[Counts]:
    """The counts of `MENTION_METRICS`. Of inner mentions, only the recall means anything."""
    eojeols = Eojeols(text)

    def by_eojeol(spans: set[Span]) -> set[Span]:
        return {(eojeols.at(start), eojeols.at(end - 1)) for start, end in spans}

    outer = _outermost(gold)
    return [
        _agreement(gold, predicted),
        _agreement(by_eojeol(gold), by_eojeol(predicted)),
        _agreement(outer, _outermost(predicted)),
        _agreement(gold - outer, predicted),
    ]


def _agreement(gold: set[Span], predicted: set[Span]) -> Counts:
    both = len(gold & predicted)
    return Counts(both, len(gold), both, len(predicted))


def _outermost(spans: set[Span]) -> set[Span]:
    outer, reach = set(), 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > reach:
            outer.add((start, end))
            reach = end
    return outer
