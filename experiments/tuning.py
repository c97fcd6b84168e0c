"""Chooses a trained system's link threshold on dev, so that no system loses by a bad default."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from korcoref_allennlp import Document
from korcoref_allennlp.pipeline import Pipeline
from korcoref_allennlp.scoring import Scorer

THRESHOLDS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)


def linker(network: Any) -> Any:
    """What holds the `link_threshold` of a network on torch, or None if it has none."""
    holder = getattr(network.model, "clustering", network.model)
    return holder if hasattr(holder, "link_threshold") else None


def climb(score: Callable[[float], float], start: float) -> float:
    """From the threshold nearest to `start`, moves to a neighbour for as long as that gains."""
    scored = cache(lambda i: score(THRESHOLDS[i]))
    at = min(range(len(THRESHOLDS)), key=lambda i: abs(THRESHOLDS[i] - start))
    for step in (-1, 1):
        while 0 <= at + step < len(THRESHOLDS) and scored(at + step) > scored(at):
            at += step
    return THRESHOLDS[at]


def best_threshold(network: Any, dev: Sequence[Document]) -> float:
    """By CoNLL F1 from raw text."""
    holder, pipeline = linker(network), Pipeline(network)
    raw = [Document(gold.text, gold.id, gold.dtype) for gold in dev]

    def score(threshold: float) -> float:
        holder.link_threshold, scorer = threshold, Scorer()
        for gold, predicted in zip(dev, pipeline.run(raw), strict=True):
            if not isinstance(predicted, Document):
                raise predicted
            scorer.add(gold, predicted)
        return scorer.scores()["conll"]

    return climb(score, holder.link_threshold)
