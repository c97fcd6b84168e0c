"""Steps that both pointer models take around the start pointer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from korcoref_allennlp.data.pointers import Layout
from korcoref_allennlp.decoding.spans import Option, best_options


def at_least_one(field: torch.Tensor, value: int = -1) -> torch.Tensor:
    """Pads a batch that has no candidate, so that it needs no path of its own."""
    if field.size(1):
        return field
    return field.new_full((field.size(0), 1, *field.shape[2:]), value)


def mean_loss(
    losses: torch.Tensor, mask: torch.Tensor, weight: torch.Tensor | None
) -> torch.Tensor:
    weights = mask if weight is None else mask * weight.unsqueeze(1)
    return (losses * weights).sum() / weights.sum().clamp(min=1)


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
        sentences[layout.sentences[candidate]].append((candidate, options))
    chosen = []
    for sentence in sentences.values():
        best = best_options([options for _, options in sentence], beam_size)
        chosen += [
            (c, option) for (c, _), option in zip(sentence, best, strict=True) if option.span
        ]
    return chosen
