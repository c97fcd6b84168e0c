"""CSV and TSV, as spreadsheets save them: a header, then a document in each row."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from korcoref_allennlp.document import MAX_CHARACTERS, Document, InputError
from korcoref_allennlp.formats.registry import reads, writes
from korcoref_allennlp.formats.rows import Header, as_rows
from korcoref_allennlp.formats.source import Losses, Result, Source

_FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?\Z)(?:\s*[-+=@＝＋－＠]|[\t\r])")
_SEPARATORS = {"\t": "give --from tsv", ";": "save it with commas", ",": "give --from csv"}


def _records(source: Source, delimiter: str) -> Iterator[tuple[int, list[str] | InputError]]:
    """Each row that is not blank, or its fault, after its first line's number."""
    csv.field_size_limit(max(csv.field_size_limit(), 10 * MAX_CHARACTERS))
    rows = csv.reader(
        (line for _, line in source.lines(ends=True)), delimiter=delimiter, strict=True
    )
    while True:
        line = rows.line_num + 1
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            cause = f'{error}: a cell with quotation marks must be in "...", with its own doubled'
            reach = f" (this row runs to line {rows.line_num})" if rows.line_num > line else ""
            yield line, source.error(cause + reach, line)
        else:
            if any(map(str.strip, cells)):
                yield line, cells


def read(source: Source, delimiter: str) -> Iterator[Result]:
    records = _records(source, delimiter)
    line, columns = next(records, (0, []))
    if isinstance(columns, InputError):
        raise columns
    if not columns:
        return
    if len(columns) == 1 and columns[0] != source.text_field:
        for other, remedy in _SEPARATORS.items():
            if other in columns[0]:
                raise source.error(f"the cells are separated by {other!r}: {remedy}", line)
    header = Header([source.check((line, column)) for column in columns], source)

    def build(line: int, cells: list[str], position: int) -> Document:
        source.check((line, "".join(cells)))
        if len(cells) != len(columns):
            raise InputError(f"the row has {len(cells)} cells, and the header {len(columns)}")
        return header.document(cells, position)

    for position, (line, cells) in enumerate(records, 1):
        if isinstance(cells, InputError):
            yield cells
        else:
            yield source.attempt(line, build, line, cells, position)


def _line(cells: Iterable[Any], delimiter: str, losses: Losses) -> str:
    texts = ["" if cell is None else str(cell) for cell in cells]
    safe = [f"'{text}" if _FORMULA.match(text) else text for text in texts]
    losses["cells given a leading ' so that they are no formula"] += sum(
        map(str.__ne__, texts, safe)
    )
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(safe)
    return line.getvalue()


def render(
    documents: Iterable[Document], losses: Losses, continued: bool, delimiter: str
) -> Iterator[str]:
    for position, row in enumerate(as_rows(documents, losses)):
        # Without a byte order mark, Excel would not take the file for UTF-8.
        header = "" if position or continued else "\ufeff" + _line(row.columns, delimiter, losses)
        yield header + _line(row.cells, delimiter, losses)


for _name, _delimiter in (("csv", ","), ("tsv", "\t")):
    reads(_name, f".{_name}", yields=True)(partial(read, delimiter=_delimiter))
    writes(_name, f".{_name}", continues=True)(partial(render, delimiter=_delimiter))
