"""Shrinks an archive for shipping: `python -m korcoref_allennlp.training.packing ARCHIVE OUT`."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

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


def with_weights(archive: Archive, weights: Weights) -> Archive:
    """A copy with `weights` as safetensors, and no graph, which would be for other weights."""
    files = {
        name: content
        for name, content in archive.files.items()
        if name != TORCH_WEIGHTS and not name.startswith(FOLDER)
    }
    files[SAFE_WEIGHTS] = safetensors.numpy.save({k: w.copy(order="C") for k, w in weights.items()})
    files[RELEASE] = release_record(archive.json(CONFIG)["model"].get("feature_version", 1))
    return Archive(archive.origin, files)


def pack(archive: Path, output: Path) -> None:
    """Stores the large matrices as int8, for about a quarter of the size."""
    source = Archive.read(archive)
    result = with_weights(source, packed(stored_weights(source.files)))
    # Where the data and the earlier weights lay is of no use to anyone else.
    config = source.json(CONFIG)
    config["model"].pop("initial_weights", None)
    config["dataset_reader"].pop("teachers", None)
    config.pop("vocabulary", None)
    config = {key: value for key, value in config.items() if not key.endswith("_data_path")}
    result.files[CONFIG] = json.dumps(config, indent=1).encode()
    result.write(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=pack.__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    pack(**vars(parser.parse_args()))
