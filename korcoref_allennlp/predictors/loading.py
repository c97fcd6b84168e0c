"""Builds an archive's model for torch, and runs no code that the archive names."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch
from allennlp.common import Params, Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from allennlp.models import Model

from korcoref_allennlp.document import InputError
from korcoref_allennlp.models.base import DocumentModel
from korcoref_allennlp.modules.transformer import WindowedTransformer
from korcoref_allennlp.runtime.archive import CONFIG, Archive
from korcoref_allennlp.runtime.torch_network import TorchNetwork

# Through these keys and types, AllenNLP or transformers would unpickle a file or import code.
_UNSAFE_KEYS = {"_pretrained", "trust_remote_code", "auto_map", "override_weights_file"}
_UNSAFE_TYPES = ("from_archive",)
# AllenNLP's registries and caches are not safe to fill from two threads.
_LOADING = threading.Lock()
_resolve_class_name = Registrable.resolve_class_name.__func__


def _cuda_device(device: str | int) -> int:
    """AllenNLP's number for a device, where -1 is the CPU."""
    name = str(device).lower()
    if name in ("cpu", "-1"):
        return -1
    number = "0" if name == "cuda" else name.removeprefix("cuda:")
    if not number.isdecimal():
        raise InputError(f'the device {device!r} is not "cpu", "cuda" or "cuda:N"')
    if int(number) >= torch.cuda.device_count():
        raise InputError(f"the device {device!r} is not available")
    return int(number)


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _keys(item)


def _known_class(base: type, name: str) -> Any:
    """AllenNLP imports and calls any dotted name. Here the caller must have imported its class."""
    module, _, attribute = name.rpartition(".")
    if module and name not in Registrable._registry[base]:
        found = getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
        if not (isinstance(found, type) and issubclass(found, base)):
            raise InputError(f"its config names the code {name}: import it first, if you trust it")
    if name in _UNSAFE_TYPES:
        raise InputError(f"its config uses {name}, which could run code")
    return _resolve_class_name(base, name)


def _build(config: dict[str, Any], folder: str, device: int) -> TorchNetwork:
    if unsafe := _UNSAFE_KEYS.intersection(_keys(config)):
        raise InputError(f"its config has {min(unsafe)}, which could run code")
    model = config.get("model")
    kind = str(model.get("type") if isinstance(model, dict) else model)
    named = "." in kind or kind in Model.list_available()
    if not named or not issubclass(Model.resolve_class_name(kind)[0], DocumentModel):
        raise InputError(f"this archive holds no korcoref model, but a {kind!r} model")
    reading = Params(config.get("validation_dataset_reader") or config["dataset_reader"])
    reader = DatasetReader.from_params(reading, serialization_dir=folder)
    return TorchNetwork(Model.load(Params(config), folder, cuda_device=device).eval(), reader)


def load_network(
    archive: Archive,
    device: str | int = "cpu",
    precision: str | None = None,
    threads: int | None = None,
) -> TorchNetwork:
    number, config = _cuda_device(device), archive.json(CONFIG)
    guard: Any = patch.object(Registrable, "resolve_class_name", classmethod(_known_class))
    with _LOADING, guard, TemporaryDirectory() as folder:
        archive.unpack(Path(folder))
        try:
            network = _build(config, folder, number)
        except InputError as error:
            raise archive.error(error.cause) from None
        except (
            ConfigurationError,
            OSError,
            RuntimeError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            raise archive.error(f"cannot load the archive: {error}") from error
    for module in network.model.modules():
        if precision and isinstance(module, WindowedTransformer):
            module.precision = precision
    if threads is not None:
        torch.set_num_threads(threads)
    return network
