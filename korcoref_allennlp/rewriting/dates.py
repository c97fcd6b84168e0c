"""The date to write for 이날, 그해 or 같은 달."""

from __future__ import annotations

import re
from collections.abc import Sequence

from korcoref_allennlp.rewriting import lexicon
from korcoref_allennlp.rewriting.phrases import Phrase, PhraseReader

# By the reference's last letter: the part of a date that it stands for.
_PARTS = {
    "해": r".*(?:년|지난해)$|[^~∼]*?(?:\d{4}년|지난해)(?= \d+월)",
    "달": r".*(?:월|지난달)$|[^~∼]*?(?:\d월|지난달)(?= \d+일)",
    "날": r".*(?:[일날]|\d{4}\. ?\d\d?\. ?\d\d?\.?)$",
}
_DURATION = re.compile(r" ?(?:만[에의인이]|째|간\b|동안)")
# 이날(3일) and 같은 해인 1987년 give their own date.
_GIVEN = re.compile(r"\(\d|인 (?:지난 )?\d")
_NUMBER = re.compile(r"\d+")
# How many mentions before a reference are searched.
_RECENT = 50


def date_for(reference: Phrase, date: Phrase, reader: PhraseReader) -> str | None:
    """None where `date` is no date of the reference's unit."""
    if _DURATION.match(reader.tail(date.end)) or _GIVEN.match(reader.after(reference.end)):
        return None
    found = re.match(_PARTS.get(reference.text[-1], f".*(?:{lexicon.DATE.pattern})"), date.text)
    return found[0] if found else None


def nearest_date(reference: Phrase, phrases: Sequence[Phrase], name: Phrase) -> Phrase:
    """`name`, or the date just before a reference, where a wrong link has joined two dates."""
    earlier = phrases[max(reference.position - _RECENT, 0) : reference.position]
    date = next((phrase for phrase in reversed(earlier) if _NUMBER.search(phrase.text)), name)
    own, named = (set(_NUMBER.findall(phrase.text)) for phrase in (date, name))
    return date if named and not own <= named else name
