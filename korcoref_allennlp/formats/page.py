"""One HTML page of all the documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from korcoref_allennlp.document import Document
from korcoref_allennlp.formats.registry import writes
from korcoref_allennlp.formats.source import Losses


@writes("html", ".html", ".htm")
def render(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    from korcoref_allennlp.view import render_page  # here, to keep other commands' start short

    return render_page(documents)
