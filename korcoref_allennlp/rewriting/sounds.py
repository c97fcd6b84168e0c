"""How a word ends when it is read aloud in Korean, which decides the form of its particle."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum


class Sound(Enum):
    VOWEL = "vowel"
    RIEUL = "ㄹ"
    CONSONANT = "another consonant"


_DIGITS = "영일이삼사오육칠팔구"
_LARGE_NUMBERS = "십만억조경해"  # by the count of trailing zeros, in fours
_LETTERS = {"l": "엘", "m": "엠", "n": "엔", "r": "알"}  # the other letters end in a vowel
_SYMBOLS = {"%": "퍼센트", "+": "플러스", "#": "샵", "°": "도", "$": "달러", "ん": "응", "ン": "응"}
_UNITS = {"m": "미터", "g": "그램", "l": "리터", "t": "톤"}
_UNIT = re.compile(r"\d ?[kcm]?([mglt])$")
_NUMBER = re.compile(r"(\.?)([0-9][0-9,]*)$")
_LATIN = re.compile(r"[A-Za-z]+$")
_KANA = re.compile("[ぁ-ヺ]ー?$")
# English spellings that Korean borrows with a final consonant: 구글, 크롬, 아이폰, 인터넷.
_RIEUL_SPELLING = re.compile(r"(l|le)$")
_CONSONANT_SPELLING = re.compile(r"(m|n|ng|ck|[aeiouy][mn]e|ook|oup|(?<![aeiou])[aeiou][bckpt])$")
_UNSPOKEN = " .,!?…·~'\"’”)]》〉」』>™®"


def ends_in_hangul(word: str) -> bool:
    return "가" <= word.rstrip(_UNSPOKEN)[-1:] <= "힣"


def final_sound(word: str) -> Sound | None:
    """None where the spelling does not tell, as with hanja. `word` is in composed form."""
    syllable = _last_syllable(word.rstrip(_UNSPOKEN))
    if syllable is None:
        return None
    final = (ord(syllable) - ord("가")) % 28
    return {0: Sound.VOWEL, 8: Sound.RIEUL}.get(final, Sound.CONSONANT)


def _last_syllable(word: str) -> str | None:
    """A syllable that ends as the reading of `word` does."""
    if ends_in_hangul(word):
        return word[-1]
    if "Ⅰ" <= word[-1:] <= "Ⅻ":
        return _of_number(str(int(unicodedata.numeric(word[-1]))))
    # Full-width forms become plain, and accents come off.
    word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word))
    word = unicodedata.normalize("NFC", word)
    if word[-1:] in _SYMBOLS:
        return _SYMBOLS[word[-1]][-1]
    if unit := _UNIT.search(word):
        return _UNITS[unit[1]][-1]
    if number := _NUMBER.search(word):
        return _of_number(number[2][-1] if number[1] else number[2].replace(",", ""))
    if latin := _LATIN.search(word):
        return _of_latin(latin[0])
    return "아" if _KANA.search(word) else None


def _of_number(digits: str) -> str:
    zeros = len(digits) - len(digits.rstrip("0"))
    if 0 < zeros < min(len(digits), 4 * len(_LARGE_NUMBERS)):
        return _LARGE_NUMBERS[zeros // 4]
    return _DIGITS[int(digits[-1])]


def _of_latin(word: str) -> str:
    if word[-1].isupper() or not re.search("[aeiouy]", word, re.IGNORECASE):
        return _LETTERS.get(word[-1].lower(), "이")
    if _RIEUL_SPELLING.search(word.lower()):
        return "을"
    return "음" if _CONSONANT_SPELLING.search(word.lower()) else "으"
