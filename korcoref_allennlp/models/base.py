"""What all of our models share: predictions as documents, their scores, and stored weights."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.model import remove_weights_related_keys_from_params
from allennlp.nn import RegularizerApplicator

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Analysis, Document
from korcoref_allennlp.formats import jsonl
from korcoref_allennlp.metrics import CoreferenceScores
from korcoref_allennlp.models.storage import as_state, stored_weights
from korcoref_allennlp.runtime.archive import SAFE_WEIGHTS, TORCH_WEIGHTS


class Readable:
    """AllenNLP writes what `to_json` gives as it is, and would otherwise turn null into "None"."""

    def __init__(self, document: Document) -> None:
        self.document = document

    def to_json(self) -> dict[str, Any]:
        return jsonl.to_json(replace(self.document, analysis=Analysis()))


class DocumentModel(Model):
    """`documents` gives each passage of `forward`'s output with its predicted mentions."""

    default_predictor = "korcoref"
    # Whether it gives clusters, and whether it can link mentions that the input brings.
    links_mentions = False
    links_given_mentions = False
    edit_weights: dict[str, float] | None = None
    min_edit_score = 0.0

    def __init__(
        self,
        vocab: Vocabulary,
        metric: Optional[CoreferenceScores] = None,
        regularizer: Optional[RegularizerApplicator] = None,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__(vocab, regularizer, serialization_dir)
        self._metric = metric or CoreferenceScores()

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: str,
        weights_file: str | None = None,
        cuda_device: int = -1,
    ) -> Model:
        """As AllenNLP's, but it reads safetensors and int8, and unpickles nothing but tensors."""
        folder, tokens = Path(serialization_dir), config.get("vocabulary", Params({}))
        vocab = Vocabulary.from_files(
            folder / "vocabulary", tokens.get("padding_token", None), tokens.get("oov_token", None)
        )
        settings = config.get("model")
        remove_weights_related_keys_from_params(settings)
        model = Model.from_params(vocab=vocab, params=settings, serialization_dir=serialization_dir)
        model.extend_embedder_vocab()
        paths = (
            Path(weights_file or folder / TORCH_WEIGHTS),
            folder / SAFE_WEIGHTS,
            folder / "best.th",
        )
        path = next(filter(Path.exists, paths), paths[0])
        name = SAFE_WEIGHTS if path.suffix == ".safetensors" else TORCH_WEIGHTS
        model.load_state_dict(as_state(stored_weights({name: path.read_bytes()})))
        return model.cuda(cuda_device) if cuda_device >= 0 else model

    def documents(self, output: dict[str, Any], sentence_scores: bool = False) -> list[Document]:
        return output["document"]

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        """Each passage's prediction, as `allennlp evaluate` writes it."""
        return {"document": list(map(Readable, self.documents(output_dict)))}

    def report(
        self, predictions: list[Document], passages: Sequence[Passage], weight: torch.Tensor | None
    ) -> dict[str, Any]:
        """Only instances from a file have a `weight`, and those of weight 0 are padding."""
        if weight is not None:
            real = weight.nonzero().flatten().tolist()
            scored = [predictions[i] for i in real], [passages[i] for i in real]
            self._metric.add_passages(*scored, self.links_mentions)
        return {"document": predictions}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training:
            return {}
        # A leading underscore keeps a figure off the progress bar.
        return {
            name if name in ("conll", "mention_exact", "mention_eojeol") or reset else f"_{name}": v
            for name, v in self._metric.get_metric(reset).items()
        }
