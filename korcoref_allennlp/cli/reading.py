"""The input of `resolve` and `convert`, and what happens to its bad documents."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from korcoref_allennlp import formats
from korcoref_allennlp.cli.console import say
from korcoref_allennlp.document import Document, InputError


class Reading:
    """Reads the first document at once, so that a fault in it shows before any slow work."""

    def __init__(self, arguments: Namespace) -> None:
        self._skip, self._skipped = arguments.skip_errors, False
        on_error = self.on_error if self._skip else None
        # A file may replace itself. In a folder, each run would read the last one's output again.
        output = arguments.output if Path(arguments.input).is_dir() else None
        rest = formats.read(
            arguments.input,
            arguments.format,
            arguments.encoding,
            on_error,
            output=output,
            text_field=arguments.text_field,
            id_field=arguments.id_field,
        )
        first = list(islice(rest, 1))
        self.require(len(first))
        self.documents: Iterator[Document] = chain(first, rest)

    def on_error(self, error: InputError) -> None:
        if not self._skip:
            raise error
        self._skipped = True
        say(f"skipped {error}")

    def require(self, good: int) -> None:
        """With a wrong option every document is bad, and an empty result must replace no file."""
        if self._skipped and not good:
            raise InputError("every document was skipped")
