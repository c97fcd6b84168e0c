"""Span labels exported from doccano. Each labelled span is a singleton."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from korcoref_allennlp.document import Document, Labelled
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.json_values import Object
from korcoref_allennlp.formats.jsonl import DOCCANO_KEYS, from_json
from korcoref_allennlp.formats.registry import reads
from korcoref_allennlp.formats.source import Result, Source, distinct


@reads("doccano", shared=(".jsonl",))
def read(source: Source) -> Iterator[Result]:
    return values.read_objects(source, lambda obj, position: _document(source, obj, position))


def _document(source: Source, obj: Object, position: int) -> Document:
    document = from_json({key: obj[key] for key in obj if key not in DOCCANO_KEYS}, position)
    lists = (values.optional(obj, key, list) for key in DOCCANO_KEYS)
    given = [items for items in lists if items is not None]
    if not given:
        return document
    labelled = sorted(_labelled(item) for items in given for item in items)
    if source.file_tags:
        analysis = replace(document.analysis, named_entities=tuple(labelled))
        document = replace(document, analysis=analysis)
    return document.with_clusters(distinct(([(s, e)] for s, e, _ in labelled), source.losses))


def _labelled(item: object) -> Labelled:
    if isinstance(item, dict):
        start, end = (values.field(item, key, int) for key in ("start_offset", "end_offset"))
        return Labelled(start, end, values.field(item, "label", str))
    return Labelled(*values.row(item, "a label", start=int, end=int, label=str))
