"""The sieves for names and common nouns. Each merges entities in the discourse it is given."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from korcoref_allennlp.rules.discourse import Discourse
from korcoref_allennlp.rules.expressions import Expression
from korcoref_allennlp.rules.lexicon import (
    COUNTRIES,
    DEMONSTRATIVES,
    HONORIFICS,
    KIN,
    PEOPLE,
    SURNAMES,
    TITLES,
    words,
)

_DROPPED_ENDS = words("시 특별시 광역시 도 군 왕국 제국 공화국 왕조 학교 그룹 전자 fc 주식회사")
_VAGUE_HEADS = words("사람 놈 이 것 년 씨 자")
_MAX_NAMES = 50  # Names with one initial that an abbreviation is compared with.
_MAX_SENTENCES = 30  # How far back a bare noun finds a longer phrase outside a story.


def _nominals(discourse: Discourse) -> list[Expression]:
    return [m for m in discourse.mentions if m.words and not m.pronoun]


def exact_match(discourse: Discourse) -> None:
    """The same words, whatever their spacing, letter case and particles."""
    discourse.merge_equal((_spelling(m), m) for m in _nominals(discourse) if m.category != "number")


def _spelling(mention: Expression) -> str:
    if mention.category == "person" and mention.is_name and len(mention.key) > 2:
        return re.sub("[이아야]$", "", mention.key)  # 효남이, 효남아
    return COUNTRIES.get(mention.key, mention.key)


def name_and_title(discourse: Discourse) -> None:
    """김영희 교수 is also 김영희, 영희 씨 and 김 교수, but 박 교수 is someone else."""
    known: dict[str, Expression] = {}
    for mention in _nominals(discourse):
        if mention.category != "person" or mention.is_plural:
            continue
        name, title = _name_and_title(mention)
        if len(name) == 1 and title:
            # In a story many people share a surname, and their titles tell them apart.
            is_open = not discourse.in_story or title in ("씨", "군", "양")
            namesake = known.get(name) if is_open else None
            discourse.merge(mention, known.setdefault(f"{name} {title}", namesake or mention))
        elif mention.is_name and len(name) > 1 and name not in PEOPLE:
            discourse.merge(mention, known.get(name))
            known[name] = mention
            if len(name) == 3 and name[0] in SURNAMES:
                given = known.get(name[1:])
                if given and _name_and_title(given)[0] == name[1:]:
                    discourse.merge(mention, given)
                known |= dict.fromkeys((name[1:], name[0], f"{name[0]} {title}"), mention)
            elif not title and not discourse.in_story:
                known.setdefault(mention.words[0], mention)


def _name_and_title(mention: Expression) -> tuple[str, str]:
    *rest, last = mention.words
    title = next((t for t in (last.removesuffix("님"), mention.head) if t in HONORIFICS), "")
    name = last.removesuffix("님").removesuffix(title) or (rest[-1] if rest else "")
    return (name.removesuffix("이") if len(name) > 2 else name), title


def abbreviation(discourse: Discourse) -> None:
    """금감원 keeps the first syllable of 금융감독원 and some of the rest, in order."""
    names: dict[str, dict[str, Expression]] = defaultdict(dict)
    for mention in _nominals(discourse):
        is_name = mention.is_name or mention.category == "organisation"
        if not is_name or mention.is_measure or mention.category == "person":
            continue
        alike = names[mention.key[0]]
        if len(mention.key) > 1 and mention.key not in alike:
            full_names = (m for m in reversed(alike.values()) if _shortens(mention, m))
            discourse.merge(mention, next(full_names, None))
            alike[mention.key] = mention
            if len(alike) > _MAX_NAMES:
                del alike[next(iter(alike))]


def _shortens(short: Expression, full: Expression) -> bool:
    if full.key.startswith(short.key):
        is_organisation = full.category == short.category == "organisation"
        return is_organisation or full.key[len(short.key) :] in _DROPPED_ENDS
    letters = iter(full.key)
    return all(letter in letters for letter in short.key) and not re.search(r"\d", full.key)


def apposition(discourse: Discourse) -> None:
    """세계보건기구(WHO), 교원인 이동진, 배우 한소윤 and 한소윤 감독."""
    text = discourse.text
    for left, right in pairwise(_nominals(discourse)):
        if left.is_measure or right.is_measure or not 0 < right.start - left.end < 5:
            continue
        between = text[left.end : right.start]
        is_alias = between in ("(", " (", "(이하 ") and text.startswith(")", right.end)
        is_described = between == "인 " and not left.is_name and right.is_name
        are_people = between == " " and left.category == right.category == "person"
        is_titled = right.key in TITLES if left.is_name else right.is_name and left.head in TITLES
        if is_alias or is_described or (are_people and is_titled):
            discourse.merge(left, right)


def predicate_noun(discourse: Discourse) -> None:
    """X는 ... Y이다 makes Y a mention of X, in a definition or a question."""
    for mention in discourse.mentions:
        is_asked = mention.pronoun == "question"
        is_stated = not mention.pronoun and not mention.is_measure and not discourse.in_story
        if discourse.dtype == "wiki" and mention.sentence > 0:
            continue
        is_modifier = discourse.text.startswith(("인 ", "이라"), mention.end)
        if mention.particle == "VCP" and (is_asked or is_stated) and not is_modifier:
            earlier = (m for m in discourse.before(mention) if m.end <= mention.start)
            topics = (m for m in earlier if m.sentence == mention.sentence and m.role == "topic")
            discourse.merge(mention, next(topics, discourse.article_topic))


def head_match(discourse: Discourse) -> None:
    """A noun joins the last mention with its head if modifiers allow: 이 전투, 늙은 어머니."""
    last: dict[str, Expression] = {}
    for mention in _nominals(discourse):
        if mention.is_measure:
            continue
        head = KIN.get(mention.words[-1], mention.words[-1])
        earlier = last.get(head)
        if earlier and earlier.end <= mention.start and discourse.agree(mention, earlier):
            is_same = _same_character if discourse.in_story else _same_entity
            if is_same(mention, earlier) and (discourse.in_story or discourse.is_new(mention)):
                discourse.merge(mention, earlier)
        last[head] = mention
        if not discourse.in_story:
            last[mention.head] = mention


def _same_character(mention: Expression, earlier: Expression) -> bool:
    names = {_name_and_title(m)[0] for m in (mention, earlier)}
    if mention.head in HONORIFICS and len({n for n in names if n and n in SURNAMES}) > 1:
        return False
    return mention.head not in _VAGUE_HEADS or mention.is_demonstrative


def _same_entity(mention: Expression, earlier: Expression) -> bool:
    modifiers = set(mention.words[:-1]) - DEMONSTRATIVES
    is_near = mention.sentence - earlier.sentence <= _MAX_SENTENCES
    return mention.is_demonstrative or (is_near and modifiers <= set(earlier.words))
