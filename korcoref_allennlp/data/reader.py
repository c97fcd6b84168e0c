"""The DatasetReader of both pointer models."""

from collections import Counter
from typing import Any, Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import TextField

from korcoref_allennlp.analysis.criteria import CRITERIA
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.data.indexers import SieveIndexer
from korcoref_allennlp.data.passage_reader import PassageReader
from korcoref_allennlp.data.pointers import PointerFields
from korcoref_allennlp.data.subwords import Subwords
from korcoref_allennlp.data.teachers import Teachers
from korcoref_allennlp.data.tokens import morpheme_tokens
from korcoref_allennlp.rules.hints import sieve_hints


@DatasetReader.register("korcoref")
class PointerReader(PassageReader):
    """Tokens are morphemes, or their `subwords`.

    Candidate nouns point, or with `all_morphemes` every morpheme does, by the `criterion`, at most
    `max_mention` morphemes back. `teachers` are archives whose probabilities join the gold labels.
    """

    def __init__(
        self,
        subwords: Optional[Subwords] = None,
        criterion: str = "Md3",
        all_morphemes: bool = False,
        max_mention: int = 32,
        teachers: Optional[list[str]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if criterion not in CRITERIA:
            raise ConfigurationError(f"criterion {criterion!r} is not one of {', '.join(CRITERIA)}")
        self._subwords = subwords or Subwords()
        self._pointing = criterion, all_morphemes, max_mention
        self._teachers = Teachers(teachers) if teachers else None

    def passage_to_instance(
        self, passage: Passage, given: bool = False, reach: Counter[str] | None = None
    ) -> Instance:
        document = passage.document
        morphemes = morpheme_tokens(document.text, document.analysis, document.dtype)
        hinted = [-1] * len(morphemes)
        if any(isinstance(indexer, SieveIndexer) for indexer in self.token_indexers.values()):
            labels, hinted = sieve_hints(document)
            for morpheme, label in zip(morphemes, labels, strict=True):
                morpheme.hint = label
        tokens, positions = self._subwords.split(document.text, morphemes)
        pointers = PointerFields(passage, *self._pointing, given)
        fields = {"tokens": TextField(list(tokens)), **pointers.inputs(positions, hinted)}
        if reach is not None:
            fields.update(pointers.gold())
            reach.update(pointers.reach)
            if self._teachers is not None:
                fields.update(self._teachers.fields(passage, fields["starts"].tensor.shape))
        return Instance(fields)
