"""The back end that runs an exported coreference model on ONNX Runtime, without torch.

Each window and each passage runs alone, on one thread, so a result depends on nothing else. Several
threads take several passages, and end with the call: there is none for a fork to lose.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import onnxruntime
import safetensors.numpy

from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer, check_version
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.analysis.taggers import DependencyTagger, EntityTagger
from korcoref_allennlp.analysis.words import WordAnalyzer
from korcoref_allennlp.decoding.pointers import Decoder, Scores
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.features.labels import FEATURES, Feature, Ids
from korcoref_allennlp.features.pointers import Example, Pointing
from korcoref_allennlp.features.preparation import Preparation
from korcoref_allennlp.features.subwords import KorBertSplitter, PlainSplitter, Splitter
from korcoref_allennlp.features.windows import windows
from korcoref_allennlp.runtime.archive import SAFE_WEIGHTS, Archive
from korcoref_allennlp.runtime.settings import SETTINGS, graph_file
from korcoref_allennlp.runtime.weights import Weights, in_forms

# Past this many, threads only wait for the Python around the graphs.
_DEFAULT_THREADS = 4

Arrays = Mapping[str, np.ndarray]


class _Graph:
    def __init__(self, graph: bytes, weights: Weights, needed: list[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        # Every passage has other shapes, so there is no plan to reuse.
        options.enable_mem_pattern = False
        # In the traced order, a sum's terms are not all in memory at once.
        options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED
        arrays = list(in_forms(weights, needed))
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays))
        options.add_external_initializers(needed, values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.inputs = [item.name for item in self._session.get_inputs()]
        self._outputs = [item.name for item in self._session.get_outputs()]

    def __call__(self, arrays: Arrays) -> dict[str, np.ndarray]:
        """Adds the batch's axis, and takes it off again."""
        outputs = self._session.run(None, {name: arrays[name][None] for name in self.inputs})
        return {name: output[0] for name, output in zip(self._outputs, outputs, strict=True)}


class OnnxNetwork:
    runtime = "onnx"
    links_mentions = links_given_mentions = True

    def __init__(self, archive: Archive, precision: str | None, threads: int | None) -> None:
        self._threads = threads or min(os.cpu_count() or 1, _DEFAULT_THREADS)
        try:
            self._open(archive, archive.json(SETTINGS), precision)
        except InputError as error:
            raise archive.error(error.cause) from None
        except Exception as error:  # ONNX Runtime and tokenizers raise plain Exceptions
            raise archive.error(f"its ONNX part is damaged: {error!r}") from error

    def _open(self, archive: Archive, settings: dict[str, Any], precision: str | None) -> None:
        self.given_mentions: bool = settings["given_mentions"]
        self.edit_weights: Mapping[str, float] | None = settings["edit_weights"]
        self.min_edit_score: float = settings["min_edit_score"]
        self.preparation = _preparation(archive, settings)
        self.pointing = Pointing(splitter=_splitter(archive, settings), **settings["pointing"])
        self.features = {name: _feature(**own) for name, own in settings["features"].items()}
        self._decoder, self._encoder = Decoder(**settings["decoder"]), settings.get("encoder")
        exact = (precision or (self._encoder or {}).get("precision", "fp32")) == "fp32"
        weights = safetensors.numpy.load(archive.file(SAFE_WEIGHTS))
        self._graphs = {
            name: _Graph(archive.file(path), weights, settings["weights"][path])
            for name in ("encoder", "point", "refine")
            if (path := graph_file(name, "fp32" if exact else "int8")) in settings["weights"]
        }

    def predict(
        self, passages: Iterable[Passage], given: bool, sentence_scores: bool
    ) -> list[Document]:
        predict = partial(self._predict, given=given, sentence_scores=sentence_scores)
        if self._threads == 1:
            return list(map(predict, passages))
        threads = ThreadPoolExecutor(self._threads)
        try:
            return list(threads.map(predict, passages))
        finally:
            threads.shutdown(cancel_futures=True)

    def _predict(self, passage: Passage, given: bool, sentence_scores: bool) -> Document:
        example = self.pointing.example(passage, given)
        scores = self.scores(example)
        kept = scores if sentence_scores else scores._replace(sentences=None)
        return self._decoder(example.layout, kept)

    def scores(self, example: Example) -> Scores:
        tokens, arrays, layout = example
        if not layout.candidates:
            return Scores(np.zeros((0, 1)), np.zeros((0, 1)))
        for name, (feature, known) in self.features.items():
            arrays[f"tokens.{name}"] = np.array(feature.ids(tokens, known), dtype=np.int64)
        if self._encoder:
            ids = np.array([token.text_id for token in tokens], dtype=np.int64)
            parts = windows(len(ids), self._encoder["window"], self._encoder["margin"])
            arrays[f"tokens.{self._encoder['input']}"] = np.concatenate(
                [
                    self._graphs["encoder"]({"token_ids": ids[at]})["states"][own]
                    for at, own in parts
                ]
            )
        found, refine = self._graphs["point"](arrays), self._graphs["refine"]
        if "pairs" in refine.inputs:
            found["pairs"] = layout.pairs(found["distances"].tolist())
        antecedents = refine(found)["antecedent_log_probs"]
        return Scores(antecedents, found["start_log_probs"], found.get("sentence_log_probs"))


def _preparation(archive: Archive, settings: dict[str, Any]) -> Preparation:
    if settings["analyzer"] == "kiwi":
        check_version(settings["kiwi"])
    kinds = {"dependency_tagger": DependencyTagger, "entity_tagger": EntityTagger}
    taggers: dict[str, Any] = {
        name: kind(archive.file(settings[name])) if name in settings else None
        for name, kind in kinds.items()
    }
    analyzer = KiwiAnalyzer() if settings["analyzer"] == "kiwi" else WordAnalyzer()
    return Preparation(analyzer=analyzer, **taggers, **settings["preparation"])


def _splitter(archive: Archive, settings: dict[str, Any]) -> Splitter:
    if settings["splitter"] == "whole":
        return Splitter()
    stored = archive.file(settings["subwords"])
    plain = settings["splitter"] == "plain"
    return PlainSplitter(stored, settings["surface"]) if plain else KorBertSplitter(stored)


def _feature(kind: str, options: dict[str, Any], ids: Ids) -> tuple[Feature, Ids]:
    feature = FEATURES[kind]()
    vars(feature).update(options)
    return feature, ids
