"""One input file as a reader sees it: numbered lines, and errors that name them."""

from __future__ import annotations

import gzip
import io
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TextIO

from korcoref_allennlp.document import Document, InputError, Span

Line = tuple[int, str]
# What a format could not carry over, counted by description.
Losses = Counter[str]
# A reader yields an error in a bad document's place, so that reading can go on.
Result = Document | InputError

_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Source:
    path: Path | None  # None is standard input
    name: str
    encoding: str
    file_tags: bool
    losses: Losses
    # Where the text and the id are, if not under those names.
    text_field: str | None = None
    id_field: str | None = None

    def __str__(self) -> str:
        return str(self.path or "<stdin>")

    def error(self, cause: str, line: int | str) -> InputError:
        return InputError(cause, f"{self}:{line}")

    def lines(self, ends: bool = False) -> Iterator[Line]:
        """Numbered lines, by default without their ends. `check` each before using it."""
        with self._open() as stream:
            for number, line in enumerate(stream, 1):
                yield number, line.removeprefix("\ufeff").rstrip("" if ends else "\r\n")

    def records(self) -> Iterator[tuple[int, Line]]:
        """The lines that are not blank, each after its position among them."""
        return enumerate((line for line in self.lines() if line[1].strip()), 1)

    def text(self, limit: int = -1) -> str:
        """The file as it is, less a byte order mark."""
        with self._open() as stream:
            return self.check((1, stream.read(limit).removeprefix("\ufeff")))

    def check(self, line: Line) -> str:
        """The line's text, if all of its bytes were valid."""
        number, text = line
        if bad := _UNDECODED.search(text):
            raise self.error(self._wrong_encoding, number + text.count("\n", 0, bad.start()))
        return text

    def attempt(self, line: int | str, build: Callable[..., Document], *arguments: Any) -> Result:
        """The document that starts at `line`, or what is wrong with it."""
        try:
            return replace(build(*arguments), origin=f"{self}:{line}")
        except InputError as error:
            return error if error.origin else self.error(error.cause, line)

    @property
    def _wrong_encoding(self) -> str:
        return (
            f"the file is not valid {self.encoding.upper()}: "
            "name its encoding with --encoding (cp949 and utf-16 are common)"
        )

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        try:
            opener: Any = gzip.open if str(self).lower().endswith(".gz") else open
            binary = sys.stdin.buffer if self.path is None else opener(self.path, "rb")
            # Invalid bytes are marked, so that `check` can refuse them by line.
            stream = io.TextIOWrapper(binary, self.encoding, "surrogateescape", newline="")
            try:
                yield stream
            finally:
                stream.detach() if self.path is None else stream.close()
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise InputError(f"this is not a whole gzip file: {error}", str(self)) from None
        except OSError as error:
            raise InputError(f"cannot read the file: {error.strerror}", str(self)) from None
        except UnicodeError:
            raise InputError(self._wrong_encoding, str(self)) from None


def distinct(groups: Iterable[Iterable[Span]], losses: Losses) -> list[list[Span]]:
    """The groups with each span kept only where it first occurs."""
    seen: set[Span] = set()
    kept: list[list[Span]] = []
    for group in groups:
        kept.append([])
        for span in group:
            if span in seen:
                losses["mentions dropped for having another mention's span"] += 1
            else:
                seen.add(span)
                kept[-1].append(span)
    return kept
