"""What both pointer models share: `forward` gives tensors, and decoding comes after it."""

from functools import wraps
from typing import Any

import numpy as np
import torch
from allennlp.data import Vocabulary

from korcoref_allennlp.document import Document
from korcoref_allennlp.features.pointers import Layout
from korcoref_allennlp.models.base import DocumentModel


def at_least_one(field: torch.Tensor, value: int = -1) -> torch.Tensor:
    """Pads a batch that has no candidate, so that it needs no path of its own."""
    if field.size(1):
        return field
    return field.new_full((field.size(0), 1, *field.shape[2:]), value)


def in_full_precision(step: Any) -> Any:
    """With `use_amp`, only the embedder runs in 16 bits: a pointer's sums of scores need 32."""

    @wraps(step)
    def run(model: torch.nn.Module, *args: Any, **kwargs: Any) -> Any:
        with torch.autocast(next(model.parameters()).device.type, enabled=False):
            return step(model, *args, **kwargs)

    return run


def _measure(model: "PointerModel", _: Any, output: dict[str, Any]) -> None:
    weight = output.pop("weight")
    if weight is not None and not model.training:
        model.report(model.documents(output), [row.passage for row in output["layout"]], weight)


class PointerModel(DocumentModel):
    """`forward` passes on "layout" and "weight" with its scores, and `decode` reads one row."""

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.register_forward_hook(_measure)

    def decode(self, layout: Layout, row: dict[str, np.ndarray], sentence_scores: bool) -> Document:
        raise NotImplementedError

    def documents(self, output: dict[str, Any], sentence_scores: bool = False) -> list[Document]:
        scores = {
            name: value.detach().cpu().numpy()
            for name, value in output.items()
            if isinstance(value, torch.Tensor) and value.dim()
        }
        return [
            self.decode(layout, {name: rows[i] for name, rows in scores.items()}, sentence_scores)
            for i, layout in enumerate(output["layout"])
        ]
