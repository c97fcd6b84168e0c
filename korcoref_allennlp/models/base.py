"""What all of our models share: predictions as documents, their scores, and stored weights."""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import RegularizerApplicator

from korcoref_allennlp.document import Document
from korcoref_allennlp.metrics import CoreferenceScores
from korcoref_allennlp.models.storage import restore_rows


class DocumentModel(Model):
    """Outside training, `forward` returns "document": each passage with its predicted mentions."""

    default_predictor = "korcoref"
    # Whether it gives clusters, and whether it can link mentions that the input brings.
    links_mentions = False
    links_given_mentions = False

    def __init__(
        self,
        vocab: Vocabulary,
        metric: Optional[CoreferenceScores] = None,
        regularizer: Optional[RegularizerApplicator] = None,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__(vocab, regularizer, serialization_dir)
        self._metric = metric or CoreferenceScores()
        self._register_load_state_dict_pre_hook(restore_rows)

    def report(
        self, predictions: list[Document], gold: Sequence[Document], weight: torch.Tensor | None
    ) -> dict[str, Any]:
        """Only instances from a file have a `weight`, and those of weight 0 are padding."""
        if weight is not None:
            real = weight.nonzero().flatten().tolist()
            self._metric([predictions[i] for i in real], [gold[i] for i in real])
        return {"document": predictions}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training:
            return {}
        # A leading underscore keeps a figure off the progress bar.
        return {
            name if name in ("conll", "mention_exact", "mention_eojeol") or reset else f"_{name}": v
            for name, v in self._metric.get_metric(reset).items()
        }
