"""Weights stored as int8 with a scale for each row, and weights taken from another archive."""

from __future__ import annotations

from typing import Any

import torch
from allennlp.models import Model
from allennlp.models.archival import extracted_archive

from korcoref_allennlp.data.assets import is_archive

_SCALE = ".int8_scale"
_SMALLEST_PACKED = 100_000


def pack_rows(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Large matrices become int8. Everything else is small, and stays as it is."""
    packed = dict(weights)
    for name, weight in weights.items():
        if weight.is_floating_point() and weight.dim() == 2 and weight.numel() >= _SMALLEST_PACKED:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            packed[name], packed[name + _SCALE] = (weight / scale).round().to(torch.int8), scale
    return packed


def restore_rows(weights: dict[str, torch.Tensor], *_: Any) -> None:
    """A hook for `load_state_dict`, which would copy bare int8 values without complaint."""
    for key in [key for key in weights if key.endswith(_SCALE)]:
        name = key.removesuffix(_SCALE)
        weights[name] = weights[name].float().mul_(weights.pop(key))


def load_initial_weights(model: Model, archive: str | None) -> None:
    """Starts from an archive of the same model. The result loads without that archive.

    Embeddings that grew with the vocabulary keep their new rows.
    """
    if archive is None or is_archive(model.serialization_dir):
        return
    with extracted_archive(archive) as folder:
        weights = torch.load(f"{folder}/weights.th", map_location="cpu")
    restore_rows(weights)
    for name, own in model.state_dict().items():
        if "token_embedder_" in name and name in weights and own.dim() == 2:
            weights[name] = torch.cat([weights[name], own[len(weights[name]) :]])
    model.load_state_dict(weights)
