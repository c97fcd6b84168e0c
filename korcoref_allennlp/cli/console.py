"""What goes to standard error: one-line messages, our own warnings, and the progress bar."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from korcoref_allennlp.document import Document


def say(message: str) -> None:
    tqdm.write(f"korcoref: {' '.join(message.splitlines())}", sys.stderr)


def progress(documents: Iterable[Document], done: int = 0) -> Iterator[Document]:
    """Shows a bar only on a terminal."""
    yield from tqdm(documents, initial=done, unit=" documents", disable=None)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"warning: {record.getMessage()}")


@contextmanager
def own_warnings_only() -> Iterator[None]:
    # transformers has a handler of its own.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    handler = _Handler(logging.WARNING)
    handler.addFilter(logging.Filter("korcoref_allennlp"))
    logging.root.addHandler(handler)
    logging.captureWarnings(True)
    try:
        yield
    finally:
        logging.captureWarnings(False)
        logging.root.removeHandler(handler)
