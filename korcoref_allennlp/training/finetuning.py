"""Trains an archive further, with its own config, and needs nothing that it does not hold."""

from __future__ import annotations

import io
from collections.abc import Iterable
from contextlib import redirect_stdout
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from korcoref_allennlp import formats
from korcoref_allennlp.document import Document
from korcoref_allennlp.predictors.loading import load_network
from korcoref_allennlp.runtime.archive import CONFIG, Archive
from korcoref_allennlp.training import running
from korcoref_allennlp.training.packing import packed_archive

_STORED_PARTS = ("korcoref_plain", "korcoref_transformer")
_RATE, _ENCODER_RATE = 2e-4, 3e-5


def _from_archive(part: Any, path: str) -> Any:
    if not isinstance(part, dict):
        return part
    own = {"archive": path} if part.get("type") in _STORED_PARTS else {}
    return {key: _from_archive(value, path) for key, value in part.items()} | own


def _saved(documents: Iterable[Document], path: Path) -> str:
    with path.open("w", encoding="utf-8", newline="") as file:
        formats.write(documents, file, "jsonl")
    return str(path)


def finetune(
    start: Path, train: list[Document], dev: list[Document], epochs: int, partial: bool
) -> Archive:
    """The best epoch, packed. It keeps the calibration of `start`."""
    source, path = Archive.read(start), str(start.resolve())
    version = load_network(source).preparation.version  # it refuses a config that names code
    stored = _from_archive(source.json(CONFIG), path)
    reader = {
        **stored.get("validation_dataset_reader", stored["dataset_reader"]),
        "type": "korcoref",
    }
    # Where labels say nothing, the model keeps its own answers. Marked links alone would teach it
    # to link everything.
    teachers = [path] if version > 1 else None
    with TemporaryDirectory() as name:
        folder = Path(name)
        config = {
            "dataset_reader": {**reader, "whole_documents": False, "teachers": teachers},
            "validation_dataset_reader": {**deepcopy(reader), "whole_documents": True},
            "train_data_path": {
                "path": _saved(train, folder / "train.jsonl"),
                "partial": partial,
                # As in the model's own corpus, a name that occurs once need not be marked.
                "singletons": version < 2,
                "hide_dtype": 0.5,
            },
            "validation_data_path": _saved(dev, folder / "dev.jsonl"),
            "datasets_for_vocab_creation": ["train", "validation"],
            "vocabulary": {"type": "extend", "directory": path},
            "model": {**stored["model"], "initial_weights": path, "distillation": 0.0},
            "include_in_archive": ["korcoref"],
            "data_loader": {"batch_size": 2, "shuffle": True},
            "trainer": {
                "num_epochs": epochs,
                "validation_metric": ["+conll", "+edits"],
                "grad_norm": 1.0,
                "checkpointer": {"keep_most_recent_by_count": 1},
                "learning_rate_scheduler": {"type": "linear_with_warmup", "warmup_steps": 5},
                "optimizer": {
                    "type": "adamw",
                    "lr": _RATE,
                    "parameter_groups": [[["transformer"], {"lr": _ENCODER_RATE}]],
                },
            },
        }
        with redirect_stdout(io.StringIO()):  # where AllenNLP logs
            trained = running.train(config, folder / "run")
        return packed_archive(Archive.read(trained))
