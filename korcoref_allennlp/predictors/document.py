"""The predictor of every model of ours: documents in, documents out."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from itertools import accumulate, count
from typing import Any, Optional

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from korcoref_allennlp.analysis.units import Units
from korcoref_allennlp.document import Document, InputError, Span
from korcoref_allennlp.formats import jsonl
from korcoref_allennlp.formats.placing import text_tokens
from korcoref_allennlp.formats.source import distinct
from korcoref_allennlp.pipeline import Pipeline
from korcoref_allennlp.runtime.torch_network import TorchNetwork


@Predictor.register("korcoref")
class DocumentPredictor(Predictor):
    """Runs the `Pipeline`, whose options it takes."""

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        given_mentions: Optional[bool] = None,
        min_score: float = 0.0,
        sentence_scores: bool = False,
        **rewriting: Any,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._dataset_reader = copy(dataset_reader)
        self._dataset_reader.for_prediction = True
        network = TorchNetwork(model, dataset_reader)
        self._pipeline = Pipeline(network, given_mentions, min_score, sentence_scores, **rewriting)
        self._positions = count(1)

    def predict(self, document: str) -> JsonDict:
        """As in allennlp-models: `document` has the tokens, and a span its first and last."""
        return self._by_tokens(
            document, [span for spans in text_tokens(document) for span in spans]
        )

    def predict_tokenized(self, tokenized_document: list[str]) -> JsonDict:
        """The same for words, which are read with a space between them."""
        starts = accumulate((len(word) + 1 for word in tokenized_document), initial=0)
        spans = [(at, at + len(word)) for at, word in zip(starts, tokenized_document, strict=False)]
        return self._by_tokens(" ".join(tokenized_document), spans)

    def coref_resolved(self, document: str) -> str:
        return self.predict_json({"text": document})["resolved"]

    def _by_tokens(self, text: str, tokens: list[Span]) -> JsonDict:
        units = Units(tokens)
        groups = (
            [units.edges(span) for span in cluster]
            for cluster in self.predict_json({"text": text})["clusters"]
        )
        clusters = [cluster for cluster in distinct(groups, Counter()) if len(cluster) > 1]
        return {
            "document": [text[start:end] for start, end in tokens],
            "clusters": [list(map(list, cluster)) for cluster in clusters],
            "top_spans": sorted(list(span) for cluster in clusters for span in cluster),
        }

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        positions = (next(self._positions) for _ in inputs)
        return self._predict(
            jsonl.from_json(fields, position, f"document {position}")
            for fields, position in zip(inputs, positions, strict=True)
        )

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        """A document's first instance gives its whole prediction, and its others give {}."""
        sources = [instance["source"].metadata for instance in instances]
        results = iter(self._predict(source for source in sources if source))
        return [next(results) if source else {} for source in sources]

    def _predict(self, documents: Iterable[Document]) -> list[JsonDict]:
        predictions = []
        for result in self._pipeline.run(documents):
            if isinstance(result, InputError):
                raise result
            predictions.append(jsonl.to_json(result))
        return predictions

    def load_line(self, line: str) -> JsonDict:
        return super().load_line(line.removeprefix("\ufeff"))

    def dump_line(self, outputs: JsonDict) -> str:
        return jsonl.to_line(outputs) if outputs else ""
