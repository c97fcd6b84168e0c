"""Reads each mention as a phrase: where it ends before its particles, and what kind it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from korcoref_allennlp.analysis import titles
from korcoref_allennlp.analysis.morphology import MorphemeIndex, is_trailing, label_at
from korcoref_allennlp.analysis.normalise import Normalised, normalise
from korcoref_allennlp.document import Analysis, Morpheme, Span
from korcoref_allennlp.rewriting import lexicon
from korcoref_allennlp.rewriting.brackets import (
    CLOSERS,
    GAP,
    OPENERS,
    fold_brackets,
    title_start,
    without_glosses,
)

# Only the end of a longer mention is read, and only this much of the text after it.
_MAX_MORPHEMES = 100
_TAIL_CHARACTERS = 120
_MAX_DEMONSTRATIVE_WORDS = 4

_CASE = "(?:에게|에서|한테|으?로|[은는이가을를의와과도에])"
_THIRD_PERSON = "|".join(sorted({*lexicon.THIRD_PERSON, *lexicon.FUSED} - {"이"}, key=len)[::-1])
# Spelling settles these, whatever the analyzer made of them. 그 자신 is 그 with an emphasis.
_PLAIN_PRONOUN = re.compile(
    rf"[{OPENERS}( ]*({_THIRD_PERSON})(?: 자신| 스스로)?[{CLOSERS}]?{_CASE}{{0,2}}요?\W*"
)
_PLAIN_PARTICLE = re.compile(
    rf"(?:(?<=[^가-힣\s\d]){_CASE}{{1,2}}|(?<=\S)[는를]|(?<=\w\w)에[서게])[.,]?$"
)
_TITLED = re.compile(rf"[{titles.SURNAMES}]모?(?: 전| 신임)?( ?)(\S+)")
# The end of C++ or 디즈니+, which a model may leave out of the mention.
_SIGN = re.compile(rf"(?:\+\+?|#)(?={_CASE}{{0,2}}(?![\w+#]))")
# Bullets, arrows, emoji and other symbols.
_DECORATION = re.compile(
    r"^[^\w(《〈「『<“‘\"'$#@.]+|^이하 |(?!∼)[\u2190-\u2bff\U0001f000-\U0001faff※•]"
)


class Kind(Enum):
    PRONOUN = auto()  # 그, 그것, 그건
    DEMONSTRATIVE = auto()  # 이 회사
    PERSONAL = auto()  # 나, 당신, 자기
    TITLE = auto()  # 김 대표
    TIME = auto()  # 이날, 같은 해
    NOUN = auto()


class Phrase(NamedTuple):
    """A mention without its particles and glosses. `text` is in plain spelling."""

    start: int
    end: int
    text: str
    morphemes: Sequence[Morpheme]
    kind: Kind
    cluster: int
    # Which of the cluster's mentions it is, or is part of.
    position: int = 0


class PhraseReader:
    def __init__(self, text: str, analysis: Analysis) -> None:
        self.text = text
        self.index = MorphemeIndex(analysis.morphemes or ())
        self._entities = analysis.named_entities or ()

    def entity_label(self, offset: int) -> str:
        return label_at(self._entities, offset)

    def plain(self, start: int, end: int) -> str:
        return plain_name(self.text[start:end])

    def after(self, end: int) -> str:
        return normalise(self.text[end : end + _TAIL_CHARACTERS])

    def tail(self, end: int) -> str:
        """What follows a phrase, from its particle on."""
        after = self.after(end)
        return after[gap_length(after) :]

    def window(self, end: int, limit: int) -> Normalised:
        return Normalised(self.text[end : min(end + _TAIL_CHARACTERS, limit)])

    def starts_word(self, morpheme: Morpheme) -> bool:
        return normalise(self.text[max(morpheme.start - 12, 0) : morpheme.start])[-1:].isspace()

    def word_count(self, morphemes: Sequence[Morpheme]) -> int:
        return 1 + len({m.start for m in morphemes[1:] if self.starts_word(m)})

    def read(self, spans: Sequence[Span], cluster: int) -> list[Phrase]:
        """The phrases of one cluster's mentions."""
        covered = [self._morphemes(span) for span in spans]
        spellings = [normalise(self.text[found[0].start : found[-1].end]) for found in covered]
        # A spelling that is followed by a particle has none of its own, as with 이지은 in 이지은이.
        bare = {
            spelling
            for spelling, found in zip(spellings, covered, strict=True)
            if self.tail(found[-1].end)[:1].isalpha()
        }
        phrases = (
            self._pronoun(found, spelling, cluster)
            or self._classify(self._core(found, spelling in bare), cluster)
            for spelling, found in zip(spellings, covered, strict=True)
        )
        return [phrase._replace(position=position) for position, phrase in enumerate(phrases)]

    def phrase(self, morphemes: Sequence[Morpheme], kind: Kind, cluster: int) -> Phrase:
        start, end = morphemes[0].start, morphemes[-1].end
        return Phrase(start, end, self.plain(start, end), morphemes, kind, cluster)

    def part(self, phrase: Phrase, first: int) -> Phrase:
        """The phrase from one of its morphemes on."""
        rest = self.phrase(phrase.morphemes[first:], phrase.kind, phrase.cluster)
        return rest._replace(position=phrase.position)

    def _morphemes(self, span: Span) -> list[Morpheme]:
        """The morphemes of `span`, cut to it. There is always one."""
        start, end = span
        if self.text.startswith(("+", "#"), end) and (sign := _SIGN.match(self.tail(end))):
            end += sign.end()
        found = []
        for i in self.index.covering((start, end))[-_MAX_MORPHEMES:]:
            morpheme = self.index.morphemes[i]
            if morpheme.start < start or morpheme.end > end:
                first, last = max(morpheme.start, start), min(morpheme.end, end)
                morpheme = Morpheme(first, last, normalise(self.text[first:last]), morpheme.tag)
            if morpheme.start < morpheme.end:
                found.append(morpheme)
        if not found:
            return [Morpheme(start, end, normalise(self.text[start:end]), "SW")]
        if (title := title_start(self.text, start, end)) is not None:
            return [Morpheme(title, end, normalise(self.text[title:end]), "NNP")]
        return found

    def _pronoun(self, morphemes: list[Morpheme], spelling: str, cluster: int) -> Phrase | None:
        found = _PLAIN_PRONOUN.fullmatch(spelling)
        if not found:
            return None
        offset = morphemes[0].start
        start, end = Normalised(self.text[offset : morphemes[-1].end]).original_span(*found.span(1))
        pronoun = Morpheme(offset + start, offset + end, found[1], "NP")
        kind = Kind.TIME if lexicon.TIME_REFERENCE.fullmatch(found[1]) else Kind.PRONOUN
        return self.phrase([pronoun], kind, cluster)

    def _core(self, morphemes: list[Morpheme], bare: bool) -> list[Morpheme]:
        core = fold_brackets(self.text, morphemes)
        while len(core) > 1 and core[0].tag in ("SS", "SSO", "SSC", "SP", "SE"):
            del core[0]
        if bare:
            return core
        while len(core) > 1 and is_trailing(core[-1].tag):
            del core[-1]
        # The analyzer misses some particles after symbols and unknown names, as in C++는.
        start = core[0].start
        spelling = Normalised(self.text[start : core[-1].end])
        if particle := _PLAIN_PARTICLE.search(spelling.text):
            end = start + spelling.original_span(0, particle.start())[1]
            core = [m for m in core if m.start < end]
            if core[-1].end > end:
                core[-1] = core[-1]._replace(end=end, form=self.plain(core[-1].start, end))
        return core

    def _classify(self, core: list[Morpheme], cluster: int) -> Phrase:
        """A pronoun or demonstrative after a modifier, as in 불쌍한 그, is a phrase by itself."""
        whole = self.phrase(core, Kind.NOUN, cluster)
        modified = [
            self.phrase(core[i:], Kind.NOUN, cluster)
            for i in range(1, len(core))
            if core[i - 1].tag == "ETM" and self.starts_word(core[i])
        ]
        for phrase in [whole, *(p for p in modified[-2:] if p.text != "이")]:
            if (kind := self._kind(phrase)) is not Kind.NOUN:
                return phrase._replace(kind=kind)
        return whole

    def _kind(self, phrase: Phrase) -> Kind:
        first, last = phrase.morphemes[0], phrase.morphemes[-1]
        words = phrase.text.split()
        if lexicon.TIME_REFERENCE.fullmatch(phrase.text):
            return Kind.TIME
        titled = _TITLED.fullmatch(phrase.text)
        if titled and titles.is_office(titled[2]) and (titled[1] or titled[2] == last.form):
            return Kind.TITLE
        if phrase.text in lexicon.THIRD_PERSON or phrase.text in lexicon.FUSED:
            return Kind.NOUN if (phrase.text, first.tag) == ("이", "NNP") else Kind.PRONOUN
        if all(word in lexicon.PERSONAL for word in words) or (first is last and last.tag == "NP"):
            return Kind.PERSONAL
        if first.tag == "MM" and first.form != "이":
            determiner = first.form in lexicon.DETERMINERS | lexicon.FORMAL_DETERMINERS
        else:  # without a space after it, or as a proper noun, 이 begins a name
            determiner = words[0] in lexicon.DETERMINERS and first.tag != "NNP"
        determiner = determiner or phrase.text in lexicon.SAME_BODY
        simple = not any(m.tag.startswith("J") for m in phrase.morphemes[:-1])
        if determiner and first is not last and simple and len(words) <= _MAX_DEMONSTRATIVE_WORDS:
            address = first.form == "이" and last.form in lexicon.ADDRESSES
            return Kind.PERSONAL if address else Kind.DEMONSTRATIVE
        return Kind.NOUN


def plain_name(text: str) -> str:
    plain = without_glosses(normalise(text).replace("\n", " "))
    return " ".join(_DECORATION.sub(" ", plain).split()) or plain


def gap_length(after: str) -> int:
    """The length of the quotes and glosses between a noun and its particle, if it has one."""
    gap = GAP.match(after)
    return gap.end() if gap and after[gap.end() : gap.end() + 1].isalpha() else 0
