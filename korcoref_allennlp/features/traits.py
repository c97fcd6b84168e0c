"""What each candidate is: its kind of expression, the type of thing it names, and its role.

Part of version 2 of the features.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from korcoref_allennlp.analysis import titles
from korcoref_allennlp.analysis.morphology import NOUN_TAGS
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.features.tokens import KoreanToken
from korcoref_allennlp.rules import lexicon


class Form(IntEnum):
    COMMON, NAME, PERSON_NOUN, HE, SHE, THEY, IT, THERE = range(8)
    SPEAKER, WE, LISTENER, REFLEXIVE, DEMONSTRATIVE, SURNAME, THEN, PREDICATE = range(8, 16)


class Type(IntEnum):
    THING, THINGS, PERSON, MAN, WOMAN, PEOPLE, ORGANISATION, PLACE = range(8)
    DAY, MONTH, YEAR, NUMBER, WORK, EVENT = range(8, 14)


class Role(IntEnum):
    OTHER, TOPIC, SUBJECT, OBJECT, POSSESSOR, ADVERBIAL, COPULA, MODIFIER, INNER = range(9)


TRAIT_SIZES = (len(Form), len(Type), len(Role))
# What a reader cannot place from its sentence alone.
REFERENCES = frozenset(Form) - {
    *(Form.COMMON, Form.NAME, Form.PERSON_NOUN),
    *(Form.SPEAKER, Form.WE, Form.LISTENER, Form.REFLEXIVE),
}


class Traits(NamedTuple):
    form: Form
    type: Type
    role: Role
    # The last proper name in its phrase, or the surname of 김 대표, or "".
    name: str = ""
    noun: str = ""


_PRONOUN_FORMS = {
    "speaker": Form.SPEAKER,
    "we": Form.WE,
    "listener": Form.LISTENER,
    "listeners": Form.LISTENER,
    "reflexive": Form.REFLEXIVE,
    "person": Form.HE,
    "people": Form.THEY,
    "thing": Form.IT,
    "place": Form.THERE,
}
_PRONOUN_TYPES = {Form.SHE: Type.WOMAN, Form.IT: Type.THING, Form.THERE: Type.PLACE}
_PRONOUN_TYPES |= dict.fromkeys((Form.THEY, Form.WE), Type.PEOPLE)
_ENTITY_TYPES = {"PS": Type.PERSON, "OG": Type.ORGANISATION, "LC": Type.PLACE, "QT": Type.NUMBER}
_ENTITY_TYPES |= {"AF": Type.WORK, "EV": Type.EVENT}
_TIMES = {"날": Type.DAY, "일": Type.DAY, "달": Type.MONTH, "월": Type.MONTH}
_TIMES |= {"해": Type.YEAR, "년": Type.YEAR, "때": Type.YEAR}
_ROLES = {"JKS": Role.SUBJECT, "JKO": Role.OBJECT, "JKG": Role.POSSESSOR, "VCP": Role.COPULA}
_ROLES |= {"JKB": Role.ADVERBIAL}

_THEN = re.compile(r"(?:^| )(?!이[해달]$)(?:이|그|같은) ?[날해달때]$")
_DATE = re.compile(r"\d[일월년]$|지난[해달]$|[작내]년$|올해$")
_DEMONSTRATIVE = re.compile(r"(?:^| )(?:이|그|저|해당|동|본|같은|이번|이들|두|양) \S+( \S+)?$")
_SURNAME = re.compile(rf"(?:^| )([{titles.SURNAMES}A-Z])모?(?: 전| 신임)?( ?)(\S+)$")
_ORGANISATION = re.compile(r".[사당청부원단회]$|측$|업체$|은행$|그룹$|노조$")
_LONGEST = 10  # morphemes of a phrase


def _phrase_start(tokens: Sequence[KoreanToken], head: int, first: int) -> int:
    """Where the run of nouns that ends at `head` starts, with a determiner or 같은 before it."""
    start = head
    while start > max(first, head - _LONGEST):
        before = tokens[start - 1]
        if before.tag_ == "ETM" and start > 1 and tokens[start - 2].text == "같":
            return start - 2
        if not (before.candidate or before.tag_ in ("MM", "XPN")):
            break
        start -= 1
    return start


def _role(tokens: Sequence[KoreanToken], head: int, stop: int) -> Role:
    depth = 0
    for token in tokens[head + 1 : min(stop, head + 40)]:
        if token.text == "(" or depth:  # a gloss comes before the particle
            depth += (token.text == "(") - (token.text == ")")
        elif token.tag_ in NOUN_TAGS or token.tag_ in ("XSV", "XSA"):
            return Role.MODIFIER if token.starts_word else Role.INNER
        elif token.tag_ == "JX":
            return Role.TOPIC if token.text in ("은", "는", "ᆫ", "도", "이란") else Role.OTHER
        elif token.tag_ != "SSC":
            return _ROLES.get(token.tag_, Role.OTHER)
    return Role.OTHER


def _type(phrase: str, noun: str, entity: str | None) -> Type:
    plural = phrase.endswith("들") or noun in lexicon.GROUPS
    if _THEN.search(phrase) or _DATE.search(phrase):
        return _TIMES[phrase[-1]]
    if noun in lexicon.PEOPLE or titles.is_office(noun) or noun == "관계자" or entity == "PS":
        if noun == "군" and entity != "PS":
            return Type.ORGANISATION
        if plural or phrase.startswith("두 "):
            return Type.PEOPLE
        gendered = Type.WOMAN if noun in lexicon.FEMALE else Type.MAN
        return gendered if noun in lexicon.FEMALE or noun in lexicon.MALE else Type.PERSON
    if entity in _ENTITY_TYPES:
        return _ENTITY_TYPES[entity]
    if noun in lexicon.ORGANISATIONS or _ORGANISATION.search(noun):
        return Type.ORGANISATION
    return Type.PLACE if noun in lexicon.PLACES else Type.THINGS if plural else Type.THING


def noun_traits(text: str, tokens: Sequence[KoreanToken], head: int, sentence: range) -> Traits:
    """`tokens` are morphemes, and `sentence` holds those of the head's sentence."""
    start, token = _phrase_start(tokens, head, sentence.start), tokens[head]
    phrase = normalise(text[tokens[start].idx : token.idx_end])
    word, role = phrase.rpartition(" ")[2], _role(tokens, head, sentence.stop)
    noun = tokens[head - 1].text if token.tag_ == "XSN" and head > start else token.text
    pronoun = lexicon.PRONOUNS.get(word)
    if token.tag_ in ("NNG", "NNP", "NNB") and pronoun != "reflexive":
        pronoun = None
    if pronoun in _PRONOUN_FORMS or (word, token.tag_) == ("이", "NP"):
        form = Form.SHE if word == "그녀" else _PRONOUN_FORMS[pronoun or "thing"]
        return Traits(form, _PRONOUN_TYPES.get(form, Type.PERSON), role, "", noun)
    kind = _type(phrase, noun, token.ent_type_)
    if _THEN.search(phrase):
        return Traits(Form.THEN, kind, role, "", noun)
    titled = _SURNAME.search(phrase)
    # Without a space, the title must be a morpheme of its own: 김대표, but not 부대표.
    if titled and titles.is_office(titled[3]) and (titled[2] or titled[3] == noun):
        return Traits(Form.SURNAME, Type.PERSON, role, titled[1], noun)
    proper = (t for t in reversed(tokens[start : head + 1]) if t.tag_ in ("NNP", "SL"))
    name = next((t.text for t in proper), "")
    if not name and titles.is_office(noun):  # Kiwi takes an unknown name for common nouns
        before = phrase.split()[-2:-1]
        name = next((w for w in before if len(w) == 3 and w[0] in titles.SURNAMES), "")
    if _DEMONSTRATIVE.search(phrase) and token.tag_ != "NNP":
        return Traits(Form.DEMONSTRATIVE, kind, role, name, noun)
    is_person = Type.PERSON <= kind <= Type.PEOPLE
    if name and (name in word or is_person or token.ent_type_ in _ENTITY_TYPES):
        return Traits(Form.NAME, kind, role, name, noun)
    return Traits(Form.PERSON_NOUN if is_person else Form.COMMON, kind, role, name, noun)


def predicate_traits(nouns: Sequence[Traits]) -> Traits:
    """A last predicate's role is the strongest that one of its sentence's `nouns` has."""
    roles = {noun.role for noun in nouns}
    role = next((role for role in (Role.TOPIC, Role.SUBJECT) if role in roles), Role.OTHER)
    return Traits(Form.PREDICATE, Type.THING, role)
