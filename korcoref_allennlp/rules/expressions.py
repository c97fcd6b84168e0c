"""What the sieves know about each mention: its words, its kind, and what it agrees with."""

from __future__ import annotations

import re
from dataclasses import dataclass

from korcoref_allennlp.analysis.morphology import is_trailing
from korcoref_allennlp.document import Span
from korcoref_allennlp.rules import lexicon
from korcoref_allennlp.rules.text import PlainText

_MAX_LENGTH = 100  # Only the end of a longer mention is read.
_CATEGORIES = {
    "PS": "person",
    "LC": "place",
    "OG": "organisation",
    "DT": "time",
    "TI": "time",
    "QT": "number",
}


@dataclass(eq=False)
class Expression:
    """`span` is as given. `start` and `end` count the plain text and leave particles out."""

    span: Span
    start: int
    end: int
    sentence: int
    words: tuple[str, ...]
    head: str
    particle: str  # The tag of the particle or copula, if any.
    role: str  # topic, subject, object or none
    pronoun: str  # A kind in lexicon.PRONOUNS, if any.
    category: str  # One of _CATEGORIES, or thing.
    gender: str
    is_name: bool
    is_plural: bool

    @property
    def key(self) -> str:
        return "".join(self.words)

    @property
    def is_demonstrative(self) -> bool:
        return len(self.words) > 1 and self.words[0] in lexicon.DEMONSTRATIVES

    @property
    def is_subject(self) -> bool:
        return self.role in ("topic", "subject")

    @property
    def is_measure(self) -> bool:
        return self.category in ("time", "number")


def describe(plain: PlainText, span: Span, in_story: bool) -> Expression:
    start, end = plain.plain_span(span)
    read_from = max(start, end - _MAX_LENGTH)
    covered = plain.index.covering((read_from, end))
    content = [i for i in covered if not is_trailing(plain.morphemes[i].tag)] or list(covered)
    last = content[-1] if content else -2
    head, after = plain.morpheme(last), plain.morpheme(last + 1)
    if head.end > start:
        end = min(end, head.end)
    if head.form in ("들", "님") and len(content) > 1:
        head = plain.morpheme(content[-2])
    words = tuple(re.findall(r"\w+", plain.text[read_from:end].casefold()))
    word = words[-1] if words else ""
    nouns = {head.form, word.removesuffix("들")}
    pronoun = lexicon.PRONOUNS.get(word, "") if len(words) == 1 or head.tag == "NP" else ""
    is_personal = in_story or pronoun in lexicon.PERSONAL_KINDS
    category = "person" if is_personal else _category(nouns, plain.entity_type(end - 1))
    is_proper = any(plain.morphemes[i].tag in ("NNP", "SL", "SH") for i in content[-3:])
    is_unlisted = category == "person" and not (nouns & lexicon.PEOPLE or word.endswith("들"))
    is_group = bool(nouns & lexicon.GROUPS) or words[:1] in (("두",), ("세",))
    has_particle = after.start <= end and after.tag.startswith(("J", "VCP"))
    return Expression(
        span=span,
        start=start,
        end=end,
        sentence=plain.sentence(start),
        words=words,
        head=head.form,
        particle=after.tag if has_particle else "",
        role=_role(after.form if has_particle else "", plain.dependency(end - 1)),
        pronoun=pronoun,
        category=category,
        gender=_gender(nouns),
        is_name=not pronoun and (is_proper or is_unlisted),
        is_plural=word.endswith("들") or is_group or pronoun in ("we", "people", "listeners"),
    )


def _category(nouns: set[str], entity_type: str) -> str:
    if nouns & lexicon.PEOPLE and "군" not in nouns:  # 군 is also a county and an army.
        return "person"
    if nouns & lexicon.ORGANISATIONS:
        return "organisation"
    return _CATEGORIES.get(entity_type, "place" if nouns & lexicon.PLACES else "thing")


def _gender(nouns: set[str]) -> str:
    if nouns & lexicon.FEMALE or nouns & {"그녀", "그년", "이년", "양"}:
        return "female"
    return "male" if nouns & lexicon.MALE or nouns & {"그놈", "이놈", "저놈"} else ""


def _role(particle: str, dependency: str) -> str:
    if particle in ("은", "는", "ᆫ"):
        return "topic"
    if particle and dependency.endswith("SBJ"):
        return "subject"
    return "object" if dependency.endswith("OBJ") else "none"
