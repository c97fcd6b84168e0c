"""Carries entities across the passages of a long document.

Each passage's entities join at most one entity from before. The evidence is the mentions that
overlapping passages share, and the names that each entity has gone by.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.decoding.profiles import NARRATOR, Profile, distinct, profiles_of
from korcoref_allennlp.document import Detail, Document, Omitted, SentenceScores, Span

# A name remembers only its latest bearers, which bounds the search.
_BEARERS = 8
# How much a shared mention counts, where a name that only one entity has borne counts 1.
_SHARED = 0.5
# How often an entity must have been called by a common noun, and the votes that link two entities.
_OFTEN, _FIRM = 2, 1.5


class Joiner:
    """With `link` false, as for a mention detector, nothing is joined.

    Two earlier entities never merge. Archives of version 1 of the features depend on that.
    """

    def __init__(self, document: Document, link: bool = True) -> None:
        self._document, self._link = document, link
        self._entity_of: dict[Span, int] = {}
        self._details: dict[Span, Detail] = {}
        self._sentence_scores: list[SentenceScores] = []
        self._omitted: list[Omitted] | None = None
        self._bearers: dict[str, Counter[int]] = defaultdict(Counter)
        self._proper: list[set[str]] = []

    def add(self, passage: Passage, predicted: Document) -> None:
        """Takes the passages in order. A mention belongs to the first passage that covers it."""

        def shift(span: Span) -> Span:
            return span[0] + passage.offset, span[1] + passage.offset

        groups = [g for g in predicted.groups if any(end > passage.context for _, end in g)]
        groups.sort(key=len, reverse=True)
        profiles = profiles_of(passage, groups)
        entities = self._entities([list(map(shift, group)) for group in groups], profiles)
        for entity, group, profile in zip(entities, groups, profiles, strict=True):
            self._remember(entity, profile.names)
            for span in group:
                if span[1] > passage.context:
                    head, score = predicted.details.get(span, Detail())
                    self._entity_of[shift(span)] = entity
                    self._details[shift(span)] = Detail(head and shift(head), score)
        if predicted.omitted is not None:
            self._omitted = self._omitted or []
            self._omitted += [
                item._replace(start=start, end=end, antecedent=shift(item.antecedent))
                for item in predicted.omitted
                for start, end in [shift(item[:2])]
                if item.end > passage.context
            ]
        self._sentence_scores += [
            SentenceScores(shift(head), none, tuple((shift(s), p) for s, p in sentences))
            for head, none, sentences in predicted.sentence_scores
            if head[1] > passage.context
        ]

    def _entities(self, groups: Sequence[Sequence[Span]], profiles: Sequence[Profile]) -> list[int]:
        return list(map(self._entity, groups, profiles))

    def _votes(self, spans: Sequence[Span], profile: Profile) -> dict[int, float]:
        votes: dict[int, float] = defaultdict(float)
        for span in spans:
            if span in self._entity_of:
                votes[self._entity_of[span]] += _SHARED
        for name, count in profile.names.items():
            bearers = self._bearers[name]
            for bearer, times in bearers.items():
                votes[bearer] += count * times / bearers.total()
        return votes

    def _entity(self, spans: Sequence[Span], profile: Profile) -> int:
        """The earlier entity with the most evidence, or a new one."""
        votes = self._votes(spans, profile)
        possible = (e for e in votes if not distinct(profile.proper, self._proper[e]))
        entity = max(possible, key=votes.__getitem__, default=None) if self._link else None
        if entity is None:
            entity = len(self._proper)
            self._proper.append(set())
        self._proper[entity] |= profile.proper
        return entity

    def _remember(self, entity: int, names: Counter[str]) -> None:
        for name, count in names.items():
            bearers = self._bearers[name]
            bearers[entity] = bearers.pop(entity, 0) + count
            if len(bearers) > _BEARERS:
                del bearers[next(iter(bearers))]

    def _merged(self, entity: int) -> int:
        return entity

    def document(self) -> Document:
        groups = defaultdict(list)
        for span, entity in self._entity_of.items():
            groups[self._merged(entity)].append(span)
        document = self._document.with_clusters(groups.values(), self._details)
        omitted = self._omitted and [o for o in self._omitted if o.antecedent in self._entity_of]
        return replace(document.with_omitted(omitted), sentence_scores=tuple(self._sentence_scores))


class MergingJoiner(Joiner):
    """For version 2 of the features.

    A common noun joins only an entity that is often called so. Two earlier entities, such as a name
    and a nickname, merge once more passages have linked them than have kept them apart.
    """

    def __init__(self, document: Document, link: bool = True) -> None:
        super().__init__(document, link)
        self._parents: dict[int, int] = {}
        self._linked: Counter[tuple[int, int]] = Counter()
        # The passages in which each entity was one of its own.
        self._seen: dict[int, set[int]] = defaultdict(set)
        self._passages = 0

    def _merged(self, entity: int) -> int:
        while entity in self._parents:
            entity = self._parents[entity]
        return entity

    def _votes(self, spans: Sequence[Span], profile: Profile) -> dict[int, float]:
        def counts(name: str) -> bool:
            proper = name == NARRATOR or any(noun[:2] in name for noun in profile.proper)
            return proper or max(self._bearers[name].values(), default=0) >= _OFTEN

        names = Counter({name: count for name, count in profile.names.items() if counts(name)})
        votes: dict[int, float] = defaultdict(float)
        for entity, amount in super()._votes(spans, profile._replace(names=names)).items():
            votes[self._merged(entity)] += amount
        return votes

    def _entities(self, groups: Sequence[Sequence[Span]], profiles: Sequence[Profile]) -> list[int]:
        entities = super()._entities(groups, profiles)
        self._passages += 1
        for entity in entities:
            self._seen[entity].add(self._passages)
        for entity, group, profile in zip(entities, groups, profiles, strict=True):
            for other, amount in self._votes(group, profile).items():
                one, other = sorted(map(self._merged, (entity, other)))
                if self._link and one != other and amount >= _FIRM:
                    self._linked[one, other] += 1
                    if self._linked[one, other] > len(self._seen[one] & self._seen[other]):
                        self._parents[other] = one
                        self._proper[one] |= self._proper[other]
                        self._seen[one] |= self._seen.pop(other)
        return entities


def join(
    document: Document, parts: Iterable[tuple[Passage, Document]], link: bool, version: int
) -> Document:
    """`document` with the mentions that were predicted in its passages, which come in order."""
    joiner = (MergingJoiner if version > 1 else Joiner)(document, link)
    for passage, predicted in parts:
        joiner.add(passage, predicted)
    return joiner.document()
