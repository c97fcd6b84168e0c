"""From the start pointer's probabilities to mentions that do not cross."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from korcoref_allennlp.decoding.spans import Option, best_options
from korcoref_allennlp.features.pointers import Layout


def start_options(layout: Layout, candidate: int, log_probs: np.ndarray, most: int) -> list[Option]:
    """A candidate's likeliest starts. `log_probs` has no column for "none"."""
    distances = np.argsort(-log_probs, kind="stable")[:most].tolist()
    possible = (d for d in distances if log_probs[d] > -1000)
    found = ((float(log_probs[d]), layout.mention(candidate, d)) for d in possible)
    return [Option(log_prob, *mention) for log_prob, mention in found if mention]


def choose(
    layout: Layout, steps: Iterable[tuple[int, Sequence[Option]]], beam_size: int
) -> list[tuple[int, Option]]:
    """For steps in candidate order, the mentions of each sentence's best non-crossing choice."""
    sentences = defaultdict(list)
    for candidate, options in steps:
        sentences[layout.candidates[candidate].sentence].append((candidate, options))
    chosen = []
    for sentence in sentences.values():
        best = best_options([options for _, options in sentence], beam_size)
        chosen += [
            (c, option) for (c, _), option in zip(sentence, best, strict=True) if option.span
        ]
    return chosen
