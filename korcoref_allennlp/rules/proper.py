"""Detection rules for names, their parts, and dates."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from korcoref_allennlp.analysis.morphology import is_trailing
from korcoref_allennlp.document import Morpheme, Span
from korcoref_allennlp.rules.lexicon import (
    HONORIFICS,
    NAME_ENDS,
    NOT_ENTITIES,
    ORGANISATIONS,
    PLACES,
    TITLES,
)
from korcoref_allennlp.rules.text import MAX_WORDS, Noun, PlainText

_MONTH = r"\d\d?월(?: \d\d?일)?"
_DATE = re.compile(
    rf"(?<![\d.,])(?:\d{{3,4}}년(?:대| {_MONTH})?|{_MONTH}|\d\d?세기|\d{{4}}-\d\d 시즌)"
)
_TIME_PART = re.compile(r"(?<!\d)\d{1,4}(?:년|월|일|시간|시|분|초)|지난해|지난달|올해|내년|작년")
_BRACKETED = re.compile(r"(?<=[《〈「『<])[^\n《〈「『<》〉」』>]{1,40}(?=[》〉」』>])")


def dates(plain: PlainText) -> Iterator[Span]:
    return (date.span() for date in _DATE.finditer(plain.text))


def titles_of_works(plain: PlainText) -> Iterator[Span]:
    return (title.span() for title in _BRACKETED.finditer(plain.text))


def named_entities(plain: PlainText) -> Iterator[Span]:
    return ((start, end) for start, end, _ in plain.entities)


def entity_parts(plain: PlainText) -> Iterator[Span]:
    """The names, titles and dates inside a named entity: [[김지운] [감독]], [[12월] [18일]]."""
    for start, end, kind in plain.entities:
        if kind in ("DT", "TI"):
            parts = [part.span() for part in _TIME_PART.finditer(plain.text, start, end)]
            yield from parts if len(parts) > 1 else ()
            continue
        inside = [plain.morphemes[i] for i in plain.index.covering((start, end))]
        for morpheme, after in pairwise(inside):
            ends_name = morpheme.form in PLACES or morpheme.form in ORGANISATIONS
            if _is_inner_name(morpheme, after, kind):
                yield morpheme.start, morpheme.end
            elif ends_name and after.start > morpheme.end:
                yield start, morpheme.end
        if len(inside) > 1 and inside[-1].form in TITLES:
            yield inside[-1].start, end


def _is_inner_name(morpheme: Morpheme, after: Morpheme, kind: str) -> bool:
    if morpheme.tag != "NNP" or is_trailing(after.tag):
        return False
    if after.form in TITLES:
        return True
    is_word = after.start > morpheme.end
    if kind == "PS":
        return len(morpheme.form) > 1 and is_word and after.tag != "NNP"
    return len(morpheme.form) > 1 and (is_word or after.form not in PLACES)


def titled_names(plain: PlainText) -> Iterator[Span]:
    """[정다혜 씨], [백 교수]."""
    for compound in plain.compounds:
        for name, title in pairwise(compound):
            kind = plain.entity_type(name.start)
            if title.text in HONORIFICS and (kind == "PS" or (name.is_proper and not kind)):
                yield name.start, title.end


def proper_nouns(plain: PlainText) -> Iterator[Span]:
    return (noun.span for noun in plain.nouns if noun.is_proper)


def repeated_names(plain: PlainText) -> Iterator[Span]:
    """Words that the entity tagger found elsewhere in the text."""
    names = {
        plain.text[start:end]
        for start, end, kind in plain.entities
        if kind not in ("QT", "DT", "TI") and end - start > 1
    }
    return (noun.span for noun in plain.nouns if noun.text in names)


def name_phrases(plain: PlainText) -> Iterator[Span]:
    """A run of proper nouns, as far as the last noun that ends a name: [오트란토 해협 전투]."""
    for compound in plain.compounds:
        opening = compound[0]
        is_foreign = opening.parts[0].tag in ("SL", "SH")
        if is_foreign and opening.before.form in ("(", ",", "'") and not opening.text.isupper():
            continue  # The original spelling of the name before it.
        first = 0
        while first < len(compound):
            if _is_name(compound[first]):
                length = _name_length(plain, compound[first : first + MAX_WORDS])
                yield compound[first].start, compound[first + length - 1].end
                first += length
            else:
                first += 1


def _is_name(noun: Noun) -> bool:
    return (noun.is_proper and not noun.text.endswith("쪽")) or noun.parts[0].tag == "SL"


def _name_length(plain: PlainText, nouns: list[Noun]) -> int:
    length = 1
    for count, (previous, noun) in enumerate(pairwise(nouns), 2):
        if noun.text in NOT_ENTITIES:
            break
        if _is_name(noun):
            kinds = {plain.entity_type(previous.start), plain.entity_type(noun.start)}
            if length < count - 1 or previous.head.form in PLACES or kinds == {"LC"}:
                break  # A second name, as in an address.
            length = count
        elif noun.head.form in NAME_ENDS or plain.entity_type(previous.end):
            length = count
    return length
