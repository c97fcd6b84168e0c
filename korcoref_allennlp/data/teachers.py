"""Knowledge distillation: an ensemble's mean probabilities as extra labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models.archival import load_archive

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.features.labels import known_dtype
from korcoref_allennlp.runtime.torch_network import TorchNetwork


class Teachers:
    """Loaded on first use, so that a student's archive opens without them."""

    def __init__(self, archives: Sequence[str]) -> None:
        self._paths = archives

    @cached_property
    def _networks(self) -> list[TorchNetwork]:
        archives = map(load_archive, self._paths)
        return [TorchNetwork(a.model.eval(), a.validation_dataset_reader) for a in archives]

    def arrays(self, passage: Passage, shape: Sequence[int]) -> dict[str, np.ndarray]:
        """`shape` is the student's (candidates, max_mention)."""
        candidates, width = shape
        starts, antecedents = [], []
        for path, network in zip(self._paths, self._networks, strict=True):
            dtype = known_dtype(passage.document.dtype, network.features.values())
            document = replace(passage.document, dtype=dtype)
            tensors = network.tensors([replace(passage, document=document)])
            if tensors["starts"].shape[1:] != shape:
                raise ConfigurationError(
                    f"{path} must have the student's candidates and max_mention"
                )
            with torch.no_grad():
                output = network.model(**tensors)
            starts.append(output["start_log_probs"][0, :candidates, : width + 1])
            antecedents.append(output["antecedent_log_probs"][0, :candidates, : candidates + 1])
        return {
            "teacher_starts": torch.stack(starts).exp().mean(0).cpu().numpy(),
            "teacher_antecedents": torch.stack(antecedents).exp().mean(0).cpu().numpy(),
        }
