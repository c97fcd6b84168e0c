"""The mentions of a text and the entities that the sieves have made of them so far."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from korcoref_allennlp.document import Span
from korcoref_allennlp.rules.expressions import Expression, describe
from korcoref_allennlp.rules.lexicon import HONORIFICS
from korcoref_allennlp.rules.text import PlainText
from korcoref_allennlp.rules.turns import find_turns

_WINDOW = 40  # Mentions that a search looks back over, which keeps the time linear.


@dataclass(eq=False)
class Chain:
    mentions: list[Expression]
    gender: str


class Discourse:
    """`mentions` are in the order of their heads."""

    def __init__(self, plain: PlainText, spans: Iterable[Span], dtype: str | None) -> None:
        self.plain = plain
        self.text = plain.text
        self.dtype = dtype
        self.in_story = dtype == "fiction"
        described = (describe(plain, span, self.in_story) for span in spans)
        ordered = sorted(described, key=lambda m: (m.end, -m.start, m.span))
        self._entities = {mention: Chain([mention], mention.gender) for mention in ordered}
        parts = _name_parts(ordered)
        self.mentions = [mention for mention in ordered if mention not in parts]
        self._positions = {mention: i for i, mention in enumerate(self.mentions)}
        # An encyclopedia article opens with what it is about.
        self.article_topic = self.mentions[0] if dtype == "wiki" and self.mentions else None
        self.turns = find_turns(self.text, self.mentions, dtype)
        self.turn_of = {mention: turn for turn in self.turns for mention in turn.mentions}
        for mention in self.mentions:
            if self.in_story and mention.key in ("저", "제") and mention not in self.turn_of:
                mention.pronoun = "reflexive"

    def entity(self, mention: Expression) -> Chain:
        return self._entities[mention]

    def before(self, mention: Expression) -> list[Expression]:
        """The mentions that precede this one, the nearest first."""
        position = self._positions[mention]
        return self.mentions[max(position - _WINDOW, 0) : position][::-1]

    def merge(self, one: Expression, other: Expression | None) -> None:
        if other is None or self.entity(one) is self.entity(other):
            return
        small, large = sorted(map(self.entity, (one, other)), key=lambda e: len(e.mentions))
        large.mentions += small.mentions
        large.gender = large.gender or small.gender
        self._entities.update(dict.fromkeys(small.mentions, large))

    def merge_equal(self, keyed: Iterable[tuple[object, Expression]]) -> None:
        first: dict[object, Expression] = {}
        for key, mention in keyed:
            self.merge(mention, first.setdefault(key, mention))

    def is_new(self, mention: Expression) -> bool:
        """Whether no sieve has linked this mention, other than to an equal demonstrative."""
        return mention.is_demonstrative or len(self.entity(mention).mentions) == 1

    def agree(self, one: Expression, other: Expression) -> bool:
        """Whether two mentions have the same number and no clash of gender."""
        genders = {self.entity(one).gender, self.entity(other).gender} - {""}
        return one.is_plural == other.is_plural and len(genders) < 2

    def clusters(self) -> list[list[Span]]:
        entities = set(self._entities.values())
        return sorted(sorted(mention.span for mention in entity.mentions) for entity in entities)


def _name_parts(mentions: list[Expression]) -> set[Expression]:
    """The name and the title inside [[김지운] [감독]], which refer only as a whole."""
    parts = set()
    for i, whole in enumerate(mentions):
        is_titled = whole.head in HONORIFICS
        if whole.category == "person" and (is_titled or whole.is_name):
            name_end = whole.end - len(whole.head) - 1 if is_titled else whole.end
            for part in mentions[max(i - 4, 0) : i]:
                is_inside = part.start >= whole.start and part.end >= name_end
                if is_inside and part.category == "person" and not part.pronoun:
                    parts.add(part)
    return parts
