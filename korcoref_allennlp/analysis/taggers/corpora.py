"""Reads the taggers' training data: KLUE-DP tables and doccano JSON lines."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from korcoref_allennlp import formats
from korcoref_allennlp.analysis.tagsets import entity_class
from korcoref_allennlp.document import Analysis, InputError, Labelled


class Example(NamedTuple):
    text: str
    gold: tuple[Labelled, ...]
    analysis: Analysis = Analysis()


def _lines(path: Path) -> list[tuple[str, str]]:
    """Each line with its origin."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8", str(path)) from None
    return [(line, f"{path}:{number}") for number, line in enumerate(lines, 1)]


def read_klue(path: Path) -> list[Example]:
    """A sentence's text is its words joined by spaces."""
    examples = []
    for is_row, rows in groupby(_lines(path), lambda row: row[0].strip()[:1] not in ("", "#")):
        if not is_row:
            continue
        text, gold = "", []
        for line, origin in rows:
            columns = line.strip().split("\t")
            if len(columns) != 6:
                raise InputError(f"expected 6 columns, found {len(columns)}", origin)
            gold.append(Labelled(len(text), len(text) + len(columns[1]), columns[5]))
            text += columns[1] + " "
        examples.append(Example(text[:-1], tuple(gold)))
    return examples


def outermost(spans: Iterable[Labelled]) -> tuple[Labelled, ...]:
    """Drops each span that lies in another. Of two that cross, the earlier stays."""
    kept: list[Labelled] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return tuple(kept)


def read_doccano(path: Path, keep_types: bool = False) -> list[Example]:
    """The outermost entities, grouped into coarse classes unless `keep_types`."""
    examples = []
    for document in formats.read(path, "doccano", file_tags=True):
        spans = document.analysis.named_entities
        if spans is None:
            raise document.error('expected {"text": ..., "label": [[start, end, type], ...]}')
        try:
            typed = [s if keep_types else s._replace(label=entity_class(s.label)) for s in spans]
        except InputError as error:
            raise document.error(error.cause) from None
        examples.append(Example(document.text, outermost(typed)))
    return examples
