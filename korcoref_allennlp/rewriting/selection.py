"""Decides whether a name says more than the phrase that it would replace."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from korcoref_allennlp.document import Span
from korcoref_allennlp.rewriting import lexicon
from korcoref_allennlp.rewriting.dates import date_for
from korcoref_allennlp.rewriting.particles import is_copula
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader

# After these, 이 stands for what was just said.
_STATEMENT = re.compile(
    r"에(?![게서])|를 (?:위[해한하]|통[해한하]|두고|계기|놓고|바탕|근거)"
    r"|로 인|로써|와 (?:관련|같|함께|달리|별)"
    r"|는 [^.]*(?:때문|것으로|[뜻셈]|의미|수치|수준|결과|것이|탓)"
)
_CASE = re.compile("[는가를의와에로도]|보다|처럼")
_APPOSITION = re.compile(r",?\s+")
_CALL = re.compile(r"야? ?[,!?.…~]*[,!?…~\"”]")


def gains(phrase: Phrase, name: Phrase, reader: PhraseReader) -> bool:
    """Whether `phrase` is a third-person reference that reads better as `name`."""
    tail = reader.tail(phrase.end)
    if phrase.kind is Kind.TIME:
        return date_for(phrase, name, reader) is not None
    if phrase.kind is Kind.TITLE:
        return True
    if _is_call(phrase, tail, reader):
        return False
    if phrase.kind is Kind.DEMONSTRATIVE:
        return _is_fuller(name, phrase)
    if phrase.text == "이":  # also a surname, a determiner and the start of many names
        return bool(_CASE.match(tail)) and not _STATEMENT.match(tail)
    if phrase.text in ("그", "이들") and re.match(r" \w", tail):
        return tail[1:].startswith(lexicon.AFTER_PRONOUN)
    return phrase.kind is Kind.PRONOUN


def _is_call(phrase: Phrase, tail: str, reader: PhraseReader) -> bool:
    """이 사람! and 얘야, address the listener."""
    if phrase.text == "얘" and tail.startswith((" 너", " 넌", " 네")):
        return True
    if not phrase.text.startswith(("이", "얘")) or not _CALL.match(tail):
        return False
    before = reader.text[max(phrase.start - 4, 0) : phrase.start].rstrip()
    return not (tail.startswith("야") and before[-1:].isalpha())


def _is_fuller(name: Phrase, phrase: Phrase) -> bool:
    head = phrase.morphemes[-1]
    first, _, rest = name.text.partition(" ")
    noun = rest if first in lexicon.INDEFINITES and rest else name.text
    fused = not phrase.text.endswith(head.form)  # 이 친군 holds its particle
    return not (
        name.kind is Kind.DEMONSTRATIVE
        or noun in phrase.text
        or phrase.morphemes[1].form in lexicon.RELATIONS
        or fused
    )


def equated(
    phrases: Sequence[Phrase], name: Phrase, sentences: Sequence[Span], reader: PhraseReader
) -> set[Span]:
    """The phrases that their sentence equates with the name, as in 그는 이순신이다."""

    def sentence(phrase: Phrase) -> int:
        return bisect_right(sentences, phrase.start, key=lambda span: span[0])

    found = set()
    for first, second in pairwise(phrases):
        for phrase, other in ((first, second), (second, first)):
            named = other.kind is Kind.NOUN and (name.text in other.text or other.text in name.text)
            if phrase.kind is Kind.NOUN or not named or sentence(first) != sentence(second):
                continue
            apposed = _APPOSITION.fullmatch(reader.text, first.end, second.start)
            if apposed or is_copula(reader.tail(second.end)):
                found.add((phrase.start, phrase.end))
    return found
