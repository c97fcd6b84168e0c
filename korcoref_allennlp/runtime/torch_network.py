"""The back end that runs any AllenNLP model of ours."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import torch
from allennlp.data import Batch
from allennlp.nn.util import move_to_device

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Document

# A batch holds at most this many morphemes, padding included, unless one passage has more.
_BATCH_MORPHEMES = 1200

# A forked child has none of OpenMP's threads, and would wait for them forever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


class TorchNetwork:
    """Takes a `DocumentModel` and its `PassageReader`."""

    runtime = "torch"

    def __init__(self, model: Any, reader: Any) -> None:
        self.model, self.reader = model, reader
        self.preparation, self.given_mentions = reader.preparation, reader.given_mentions
        self.features = reader.features(model.vocab)
        self.links_mentions = model.links_mentions
        self.links_given_mentions = model.links_given_mentions
        self.edit_weights, self.min_edit_score = model.edit_weights, model.min_edit_score

    def predict(
        self, passages: Iterable[Passage], given: bool, sentence_scores: bool
    ) -> list[Document]:
        listed = list(passages)
        predicted: dict[int, Document] = {}
        for batch in _batches(listed):
            with torch.no_grad():
                output = self.model(**self.tensors(batch, given))
            documents = self.model.documents(output, sentence_scores)
            predicted.update(zip(map(id, batch), documents, strict=True))
        return [predicted[id(passage)] for passage in listed]

    def tensors(self, passages: Sequence[Passage], given: bool = False) -> dict[str, Any]:
        """The arguments of the model's `forward`."""
        instances = [self.reader.passage_to_instance(passage, given) for passage in passages]
        for instance in instances:
            self.reader.apply_token_indexers(instance)
        batch = Batch(instances)
        batch.index_instances(self.model.vocab)
        return move_to_device(batch.as_tensor_dict(), self.model._get_prediction_device())


def _batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    for passage in sorted(passages, key=lambda passage: passage.size):
        if batch and (len(batch) + 1) * passage.size > _BATCH_MORPHEMES:
            yield batch
            batch = []
        batch.append(passage)
    if batch:
        yield batch
