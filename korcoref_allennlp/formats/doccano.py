"""doccano's JSON lines. Without `relations`, each labelled span is a singleton.

A project with relations counts UTF-16 units, as its browser does.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from korcoref_allennlp.document import Document, Labelled
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.json_values import Object
from korcoref_allennlp.formats.jsonl import (
    DOCCANO_KEYS,
    count_clashes,
    from_json,
    plain_fields,
    to_line,
)
from korcoref_allennlp.formats.registry import reads, writes
from korcoref_allennlp.formats.relations import SUBJECTS, Arrow, Region, Utf16, marks, with_marks
from korcoref_allennlp.formats.source import Losses, Result, Source, distinct


@reads("doccano", shared=(".jsonl",))
def read(source: Source) -> Iterator[Result]:
    return values.read_objects(source, lambda obj, position: _document(source, obj, position))


def _document(source: Source, obj: Object, position: int) -> Document:
    if "relations" in obj:
        return _with_relations(source, obj, position)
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


def _with_relations(source: Source, obj: Object, position: int) -> Document:
    fields = {key: obj[key] for key in obj if key not in (*DOCCANO_KEYS, "relations", "Comments")}
    # doccano gives each document an id of its own.
    fields["id"] = fields.pop("document_id", fields.get("id"))
    document = from_json(fields, position)
    units = Utf16(document.text)
    regions: dict[Hashable, Region] = {
        values.field(item, "id", int): Region(units.characters((start, end)), label)
        for item in values.objects(obj, "entities")
        for start, end, label in [_labelled(item)]
    }
    arrows = [
        Arrow(
            values.field(item, "from_id", int),
            values.field(item, "to_id", int),
            str(item.get("type")),
        )
        for item in values.objects(obj, "relations")
    ]
    return with_marks(document, regions, arrows, source.losses)


@writes("doccano")
def render(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        count_clashes(document, losses)
        fields, units = plain_fields(document), Utf16(document.text)
        regions, arrows = marks(document)
        fields |= {"document_id": fields.pop("id"), SUBJECTS: document.omitted is not None}
        fields["entities"] = [
            {"id": number, "label": label, "start_offset": start, "end_offset": end}
            for number, (span, label) in regions.items()
            for start, end in [units.units(span)]
        ]
        fields["relations"] = [
            {"id": number, "from_id": later, "to_id": earlier, "type": label}
            for number, (later, earlier, label) in enumerate(arrows, 1)
        ]
        yield to_line(fields)
