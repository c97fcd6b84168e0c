"""Augmentation that changes a document's length: more references, and text as it arrives."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from korcoref_allennlp.analysis import titles
from korcoref_allennlp.document import Analysis, Document, Omitted, Span

_TITLED_NAME = re.compile(rf"(?<!\S)([{titles.SURNAMES}])[가-힣]{{2}} ((?:전 )?\S+)$")
_TOPIC = re.compile("[은는] ")
# From a sentence's subject to its last word, with no other subject between them.
_PLAIN_REST = re.compile(r"(?:(?!\S*[은는이가][ ,])[^\s.\"“]+ ){1,25}([가-힣]+다)\.")
_SENTENCE_START = re.compile(r"다\.\s$")
_GLOSSES = ("(漢字)", "(Example)", "(1987~)", "(가명)", "(사진)")
_MARKS = ("😀", "ㅋㅋ", "(사진=연합)", "[1]", "※", "^^")


class _Change(NamedTuple):
    start: int
    end: int
    text: str


def _changed(document: Document, changes: Sequence[_Change]) -> Document:
    """`changes` are in order. A mention that one of them deletes is gone."""
    ends = [change.end for change in changes]
    growth = [0, *accumulate(len(c.text) - c.end + c.start for c in changes)]

    def moved(span: Span) -> Span:
        start, end = span
        # Text that is inserted at a mention's edge stays outside it.
        closing = bisect_left(changes, (end,))
        return start + growth[bisect_right(ends, start)], end + growth[closing]

    parts, position = [], 0
    for start, end, text in changes:
        parts += [document.text[position:start], text]
        position = end
    deleted = {change.start for change in changes if not change.text}
    groups = [
        [moved(span) for span in group if span[0] not in deleted] for group in document.groups
    ]
    omitted = document.omitted and [
        Omitted(*moved(item[:2]), moved(item.antecedent), item.role) for item in document.omitted
    ]
    result = replace(document, text="".join(parts) + document.text[position:], omitted=None)
    return result.with_clusters(groups).with_omitted(omitted)


def _references(
    document: Document, chance: Random
) -> Iterator[tuple[_Change, Span, Omitted | None]]:
    """Each later name that could be a reference: its change, its span, and the subject it omits."""
    text, spans = document.text, sorted(span for group in document.groups for span in group)
    nested = {s for a, b in pairwise(spans) if b[0] < a[1] for s in (a, b)}
    for cluster in document.clusters:
        words = [text[start:end] for start, end in cluster]
        pronoun = next((word for word in words if word in ("그", "그녀")), None)
        for (before, span), word in zip(pairwise(cluster), words[1:], strict=True):
            start, end = span
            if span in nested or len(word) < 3:
                continue
            titled = _TITLED_NAME.search(word)
            topic = _TOPIC.match(text, end) and _SENTENCE_START.search(
                text[max(start - 3, 0) : start]
            )
            # Only where the sentence before has the same topic, and no other has come since.
            continues = (
                topic and _TOPIC.match(text, before[1]) and text.count("다.", before[1], start) == 1
            )
            rest = continues and document.omitted is not None and _PLAIN_REST.match(text, end + 2)
            if rest and chance.random() < 0.5:
                yield _Change(start, end + 2, ""), span, Omitted(*rest.span(1), before)
            elif continues and pronoun:
                yield _Change(start, end + 1, f"{pronoun}는"), span, None
            elif (
                titled
                and titles.is_office(titled[2])
                and any(titled[0][:3] in w for w in words[:1])
            ):
                yield _Change(start, end, f"{titled[1]} {titled[2]}"), span, None


def make_references(document: Document, chance: Random) -> Document:
    """Turns some later names into a pronoun, a surname with its title, or an omitted subject."""
    if document.analysis != Analysis():
        return document
    antecedents = {item.antecedent for item in document.omitted or ()}
    changes, omitted, gone = [], list(document.omitted or ()), set()
    for change, span, item in _references(document, chance):
        blocked = item and (span in antecedents or item.antecedent in gone)
        if blocked or chance.random() < 0.4:
            continue
        if item:
            omitted.append(item)
            gone.add(span)
        if change.text and change.end > span[1]:  # the pronoun, and then its particle
            changes += [_Change(*span, change.text[:-1]), _Change(span[1], change.end, "는")]
        else:
            changes.append(change)
    labelled = document if document.omitted is None else document.with_omitted(omitted)
    return _changed(labelled, sorted(changes))


def add_noise(document: Document, chance: Random) -> Document:
    """Adds glosses, marks, bullets, emphasis or hard wraps."""
    if document.analysis != Analysis():
        return document
    text = document.text
    insertions: dict[int, str] = {}
    for start, end in (group[0] for group in document.groups):
        if chance.random() < 0.2:
            opening, closing = chance.choice(
                [("", gloss) for gloss in _GLOSSES] + [("**", "**"), ("<b>", "</b>")]
            )
            if start not in insertions and end not in insertions:
                insertions |= {start: opening, end: closing}
    for stop in re.finditer(r"다\.(?=\s)|\n", text):
        if chance.random() < 0.15:
            mark = (
                chance.choice(("- ", "▲", "• ")) if stop[0] == "\n" else f" {chance.choice(_MARKS)}"
            )
            insertions.setdefault(stop.end(), mark)
    if chance.random() < 0.3:
        width = chance.randint(30, 60)
        for line in re.finditer(r"[^\n]+", text):
            for position in range(line.start() + width, line.end(), width):
                insertions.setdefault(position, "\n")
    return _changed(
        document, [_Change(at, at, new) for at, new in sorted(insertions.items()) if new]
    )
