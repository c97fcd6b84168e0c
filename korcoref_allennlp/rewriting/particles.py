"""The forms that particles and the copula take after a vowel and after a consonant.

A tail is the text that follows a noun, in composed form. Only its first morpheme ever changes.
"""

from __future__ import annotations

import re

from korcoref_allennlp.rewriting.sounds import Sound

_END = "(?![가-힣])"
_FIXED = re.compile(
    "의|에|한테|께|도|만|까지|부터|조차|마저|처럼|보다|보고|밖에|뿐|마다|대로|같|더러|하고|쯤|따위"
    "|끼리|말고|치고|커녕|네 (?=[가-힣])|인|일|임|입"
)
# Particles and endings of the copula whose 이 drops after a vowel.
_DROPPING = "[랑나든라란래랍랬며면야여다지죠고니냐네군요잖]|구나|구먼|거든|거나|더라|던가|올시다"
# Endings before which it may stay, and reads better so.
_KEEPING = "[므기자던겠오옵시신셨세데니]|외다|건|거|더|되|도록|로다"
# Each form after a consonant with the one after a vowel, and what has to follow them.
_PAIRS = (
    ("은", "는", ""),
    ("을", "를", ""),
    ("과", "와", ""),
    ("이었", "였", ""),
    ("이에", "예", "요"),
    ("이어", "여", "[서도야요]"),
    ("이", "", _DROPPING),
    ("이", "이", _KEEPING),
    ("이", "가", _END),
)
_AFTER_CONSONANT = [(re.compile(f"{full}(?={then})"), short) for full, short, then in _PAIRS]
_AFTER_VOWEL = [(re.compile(f"{short}(?={then})"), full) for full, short, then in _PAIRS]
# The copula may also stay whole after a vowel (그이다), and in unspaced text a word follows 가.
_AFTER_VOWEL += [(re.compile("이(?=[가-힣])"), "이"), (re.compile("가"), "이")]

_COPULA = re.compile(rf"이?(?:[다야라란지죠고며]|니다)|[였예인일임입]|이[었에어자기므]|이?요{_END}")
_PROVES_VOWEL = re.compile(rf"(?:는|를|와|가|랑){_END}|와[는의도]|였|예요")
_PROVES_CONSONANT = re.compile(rf"(?:은|을|과|이|이랑){_END}|과[는의도]|이에요")


def refit(tail: str, old: Sound, new: Sound) -> tuple[int, str] | None:
    """How many characters of `tail` to replace, and with what, when the sound before it changes.

    None if the word goes on with something other than a particle or the copula.
    """
    if not tail[:1].isalnum() or _FIXED.match(tail):
        return 0, ""
    if direction := re.match("으?로", tail):
        form = "으로" if new is Sound.CONSONANT else "로"
        return (0, "") if form == direction[0] else (direction.end(), form)
    for pattern, other in _AFTER_VOWEL if old is Sound.VOWEL else _AFTER_CONSONANT:
        if found := pattern.match(tail):
            same = (old is Sound.VOWEL) == (new is Sound.VOWEL) or other == found[0]
            return (0, "") if same else (found.end(), other)
    return None


def is_copula(tail: str) -> bool:
    """Whether the tail makes its noun a predicate, as 이다 and 라고 do."""
    return bool(_COPULA.match(tail))


def sounds_before(tail: str) -> frozenset[Sound]:
    """The sounds that a writer can have had in mind who chose this tail."""
    if tail.startswith("으로"):
        return frozenset({Sound.CONSONANT})
    if tail.startswith("로"):
        return frozenset({Sound.VOWEL, Sound.RIEUL})
    if _PROVES_VOWEL.match(tail):
        return frozenset({Sound.VOWEL})
    if _PROVES_CONSONANT.match(tail):
        return frozenset({Sound.RIEUL, Sound.CONSONANT})
    return frozenset(Sound)
