"""The coreference model's loss (Park 2023, equations 17 to 20), and a batch's mean."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch.nn import functional

from korcoref_allennlp.modules.pointer import last_only, pointer_loss


def mean_loss(
    losses: torch.Tensor, mask: torch.Tensor, weight: torch.Tensor | None
) -> torch.Tensor:
    weights = mask if weight is None else mask * weight.unsqueeze(1)
    return (losses * weights).sum() / weights.sum().clamp(min=1)


@dataclass
class CoreferenceLoss:
    # Of the antecedent, the start and the sentence.
    weights: tuple[float, float, float]
    all_antecedents: bool
    distillation: float

    def __call__(
        self,
        output: Mapping[str, torch.Tensor],
        earlier: torch.Tensor,
        sentences: torch.Tensor,
        labels: Mapping[str, torch.Tensor],
    ) -> torch.Tensor:
        """Shape: (batch, nouns). `earlier` says which nouns each may point at."""
        antecedent, start = output["antecedent_log_probs"], output["start_log_probs"]
        entities = labels["gold_entities"]
        correct = (entities.unsqueeze(1) == entities.unsqueeze(2)) & earlier
        correct &= (entities >= 0).unsqueeze(2)
        correct = correct if self.all_antecedents else last_only(correct)
        # One pointer has one start, so a head with several takes the longest mention's.
        gold_start = last_only(labels["gold_starts"])
        losses = [pointer_loss(antecedent, correct), pointer_loss(start, gold_start)]
        soft = [torch.zeros_like(losses[0])] * 3
        if "teacher_starts" in labels:
            for i, (name, own) in enumerate([("antecedents", antecedent), ("starts", start)]):
                teacher = labels[f"teacher_{name}"]
                soft[i] = -(teacher * own[..., : teacher.size(-1)]).sum(-1)
                losses[i] = torch.lerp(losses[i], soft[i], self.distillation)
        if (sentence := output.get("sentence_log_probs")) is not None:
            membership = functional.one_hot(sentences + 1, sentence.size(-1))[..., 1:]
            losses.append(pointer_loss(sentence, correct.float() @ membership.float() > 0))
        if "gold_weights" in labels:
            linking, starting = labels["gold_weights"].unbind(-1)
            # Where the labels say nothing, only teachers teach.
            parts = zip(losses, soft, (linking, starting, linking), strict=False)
            losses = [torch.where(w == 0, taught, x * w) for x, taught, w in parts]
        weighted = zip(self.weights, losses, strict=False)
        return torch.stack([factor * loss for factor, loss in weighted]).sum(0)
