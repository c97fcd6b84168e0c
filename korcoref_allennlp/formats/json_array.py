"""A JSON array of the documents that JSON lines would hold."""

from __future__ import annotations

from collections.abc import Iterator

from korcoref_allennlp.document import Document
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.jsonl import read_object
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Result, Source


@reads("json", ".json")
def read(source: Source) -> Iterator[Result]:
    def build(item: object, position: int) -> Document:
        return read_object(values.expect(item, dict, "a document"), position, source)

    for position, item in enumerate(values.parse_array(source), 1):
        yield source.attempt(f"document {position}", build, item, position)
