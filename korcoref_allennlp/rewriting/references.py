"""What to write in one reference's place. Mostly that is its entity's name."""

from __future__ import annotations

from collections.abc import Set

from korcoref_allennlp.rewriting.dates import date_for, nearest_date
from korcoref_allennlp.rewriting.entities import Named
from korcoref_allennlp.rewriting.people import full_name, holds_office, spelled_out, with_companions
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader
from korcoref_allennlp.rewriting.selection import gains
from korcoref_allennlp.rewriting.substitution import Name, pronounce

_KINDS = {
    Kind.PRONOUN: "pronoun",
    Kind.DEMONSTRATIVE: "phrase",
    Kind.TITLE: "title",
    Kind.TIME: "time",
}
# How many of a person's mentions are searched for their offices.
_READ = 50


def _is_demonstrative(phrase: Phrase, entity: Named) -> bool:
    """이 선수 is "this player" where the name has another surname, or none."""
    other = entity.is_proper and not entity.label.startswith("이")
    return phrase.text.startswith("이 ") and other and not phrase.text.endswith("씨")


class Namer:
    """`aliased` holds the numbers of the entities that the user has named."""

    def __init__(self, reader: PhraseReader, aliased: Set[int]) -> None:
        self._reader, self._aliased = reader, aliased
        self._people: dict[tuple[int, str], str | None] = {}

    def __call__(self, phrase: Phrase, entity: Named, predicted: bool) -> tuple[Name | None, str]:
        """The name, unless the reference should stay, and the kind of edit."""
        kind, reader = _KINDS.get(phrase.kind, ""), self._reader
        aliased = phrase.cluster in self._aliased
        if phrase.kind is Kind.TITLE and not (aliased and entity.label[0] == phrase.text[0]):
            return self._titled(phrase, entity, predicted)
        if not (kind and entity.name and gains(phrase, entity.chosen, reader)):
            return None, kind
        if phrase.kind is Kind.TIME:
            date = date_for(phrase, nearest_date(phrase, entity.phrases, entity.chosen), reader)
            if date != entity.chosen.text:
                return pronounce(date, (), reader) if date else None, kind
        several = phrase.kind is Kind.PRONOUN and phrase.text.endswith("들")
        if several and (group := with_companions(entity.chosen, reader)):
            return pronounce(group, (), reader), kind
        return entity.name, kind

    def _titled(self, phrase: Phrase, entity: Named, predicted: bool) -> tuple[Name | None, str]:
        key = phrase.cluster, phrase.text[0]
        if key not in self._people:
            self._people[key] = full_name(key[1], entity.phrases, self._reader)
        if person := self._people[key]:
            title = phrase.text[1:].removeprefix("모").split()[-1]
            if predicted and not holds_office(title, entity.phrases[:_READ], self._reader):
                return None, "title"
            return pronounce(spelled_out(phrase, person), (), self._reader), "title"
        return entity.name if _is_demonstrative(phrase, entity) else None, "phrase"
