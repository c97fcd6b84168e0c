"""Knowledge distillation: an ensemble's mean probabilities as extra labels."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from allennlp.common.checks import ConfigurationError
from allennlp.models.archival import Archive, load_archive

from korcoref_allennlp.analysis.passages import Passage


class Teachers:
    """Loaded on first use, so that a student's archive opens without them."""

    def __init__(self, archives: Sequence[str]) -> None:
        self._paths = archives

    @cached_property
    def _archives(self) -> list[Archive]:
        archives = [load_archive(path) for path in self._paths]
        for archive in archives:
            archive.model.eval()
        return archives

    def arrays(self, passage: Passage, shape: Sequence[int]) -> dict[str, np.ndarray]:
        """`shape` is the student's (candidates, max_mention)."""
        candidates, width = shape
        starts, antecedents = [], []
        for path, archive in zip(self._paths, self._archives, strict=True):
            reader = archive.validation_dataset_reader
            instance = reader.passage_to_instance(passage)
            if instance["starts"].tensor.shape != shape:
                raise ConfigurationError(
                    f"{path} must have the student's candidates and max_mention"
                )
            reader.apply_token_indexers(instance)
            output = archive.model.forward_on_instance(instance)
            starts.append(output["start_log_probs"][:candidates, : width + 1])
            antecedents.append(output["antecedent_log_probs"][:candidates, : candidates + 1])
        return {
            "teacher_starts": np.exp(starts).mean(0),
            "teacher_antecedents": np.exp(antecedents).mean(0),
        }
