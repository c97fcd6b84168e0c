"""Reads stored weights without running their code, into a model or as the start of one."""

from __future__ import annotations

import io
import pickle
from pathlib import Path
from types import ModuleType
from typing import Any

import safetensors.numpy
import torch
from allennlp.models import Model

from korcoref_allennlp.data.assets import is_archive
from korcoref_allennlp.document import InputError
from korcoref_allennlp.runtime.archive import SAFE_WEIGHTS, TORCH_WEIGHTS, Archive
from korcoref_allennlp.runtime.weights import SCALE, Weights, restored

_TENSOR_PARTS = {"collections.OrderedDict", "torch._utils._rebuild_tensor_v2"}


class _TensorsOnly(pickle.Unpickler):
    """For torch 1.12, which has no `weights_only`."""

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in _TENSOR_PARTS:
            raise pickle.UnpicklingError(f"{module}.{name} is not part of a tensor")
        return super().find_class(module, name)


def _unpickled(content: bytes) -> dict[str, torch.Tensor]:
    if not content.startswith(b"PK\x03\x04"):  # torch's older formats are read less safely
        raise pickle.UnpicklingError("not a torch file")
    if torch.__version__ >= "2.6":
        return torch.load(io.BytesIO(content), "cpu", weights_only=True)
    if b"constants.pkl" in content:
        raise pickle.UnpicklingError("a TorchScript program")
    restricted = ModuleType("restricted")
    vars(restricted).update(Unpickler=_TensorsOnly)
    return torch.load(io.BytesIO(content), "cpu", restricted)


def stored_weights(files: dict[str, bytes]) -> Weights:
    """From whichever weights file is among an archive's `files`."""
    try:
        if SAFE_WEIGHTS in files:
            return safetensors.numpy.load(files[SAFE_WEIGHTS])
        return {name: w.numpy() for name, w in _unpickled(files[TORCH_WEIGHTS]).items()}
    except (pickle.UnpicklingError, RuntimeError, AttributeError, safetensors.SafetensorError):
        raise InputError("the weights are damaged, or hold something other than tensors") from None


def as_state(weights: Weights) -> dict[str, torch.Tensor]:
    names = (name for name in weights if not name.endswith(SCALE))
    return {name: torch.tensor(restored(weights, name)) for name in names}


def load_initial_weights(model: Model, archive: str | None) -> None:
    """Starts from an archive of the same model. The result loads without that archive.

    Tables that grew with the vocabulary or the features keep their new rows. A model of an earlier
    version of the features leaves out what it has no use for.
    """
    if archive is None or is_archive(model.serialization_dir):
        return
    weights, state = as_state(stored_weights(Archive.read(Path(archive)).files)), model.state_dict()
    weights = {
        name: w for name, w in weights.items() if not name.startswith("traits.") or name in state
    }
    for name, own in state.items():
        if name.startswith("traits."):
            weights.setdefault(name, own)
        if "._table." in name and name in weights:
            weights[name] = weights[name][: len(own)]
        if ("token_embedder_" in name or "._table." in name) and name in weights and own.dim() == 2:
            weights[name] = torch.cat([weights[name], own[len(weights[name]) :]])
    model.load_state_dict(weights)
