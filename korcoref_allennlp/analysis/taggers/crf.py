"""What both taggers share: a CRFsuite model in memory, and the sentences that it reads."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

import pycrfsuite

from korcoref_allennlp.analysis.locking import LOCK
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import Analysis, InputError, Morpheme

_MAX_SEQUENCE = 5000  # Bounds the features held at once in an endless sentence.


class Crf:
    """A model that pickles, and that threads may share."""

    def __init__(self, model: bytes) -> None:
        self.model = model  # CRFsuite reads this buffer in place.
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)
        self.labels: list[str] = self._tagger.labels()

    @classmethod
    def read(cls, path: str | Path | bytes) -> Crf:
        """From a file, or from its content."""
        model = path if isinstance(path, bytes) else Path(path).read_bytes()
        # CRFsuite crashes on a file that is shorter than its header says.
        if model[:4] != b"lCRF" or int.from_bytes(model[4:8], "little") != len(model):
            raise InputError(
                "this is not a whole CRFsuite model", None if path is model else str(path)
            )
        return cls(model)

    def __reduce__(self) -> tuple[type[Crf], tuple[bytes]]:
        return Crf, (self.model,)

    def predict(self, features: Iterable[list[str]]) -> list[str]:
        labels: list[str] = []
        remaining = iter(features)
        while items := list(islice(remaining, _MAX_SEQUENCE)):
            with LOCK:
                labels += self._tagger.tag(items)
        return labels


def sentences(analysis: Analysis) -> Iterator[list[Morpheme]]:
    """The morphemes of each sentence, with their forms in plain spelling."""
    starts = [start for start, _ in analysis.sentences or ()]
    for _, sentence in groupby(analysis.morphemes or (), lambda m: bisect_right(starts, m.start)):
        yield [Morpheme(start, end, normalise(form), tag) for start, end, form, tag in sentence]
