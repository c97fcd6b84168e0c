"""Reading and writing documents. A format is one module of this package."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TextIO, TypeVar

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.formats.files import find_files
from korcoref_allennlp.formats.registry import READERS, WRITERS, Reader, Writer
from korcoref_allennlp.formats.source import Losses, Result, Source

__all__ = ["READERS", "WRITERS", "Reader", "Writer", "output_format", "read", "write"]

logger = logging.getLogger(__name__)
Row = TypeVar("Row")

_SURROGATE = re.compile("[\ud800-\udfff]")
_INSIDE_SYLLABLE = re.compile("(?<=[\u1100-\u11ff])[\u1160-\u11ff]")
_CUT_SYLLABLES = "mentions that cut a decomposed syllable (were offsets counted on composed text?)"

_WITH_FIELDS = ("csv", "json", "jsonl", "label-studio", "parquet", "tsv")

for _module in iter_modules(__path__, f"{__name__}."):
    import_module(_module.name)


def read(
    path: str | Path,
    format: str | None = None,
    encoding: str = "utf-8",
    on_error: Callable[[InputError], None] | None = None,
    file_tags: bool = False,
    output: str | Path | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
) -> Iterator[Document]:
    """Stream the documents of a file, a folder, or standard input ("-").

    A bad document raises InputError, or goes to `on_error` and is passed over. `file_tags` puts
    the tags of a CoNLL, e2e or doccano file into `Document.analysis`. `output` is a file that
    the caller will write, and is refused if it is among those read.
    """
    if format is not None:
        _row(READERS, format)
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"there is no text encoding named {encoding!r}") from None
    format, files = find_files(path, format, READERS)
    if output and Path(output).resolve() in {file.resolve() for file, _ in files if file}:
        raise InputError("the output is one of the files being read: name another", str(output))
    if (text_field or id_field) and format not in _WITH_FIELDS:
        raise InputError(f"{format} has no fields to name. These do: {', '.join(_WITH_FIELDS)}")
    losses: Losses = Counter()

    def documents() -> Iterator[Document]:
        ids: set[int] = set()
        for file, name in files:
            source = Source(file, name, encoding, file_tags, losses, text_field, id_field)
            result = None
            for result in _results(READERS[format], source):
                if isinstance(result, Document):
                    losses[_CUT_SYLLABLES] += _cut_syllables(result)
                    losses["documents with an earlier one's id"] += hash(str(result.id)) in ids
                    ids.add(hash(str(result.id)))
                    yield result
                elif on_error is None:
                    raise result
                else:
                    on_error(result)
            losses["files with no documents"] += result is None
        _warn(f"Reading {path}", losses)

    return documents()


def write(
    documents: Iterable[Document], stream: TextIO, format: str, continued: bool = False
) -> None:
    """Write and flush each document as it arrives. Open `stream` with `newline=""`.

    `continued` says that the stream holds documents already.
    """
    losses: Losses = Counter()
    writer = _row(WRITERS, format)
    for piece in writer.render(documents, losses, *([continued] if writer.continues else [])):
        if isinstance(piece, bytes):
            stream.buffer.write(piece)
        else:
            piece, replaced = _SURROGATE.subn("\ufffd", piece)
            losses["lone surrogates written as U+FFFD"] += replaced
            stream.write(piece)
        stream.flush()
    _warn(f"Writing {format}", losses)


def output_format(path: str | Path) -> str | None:
    """The writer that a file's name calls for, if any."""
    name = str(path).lower()
    return next((format for format, row in WRITERS.items() if name.endswith(row.endings)), None)


def _results(reader: Reader, source: Source) -> Iterator[Result]:
    """A fault of the whole file is its last result."""
    try:
        yield from reader.read(source)
    except InputError as error:
        yield InputError(error.cause, error.origin or str(source))


def _cut_syllables(document: Document) -> int:
    spans = (span for group in document.groups for span in group)
    return sum(any(_INSIDE_SYLLABLE.match(document.text, at) for at in span) for span in spans)


def _row(table: Mapping[str, Row], format: str) -> Row:
    if format not in table:
        raise InputError(f"the format {format!r} is not one of {', '.join(sorted(table))}")
    return table[format]


def _warn(action: str, losses: Losses) -> None:
    if counts := [f"{what}: {count:,}" for what, count in losses.items() if count]:
        logger.warning("%s: %s", action, "; ".join(counts))
