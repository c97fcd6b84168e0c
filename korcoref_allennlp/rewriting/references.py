"""What to write in one reference's place. Mostly that is its entity's name."""

from __future__ import annotations

import re
from collections.abc import Set

from korcoref_allennlp.document import Span
from korcoref_allennlp.rewriting.entities import Named
from korcoref_allennlp.rewriting.people import full_name, spelled_out, with_companions
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader
from korcoref_allennlp.rewriting.selection import gains
from korcoref_allennlp.rewriting.substitution import Name, pronounce

_KINDS = {
    Kind.PRONOUN: "pronoun",
    Kind.DEMONSTRATIVE: "phrase",
    Kind.TITLE: "title",
    Kind.TIME: "time",
}
_NUMBER = re.compile(r"\d+")
# How many mentions before a reference are searched.
_RECENT = 50


def _other_date(reference: Phrase, entity: Named) -> Phrase | None:
    """The date just before a reference, where a wrong link has named its entity for another."""
    earlier = entity.phrases[max(reference.position - _RECENT, 0) : reference.position]
    date = next((phrase for phrase in reversed(earlier) if _NUMBER.search(phrase.text)), None)
    own, named = (set(_NUMBER.findall(p.text)) for p in (date or entity.chosen, entity.chosen))
    return date if named and not own <= named else None


def _is_demonstrative(phrase: Phrase, entity: Named) -> bool:
    """이 선수 is "this player" where the name has another surname, or none."""
    other = entity.is_proper and not entity.label.startswith("이")
    return phrase.text.startswith("이 ") and other and not phrase.text.endswith("씨")


class Namer:
    """`aliased` holds the mentions whose entity the user has named."""

    def __init__(self, reader: PhraseReader, aliased: Set[Span]) -> None:
        self._reader, self._aliased = reader, aliased
        self._people: dict[tuple[int, str], str | None] = {}

    def __call__(self, phrase: Phrase, entity: Named) -> tuple[Name | None, str]:
        """The name, unless the reference should stay, and the kind of edit."""
        kind, reader = _KINDS.get(phrase.kind, ""), self._reader
        if phrase.kind is Kind.TITLE and self._aliased.isdisjoint(entity.spans):
            return self._titled(phrase, entity)
        if not (kind and entity.name and gains(phrase, entity.chosen, reader)):
            return None, kind
        if phrase.kind is Kind.TIME and (date := _other_date(phrase, entity)):
            return pronounce(date.text, (), reader) if gains(phrase, date, reader) else None, kind
        several = phrase.kind is Kind.PRONOUN and phrase.text.endswith("들")
        if several and (group := with_companions(entity.chosen, reader)):
            return pronounce(group, (), reader), kind
        return entity.name, kind

    def _titled(self, phrase: Phrase, entity: Named) -> tuple[Name | None, str]:
        key = phrase.cluster, phrase.text[0]
        if key not in self._people:
            self._people[key] = full_name(key[1], entity.phrases, self._reader)
        if person := self._people[key]:
            return pronounce(spelled_out(phrase, person), (), self._reader), "title"
        return entity.name if _is_demonstrative(phrase, entity) else None, "phrase"
