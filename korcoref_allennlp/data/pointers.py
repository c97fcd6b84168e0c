"""The fields that the pointer models read: positions in the tokens, and gold pointers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from allennlp.data import Field
from allennlp.data.fields import MetadataField, TensorField

from korcoref_allennlp.analysis.criteria import Criterion
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.data.passage_reader import ALIGNED
from korcoref_allennlp.document import Span


@dataclass(frozen=True)
class Layout:
    """What turns a model's pointers back into spans. A start is a distance back from its head."""

    passage: Passage
    criterion: Criterion
    # For each candidate: its morpheme, its sentence, and its entity by the sieves or -1.
    heads: Sequence[int]
    sentences: Sequence[int]
    hinted: Sequence[int]
    # In a passage of given mentions, the span that each candidate stands for, if any.
    given: Sequence[Span | None] | None = None

    def mention(self, candidate: int, distance: int) -> tuple[Span, Span] | None:
        """The span and the head of a candidate's mention."""
        head = self.heads[candidate]
        if self.given and (span := self.given[candidate]):
            return span, self.criterion.given_head(span, (head, head - distance))
        return self.criterion.mention(head, head - distance)


def _indices(values: Sequence[int] | np.ndarray) -> TensorField:
    return TensorField(torch.tensor(values, dtype=torch.long), padding_value=-1)


class PointerFields:
    """Builds a passage's fields. `reach` counts its gold mentions by whether they can be found."""

    def __init__(
        self, passage: Passage, criterion: str, all_morphemes: bool, max_mention: int, given: bool
    ) -> None:
        self._passage, self._width = passage, max_mention
        self._criterion = Criterion(criterion, passage.document)
        self.reach: Counter[str] = Counter()
        bounds = passage.sentence_bounds
        self._sentence_of = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        heads = range(bounds[-1]) if all_morphemes else self._criterion.candidates()
        self._heads = list(heads)
        self._given: list[Span | None] | None = None
        if given:
            self._add_given()

    def _add_given(self) -> None:
        """Each given mention is a candidate, even where two share a head."""
        pointers = (
            (self._criterion.pointer(span), span)
            for group in self._passage.document.groups
            for span in group
        )
        rows: list[tuple[int, Span | None]] = [(p[0], span) for p, span in pointers if p]
        rows += [(head, None) for head in set(self._heads) - {head for head, _ in rows}]
        rows.sort(key=lambda row: (row[0], row[1] or ()))
        self._heads, self._given = [head for head, _ in rows], [span for _, span in rows]

    def _room(self, head: int) -> int:
        """How many morphemes could start the mention that ends at `head`."""
        first = self._passage.sentence_bounds[self._sentence_of[head]]
        return min(self._width, head - first + 1)

    def _distance(self, span: Span) -> int:
        head, start = self._criterion.pointer(span) or (0, 0)
        return min(head - start, self._room(head) - 1)

    def inputs(self, positions: Sequence[int], hinted: Sequence[int]) -> dict[str, Field]:
        """Takes each morpheme's first token, and the entity that it heads by the sieves."""
        heads, bounds = np.array(self._heads, dtype=int), self._passage.sentence_bounds
        distances = np.arange(self._width)
        rooms = np.array([self._room(head) for head in self._heads], dtype=int)
        starts = np.array(positions)[(heads[:, None] - distances).clip(0)]
        sentences = self._sentence_of[heads]
        last = len(positions) - 1
        ends = [max(positions[b - 1], positions[min(b, last)] - 1) for b in bounds[1:]]
        layout = Layout(
            self._passage,
            self._criterion,
            self._heads,
            sentences.tolist(),
            [hinted[head] for head in self._heads],
            self._given,
        )
        fields: dict[str, Field] = {
            # Shape: (candidates, max_mention). The tokens that each may point at, itself first.
            "starts": _indices(np.where(distances < rooms[:, None], starts, -1)),
            "sentences": _indices(sentences),
            "sentence_ends": _indices(ends),
            "layout": MetadataField(layout),
        }
        if self._given is not None:
            given = [-1 if span is None else self._distance(span) for span in self._given]
            fields["given_starts"] = _indices(given)
        return fields

    def gold(self) -> dict[str, Field]:
        """A head with several mentions keeps every start, and the entity of the one most linked."""
        rows = {head: row for row, head in enumerate(self._heads)}
        starts = np.zeros((len(self._heads), self._width), dtype=bool)
        entities = [-1] * len(self._heads)
        groups = sorted(self._passage.document.groups, key=len, reverse=True)
        for entity, span in ((i, span) for i, group in enumerate(groups) for span in group):
            pointer = self._criterion.pointer(span)
            if pointer is None:
                outcome = "cover no morpheme"
            elif (head := pointer[0]) not in rows:
                outcome = "have a head that is not a candidate noun"
            else:
                row, distance = rows[head], self._distance(span)
                outcome = ALIGNED
                if entities[row] >= 0:
                    outcome = "share their head with another mention"
                elif distance != head - pointer[1]:
                    outcome = "were shortened to their sentence or to max_mention"
                elif self._passage.morphemes[head].end > span[1]:
                    outcome = "end inside a morpheme"
                starts[row, distance] = True
                entities[row] = entity if entities[row] < 0 else entities[row]
            if span[1] > self._passage.context:
                self.reach[outcome] += 1
        return {"gold_starts": TensorField(starts), "gold_entities": _indices(entities)}
