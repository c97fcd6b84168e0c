"""The registered Metric."""

import torch
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from korcoref_allennlp.document import Document
from korcoref_allennlp.scoring import Scorer


@Metric.register("korcoref")
class CoreferenceScores(Metric):
    """MUC, B³, CEAF-e, their mean and mention F1, from 0 to 1. `match` is "head" or "exact"."""

    default_implementation = "korcoref"

    def __init__(self, match: str = "head", singletons: bool = False) -> None:
        self._scorer = Scorer(match, singletons)

    def __call__(self, predictions: list[Document], gold: list[Document]) -> None:
        """In distributed training, every process must call this for every batch."""
        counts = torch.zeros(len(self._scorer.counts), dtype=torch.float64)
        for predicted, expected in zip(predictions, gold, strict=True):
            counts += torch.from_numpy(self._scorer.count(expected, predicted))
        if is_distributed():
            counts = counts.cuda() if torch.distributed.get_backend() == "nccl" else counts
            torch.distributed.all_reduce(counts)
        self._scorer.counts += counts.cpu().numpy()

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        scores = self._scorer.scores()
        if reset:
            self.reset()
        return scores

    def reset(self) -> None:
        self._scorer.counts[:] = 0


# A model's `metric` is of this class, and may name its type or leave it out.
CoreferenceScores.register("korcoref")(CoreferenceScores)
