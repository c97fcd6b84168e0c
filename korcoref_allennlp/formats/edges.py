"""Keeps the true offsets of mentions that begin or end inside a token of our own CoNLL files.

`Edges=2:0:-1` on a token says that the mention of two tokens which starts there ends a character
early. Other programs ignore it, and see whole tokens.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from korcoref_allennlp.document import Span
from korcoref_allennlp.formats.placing import Placed
from korcoref_allennlp.formats.table import Table

EDGES = "Edges="
_SHIFT = r"(?:Edges=|,){}:(-?[0-9]{{1,9}}):(-?[0-9]{{1,9}})(?=[,|\t]|$)"


def edge_cells(table: Table, mentions: Iterable[Placed]) -> dict[int, str]:
    """The attribute for each line of the table that needs one."""
    shifts = defaultdict(list)
    for first, last, _, _, (start, end) in mentions:
        opening, closing = table.words[first], table.words[last]
        if (start, end) != (opening.start, closing.end):
            shift = last - first + 1, start - opening.start, end - closing.end
            shifts[opening.line].append(":".join(map(str, shift)))
    return {line: EDGES + ",".join(items) for line, items in shifts.items()}


def true_span(line: str, tokens: int, span: Span) -> Span:
    """Of a mention that covers `tokens` tokens and `span`, from the one on `line`."""
    found = EDGES in line and re.search(_SHIFT.format(tokens), line)
    return (span[0] + int(found[1]), span[1] + int(found[2])) if found else span
