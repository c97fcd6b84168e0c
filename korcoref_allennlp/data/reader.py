"""The DatasetReader of both pointer models."""

from collections import Counter
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Field, Instance
from allennlp.data.fields import TensorField, TextField

from korcoref_allennlp.analysis.criteria import CRITERIA
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.data.indexers import SieveIndexer
from korcoref_allennlp.data.metadata import ObjectField
from korcoref_allennlp.data.passage_reader import PassageReader
from korcoref_allennlp.data.subwords import Subwords
from korcoref_allennlp.data.teachers import Teachers
from korcoref_allennlp.data.tokens import as_allennlp
from korcoref_allennlp.features.gold import gold_arrays
from korcoref_allennlp.features.pointers import Pointing


def _field(array: np.ndarray) -> Field:
    return TensorField(torch.from_numpy(array), padding_value=-(array.dtype == np.int64))


@DatasetReader.register("korcoref")
class PointerReader(PassageReader):
    """Tokens are morphemes, or their `subwords`.

    Most options are those of `Pointing`. `teachers` are archives whose probabilities join the gold
    labels. From version 2 of the features on, a reference's loss counts `reference_weight` times.
    """

    def __init__(
        self,
        subwords: Optional[Subwords] = None,
        criterion: str = "Md3",
        all_morphemes: bool = False,
        max_mention: int = 32,
        teachers: Optional[list[str]] = None,
        reference_weight: float = 1.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if criterion not in CRITERIA:
            raise ConfigurationError(f"criterion {criterion!r} is not one of {', '.join(CRITERIA)}")
        self.pointing = Pointing(
            self.preparation.version,
            subwords or Subwords(),
            criterion,
            all_morphemes,
            max_mention,
            any(isinstance(indexer, SieveIndexer) for indexer in self.token_indexers.values()),
        )
        self._reference_weight = reference_weight
        self._teachers = Teachers(teachers) if teachers else None

    def passage_to_instance(
        self, passage: Passage, given: bool = False, reach: Counter[str] | None = None
    ) -> Instance:
        tokens, arrays, layout = self.pointing.example(passage, given)
        if reach is not None:
            arrays |= gold_arrays(layout, reach, self._reference_weight)
            if self._teachers is not None:
                arrays |= self._teachers.arrays(passage, arrays["starts"].shape)
        fields = {name: _field(array) for name, array in arrays.items()}
        return Instance(
            {"tokens": TextField(as_allennlp(tokens)), "layout": ObjectField(layout), **fields}
        )
