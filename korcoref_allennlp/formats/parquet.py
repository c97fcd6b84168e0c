"""Parquet, with a document in each row. It needs the `parquet` extra."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import islice
from typing import Any

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.formats.registry import reads, writes
from korcoref_allennlp.formats.rows import ADDED, Header, Row, as_rows
from korcoref_allennlp.formats.source import Losses, Result, Source

_ROWS_AT_ONCE = 256


def _arrow() -> Any:
    try:
        import_module("pyarrow.parquet")
    except ModuleNotFoundError:
        raise ModuleNotFoundError("Parquet needs PyArrow. Run: pip install pyarrow") from None
    return import_module("pyarrow")


@reads("parquet", ".parquet", yields=True)
def read(source: Source) -> Iterator[Result]:
    arrow = _arrow()
    if source.path is None:
        raise InputError("Parquet needs a file, since it is read from its end")
    try:
        with arrow.parquet.ParquetFile(source.path) as file:
            schema = file.schema_arrow
            header, fields = Header(schema.names, source), list(schema)
            batches = file.iter_batches(_ROWS_AT_ONCE)
            rows = (
                row
                for b in batches
                for row in zip(*(c.to_pylist() for c in b.columns), strict=True)
            )
            for position, cells in enumerate(rows, 1):
                yield source.attempt(f"row {position}", header.document, cells, position, fields)
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"this is not a whole Parquet file: {error}") from None


class _Pieces(io.RawIOBase):
    """Gathers what a writer writes, to be handed on."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, piece: Any) -> int:
        self._pieces.append(bytes(piece))
        return len(piece)

    def take(self) -> bytes:
        taken, self._pieces = b"".join(self._pieces), []
        return taken


@writes("parquet", ".parquet", resumes=False)
def render(documents: Iterable[Document], losses: Losses) -> Iterator[bytes]:
    arrow, rows, sink = _arrow(), as_rows(documents, losses), _Pieces()
    group = list(islice(rows, _ROWS_AT_ONCE))
    columns, _, own = group[0] if group else Row(("id", "text", *ADDED), ())
    fields = own or []
    schema = arrow.schema([*fields, *((name, arrow.string()) for name in columns[len(fields) :])])
    with arrow.parquet.ParquetWriter(sink, schema) as writer:
        while group:
            cells = map(list, zip(*(row.cells for row in group), strict=True))
            try:
                writer.write_table(arrow.Table.from_arrays(list(cells), schema=schema))
            except (arrow.ArrowException, UnicodeError) as error:
                raise InputError(f"a cell does not fit its Parquet column: {error}") from None
            yield sink.take()
            group = list(islice(rows, _ROWS_AT_ONCE))
    yield sink.take()
