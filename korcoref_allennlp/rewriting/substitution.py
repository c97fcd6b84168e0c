"""Puts a name in the place of one phrase and repairs the particle after it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from korcoref_allennlp.document import Replacement
from korcoref_allennlp.rewriting import lexicon
from korcoref_allennlp.rewriting.particles import refit, sounds_before
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader, gap_length
from korcoref_allennlp.rewriting.sounds import Sound, ends_in_hangul, final_sound

# What a fused consonant is before each tail, spelled as after a consonant. The first match counts.
_UNFUSED = (
    ("ㄴ", "[데가지들]", "인"),
    ("ㄴ", "", "은"),
    ("ㄹ", "로", ""),
    ("ㄹ", "까|지|걸|텐", "일"),
    ("ㄹ", "", "을"),
    ("ㅂ", "", "입"),
    ("ㅣ", "", "이"),
)


class Name(NamedTuple):
    text: str
    # More than one where the reading is unknown.
    sounds: frozenset[Sound]
    # An opening and a closing mark, or none.
    marks: str = ""

    @property
    def written(self) -> str:
        return self.marks[:1] + self.text + self.marks[1:]


def pronounce(text: str, phrases: Sequence[Phrase], reader: PhraseReader) -> Name:
    """For an ending outside Hangul, the writer's own particles outweigh the spelling."""
    spelled, sounds = final_sound(text), frozenset(Sound)
    if not ends_in_hangul(text):
        for phrase in phrases:
            if phrase.text[-3:] == text[-3:]:
                sounds = sounds & sounds_before(reader.tail(phrase.end)) or sounds
    return Name(text, frozenset({spelled}) if spelled and spelled in sounds else sounds)


def substitute(phrase: Phrase, name: Name, reader: PhraseReader, limit: int) -> Replacement | None:
    """An edit that ends by `limit`, or None where the right particle is not certain."""
    window = reader.window(phrase.end, limit)
    gap = gap_length(window.text)
    tail = window.text[gap:]
    hidden, old = _hidden_particle(phrase, tail), final_sound(phrase.text)
    if hidden:
        old = Sound.CONSONANT
    if old is None:
        return None
    # A fused subject particle is whole, whatever follows it.
    following = hidden if hidden == "이" else hidden + tail
    repairs = {refit(following, old, sound) for sound in name.sounds}
    if len(repairs) > 1 or (repair := repairs.pop()) is None:
        return None
    length, particle = repair
    taken = max(length - len(hidden), 0)
    kept = window.text[:gap] if taken or particle else ""
    end = phrase.end + window.original_span(0, len(kept) + taken)[1]
    text = name.written + kept + particle + hidden[length:]
    return Replacement(phrase.start, end, text, phrase.cluster)


def _hidden_particle(phrase: Phrase, tail: str) -> str:
    """The particle that the pronoun holds or does without, and that a noun has to spell out."""
    if fused := lexicon.FUSED.get(phrase.text):
        return next(form for at, then, form in _UNFUSED if at == fused and re.match(then, tail))
    if phrase.text in lexicon.PLACE_PRONOUNS and re.match("서|다가|다 (?=[가-힣])", tail):
        return "에"
    if phrase.kind is Kind.PERSONAL and tail.startswith(" "):
        return "의"
    return ""
