"""Plain text: a file is one document, and the output is each document's resolved text.

Markdown and HTML are read as they are, so offsets count their source. The model skips their markup.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from korcoref_allennlp.document import MAX_CHARACTERS, Document
from korcoref_allennlp.formats.registry import reads, writes
from korcoref_allennlp.formats.source import Losses, Result, Source


@reads("text", ".txt")
@reads("markdown", ".md", ".markdown", yields=True)
@reads("html", ".html", ".htm", yields=True)
def read(source: Source) -> Iterator[Result]:
    text = source.text(MAX_CHARACTERS + 2)  # one for a byte order mark, one to see the excess
    if len(text) > MAX_CHARACTERS:
        raise source.error(f"the text is over the limit of {MAX_CHARACTERS:,} characters", 1)
    if (position := text.find("\0")) >= 0:
        raise source.error(
            "the file has a NUL character: it is not text, or it needs --encoding (utf-16-le?)",
            1 + text.count("\n", 0, position),
        )
    yield source.attempt(1, Document, text, source.name)


@writes("text", ".txt")
def render(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        resolved = document.resolved
        yield resolved if resolved.endswith("\n") else resolved + "\n"
