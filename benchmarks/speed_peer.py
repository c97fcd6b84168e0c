"""The peer of speed.py: allennlp-models' `coref` model with its published SpanBERT head.

The head is untrained, since its time does not depend on its weights.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from allennlp.common import Params
from allennlp.data import Instance, Vocabulary
from allennlp.data.token_indexers import PretrainedTransformerMismatchedIndexer
from allennlp.models import Model
from allennlp.modules import TokenEmbedder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.modules.token_embedders import PretrainedTransformerMismatchedEmbedder

from korcoref_allennlp import Document
from korcoref_allennlp.data.baseline_readers import SpanReader
from korcoref_allennlp.data.subword_indexer import SubwordIndexer
from korcoref_allennlp.data.subwords import Subwords
from korcoref_allennlp.models.baselines.span_ranker import register_coref

MAX_SPAN_WIDTH, FEATURE_SIZE, SPANS_PER_WORD, WINDOW = 30, 20, 0.4, 512


def _instances(reader: SpanReader, documents: Sequence[Document]) -> list[Instance]:
    instances = [
        reader.passage_to_instance(passage)
        for document in documents
        for passage in reader.preparation.passages(reader.preparation.analysed(document))
    ]
    for instance in instances:
        reader.apply_token_indexers(instance)
    return sorted(instances, key=lambda instance: len(instance["text"]))


class Peer:
    """Its words are Kiwi's morphemes, and it needs no tagger."""

    def __init__(self, reader: SpanReader, encoder: TokenEmbedder, spans_per_word: float) -> None:
        register_coref()
        span_dim = 3 * encoder.get_output_dim() + FEATURE_SIZE
        layers = {"num_layers": 2, "hidden_dims": 1500, "activations": "relu"}
        settings = {
            "type": "coref",
            "context_layer": {"type": "pass_through", "input_dim": encoder.get_output_dim()},
            "mention_feedforward": {"input_dim": span_dim, **layers},
            "antecedent_feedforward": {"input_dim": 3 * span_dim + FEATURE_SIZE, **layers},
            "feature_size": FEATURE_SIZE,
            "max_span_width": MAX_SPAN_WIDTH,
            "spans_per_word": spans_per_word,
            "max_antecedents": 50,
            "coarse_to_fine": True,
            "inference_order": 2,
        }
        self._reader = reader
        self._model = Model.from_params(
            Params(settings),
            vocab=Vocabulary(),
            text_field_embedder=BasicTextFieldEmbedder({"tokens": encoder}),
        ).eval()

    @classmethod
    def published(cls, model_name: str) -> Peer:
        indexer = PretrainedTransformerMismatchedIndexer(model_name, max_length=WINDOW)
        reader = SpanReader(MAX_SPAN_WIDTH, token_indexers={"tokens": indexer})
        encoder = PretrainedTransformerMismatchedEmbedder(model_name, max_length=WINDOW)
        return cls(reader, encoder, SPANS_PER_WORD)

    @classmethod
    def on_our_encoder(
        cls, encoder: TokenEmbedder, subwords: Subwords, documents: Sequence[Document]
    ) -> Peer:
        """Its tokens are subwords, so it is set to keep as many spans as it would of morphemes."""
        indexers = {"tokens": SubwordIndexer()}
        reader = SpanReader(MAX_SPAN_WIDTH, subwords=subwords, token_indexers=indexers)
        instances = _instances(reader, documents)
        morphemes = sum(len(instance["metadata"]["passage"].morphemes) for instance in instances)
        tokens = sum(len(instance["text"]) for instance in instances)
        return cls(reader, encoder, SPANS_PER_WORD * morphemes / tokens)

    def resolve(self, documents: Sequence[Document], batch_size: int, bf16: bool) -> None:
        """From raw text to clusters. `bf16` covers the head as well as the encoder."""
        instances = _instances(self._reader, documents)
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=bf16):
            for start in range(0, len(instances), batch_size):
                self._model.forward_on_instances(instances[start : start + batch_size])
