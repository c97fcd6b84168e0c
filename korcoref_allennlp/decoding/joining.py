"""Carries entities across the passages of a long document.

Each passage's entities join at most one entity from before, and two earlier entities never merge,
so one wrong link cannot fuse two characters for the length of a novel. The evidence is the mentions
that overlapping passages share, and the names that each entity has gone by.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from korcoref_allennlp.analysis.morphology import MorphemeIndex
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.analysis.passages import Passage
from korcoref_allennlp.document import Detail, Document, Morpheme, Omitted, SentenceScores, Span
from korcoref_allennlp.features.first_version import quotation_numbers

_NARRATOR = "<narrator>"
# A name remembers only its latest bearers, which bounds the search.
_BEARERS = 8
# How much a shared mention counts, where a name that only one entity has borne counts 1.
_SHARED = 0.5


class Profile(NamedTuple):
    """What an entity is called, and the proper nouns in those names."""

    names: Counter[str]
    proper: set[str]


def _is_anaphor(words: Sequence[Morpheme]) -> bool:
    """Kiwi may end an unknown name in a pronoun or a numeral, so only a whole word counts."""
    apart = len(words) == 1 or words[-2].end < words[-1].start
    return words[0].tag in ("NP", "MM", "IC") or (apart and words[-1].tag in ("NP", "NR"))


def _profiles(passage: Passage, groups: Sequence[Sequence[Span]]) -> list[Profile]:
    text, morphemes = passage.document.text, passage.morphemes
    index, quoted = MorphemeIndex(morphemes), quotation_numbers(text, morphemes)
    profiles = [Profile(Counter(), set()) for _ in groups]
    for profile, group in zip(profiles, groups, strict=True):
        for span in group:
            head = index.head(span)
            if head is None:
                continue
            words = morphemes[index.covering(span)[0] : head + 1]
            if words[0].tag == "NP" and words[0].form == "나" and len(words) == 1:
                profile.names[_NARRATOR] += not quoted[head]
            elif not _is_anaphor(words):
                name = "".join(normalise(text[span[0] : words[-1].end]).split())
                # 점순이 is 점순.
                profile.names[name[:2] + name[2:].removesuffix("이")] += 1
                profile.proper.update(normalise(w.form) for w in words if w.tag == "NNP")
    return [Profile(+names, proper) for names, proper in profiles]


def _distinct(first: set[str], second: set[str]) -> bool:
    """김 교수 may be 김영희 교수, and cannot be 박 교수."""
    return bool(first and second) and not any(a in b or b in a for a in first for b in second)


class Joiner:
    """With `link` false, as for a mention detector, nothing is joined."""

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
        profiles = _profiles(passage, groups)
        entities = [
            self._entity(list(map(shift, group)), profile)
            for group, profile in zip(groups, profiles, strict=True)
        ]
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

    def _entity(self, spans: Sequence[Span], profile: Profile) -> int:
        """The earlier entity with the most evidence, or a new one."""
        votes: dict[int, float] = defaultdict(float)
        for span in spans:
            if span in self._entity_of:
                votes[self._entity_of[span]] += _SHARED
        for name, count in profile.names.items():
            bearers = self._bearers[name]
            for bearer, times in bearers.items():
                votes[bearer] += count * times / bearers.total()
        possible = (e for e in votes if not _distinct(profile.proper, self._proper[e]))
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

    def document(self) -> Document:
        groups = defaultdict(list)
        for span, entity in self._entity_of.items():
            groups[entity].append(span)
        document = self._document.with_clusters(groups.values(), self._details)
        omitted = self._omitted and [o for o in self._omitted if o.antecedent in self._entity_of]
        return replace(document.with_omitted(omitted), sentence_scores=tuple(self._sentence_scores))
