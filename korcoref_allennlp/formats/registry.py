"""The formats by name. Each module of this package declares its own with `reads` and `writes`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from korcoref_allennlp.formats.source import Result, Source

Read = Callable[[Source], Iterator[Result]]
# Takes the documents and the losses.
Render = Callable[..., Iterator[str] | Iterator[bytes]]


class Reader(NamedTuple):
    read: Read
    # How its files' names end. One of `endings` identifies the format; a shared one does not.
    endings: tuple[str, ...] = ()
    shared_endings: tuple[str, ...] = ()
    # A file beside each of those, which `read` opens itself. The pair identifies the format.
    companion: str | None = None
    # In a folder that has any other format, its files are passed over, as a README.md should be.
    yields: bool = False


class Writer(NamedTuple):
    """A document's text must not depend on those before it, which a resumed run skips."""

    render: Render
    endings: tuple[str, ...] = ()
    # Its `render` also takes whether documents are written already, as a header or a comma needs.
    continues: bool = False
    resumes: bool = True


READERS: dict[str, Reader] = {}
WRITERS: dict[str, Writer] = {}


def reads(
    name: str,
    *endings: str,
    shared: tuple[str, ...] = (),
    companion: str | None = None,
    yields: bool = False,
) -> Callable[[Read], Read]:
    def register(read: Read) -> Read:
        READERS[name] = Reader(read, endings, shared, companion, yields)
        return read

    return register


def writes(
    name: str, *endings: str, continues: bool = False, resumes: bool = True
) -> Callable[[Render], Render]:
    def register(render: Render) -> Render:
        WRITERS[name] = Writer(render, endings, continues, resumes)
        return render

    return register
