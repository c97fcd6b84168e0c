"""Shrinks an archive for shipping: `python -m korcoref_allennlp.models.packing ARCHIVE OUT`."""

from __future__ import annotations

import argparse
import io
import json
import tarfile
from pathlib import Path

import torch

from korcoref_allennlp.models.storage import pack_rows


def _packed(name: str, content: bytes) -> bytes:
    if name == "weights.th":
        weights = io.BytesIO()
        torch.save(pack_rows(torch.load(io.BytesIO(content), map_location="cpu")), weights)
        return weights.getvalue()
    if name == "config.json":
        # Where the data and the earlier weights lay is of no use to anyone else.
        config = json.loads(content)
        config["model"].pop("initial_weights", None)
        config["dataset_reader"].pop("teachers", None)
        config.pop("vocabulary", None)
        config = {key: value for key, value in config.items() if not key.endswith("_data_path")}
        return json.dumps(config, indent=1).encode()
    return content


def pack(archive: Path, output: Path) -> None:
    """Stores the large matrices as int8, for about a quarter of the size."""
    with tarfile.open(archive) as source:
        files = {
            member.name: _packed(member.name, file.read())
            for member in source
            if (file := source.extractfile(member))
        }
    with tarfile.open(output, "w:gz") as target:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            target.addfile(member, io.BytesIO(content))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=pack.__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    pack(**vars(parser.parse_args()))
