"""Finds the turns of a dialogue: quotations, or the lines of a chat."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from korcoref_allennlp.analysis.speech import quotations
from korcoref_allennlp.rules.expressions import Expression

_LINE = re.compile(r"[^\n]+")


@dataclass(eq=False)
class Turn:
    """`before` and `after` are the narration's mentions as far as the neighbouring turns."""

    start: int
    end: int
    mentions: list[Expression]
    before: list[Expression]
    after: list[Expression]


def find_turns(text: str, mentions: list[Expression], dtype: str | None) -> list[Turn]:
    spans = [line.span() for line in _LINE.finditer(text)] if dtype == "chat" else quotations(text)
    edges = [edge for span in spans for edge in span]
    stretches: list[list[Expression]] = [[] for _ in range(len(edges) + 1)]
    for mention in mentions:
        stretches[bisect_right(edges, mention.end - 1)].append(mention)
    return [
        Turn(*span, stretches[2 * i + 1], stretches[2 * i], stretches[2 * i + 2])
        for i, span in enumerate(spans)
    ]
