"""The formats by name. Each module of this package declares its own with `reads` and `writes`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from korcoref_allennlp.document import Document
from korcoref_allennlp.formats.source import Losses, Result, Source

Read = Callable[[Source], Iterator[Result]]
Render = Callable[[Iterable[Document], Losses], Iterator[str]]


class Reader(NamedTuple):
    read: Read
    # How its files' names end. One of `endings` identifies the format; a shared one does not.
    endings: tuple[str, ...] = ()
    shared_endings: tuple[str, ...] = ()
    # A file beside each of those, which `read` opens itself. The pair identifies the format.
    companion: str | None = None


class Writer(NamedTuple):
    """A document's text must not depend on those before it, which a resumed run skips."""

    render: Render
    endings: tuple[str, ...] = ()


READERS: dict[str, Reader] = {}
WRITERS: dict[str, Writer] = {}


def reads(
    name: str, *endings: str, shared: tuple[str, ...] = (), companion: str | None = None
) -> Callable[[Read], Read]:
    def register(read: Read) -> Read:
        READERS[name] = Reader(read, endings, shared, companion)
        return read

    return register


def writes(name: str, *endings: str) -> Callable[[Render], Render]:
    def register(render: Render) -> Render:
        WRITERS[name] = Writer(render, endings)
        return render

    return register
