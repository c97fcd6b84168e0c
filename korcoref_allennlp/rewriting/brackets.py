"""Brackets in a mention: a title in them is one word, and a gloss is no part of the name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from korcoref_allennlp.document import Morpheme, Span

TITLE_MARKS = ("《》", "〈〉", "「」", "『』")
_QUOTES = (*TITLE_MARKS, "<>", "“”", "‘’", '""', "''")
_WORK_MARKS = (*TITLE_MARKS, "‘’", "''")
OPENERS = "".join(pair[0] for pair in _QUOTES)
CLOSERS = "".join(pair[1] for pair in _QUOTES)

# A prefix such as (주) belongs to the name.
_TITLE = "|".join(
    [*(f"{pair[0]}[^{pair}]+{pair[1]}" for pair in _QUOTES), r"(?<!\S)\(\w{1,3}\)(?=\w)"]
)
# A mention may end before its gloss does. The brackets of f(x) are not a gloss.
_GLOSS = (
    r"(?<=\S)(?! \([주사재]\)\w)\s?"
    r"(?:[(（](?![a-z]\))(?:[^()（）]|\([^()]*\))*(?:[)）]|$)|\[[^\[\]]*(?:\]|$))"
)
_BRACKETED = re.compile(rf"(?P<title>{_TITLE}|\([a-z]\))|{_GLOSS}")
_UNPAIRED = re.compile(rf"{_BRACKETED.pattern}|[{''.join(TITLE_MARKS)}“”‘\"()]|\B['’]|['’]\B")
# What may stand between a noun and its particle.
GAP = re.compile(rf"(?:\([^()]*\)|[{CLOSERS}])*")
# Straight marks may span hard wraps, but no blank line. An apostrophe follows a letter.
_QUOTED = re.compile(
    r"""“[^“”]+”|‘[^‘’]+’|「[^「」]+」|『[^『』]+』|(?i:<q>)[^<]+(?i:</q>)"""
    r"""|(?<![\d=])(["＂]|(?<!\w)'|&quot;)(?:(?!\1|\n\s*\n)[\s\S]){1,2000}\1"""
)
_TAG = re.compile(r"<(?!/?[qQ]>)/?[A-Za-z][^<>]*>")


def quoted_spans(text: str) -> list[Span]:
    """Whatever stands in quotation marks, with the marks. A tag's attributes are not quoted.

    `analysis.speech` finds only speech, and is a feature that trained networks depend on.
    """
    plain = _TAG.sub(lambda tag: " " * len(tag[0]), text)
    return [found.span() for found in _QUOTED.finditer(plain)]


def title_start(text: str, start: int, end: int) -> int | None:
    """Where the title that ends a mention starts, if its closing mark lies just outside."""
    if text[start - 1 : start] + text[end : end + 1] in TITLE_MARKS:
        return start
    opener = next((pair[0] for pair in _QUOTES if text.startswith(pair[1], end)), None)
    if opener is None or (at := text.rfind(f" {opener}", start, end - 1)) < 0:
        return None
    return None if text[end] in text[at + 2 : end] else at + 2


def needed_marks(name: str, text: str, span: Span) -> str:
    """The two marks around a work's title that would read as plain words without: ‘겨울의 끝’."""
    marks = text[max(span[0] - 1, 0) : span[0]] + text[span[1] : span[1] + 1]
    plain = len(name) == 1 or re.search("[가-힣] [가-힣]", name)
    return marks if plain and marks in _WORK_MARKS else ""


def fold_brackets(text: str, morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    """`morphemes` without those of glosses, and with each title as one proper noun."""
    folded = list(morphemes)
    offset = morphemes[0].start
    for found in _BRACKETED.finditer(text[offset : max(m.end for m in morphemes)]):
        start, end = offset + found.start(), offset + found.end()
        title = [Morpheme(start, end, found[0], "NNP")] if found["title"] else []
        before = [m for m in folded if m.start < start]
        folded = before + title + [m for m in folded if m.start >= end]
    return folded


def without_glosses(name: str) -> str:
    """`name` without its glosses and unpaired brackets."""
    return _UNPAIRED.sub(lambda found: found["title"] or "", name).strip()
