"""What the pointer models read: a passage's tokens, and its candidates as positions in them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from korcoref_allennlp.analysis.criteria import Criterion
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.analysis.speech import quotation_numbers
from korcoref_allennlp.document import Span
from korcoref_allennlp.features import first_version
from korcoref_allennlp.features.agreement import AGREEMENT_SIZES, agreement_features
from korcoref_allennlp.features.pairs import SURFACE_SIZES, surface_features
from korcoref_allennlp.features.subwords import Splitter
from korcoref_allennlp.features.tokens import KoreanToken, morpheme_tokens
from korcoref_allennlp.features.traits import Traits, noun_traits, predicate_traits
from korcoref_allennlp.rules.hints import sieve_hints

# The number of values of each pair feature, by version.
PAIR_SIZES = {1: SURFACE_SIZES, 2: SURFACE_SIZES + AGREEMENT_SIZES}
# In `given_starts`: a candidate that is no mention, and one of which the network decides.
CLOSED, OPEN = -1, -2

_HANGUL = re.compile("[가-힣\u1100-\u11ff]+")


class Candidate(NamedTuple):
    """A morpheme that points. A start is a distance back from its `head`."""

    head: int
    sentence: int
    # In a passage of given mentions, the span that it stands for.
    given: Span | None = None
    # For a sentence's last predicate, which points at its omitted subject: its word.
    predicate: Span | None = None


@dataclass(frozen=True)
class Layout:
    """A passage's candidates: what compares them, and what turns pointers back into spans."""

    version: int
    passage: Passage
    criterion: Criterion
    candidates: Sequence[Candidate]
    max_mention: int
    links_given: bool
    # Each candidate's entity by the sieves or -1, and from version 2 on its traits.
    hinted: Sequence[int]
    traits: Sequence[Traits]

    def mention(self, candidate: int, distance: int) -> tuple[Span, Span] | None:
        """The span and the head of a candidate's mention."""
        head, _, given, predicate = self.candidates[candidate]
        if given:
            return given, self.criterion.given_head(given, (head, head - distance))
        return None if predicate else self.criterion.mention(head, head - distance)

    def room(self, candidate: Candidate) -> int:
        """How many morphemes could start its mention."""
        first = self.passage.sentence_bounds[candidate.sentence]
        return 1 if candidate.predicate else min(self.max_mention, candidate.head - first + 1)

    def distance(self, candidate: Candidate, span: Span) -> int:
        head, start = self.criterion.pointer(span) or (0, 0)
        return min(head - start, self.room(candidate) - 1)

    @cached_property
    def quotations(self) -> np.ndarray:
        number = quotation_numbers if self.version > 1 else first_version.quotation_numbers
        return number(self.passage.document.text, self.passage.morphemes)

    def pairs(self, distances: Sequence[int]) -> np.ndarray:
        """Shape: (candidates, candidates, features). Takes each candidate's likeliest start."""
        heads = [candidate.head for candidate in self.candidates]
        sentences = [candidate.sentence for candidate in self.candidates]
        features = surface_features(
            self.passage.document.text,
            self.passage.morphemes,
            [self.criterion.words[head][0] for head in heads],
            heads,
            [head - distance for head, distance in zip(heads, distances, strict=False)],
            sentences,
            self.hinted,
            self.quotations,
        )
        if self.version > 1:
            features += agreement_features(self.traits, sentences, self.quotations[heads])
        return np.stack(features, axis=-1)


class Example(NamedTuple):
    tokens: list[KoreanToken]
    # By the names of `forward`'s arguments. Padding is -1.
    arrays: dict[str, np.ndarray]
    layout: Layout


@dataclass(frozen=True)
class Pointing:
    """Candidate nouns point, or with `all_morphemes` every morpheme does.

    They point by the `criterion`, at most `max_mention` morphemes back. `hints` runs the sieves.
    """

    version: int
    splitter: Splitter
    criterion: str
    all_morphemes: bool
    max_mention: int
    hints: bool

    def example(self, passage: Passage, given: bool = False) -> Example:
        """With `given`, the passage's mentions are input."""
        document = passage.document
        morphemes = morpheme_tokens(document.text, document.analysis, document.dtype)
        hinted = [-1] * len(morphemes)
        if self.hints:
            labels, hinted = sieve_hints(document)
            for morpheme, label in zip(morphemes, labels, strict=True):
                morpheme.hint = label
        tokens, positions = self.splitter.split(document.text, morphemes)
        criterion = Criterion(self.criterion, document)
        candidates = self._candidates(passage, criterion, given)
        layout = Layout(
            self.version,
            passage,
            criterion,
            candidates,
            self.max_mention,
            given,
            [-1 if c.predicate else hinted[c.head] for c in candidates],
            _traits(passage, morphemes, candidates) if self.version > 1 else (),
        )
        return Example(tokens, _arrays(layout, positions), layout)

    def _candidates(self, passage: Passage, criterion: Criterion, given: bool) -> list[Candidate]:
        """Each given mention is a candidate, even where two share a head."""
        bounds = passage.sentence_bounds
        sentence = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)).tolist()
        spans = (span for group in passage.document.groups for span in group) if given else ()
        pointers = ((criterion.pointer(span), span) for span in spans)
        found = [Candidate(p[0], sentence[p[0]], span) for p, span in pointers if p]
        heads = range(bounds[-1]) if self.all_morphemes else criterion.candidates()
        found += [Candidate(h, sentence[h]) for h in set(heads) - {c.head for c in found}]
        if self.version > 1:
            found += _predicates(passage)
        return sorted(found, key=lambda c: (c.head, c.predicate or (), c.given or ()))


def _predicates(passage: Passage) -> list[Candidate]:
    """The last Hangul word of each sentence but the first, which has nothing to point at."""
    found, text, morphemes = [], passage.document.text, passage.morphemes
    for sentence, (first, stop) in enumerate(pairwise(passage.sentence_bounds[1:]), 1):
        end = max(morpheme.end for morpheme in morphemes[first:stop])
        if words := [word.span() for word in _HANGUL.finditer(text, morphemes[first].start, end)]:
            head = next(
                i for i in reversed(range(first, stop)) if morphemes[i].start < words[-1][1]
            )
            found.append(Candidate(head, sentence, predicate=words[-1]))
    return found


def _traits(
    passage: Passage, morphemes: Sequence[KoreanToken], candidates: Sequence[Candidate]
) -> list[Traits]:
    traits: list[Traits] = []
    opening = 0  # the first candidate of the sentence
    for i, (head, sentence, _, predicate) in enumerate(candidates):
        opening = opening if candidates[opening].sentence == sentence else i
        if predicate:
            traits.append(predicate_traits(traits[opening:]))
        else:
            within = range(*passage.sentence_bounds[sentence : sentence + 2])
            traits.append(noun_traits(passage.document.text, morphemes, head, within))
    return traits


def _arrays(layout: Layout, positions: Sequence[int]) -> dict[str, np.ndarray]:
    """`positions` holds each morpheme's first token."""
    candidates, last = layout.candidates, len(positions) - 1
    heads = np.array([candidate.head for candidate in candidates], dtype=np.int64)
    rooms = np.array([layout.room(candidate) for candidate in candidates], dtype=np.int64)
    distances = np.arange(layout.max_mention)
    starts = np.array(positions)[(heads[:, None] - distances).clip(0)]
    bounds = layout.passage.sentence_bounds[1:]

    def given_start(candidate: Candidate) -> int:
        if candidate.given:
            return layout.distance(candidate, candidate.given)
        return CLOSED if layout.links_given and not candidate.predicate else OPEN

    arrays = {
        # Shape: (candidates, max_mention). The tokens that each may point at, itself first.
        "starts": np.where(distances < rooms[:, None], starts, -1),
        "sentences": [candidate.sentence for candidate in candidates],
        "sentence_ends": [max(positions[b - 1], positions[min(b, last)] - 1) for b in bounds],
        "given_starts": list(map(given_start, candidates)),
    }
    if layout.version > 1:
        arrays["traits"] = np.reshape([item[:3] for item in layout.traits], (-1, 3))
    return {name: np.asarray(values, dtype=np.int64) for name, values in arrays.items()}
