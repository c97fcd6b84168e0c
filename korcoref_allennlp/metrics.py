"""The registered Metric."""

from collections import defaultdict

import torch
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.decoding.joining import join
from korcoref_allennlp.document import Document
from korcoref_allennlp.rewriting import Options, rewrite
from korcoref_allennlp.rewriting.options import KINDS
from korcoref_allennlp.scoring import Scorer
from korcoref_allennlp.scoring.edits import EditScorer


@Metric.register("korcoref")
class CoreferenceScores(Metric):
    """MUC, B³, CEAF-e, their mean and mention F1, from 0 to 1. `match` is "head" or "exact"."""

    default_implementation = "korcoref"

    def __init__(self, match: str = "head", singletons: bool = False) -> None:
        self._scorer = Scorer(match, singletons)
        self._edits = EditScorer()
        self._waiting: dict[int, list[tuple[Passage, Document]]] = defaultdict(list)

    def add_passages(
        self, predictions: list[Document], passages: list[Passage], link: bool
    ) -> None:
        """A passage that knows its whole document waits for the others, and is scored with them."""
        pairs = []
        for predicted, passage in zip(predictions, passages, strict=True):
            if passage.whole is None:
                pairs.append((predicted, passage.document))
                continue
            gold, number, count, version = passage.whole
            self._waiting[number].append((passage, predicted))
            if len(self._waiting[number]) == count:
                parts = sorted(self._waiting.pop(number), key=lambda p: p[0].offset + p[0].context)
                joined = join(gold, parts, link, version)
                self._edits.add(
                    gold, rewrite(joined, gold.analysis, Options(frozenset(KINDS))).replacements
                )
                pairs.append((joined, gold))
        self([predicted for predicted, _ in pairs], [gold for _, gold in pairs])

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
        scores = self._scorer.scores() | (self._edits.scores() if self._edits.counts else {})
        if reset:
            self.reset()
        return scores

    def reset(self) -> None:
        self._scorer.counts[:] = 0
        self._edits.counts.clear()
        self._waiting.clear()


# A model's `metric` is of this class, and may name its type or leave it out.
CoreferenceScores.register("korcoref")(CoreferenceScores)
