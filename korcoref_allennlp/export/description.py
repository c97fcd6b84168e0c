"""Spells out a loaded model's settings, so that the ONNX back end needs no config."""

from __future__ import annotations

from dataclasses import asdict, fields
from typing import Any

from allennlp.modules import Embedding

from korcoref_allennlp.data import analyzers, indexers
from korcoref_allennlp.data.reader import PointerReader
from korcoref_allennlp.data.subword_indexer import SubwordIndexer
from korcoref_allennlp.data.subwords import KorBertSubwords, PlainSubwords, Subwords
from korcoref_allennlp.document import InputError
from korcoref_allennlp.features.labels import FEATURES
from korcoref_allennlp.models.coreference import PointerCoreference
from korcoref_allennlp.modules.transformer import WindowedTransformer
from korcoref_allennlp.runtime.settings import FOLDER
from korcoref_allennlp.runtime.torch_network import TorchNetwork

_ANALYZERS = {analyzers.Kiwi: "kiwi", analyzers.Words: "words"}
_SPLITTERS = {Subwords: "whole", PlainSubwords: "plain", KorBertSubwords: "korbert"}
# Ours only: a subclass may label tokens in another way.
_FEATURES = {
    indexer: name
    for indexer in indexers.FeatureIndexer.__subclasses__()
    for name, feature in FEATURES.items()
    if feature in indexer.__bases__ and indexer.__module__ == indexers.__name__
}


def _require(part: object, known: Any) -> Any:
    if type(part) not in known:
        name = type(part).__name__
        raise InputError(f"its {name} has no form for ONNX Runtime, so this archive stays on torch")
    return type(part)


def _plain_fields(settings: Any) -> dict[str, Any]:
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return {name: value for name, value in values.items() if isinstance(value, int | str)}


def describe(network: TorchNetwork, files: dict[str, bytes]) -> dict[str, Any]:
    """Adds to `files` any tagger or vocabulary that the archive does not hold yet."""
    model, reader = network.model, network.reader
    _require(model, [PointerCoreference])
    _require(reader, [PointerReader])

    def stored(content: bytes, name: str) -> str:
        path = next((path for path in files if files[path] == content), FOLDER + name)
        files[path] = content
        return path

    preparation, splitter = reader.preparation, reader.pointing.splitter
    description = {
        "preparation": _plain_fields(preparation),
        "analyzer": _ANALYZERS[_require(preparation.analyzer, _ANALYZERS)],
        "kiwi": getattr(preparation.analyzer, "trained", None),
        "pointing": _plain_fields(reader.pointing),
        "splitter": _SPLITTERS[_require(splitter, _SPLITTERS)],
        "decoder": asdict(model.clustering),
        "given_mentions": network.given_mentions,
        "edit_weights": network.edit_weights,
        "min_edit_score": network.min_edit_score,
        "features": {},
    }
    if type(splitter) is not Subwords:
        description["subwords"] = stored(splitter.stored, "subwords")
        description["surface"] = getattr(splitter, "surface", False)
    for name in ("dependency_tagger", "entity_tagger"):
        if (tagger := getattr(preparation, name)) is not None:
            _require(tagger, [analyzers.Dependencies, analyzers.Entities])
            description[name] = stored(tagger.crf.model, name)
    for name, indexer in reader.token_indexers.items():
        embedder = model.embedder._token_embedders[name]
        if type(indexer) is SubwordIndexer and "encoder" not in description:
            _require(embedder, [WindowedTransformer])
            options = {key: getattr(embedder, key) for key in ("window", "margin", "precision")}
            description["encoder"] = {"input": name, **options}
            continue
        kind = _FEATURES[_require(indexer, _FEATURES)]
        _require(embedder, [Embedding])
        options = {
            key: value for key, value in vars(indexer).items() if key in vars(FEATURES[kind])
        }
        ids = network.features[name][1]
        description["features"][name] = {"kind": kind, "options": options, "ids": ids}
    return description
