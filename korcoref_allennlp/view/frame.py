"""What surrounds the documents: the page's head, and the style sheet and script inside it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

from korcoref_allennlp.document import Document
from korcoref_allennlp.view.markup import escape


@cache
def assets() -> str:
    folder = files("korcoref_allennlp.view")
    style, script = (folder.joinpath(name).read_text("utf-8") for name in ("view.css", "view.js"))
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"


def framed(title: str, sections: Iterable[str]) -> Iterator[str]:
    yield (
        '<!doctype html>\n<html lang="en" class="kc-page">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n{assets()}</head>\n<body>\n"
    )
    yield from sections
    yield "</body>\n</html>\n"


def section(document: Document, summary: str, body: str) -> str:
    """One document's card. Highlighting stays within it."""
    name = document.extra.get("title")
    name = name if isinstance(name, str) and name.strip() else document.id
    title = "" if name is None else f"<h2>{escape(str(name))}</h2>"
    return f'<section class="kc"><header>{title}<p>{summary}</p></header>\n{body}</section>\n'
