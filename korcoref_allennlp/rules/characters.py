"""Finds the characters of a story: personal pronouns, names and nouns for people."""

from __future__ import annotations

import re
from collections.abc import Iterator

from korcoref_allennlp.document import Span
from korcoref_allennlp.rules.lexicon import (
    DEMONSTRATIVES,
    HONORIFICS,
    NOT_ENTITIES,
    PEOPLE,
    PERSON_SUFFIXES,
    PERSONAL_KINDS,
    PRONOUNS,
    SURNAMES,
    words,
)
from korcoref_allennlp.rules.story_names import personal_names
from korcoref_allennlp.rules.text import Noun, PlainText

_DETERMINERS = DEMONSTRATIVES | words("내 네 제 우리 자기")
# With no modifier these mean people in general.
_GENERIC = words("사람 사람들 놈 애 자식 여자 남자 어린애 어른")
_PREVIOUS_WORD = re.compile(r"(?<!\w)(\w+) \Z")
_MAX_MODIFIERS = 3


def is_person(noun: Noun) -> bool:
    """Whether a common noun stands for a person or for people."""
    head, stem = noun.head, noun.text.removesuffix("들")
    if head.form in ("군", "양", "씨"):
        return noun.before.tag in ("NNP", "NNG", "SL", "XR") or noun.parts[0].tag in ("NNP", "SL")
    if head.tag == "NNB" and head.form in ("이", "자", "분", "년"):
        return noun.before.tag == "ETM" and len(stem) == 1
    endings = (head.form, stem, *(stem[-length:] for length in (2, 3)))  # 시어머니, 박첨지
    return not PEOPLE.isdisjoint(endings) or stem.endswith(PERSON_SUFFIXES)


def is_personal_pronoun(noun: Noun) -> bool:
    tag = noun.parts[0].tag
    is_certain = len(noun.text) > 1 and tag != "IC"
    is_possessive = noun.text in ("내", "제") and tag == "MM"
    return PRONOUNS.get(noun.text) in PERSONAL_KINDS and (
        tag == "NP" or is_certain or is_possessive
    )


def characters(plain: PlainText) -> Iterator[Span]:
    heads = dict(personal_names(plain))
    for noun in plain.nouns:
        if is_personal_pronoun(noun):
            yield noun.span
        elif is_person(noun) or re.fullmatch("[A-Z]", noun.text):
            heads[noun.start] = noun.end
    for start, end in heads.items():
        following = plain.text[end + 1 : heads.get(end + 1, end)]
        is_name = following and following.removesuffix("들") not in PEOPLE
        if plain.text.startswith(" ", end) and (is_name or following in HONORIFICS):
            continue  # Part of the next head's phrase: 동생 남죽, 정희 씨.
        start = _phrase_start(plain, start)
        if plain.text[start:end] not in _GENERIC:
            yield start, end


def _phrase_start(plain: PlainText, start: int) -> int:
    """Takes in a surname, nouns, possessors and adjectives, as far as a determiner."""
    for _ in range(_MAX_MODIFIERS):
        word = _PREVIOUS_WORD.search(plain.text, max(start - 12, 0), start)
        parts = [plain.morphemes[i] for i in plain.index.covering(word.span(1))] if word else []
        if not word or not parts:
            break
        last = parts[-1]
        if last.tag in ("MM", "NR") or word[1] in _DETERMINERS:
            return word.start()
        describes = word[1] == "늙은" or any(p.tag in ("VA", "XR", "XSA") for p in parts)
        is_adjective = last.tag == "ETM" and describes and parts[0].tag != "NNB"
        is_noun = last.tag in ("NNG", "NNP", "SL", "XSN") and last.form not in NOT_ENTITIES
        is_surname = len(word[1]) == 1 and word[1] in SURNAMES and last.tag != "ETM"
        if not (last.tag == "JKG" or is_adjective or is_noun or is_surname):
            break
        start = word.start()
    return start
