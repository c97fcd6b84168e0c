"""KoCoNovel: a folder for each novel, whose text.jsonl and coref.jsonl pair up by line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import Document, InputError, Span
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Line, Result, Source, distinct

_NUMBER = re.compile("[0-9]{1,9}")


@reads("koconovel", shared=("/coref.jsonl",), companion="text.jsonl")
def read(source: Source) -> Iterator[Result]:
    """A document for each chunk. Its `source` maps each mention to its character's name."""
    if source.path is None:
        raise InputError("KoCoNovel is read from a novel's folder")
    texts = replace(source, path=source.path.with_name("text.jsonl"))
    labels = replace(source, path=source.path.with_name("coref.jsonl"))
    for text, label in zip_longest(texts.records(), labels.records()):
        if text is None or label is None:
            longer, (_, (number, _)) = (texts, text) if label is None else (labels, label)
            raise longer.error("text.jsonl and coref.jsonl differ in length from here", number)
        yield labels.attempt(label[1][0], _chunk, texts, text[1], labels, label[1], label[0] - 1)


@reads("koconovel-whole", shared=("/coref.jsonl",), companion="text.jsonl")
def read_whole(source: Source) -> Iterator[Result]:
    """One document for the novel, in which a character's name joins its mentions."""
    chunks = []
    for result in read(source):
        if isinstance(result, InputError):
            raise result
        chunks.append(result)
    if chunks:
        yield source.attempt(1, _novel, chunks)


def _chunk(texts: Source, text_line: Line, labels: Source, line: Line, index: int) -> Document:
    content, annotation = values.parse(texts, text_line), values.parse(labels, line)
    try:
        text, name = values.field(content, "text", str), values.field(content, "doc_id", str)
    except InputError as error:
        raise texts.error(error.cause, text_line[0]) from None
    if values.field(annotation, "doc_id", str) != name:
        raise InputError(f"`doc_id` is not {name!r}, as it is at {texts}:{text_line[0]}")
    characters: dict[Span, str] = {}
    groups: list[list[Span]] = []
    for cluster in values.field(annotation, "reader_separate", list):
        groups.append([])
        for mention in values.expect(cluster, list, "a cluster"):
            span, character = _mention(values.expect(mention, list, "a mention"), text)
            characters.setdefault(span, character)
            groups[-1].append(span)
    # One novel repeats its chunk numbers, so chunks are numbered by line.
    document = Document(text, f"{name.partition('_')[0]}_{index}", "fiction", source=characters)
    return document.with_clusters(distinct(groups, labels.losses))


def _mention(items: list[object], text: str) -> tuple[Span, str]:
    offsets = [int(x) if isinstance(x, str) and _NUMBER.fullmatch(x) else x for x in items[:2]]
    start, end, form, character = values.row(
        offsets + items[2:], "a mention", start=int, end=int, text=str, character=str
    )
    if normalise(text[start:end]) != normalise(form):
        raise InputError(f"the text at [{start}, {end}] is {text[start:end]!r}, not {form!r}")
    return (start, end), character


def _novel(chunks: list[Document]) -> Document:
    groups: dict[str, list[Span]] = defaultdict(list)
    parts, offset = [], 0
    for chunk in chunks:
        for (start, end), character in chunk.source.items():
            groups[character].append((offset + start, offset + end))
        parts.append(chunk.text if chunk.text.endswith("\n") else chunk.text + "\n")
        offset += len(parts[-1])
    name = str(chunks[0].id).partition("_")[0]
    return Document("".join(parts), name, "fiction").with_clusters(groups.values())
