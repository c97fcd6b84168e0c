"""A document's text with its mentions marked, beside the list of its entities."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TextIO

from korcoref_allennlp.document import Document, Mention
from korcoref_allennlp.view.edits import rewritten
from korcoref_allennlp.view.frame import assets, framed, section
from korcoref_allennlp.view.heat_map import heat_map
from korcoref_allennlp.view.markup import (
    Mark,
    blocks,
    entity_attributes,
    escape,
    excerpt,
    marked_text,
)

_BLOCK_CHARACTERS = 1500


def render_page(documents: Iterable[Document]) -> Iterator[str]:
    """The page in pieces, one for each document as it arrives."""
    return framed("Coreference", map(_section, documents))


def write_page(documents: Iterable[Document], stream: TextIO) -> None:
    stream.writelines(render_page(documents))


def fragment(document: Document) -> str:
    """HTML for a notebook or another page. Its style and script touch only our own elements."""
    return assets() + _section(document)


def _names(document: Document) -> list[str]:
    """The names from rewriting, or else each cluster's first mention."""
    names = [entity.name for entity in document.entities]
    return names or [excerpt(document.text, cluster[0]) for cluster in document.clusters]


def _section(document: Document) -> str:
    text, names = document.text, _names(document)
    marks = [_mark(mention, names) for mention in document.mentions]
    pieces = "".join(
        f'<div class="kc-block kc-text">{marked_text(text, block, marks)}</div>'
        for block in blocks(text, marks, _BLOCK_CHARACTERS)
    )
    entities = "".join(
        f'<li><button type="button" {entity_attributes(number)}><b>{number}</b>'
        f'<span lang="ko">{escape(name)}</span><small>{len(cluster)}</small></button></li>'
        for number, (name, cluster) in enumerate(zip(names, document.clusters, strict=True), 1)
    )
    listing = f'<ol class="kc-entities" aria-label="Entities">{entities}</ol>' if names else ""
    body = f'<div class="kc-body"><div lang="ko">{pieces}</div>{listing}</div>'
    summary = f"Entities: {len(names):,} · Mentions: {len(marks):,}"
    return section(document, summary, rewritten(document) + body + heat_map(document))


def _mark(mention: Mention, names: list[str]) -> Mark:
    score = "" if mention.score is None else f" (score {mention.score:.2f})"
    if mention.cluster is None:
        return Mark(mention.start, mention.end, None, f"Singleton{score}")
    number = mention.cluster + 1
    return Mark(mention.start, mention.end, number, f"{number}: {names[mention.cluster]}{score}")
