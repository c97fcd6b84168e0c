"""Chooses what to call an entity: its fullest proper name, or else its first noun phrase."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from korcoref_allennlp.analysis import titles
from korcoref_allennlp.document import Morpheme
from korcoref_allennlp.rewriting import lexicon
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader

# A name of more characters is never put into the text.
MAX_NAME_LENGTH = 50
# A noun phrase of more words loses its modifiers.
_MAX_WORDS = 4
# A link that scores this much may bring an entity another name.
SURE = 0.9
_SEVERAL = re.compile(r"들$|^(?:[두세네양] |양[측국사자]|둘|셋)")
_NAMING = (Kind.NOUN, Kind.DEMONSTRATIVE, Kind.TITLE)
_PERSONAL_NAME = re.compile(f"[{titles.SURNAMES}][{lexicon.GIVEN_NAME_SYLLABLES}]{{2}}")


def choose_name(phrases: Sequence[Phrase], reader: PhraseReader) -> Phrase:
    """One of a cluster's phrases, or the end of one. It is a pronoun only if all of them are."""
    nouns = [phrase for phrase in phrases if phrase.kind in _NAMING]
    if _is_one(phrases):
        nouns = [_last_member(phrase, reader) for phrase in nouns]
    proper = [name for phrase in nouns if (name := _proper_name(phrase, reader))]
    titled = {phrase.position for phrase in nouns if phrase.kind is Kind.TITLE}
    # 김 대표 names its entity only where nothing else does.
    if proper := [name for name in proper if name.position not in titled] or proper:
        return _fullest(proper)
    nouns = [_shortened(phrase, reader) for phrase in nouns]
    return min(
        nouns or phrases,
        key=lambda phrase: (
            len(phrase.text) > MAX_NAME_LENGTH,
            phrase.kind is Kind.DEMONSTRATIVE,
            is_bound(phrase),
        ),
    )


def is_list(phrase: Phrase) -> bool:
    return any(morpheme.tag == "JC" for morpheme in phrase.morphemes)


def _is_one(phrases: Sequence[Phrase]) -> bool:
    """Whether an entity is one person or thing, and so cannot be 철수와 영희."""
    lists = [phrase.text for phrase in phrases if is_list(phrase)]
    if not lists or any(_SEVERAL.search(phrase.text) for phrase in phrases):
        return False
    alone = sum(
        phrase.kind is Kind.TITLE
        or phrase.text in ("그", "그녀")
        or (bool(proper_part(phrase)) and lists[0].endswith(f" {phrase.text}"))
        for phrase in phrases
        if not is_list(phrase)
    )
    return alone >= len(lists)


def _last_member(phrase: Phrase, reader: PhraseReader) -> Phrase:
    """A list and its last member end in one noun, and a model may mark the wrong one of them."""
    morphemes = phrase.morphemes
    first = max((i + 1 for i, m in enumerate(morphemes[:-1]) if m.tag == "JC"), default=0)
    # 철수와 영희의 딸 is no list.
    plain = not any(m.tag in ("JKG", "ETM") for m in morphemes[first:])
    return reader.part(phrase, first) if plain and reader.starts_word(morphemes[first]) else phrase


def without_intruders(phrases: Sequence[Phrase], scores: Sequence[float | None]) -> list[Phrase]:
    """Leaves out a proper name, unlike the first, that came into the entity by an unsure link.

    Its later mentions link firmly to each other, and could outnumber the entity's own name.
    """
    kept, first, trusted = [], "", {"": True}
    for phrase, score in zip(phrases, scores, strict=True):
        part = proper_part(phrase) if phrase.kind is Kind.NOUN else ""
        first = first or part
        if part not in trusted:
            trusted[part] = part in first or first in part or score is None or score >= SURE
        if trusted[part]:
            kept.append(phrase)
    return kept


def is_bound(phrase: Phrase) -> bool:
    """Whether the phrase is a lone bound noun such as 것, which names nothing."""
    return [morpheme.tag for morpheme in phrase.morphemes] == ["NNB"]


def is_title(word: str) -> bool:
    return word in titles.ALL or word.removesuffix("님") in titles.ALL


def is_personal_name(morpheme: Morpheme) -> bool:
    return bool(_PERSONAL_NAME.fullmatch(morpheme.form))


def other_names(phrases: Sequence[Phrase], chosen: Phrase) -> float:
    """The share of an entity's proper names that have no two letters in common with `chosen`."""
    parts = [part for phrase in phrases if len(part := proper_part(phrase)) > 1]
    others = sum(len(set(part) & set(chosen.text)) < 2 for part in parts)
    return others / max(len(parts), 1)


def _is_proper(morpheme: Morpheme) -> bool:
    if morpheme.tag == "SL":
        return not morpheme.form.islower()
    if morpheme.tag == "NNG":
        return is_personal_name(morpheme)
    return morpheme.tag in ("NNP", "SH")


def proper_part(phrase: Phrase) -> str:
    """The letters that make the phrase a name. Empty if it is a description."""
    last_word = phrase.text.rpartition(" ")[2]
    if last_word.endswith(lexicon.ORGANISATIONS) and last_word not in lexicon.ORGANISATIONS:
        return last_word
    return "".join(morpheme.form for morpheme in phrase.morphemes if _is_proper(morpheme))


def _proper_name(phrase: Phrase, reader: PhraseReader) -> Phrase | None:
    """The name that ends the phrase: 이순신 in 조선의 장군 이순신, and none in 철수의 어머니."""
    morphemes, start, listing = phrase.morphemes, 0, False
    if morphemes[-1].tag == "XSN" and morphemes[-1].form in ("들", "상"):  # 미국 회사들, 성경상
        return None
    if phrase.kind is Kind.DEMONSTRATIVE:
        if not (_is_proper(morphemes[-1]) or is_title(morphemes[-1].form)):
            return None
        start = 1
    for i in range(start + 1, len(morphemes)):
        before = morphemes[i - 1]
        listing = before.tag == "JC" or (listing and before.tag != "ETM")
        role = is_title(before.form) and _is_proper(morphemes[i])
        determiner = i == 1 and before.form in lexicon.INDEFINITES and before.tag == "MM"
        modifier = before.tag in ("ETM", "JKG") or role or determiner
        if modifier and not listing and reader.starts_word(morphemes[i]):
            start = i
    name = reader.part(phrase, start)._replace(kind=Kind.NOUN)
    clause = any(m.tag in ("JKS", "JKO", "JKG", "EC", "NP") for m in name.morphemes[:-1])
    return name if proper_part(name) and not clause and len(name.text) <= MAX_NAME_LENGTH else None


def _fullest(names: Sequence[Phrase]) -> Phrase:
    """The longest form of the commonest name, so that one wrong link does not rename an entity."""
    # The analyzer may take the particle of an unknown name for its last syllable: 윌프리드가.
    marked = {
        name.text + particle for name in names if name.text[2:] for particle in "가는를을의와"
    }
    names = [name for name in names if name.text not in marked]
    parts = [proper_part(name) for name in names]
    counts = Counter(parts)
    _, commonest = max(
        zip(names, parts, strict=True),
        key=lambda pair: (counts[pair[1]], pair[0].text.endswith(pair[1])),
    )

    def fullness(pair: tuple[Phrase, str]) -> tuple[bool, int, int]:
        name, part = pair
        letters = iter(name.text)  # a short form keeps some letters in order: 대한민국, 한국
        related = part == commonest or all(letter in letters for letter in commonest)
        untitled = sum(len(word) for word in name.text.split() if not is_title(word))
        return related, untitled, len(name.text.replace(" ", ""))

    fullest = max(zip(names, parts, strict=True), key=fullness)[0]
    # 왼손 에이스 류하준 is no fuller a name than 류하준.
    last = fullest.text.rpartition(" ")[2]
    alone = (name for name in names if name.text == last and _PERSONAL_NAME.fullmatch(last))
    return next(alone, fullest)


def _shortened(phrase: Phrase, reader: PhraseReader) -> Phrase:
    """A long phrase from the end of the first relative clause that leaves a short one."""
    morphemes = phrase.morphemes
    if reader.word_count(morphemes) <= _MAX_WORDS:
        return phrase
    for i in range(1, len(morphemes)):
        rest = morphemes[i:]
        if (
            morphemes[i - 1].tag == "ETM"
            and reader.starts_word(rest[0])
            and rest[0].tag != "NNB"
            and reader.word_count(rest) <= _MAX_WORDS
            and not any(m.tag in ("JKS", "JKO", "JKB", "JX", "EC") for m in rest)
        ):
            return reader.part(phrase, i)
    return phrase
