"""The paired bootstrap over documents (Koehn 2004): is one system really better than another?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from korcoref_allennlp.scoring.scorer import scores_from


class Difference(NamedTuple):
    """System A's score minus system B's, and the bounds of its 95% interval."""

    difference: float
    low: float
    high: float


def paired_bootstrap(
    counts_a: Sequence[numpy.ndarray] | numpy.ndarray,
    counts_b: Sequence[numpy.ndarray] | numpy.ndarray,
    metric: str = "conll",
    seed: int = 0,
    samples: int = 10_000,
) -> Difference:
    """Each system brings one `Scorer.count` row for each document, in the same order."""
    a, b = numpy.asarray(counts_a), numpy.asarray(counts_b)
    if a.ndim != 2 or a.shape != b.shape or not len(a):
        raise ValueError(
            f"both systems need one row of counts for each document, not {a.shape} and {b.shape}"
        )

    def difference(times_drawn: numpy.ndarray) -> float:
        return scores_from(times_drawn @ a)[metric] - scores_from(times_drawn @ b)[metric]

    generator, size = numpy.random.default_rng(seed), len(a)
    resampled = [
        difference(numpy.bincount(generator.integers(size, size=size), minlength=size))
        for _ in range(samples)
    ]
    low, high = numpy.percentile(resampled, [2.5, 97.5]).tolist()
    return Difference(difference(numpy.ones(size)), low, high)
