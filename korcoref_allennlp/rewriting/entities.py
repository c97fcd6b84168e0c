"""Names a document's entities, in the order in which their names depend on each other."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from korcoref_allennlp.document import Detail, Span
from korcoref_allennlp.rewriting.brackets import needed_marks
from korcoref_allennlp.rewriting.entity_types import entity_type
from korcoref_allennlp.rewriting.naming import (
    MAX_NAME_LENGTH,
    choose_name,
    is_bound,
    other_names,
    proper_part,
    without_intruders,
)
from korcoref_allennlp.rewriting.people import full_name, short_name, spelled_out, with_holder
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader, plain_name
from korcoref_allennlp.rewriting.selection import gains
from korcoref_allennlp.rewriting.substitution import Name, pronounce, substitute


@dataclass
class Named:
    spans: Sequence[Span]
    phrases: Sequence[Phrase]
    chosen: Phrase
    type: str
    is_proper: bool
    # The share of its proper names that are not forms of the chosen one.
    other_names: float
    # If it is fit to put into the text: the name, with the references inside it resolved.
    name: Name | None = None
    # Those references.
    inner: Sequence[Phrase] = ()

    @property
    def label(self) -> str:
        return self.name.text if self.name else self.chosen.text


class Entities:
    """`forms` has the name to write for the entity of some mentions."""

    def __init__(
        self,
        groups: Sequence[Sequence[Span]],
        reader: PhraseReader,
        forms: Mapping[Span, str],
        details: Mapping[Span, Detail],
    ) -> None:
        self._reader, self._details = reader, details
        self.named = [self._named(spans, i) for i, spans in enumerate(groups)]
        # The phrases that stand for a name, in text order. Of [[그 집] 주인], only 그 집 does.
        self.references: list[Phrase] = []
        phrases = chain(*(entity.phrases for entity in self.named))
        for phrase in sorted(phrases, key=lambda phrase: (phrase.start, phrase.end)):
            repeated = self.references and self.references[-1].start == phrase.start
            if phrase.kind is not Kind.NOUN and not repeated:
                self.references.append(phrase)
        for entity in self.named:
            if form := next((forms[span] for span in entity.spans if span in forms), None):
                entity.name, entity.is_proper = pronounce(form, entity.phrases, reader), True
            else:
                entity.inner = self._inside(entity.chosen)
        needs = {i: [p.cluster for p in entity.inner] for i, entity in enumerate(self.named)}
        order = TopologicalSorter(needs)
        # Names that are defined by each other never become ready, and their pronouns stay.
        with suppress(CycleError):
            order.prepare()
        while ready := order.get_ready():
            for entity in (self.named[i] for i in ready):
                entity.name = entity.name or self._resolved(entity)
            order.done(*ready)

    def _named(self, spans: Sequence[Span], cluster: int) -> Named:
        phrases = self._reader.read(spans, cluster)
        scores = [self._details.get(span, Detail()).score for span in spans]
        chosen = choose_name(without_intruders(phrases, scores), self._reader)
        chosen = with_holder(chosen, self._reader) if scores[0] is not None else chosen
        kind, proper = entity_type(phrases, self._reader), bool(proper_part(chosen))
        return Named(spans, phrases, chosen, kind, proper, other_names(phrases, chosen))

    def _inside(self, name: Phrase) -> list[Phrase]:
        """The references in a name. Even 내 in 내 동생 counts, since the speaker may change."""
        first, last = (
            bisect_left(self.references, offset, key=lambda phrase: phrase.start)
            for offset in (name.start, name.end)
        )
        return [
            phrase
            for phrase in self.references[first:last]
            if phrase.end <= name.end
            and phrase.kind is not Kind.TITLE
            and (phrase.start, phrase.end) != (name.start, name.end)
            and (
                phrase.kind is Kind.PERSONAL
                or gains(phrase, self.named[phrase.cluster].chosen, self._reader)
            )
        ]

    def _resolved(self, entity: Named) -> Name | None:
        name, reader = entity.chosen, self._reader
        if name.kind in (Kind.PRONOUN, Kind.PERSONAL, Kind.TIME) or is_bound(name):
            return None
        parts, position = [], name.start
        for phrase in entity.inner:
            inner = self.named[phrase.cluster].name
            edit = (
                inner and phrase.start >= position and substitute(phrase, inner, reader, name.end)
            )
            if edit:
                parts += [reader.text[position : edit.start], edit.text]
                position = edit.end
        head = name.morphemes[-1]
        if head.tag.startswith("NN") and head.start >= position:
            # The form, since the text may have a particle fused into it: 친구 for 친군.
            parts += [reader.text[position : head.start], head.form]
            position = name.end
        text = plain_name("".join(parts) + reader.text[position : name.end])
        text = short_name(name, entity.phrases, reader) or text
        titled = entity.phrases[name.position].kind is Kind.TITLE
        if titled and (person := full_name(name.text[0], entity.phrases, reader)):
            text = spelled_out(name, person)
        fit = len(text) <= MAX_NAME_LENGTH and any(map(str.isalnum, text))
        marks = needed_marks(text, reader.text, name[:2])
        return pronounce(text, entity.phrases, reader)._replace(marks=marks) if fit else None
