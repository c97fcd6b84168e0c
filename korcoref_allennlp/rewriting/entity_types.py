"""Whether an entity is a person, an organisation, a place, a time or something else."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from korcoref_allennlp.rewriting import lexicon
from korcoref_allennlp.rewriting.naming import SURE, is_personal_name, is_title
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader

_TAGGED = {"PS": "person", "OG": "organisation", "LC": "place", "DT": "time", "TI": "time"}
_PRONOUNS = {"person": "그|그녀|그분|그이|이분|걔|걘|얘", "place": "[이그저]곳|[여거저]기"}
_ORGANISATION = re.compile(
    "(?:회사|기업|업체|정부|구단|[협국의]회|위원회|학교|병원|법원|연구[소원]|노조|[정합국주민]당|팀|단체)$"
)
_FIRMS, _NO_FIRMS = ("회사", "기업", "업체", "은행", "단체"), ("place", "person")
_PLACE = re.compile("(?:도시|마을|지역|나라|공원|광역시|특별시)$")


def phrase_type(phrase: Phrase, reader: PhraseReader) -> str | None:
    if phrase.kind is Kind.TIME or lexicon.DATE.search(phrase.text):
        return "time"
    if phrase.kind is Kind.PRONOUN:
        return next((k for k, words in _PRONOUNS.items() if re.fullmatch(words, phrase.text)), None)
    head = phrase.morphemes[-1]
    if phrase.kind is Kind.PERSONAL:
        return "person" if phrase.text in ("나", "내", "저", "제", "너") else None
    if phrase.kind is Kind.TITLE or (is_title(head.form) and head.form not in ("군", "양")):
        return "person"
    if phrase.text.endswith(lexicon.ORGANISATIONS) or _ORGANISATION.search(phrase.text):
        return "organisation"
    if tagged := reader.entity_label(head.start):
        return _TAGGED.get(tagged, "other")
    return "place" if _PLACE.search(phrase.text) else "person" if is_personal_name(head) else None


def is_unlikely(phrase: Phrase, name: Phrase, link: float | None, reader: PhraseReader) -> bool:
    """Whether a model that is not sure has linked 이 회사 to a place or a person."""
    unsure = link is not None and link < SURE
    return unsure and phrase.text.endswith(_FIRMS) and phrase_type(name, reader) in _NO_FIRMS


def entity_type(phrases: Sequence[Phrase], reader: PhraseReader) -> str:
    """Each mention that shows a type has a vote."""
    votes = Counter(filter(None, (phrase_type(phrase, reader) for phrase in phrases)))
    return max(votes, key=votes.__getitem__, default="other")
