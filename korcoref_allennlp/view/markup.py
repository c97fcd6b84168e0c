"""Turns a text and its marked spans into nested elements. All of a user's text passes `escape`."""

from __future__ import annotations

import heapq
import html
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from korcoref_allennlp.document import Span

# UTF-8 cannot hold a lone surrogate, and a browser drops NUL.
_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")
_LABEL_LENGTH = 60


class Mark(NamedTuple):
    start: int
    end: int
    # The entity's number on the page, from 1. None for a singleton.
    number: int | None
    tooltip: str
    fault: str | None = None


def escape(text: str) -> str:
    return html.escape(_UNWRITABLE.sub("\ufffd", text))


def excerpt(text: str, span: Span) -> str:
    """The start of a span, short enough for a label."""
    start, end = span
    if end - start <= _LABEL_LENGTH:
        return text[start:end]
    return text[start : start + _LABEL_LENGTH] + "…"


def entity_attributes(number: int) -> str:
    # Steps of the golden angle keep the hues of neighbouring numbers far apart.
    return f'data-entity="{number}" style="--hue:{(75 + 137 * number) % 360}"'


def blocks(text: str, marks: Iterable[Mark], size: int) -> Iterator[Span]:
    """Pieces of at least `size` characters, which a browser lays out only when they come into view.

    A piece ends after a line, or in a very long line after a sentence or word, never in a mention.
    """
    spans = sorted((mark.start, mark.end) for mark in marks)
    start = reach = passed = 0
    for gap in re.finditer(r"[.?!]?\s+", text):
        cut = gap.end()
        while passed < len(spans) and spans[passed][0] < cut:
            reach = max(reach, spans[passed][1])
            passed += 1
        patience = 1 if "\n" in gap[0] else 8 if gap[0][0].isspace() else 4
        if reach <= cut and cut - start >= patience * size:
            yield start, cut
            start = cut
    if start < len(text):
        yield start, len(text)


def marked_text(text: str, block: Span, marks: Sequence[Mark]) -> str:
    """One block's HTML. `marks` is the whole text's, sorted by start.

    Elements cannot cross, so a mention that outlasts the one it starts in is drawn in pieces.
    """
    first, last = (bisect_left(marks, edge, key=lambda mark: mark.start) for edge in block)
    waiting = [(marks[i].start, -marks[i].end, i) for i in range(first, last)]
    heapq.heapify(waiting)
    parts: list[str] = []
    open_ends: list[int] = []
    position = block[0]

    def advance(offset: int) -> None:
        nonlocal position
        while open_ends and open_ends[-1] <= offset:
            parts.append(escape(text[position : open_ends[-1]]) + "</span>")
            position = open_ends.pop()
        parts.append(escape(text[position:offset]))
        position = offset

    while waiting:
        start, _, i = heapq.heappop(waiting)
        mark = marks[i]
        advance(start)
        end = min([mark.end, *open_ends[-1:]])
        if end < mark.end:
            heapq.heappush(waiting, (end, -mark.end, i))
        parts.append(_opening_tag(mark, start, end))
        open_ends.append(end)
    advance(block[1])
    return "".join(parts)


def _opening_tag(mark: Mark, start: int, end: int) -> str:
    classes = "kc-mention"
    classes += " kc-continued" if start > mark.start else ""
    classes += " kc-unfinished" if end < mark.end else ""
    attributes = f'class="{classes}" title="{escape(mark.tooltip)}"'
    if mark.number is not None:
        attributes += f" {entity_attributes(mark.number)}"
        attributes += ' tabindex="0"' if start == mark.start else ""
    if mark.fault:
        attributes += f' data-fault="{mark.fault}"'
    return f"<span {attributes}>"
