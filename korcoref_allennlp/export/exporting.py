"""Adds the graphs to an archive, and checks them against torch."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.export.description import describe
from korcoref_allennlp.export.graphs import finished
from korcoref_allennlp.export.tracing import trace
from korcoref_allennlp.models.storage import stored_weights
from korcoref_allennlp.predictors.loading import load_network
from korcoref_allennlp.runtime.archive import Archive
from korcoref_allennlp.runtime.onnx_network import OnnxNetwork
from korcoref_allennlp.runtime.settings import SETTINGS, graph_file
from korcoref_allennlp.runtime.torch_network import TorchNetwork
from korcoref_allennlp.training.packing import with_weights

TOLERANCE = 1e-4
_TRACED = (
    "다온은행 한서우 대표가 3일 물러났다. 한 대표는 이날 직원들에게 편지를 썼다.\n그는 곧 떠난다."
)
# Shorter and longer than the traced text, so that a length that the trace fixed shows.
_CHECKED = ("비", "수아는 우산을 샀다. 그녀는 그것을 아꼈다.", f"{_TRACED}\n" * 14)


def _passage(network: TorchNetwork, text: str) -> Passage:
    analysed = network.preparation.analysed(Document(text))
    # For a model whose input must bring these layers.
    layers: dict[str, Any] = {
        name: getattr(analysed.analysis, name) or () for name in ("dependencies", "named_entities")
    }
    analysed = replace(analysed, analysis=replace(analysed.analysis, **layers))
    return next(network.preparation.passages(analysed))


def export(source: Archive) -> tuple[Archive, float]:
    """The new archive, and the largest difference between the two back ends' probabilities."""
    network, weights = load_network(source), stored_weights(source.files)
    archive = with_weights(source, weights)
    try:
        description = describe(network, archive.files)
    except InputError as error:
        raise source.error(error.cause) from None
    for module in network.model.modules():
        if hasattr(module, "precision"):
            module.precision = "fp32"
    with torch.no_grad():
        try:
            graphs = trace(network.model, network.tensors([_passage(network, _TRACED)]))
        except RuntimeError as error:
            raise source.error(f"torch cannot trace this model: {error}") from error
    description["weights"] = {}
    for name, graph in graphs.items():
        for precision in ("fp32", "int8"):
            path = graph_file(name, precision)
            archive.files[path], needed = finished(graph, weights, precision == "int8")
            description["weights"][path] = needed
    archive.files[SETTINGS] = json.dumps(description).encode()
    difference = _difference(network, OnnxNetwork(archive, "fp32", 1))
    if not difference <= TOLERANCE:
        raise source.error(f"the graph's probabilities differ from torch's by {difference:.1e}")
    return archive, difference


def _difference(network: TorchNetwork, exported: OnnxNetwork) -> float:
    differences = []
    for passage in (_passage(network, text) for text in _CHECKED):
        with torch.no_grad():
            expected = network.model(**network.tensors([passage]))
        found = exported.scores(exported.pointing.example(passage))
        for name, scores in zip(("antecedent", "start", "sentence"), found, strict=True):
            if scores is not None:
                probabilities = expected[f"{name}_log_probs"][0].exp().numpy()
                differences.append(np.abs(np.exp(scores) - probabilities).max())
    return float(np.max(differences))
