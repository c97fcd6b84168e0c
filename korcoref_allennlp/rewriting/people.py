"""Korean personal names: the one in 한결당 서지안 대변인, and the one that 서 대변인 stands for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from korcoref_allennlp.analysis import titles
from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.rewriting import lexicon
from korcoref_allennlp.rewriting.brackets import fold_brackets
from korcoref_allennlp.rewriting.phrases import Kind, Phrase, PhraseReader

# Syllables of 도널드 and 제롬 that no Korean name has.
_FOREIGN = re.compile("[드크스트프브르즈츠롬널릭톤슨클틴]")
_FULL_NAME = re.compile(
    rf"([{titles.SURNAMES}](?!모?씨|모$)(?:(?!{_FOREIGN.pattern})[가-힣]){{1,2}}?)"
    r"(?:씨|님|(?<=\w{3})[군양])?"
)
# Anyone may be called these, whatever their office.
_COURTESIES = (
    "씨",
    "군",
    "양",
    "옹",
    "여사",
    "선생",
    "선생님",
    "박사",
    "후보",
    "후보자",
    "당선인",
    "당선자",
)
_NEAR = 40  # characters
_COMPANIONS = re.compile(r"(?P<name>\w+ )?(?P<last>(?:\w+, )*\w+?)(?P<and>[와과]|이?랑) $")
_LIST = 80  # characters before a name
_INSTITUTION = re.compile(r"[당시군구청부사회팀]$")


def _words(phrase: Phrase) -> list[str]:
    return re.split(r"[ ·/]+", phrase.text)


def _full_names(phrase: Phrase, reader: PhraseReader) -> Iterator[tuple[str, int]]:
    """Each word that could be a full name, with how much speaks for it."""
    words = _words(phrase)
    if phrase.kind is not Kind.NOUN or any(m.tag.startswith("J") for m in phrase.morphemes):
        return
    for position, word in enumerate(words):
        found = _FULL_NAME.fullmatch(word)
        if not found or titles.is_office(found[1]) or found[1] in titles.ALL:
            continue
        if position < len(words) - 1 and not titles.is_office(words[-1]):
            continue
        name = found[1]
        first = next((m for m in phrase.morphemes if m.form[:2] == name[:2]), None)
        label = first and reader.entity_label(first.start)
        support = 2 * (label == "PS") - 2 * (label in ("OG", "LC")) + (len(name) == 3)
        support += bool(first and first.tag == "NNP") - 2 * bool(_INSTITUTION.search(name))
        yield name, support


def full_name(surname: str, phrases: Sequence[Phrase], reader: PhraseReader) -> str | None:
    """The one name with this surname among an entity's mentions."""
    support: Counter[str] = Counter()
    for phrase in phrases:
        own = [pair for pair in _full_names(phrase, reader) if pair[0][0] == surname]
        if own:
            name, amount = max(own, key=lambda pair: pair[1])
            support[name] = max(support[name], amount + 1)
    # Two people in one cluster are a wrong link.
    likely = [name for name, amount in support.items() if amount > 1]
    return likely[0] if len(likely) == 1 else None


def holds_office(title: str, phrases: Sequence[Phrase], reader: PhraseReader) -> bool:
    """False for 교수 where a person is only ever 대표. 김 교수 is then someone else."""
    title = title.removesuffix("님")
    named = [phrase for phrase in phrases if phrase.kind is Kind.NOUN]
    offices = {word for phrase in named for word in _words(phrase) if titles.is_office(word)}
    if title in _COURTESIES or offices <= set(_COURTESIES):
        return True
    near = (reader.text[max(p.start - _NEAR, 0) : p.end] for p in named)
    # A short form keeps some letters in order: 국방부장관, 국방장관.
    short = re.compile(".*".join(map(re.escape, title)))
    return any(short.search(o) or title.endswith(o) for o in offices) or any(
        title in t for t in near
    )


def with_holder(name: Phrase, reader: PhraseReader) -> Phrase:
    """조 바이든 전 미국 대통령, where a model has marked only the office."""
    if not titles.is_office(_words(name)[-1]) or any(_full_names(name, reader)):
        return name
    covered = reader.index.covering((max(name.start - _NEAR, 0), name.start))
    line = reader.text.rfind("\n", max(name.start - _NEAR, 0), name.start)
    before = [m for m in map(reader.index.morphemes.__getitem__, covered) if m.start > line]
    before = before and fold_brackets(reader.text, before)
    added = [before.pop()] if before and (before[-1].form, before[-1].tag) == ("전", "MM") else []
    while before and before[-1].tag == "NNP" and reader.entity_label(before[-1].start) == "PS":
        added.insert(0, before.pop())
    whole = reader.phrase([*added, *name.morphemes], name.kind, name.cluster)
    return whole._replace(position=name.position) if added else name


def with_companions(phrase: Phrase, reader: PhraseReader) -> str | None:
    """철수와 영희, for the 영희 in it. A model may mark only the last of those whom 그들 means."""
    before = normalise(reader.text[max(phrase.start - _LIST, 0) : phrase.start])
    joiner = reader.index.covering((max(phrase.start - 2, 0), phrase.start))
    found = _COMPANIONS.search(before)
    if not (found and any(reader.index.morphemes[i].tag == "JC" for i in joiner)):
        return None
    first, last = found["name"] or "", found["last"]
    return f"{first if titles.is_office(last) else ''}{last}{found['and']} {phrase.text}"


def spelled_out(phrase: Phrase, name: str) -> str:
    """김 전 장관 is 김도윤 전 장관, and 김씨 is 김도윤씨."""
    title = phrase.text[1:].removeprefix("모")
    return name + (title if title[0] in " 씨군양옹" else f" {title}")


def short_name(chosen: Phrase, phrases: Sequence[Phrase], reader: PhraseReader) -> str | None:
    """A name with its last title, and without the employer that stands before or after it."""
    words = _words(chosen)
    long, words = len(words) > 2, list(takewhile("겸".__ne__, words))
    if not (long and words and titles.is_office(words[-1])):
        return None
    surnames = {phrase.text[0] for phrase in phrases if phrase.kind is Kind.TITLE}
    names = [
        (support + 2 * (name[0] in surnames), name) for name, support in _full_names(chosen, reader)
    ]
    support, name = max(names, default=(0, ""))
    if support < 2 or name not in words:
        return None
    first = chosen.morphemes[0]
    if _FOREIGN.search(first.form) and reader.entity_label(first.start) == "PS":
        return None  # the person is named already, and `name` is some other word
    after = words[words.index(name) + 1 : -1]
    return " ".join([name, *(word for word in after if word in lexicon.FORMER), words[-1]])
