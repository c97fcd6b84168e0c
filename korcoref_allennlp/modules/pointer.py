"""A pointer: a softmax over "none" and a noun's options. Column 0 is always "none"."""

from __future__ import annotations

from typing import NamedTuple

import torch

from korcoref_allennlp.modules.scorers import PointerScorer

# Finite, so that sums of masked scores and their gradients stay numbers.
IMPOSSIBLE = -1e4


class Pointer(NamedTuple):
    # Shape: (batch, nouns, 1 + options), IMPOSSIBLE where an option is not open to a noun.
    scores: torch.Tensor
    # Shape: (batch, nouns, 1). The log of the summed odds of tokens that are no option.
    elsewhere: torch.Tensor | None = None

    def plus(self, scores: torch.Tensor) -> Pointer:
        """Adds to every column but "none"."""
        return self._replace(scores=self.scores + torch.nn.functional.pad(scores, (1, 0)))

    def log_probs(self) -> torch.Tensor:
        if self.elsewhere is None:
            return self.scores.log_softmax(-1)
        return torch.cat([self.scores, self.elsewhere], dim=-1).log_softmax(-1)[..., :-1]


def point(
    scorer: PointerScorer,
    sources: torch.Tensor,
    targets: torch.Tensor,
    own: torch.Tensor,
    options: torch.Tensor,
    none: torch.Tensor | None = None,
    everywhere: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
) -> Pointer:
    """`options` are positions in `targets`, or -1. `none` is each row's position for "none".

    In both papers every token competes in the softmax, though most can never be right. That is
    what passing the tokens' mask as `everywhere` does. `bias` is added to each target's score.
    """
    batch, nouns, _ = options.shape
    none = options.new_zeros(batch) if none is None else none
    choices = torch.cat([none.view(batch, 1, 1).expand(batch, nouns, 1), options], dim=-1)
    positions = choices.clamp(min=0)
    elsewhere = None
    if everywhere is None:
        scores = scorer(sources, targets, choices, own)
        if bias is not None:
            scores = scores + bias.gather(2, positions)
    else:
        tokens = torch.arange(targets.size(1), device=targets.device).expand(batch, nouns, -1)
        all_scores = scorer(sources, targets, tokens, own) + (0 if bias is None else bias)
        scores = all_scores.gather(2, positions)
        chosen = torch.where(choices < 0, choices[..., :1], choices)
        others = all_scores.masked_fill(~everywhere.unsqueeze(1), IMPOSSIBLE)
        others = others.scatter(2, chosen, torch.full_like(scores, IMPOSSIBLE))
        elsewhere = others.logsumexp(-1, keepdim=True)
    return Pointer(scores.masked_fill(choices < 0, IMPOSSIBLE), elsewhere)


def with_none(correct: torch.Tensor) -> torch.Tensor:
    """Puts "none" in front of the correct options, as the answer where there is no other."""
    return torch.cat([~correct.any(-1, keepdim=True), correct], dim=-1)


def last_only(correct: torch.Tensor) -> torch.Tensor:
    """Keeps the last correct option of each noun."""
    return correct & (correct.cumsum(-1) == correct.sum(-1, keepdim=True))


def pointer_loss(log_probs: torch.Tensor, correct: torch.Tensor) -> torch.Tensor:
    """Each noun's negative log-likelihood, summed over its correct options (equations 17 to 19)."""
    return -log_probs.masked_fill(~with_none(correct), 2 * IMPOSSIBLE).logsumexp(-1)
