"""The baselines' DatasetReaders: bare passages, tagged morphemes, and candidate spans."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Optional

import torch
from allennlp.data import DatasetReader, Field, Instance
from allennlp.data.fields import TensorField, TextField

from korcoref_allennlp.analysis.criteria import Criterion
from korcoref_allennlp.analysis.morphology import is_trailing
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.data.metadata import ObjectField
from korcoref_allennlp.data.passage_reader import PassageReader
from korcoref_allennlp.data.subwords import Subwords
from korcoref_allennlp.data.tokens import as_allennlp
from korcoref_allennlp.document import Span
from korcoref_allennlp.features.gold import ALIGNED
from korcoref_allennlp.features.tokens import morpheme_tokens

TAGS = "OBILU"
# The first and the last of some morphemes or tokens.
Ends = tuple[int, int]


def bioul(length: int) -> list[int]:
    """The tags of a mention of this many morphemes, as positions in `TAGS`."""
    return list(map(TAGS.index, "U" if length == 1 else f"B{'I' * (length - 2)}L"))


def _gold(passage: Passage, criterion: Criterion) -> list[tuple[Ends | None, int, Span]]:
    """Each mention's morphemes without particles, if it has any, with its entity and span."""
    return [
        ((pointer[1], pointer[0]) if (pointer := criterion.pointer(span)) else None, entity, span)
        for entity, group in enumerate(passage.document.groups)
        for span in group
    ]


@DatasetReader.register("korcoref_passages")
class BarePassageReader(PassageReader):
    """For the rule models, which read the analysis itself."""

    def passage_to_instance(
        self, passage: Passage, given: bool = False, reach: Counter[str] | None = None
    ) -> Instance:
        if reach is not None:
            reach[ALIGNED] += sum(m.end > passage.context for m in passage.document.mentions)
        return Instance({"passage": ObjectField(passage), "given": ObjectField(given)})


@DatasetReader.register("korcoref_tags")
class TagReader(PassageReader):
    """Morphemes, with BIOUL tags for the outermost mentions."""

    def passage_to_instance(
        self, passage: Passage, given: bool = False, reach: Counter[str] | None = None
    ) -> Instance:
        document = passage.document
        tokens = morpheme_tokens(document.text, document.analysis, document.dtype)
        fields: dict[str, Field] = {
            "tokens": TextField(as_allennlp(tokens)),
            "passage": ObjectField(passage),
        }
        if reach is not None:
            tags, free = [TAGS.index("O")] * len(tokens), 0
            gold = _gold(passage, Criterion("Md3", document))
            for ends, _, span in sorted(gold, key=lambda row: (row[2][0], -row[2][1])):
                outcome = "cover no morpheme" if ends is None else "overlap an outer mention"
                if ends is not None and ends[0] >= free:
                    first, free, outcome = ends[0], ends[1] + 1, ALIGNED
                    tags[first:free] = bioul(free - first)
                if span[1] > passage.context:
                    reach[outcome] += 1
            fields["tags"] = TensorField(torch.tensor(tags))
        return Instance(fields)


@DatasetReader.register("korcoref_spans")
class SpanReader(PassageReader):
    """The fields of allennlp-models' `coref` model. Tokens are morphemes, or their `subwords`.

    A candidate is any span of up to `max_span_width` tokens within a sentence. With
    `noun_phrases`, it starts an eojeol or follows a symbol, and ends at a candidate noun.
    `stock_fields` leaves out the fields that only our own models take.
    """

    def __init__(
        self,
        max_span_width: int,
        noun_phrases: bool = False,
        subwords: Optional[Subwords] = None,
        stock_fields: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._max_span_width, self._noun_phrases = max_span_width, noun_phrases
        self._subwords, self._stock_fields = subwords, stock_fields

    def _read(self, file_path: Any) -> Iterator[Instance]:
        for instance in super()._read(file_path):
            if self._stock_fields:
                del instance.fields["weight"], instance.fields["source"]
            yield instance

    def passage_to_instance(
        self, passage: Passage, given: bool = False, reach: Counter[str] | None = None
    ) -> Instance:
        document, criterion = passage.document, Criterion("Md3", passage.document)
        tokens = morpheme_tokens(document.text, document.analysis, document.dtype)
        firsts = lasts = list(range(len(tokens)))
        if self._subwords is not None:
            tokens, firsts = self._subwords.split(document.text, tokens)
            lasts = [max(own, after - 1) for own, after in pairwise([*firsts, len(tokens) - 1])]
        # Morphemes that share a subword give one candidate.
        candidates: dict[Ends, Ends] = {}
        for first, last in self._morpheme_spans(passage, criterion):
            if lasts[last] - firsts[first] < self._max_span_width:
                candidates.setdefault((firsts[first], lasts[last]), (first, last))
        # The `coref` model squeezes a lone span away, so it gets two at least.
        spans = [*candidates, *[(-1, -1)] * (2 - len(candidates))]
        metadata: dict[str, Any] = {
            "original_text": [token.text for token in tokens],
            "passage": passage,
            "morphemes": list(candidates.values()),
        }
        fields: dict[str, Field] = {
            "text": TextField(as_allennlp(tokens)),
            "spans": TensorField(torch.tensor(spans), padding_value=-1),
            "metadata": ObjectField(metadata),
        }
        if reach is not None:
            entities: dict[Ends, int] = {}
            for ends, entity, span in _gold(passage, criterion):
                outcome = "cover no morpheme"
                if ends is not None:
                    own = firsts[ends[0]], lasts[ends[1]]
                    outcome = ALIGNED if own in candidates else "are not a candidate span"
                    outcome = "have the tokens of another mention" if own in entities else outcome
                    entities.setdefault(own, entity)
                if span[1] > passage.context:
                    reach[outcome] += 1
            labels = [entities.get(span, -1) for span in spans]
            fields["span_labels"] = TensorField(torch.tensor(labels), padding_value=-1)
            metadata["clusters"] = _clusters(entities)
        return Instance(fields)

    def _morpheme_spans(self, passage: Passage, criterion: Criterion) -> Iterator[Ends]:
        """In text order, and of at most `max_span_width` morphemes."""
        tags = [morpheme.tag for morpheme in passage.morphemes]
        nouns = set(criterion.candidates())
        for begin, stop in pairwise(passage.sentence_bounds):
            for first in range(begin, stop):
                lasts: Sequence[int] = range(first, min(first + self._max_span_width, stop))
                if self._noun_phrases:
                    after_symbol = tags[first - 1].startswith("S") and not is_trailing(tags[first])
                    plausible = first in (begin, criterion.words[first][0]) or after_symbol
                    lasts = [last for last in lasts if plausible and last in nouns]
                yield from ((first, last) for last in lasts)


def _clusters(entities: dict[Ends, int]) -> list[list[Ends]]:
    groups: dict[int, list[Ends]] = {}
    for span, entity in entities.items():
        groups.setdefault(entity, []).append(span)
    return [group for group in groups.values() if len(group) > 1]
