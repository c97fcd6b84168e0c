"""Inline markup, one passage a line: `dtype`, a tab, then `[민준|1]이 왔다. [그|1]는 웃었다.`"""

from __future__ import annotations

import re
from collections.abc import Iterator

from korcoref_allennlp.document import Document, InputError, Span
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Line, Result, Source

_PIECE = re.compile(
    r"(?P<open>\[)|(?P<close>(?:\| *(?P<entity>[^\s\\\[\]|]+) *)?\])"
    r"|(?P<escape>\\.?)|\||[^\\\[\]|]+"
)
_ESCAPES = {r"\n": "\n", r"\r": "\r", r"\t": "\t"} | {f"\\{mark}": mark for mark in "[]|\\"}


@reads("brackets", ".brackets")
def read(source: Source) -> Iterator[Result]:
    def build(line: Line, position: int) -> Document:
        return _document(source.check(line), position)

    for position, line in source.records():
        yield source.attempt(line[0], build, line, position)


def _document(line: str, position: int) -> Document:
    dtype, tab, _ = line.partition("\t")
    if not tab or "[" in dtype:
        raise InputError("a line must be a dtype (which may be empty), a tab, and the text")
    parts: list[str] = []
    length = 0
    opened: list[tuple[int, int]] = []
    groups: dict[str | int, list[Span]] = {}
    for piece in _PIECE.finditer(line, len(dtype) + 1):
        column = piece.start() + 1
        if piece["open"]:
            opened.append((length, column))
        elif piece["close"]:
            if not opened:
                raise InputError(
                    f"unbalanced brackets: nothing opens the ] at column {piece.end()}"
                )
            groups.setdefault(piece["entity"] or column, []).append((opened.pop()[0], length))
        elif piece["escape"] and piece[0] not in _ESCAPES:
            raise InputError(f"{piece[0]} at column {column} is not one of {' '.join(_ESCAPES)}")
        elif piece[0] == "|" and opened:
            raise InputError(f"the | at column {column} needs an entity and a ] after it")
        else:
            parts.append(_ESCAPES.get(piece[0], piece[0]))
            length += len(parts[-1])
    if opened:
        raise InputError(f"unbalanced brackets: nothing closes the [ at column {opened[-1][1]}")
    return Document("".join(parts), position, dtype.strip() or None).with_clusters(groups.values())
