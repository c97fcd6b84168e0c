"""`allennlp train`, inside a program that goes on afterwards."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

from allennlp.commands import train as command
from allennlp.common import Params


def train(config: dict[str, Any], folder: Path, **options: Any) -> Path:
    """Returns the archive's path. AllenNLP takes over the root logger, so this gives it back."""
    handlers, level = list(logging.root.handlers), logging.root.level
    try:
        command.train_model(Params(config), folder, **options)
    finally:
        for handler in set(logging.root.handlers) - set(handlers):
            handler.close()
        logging.root.handlers[:] = handlers
        logging.root.setLevel(level)
    return Path(folder, "model.tar.gz")
