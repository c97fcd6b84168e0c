"""Detection rules for pronouns and common nouns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from korcoref_allennlp.document import Span
from korcoref_allennlp.rules.characters import is_person, is_personal_pronoun
from korcoref_allennlp.rules.lexicon import (
    DEMONSTRATIVES,
    NAME_ENDS,
    NOT_ENTITIES,
    PRONOUNS,
    TITLES,
)
from korcoref_allennlp.rules.text import MAX_WORDS, PlainText

_BACK_REFERENCE = re.compile(r"(?<!\w)(?:[그이] (?:후|해|뒤|때(?!문))|이(?=(?:[는에를]|로써)\s))")


def pronouns(plain: PlainText) -> Iterator[Span]:
    for noun in plain.nouns:
        kind = PRONOUNS.get(noun.text)
        is_impersonal = kind in ("thing", "place") and noun.head.tag == "NP"
        if is_impersonal or (kind != "reflexive" and is_personal_pronoun(noun)):
            yield noun.span


def reflexives(plain: PlainText) -> Iterator[Span]:
    return (noun.span for noun in plain.nouns if PRONOUNS.get(noun.text) == "reflexive")


def questions(plain: PlainText) -> Iterator[Span]:
    """The word that a quiz asks with: [누구]일까."""
    for noun in plain.nouns:
        if PRONOUNS.get(noun.text) == "question" and noun.particle.tag == "VCP":
            yield noun.span


def back_references(plain: PlainText) -> Iterator[Span]:
    """Words for a time or an event just told: [그 해], [이]는."""
    return (match.span() for match in _BACK_REFERENCE.finditer(plain.text))


def demonstratives(plain: PlainText) -> Iterator[Span]:
    """[이 회사], [그 철도 노선]."""
    for compound in plain.compounds:
        first = compound[0]
        start = first.before.start if first.before.tag == "MM" else first.start
        if plain.text[start : start + 3].partition(" ")[0] in DEMONSTRATIVES:
            rest = (noun for noun in compound[:3] if noun.text not in DEMONSTRATIVES)
            if nouns := list(takewhile(lambda noun: noun.text not in NOT_ENTITIES, rest)):
                yield start, nouns[-1].end


def antecedent_heads(plain: PlainText) -> Iterator[Span]:
    """[우산], in a text that also has 그 우산."""
    heads = {plain.text[start:end].split()[-1] for start, end in demonstratives(plain)}
    return (compound[-1].span for compound in plain.compounds if compound[-1].text in heads)


def people(plain: PlainText) -> Iterator[Span]:
    for noun in plain.nouns:
        if is_person(noun) and noun.head.tag == "NNG" and noun.head.form != "사람":
            yield noun.span


def repeated_topics(plain: PlainText) -> Iterator[Span]:
    """Compounds that occur more than once, at least once with 은 or 는."""
    found = {
        (compound[0].start, compound[-1].end): compound[-1].particle.form
        for compound in plain.compounds
        if compound[-1].head.tag == "NNG" and compound[-1].text not in NOT_ENTITIES
    }
    texts = {span: plain.text[span[0] : span[1]] for span in found}
    counts = Counter(texts.values())
    topics = {texts[span] for span, particle in found.items() if particle in ("은", "는")}
    return (span for span, text in texts.items() if counts[text] > 1 and text in topics)


def typed_compounds(plain: PlainText) -> Iterator[Span]:
    """Compounds that end like a name, and titles: [독립 운동], [국방 장관]."""
    for compound in plain.compounds:
        last = compound[-1]
        if len(compound) > MAX_WORDS or last.parts[0].tag == "SN":
            continue
        is_compound = len(compound) > 1 or len(last.parts) > 1
        if (is_compound and last.head.form in NAME_ENDS) or last.text in TITLES:
            yield next((n for n in compound if n.text not in NOT_ENTITIES), last).start, last.end


def terms(plain: PlainText) -> Iterator[Span]:
    """A long common noun that stands alone is usually a term: [삼각함수]."""
    for noun, *others in plain.compounds:
        is_long = len(noun.text) >= 4 and not noun.text.endswith(("들", "적"))
        if is_long and not others and noun.parts[0].tag == "NNG":
            yield noun.span
