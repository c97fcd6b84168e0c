"""The predictor of every model of ours: documents in, documents out."""

from collections.abc import Iterable
from itertools import count
from typing import Any, Optional

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.formats import jsonl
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
        network = TorchNetwork(model, dataset_reader)
        self._pipeline = Pipeline(network, given_mentions, min_score, sentence_scores, **rewriting)
        self._positions = count(1)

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
