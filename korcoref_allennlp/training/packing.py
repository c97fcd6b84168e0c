"""Shrinks an archive for shipping: `python -m korcoref_allennlp.training.packing ARCHIVE OUT`."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

import safetensors.numpy

from korcoref_allennlp.models.storage import stored_weights
from korcoref_allennlp.runtime.archive import (
    CONFIG,
    RELEASE,
    SAFE_WEIGHTS,
    TORCH_WEIGHTS,
    Archive,
    release_record,
)
from korcoref_allennlp.runtime.settings import FOLDER
from korcoref_allennlp.runtime.weights import Weights, packed

# Where the data and the earlier weights lay is of no use to anyone else.
_PATHS = ("initial_weights", "teachers", "vocabulary", "archive")


def with_weights(archive: Archive, weights: Weights) -> Archive:
    """A copy with `weights` as safetensors, and no graph, which would be for other weights."""
    files = {
        name: content
        for name, content in archive.files.items()
        if name != TORCH_WEIGHTS and not name.startswith(FOLDER)
    }
    files[SAFE_WEIGHTS] = safetensors.numpy.save({k: w.copy(order="C") for k, w in weights.items()})
    config = archive.json(CONFIG)
    files[RELEASE] = release_record(config["model"].get("feature_version", 1))
    if config["dataset_reader"]["type"] == "korcoref":
        # AllenNLP builds this first, and so imports the plugin without being told to.
        config["dataset_reader"]["type"] = "korcoref_allennlp.plugin.PointerReader"
        files[CONFIG] = json.dumps(config, indent=1).encode()
    return Archive(archive.origin, files)


def _without_paths(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    kept = (key for key in value if key not in _PATHS and not key.endswith("_data_path"))
    return {key: _without_paths(value[key]) for key in kept}


def packed_archive(source: Archive) -> Archive:
    """Stores the large matrices as int8, for about a quarter of the size."""
    result = with_weights(source, packed(stored_weights(source.files)))
    result.files[CONFIG] = json.dumps(_without_paths(result.json(CONFIG)), indent=1).encode()
    return result


def pack(archive: Path, output: Path) -> None:
    packed_archive(Archive.read(archive)).write(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=pack.__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    pack(**vars(parser.parse_args()))
