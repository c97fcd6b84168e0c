"""Our JSON lines: one document or prediction a line."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from korcoref_allennlp.document import Detail, Document, InputError, Omitted, Replacement, Span
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.json_values import Object
from korcoref_allennlp.formats.layers import analysis_from_json, analysis_to_json
from korcoref_allennlp.formats.registry import reads, writes
from korcoref_allennlp.formats.source import Losses, Result, Source

OWN_FIELDS = frozenset(
    {"id", "text", "dtype", "analysis", "clusters", "mentions"}
    | {"entities", "resolved", "replacements", "sentence_scores"}
)
_WRITTEN = ("entities", "omitted", "resolved", "replacements", "sentence_scores")
_OVERWRITTEN = "documents whose own field `{}` a prediction overwrites"
DOCCANO_KEYS = ("label", "labels", "entities")
# Surrogates cannot be encoded, and some tools take the other three for line breaks.
_ESCAPED = re.compile("[\ud800-\udfff\x85\u2028\u2029]")


class _Stored(NamedTuple):
    """A prediction's edits, which are not read with it, since its clusters may be corrected."""

    replacements: Any
    entities: Any


def stored_edits(document: Document) -> list[Replacement]:
    """The edits in the line that `document` was read from."""
    if not isinstance(document.source, _Stored):
        raise document.error("scoring edits needs JSON lines with `replacements`")
    stored, edits = document.source._asdict(), []
    try:
        entities = dict(enumerate(values.objects(stored, "entities")))
        for item in values.objects(stored, "replacements"):
            start, end = (values.field(item, key, int) for key in ("start", "end"))
            # 0.1.0 wrote the name only on the entity.
            named = item if "name" in item else entities.get(values.field(item, "cluster", int), {})
            edit = Replacement(start, end, values.field(item, "text", str), item.get("cluster"))
            edits.append(edit.but(name=values.field(named, "name", str)))
    except InputError as error:
        raise document.error(error.cause) from None
    return edits


def from_json(obj: Any, position: int | None = None, origin: str | None = None) -> Document:
    """The document in a parsed line. `position`, counted from 1, is its default id."""
    try:
        return replace(_document(values.expect(obj, dict, "a document"), position), origin=origin)
    except InputError as error:
        raise InputError(error.cause, origin) from None


def _document(obj: Object, position: int | None) -> Document:
    text_key = "document" if "document" in obj and "text" not in obj else "text"
    if text_key not in obj and "sentences" in obj:
        raise InputError("`text` is missing: if this is e2e-coref data, give the format e2e")
    if text_key not in obj and "data" in obj:
        raise InputError(
            "`text` is missing: if this is from Label Studio, give the format label-studio"
        )
    text = values.field(obj, text_key, str)
    document = Document(
        text,
        id=values.identifier(obj, "id", position),
        dtype=values.optional(obj, "dtype", str) or None,
        analysis=analysis_from_json(values.optional(obj, "analysis", dict) or {}, text),
        extra={key: obj[key] for key in obj if key not in OWN_FIELDS and key != text_key},
        source=_Stored(obj["replacements"], obj.get("entities")) if "replacements" in obj else None,
    )
    clusters = values.optional(obj, "clusters", list)
    if clusters is None and values.optional(obj, "mentions", list) is None:
        return document
    groups = [
        [values.span(span, "a span in `clusters`") for span in values.expect(c, list, "a cluster")]
        for c in clusters or []
    ]
    clustered = {span for group in groups for span in group}
    details = {}
    for mention in values.objects(obj, "mentions"):
        if mention.get("cluster") is None:
            span = values.field(mention, "start", int), values.field(mention, "end", int)
            if span not in clustered:
                groups.append([span])
                details[span] = _detail(mention, span)
    return _with_omitted(document, groups, details)


def _with_omitted(
    document: Document, groups: list[list[Span]], details: dict[Span, Detail]
) -> Document:
    """A field of this name but of another shape is the user's own, and stays in `extra`."""
    extra = dict(document.extra)
    items = extra.pop("omitted", None)
    if not isinstance(items, list) or not all(
        isinstance(i, dict) and "antecedent" in i for i in items
    ):
        return document.with_clusters(groups, details)
    omitted = [
        Omitted(
            values.field(item, "start", int),
            values.field(item, "end", int),
            values.span(item["antecedent"], "`antecedent`"),
            (values.optional(item, "role", str) or "subject").lower(),
            _score(item),
        )
        for item in items
    ]
    unlisted = {item.antecedent for item in omitted} - {span for group in groups for span in group}
    document = document.with_clusters([*groups, *([span] for span in unlisted)], details)
    return replace(document, extra=extra).with_omitted(omitted)


def _score(item: Object) -> float | None:
    score = item.get("score")
    if isinstance(score, bool) or not isinstance(score, int | float | None):
        raise InputError(f"`score` must be a number or null, not {score!r}")
    return score


def _detail(mention: Object, span: Span) -> Detail:
    """A head that a corrected span has left behind is not kept."""
    head = span if mention.get("head") is None else values.span(mention["head"], "`head`")
    inside = head != span and span[0] <= head[0] < head[1] <= span[1]
    return Detail(head if inside else None, _score(mention))


def plain_fields(document: Document) -> Object:
    """The id, the dtype, the text and the user's own fields."""
    obj: Object = {"id": document.id}
    if document.dtype is not None:
        obj["dtype"] = document.dtype
    obj["text"] = document.text
    obj.update((key, value) for key, value in document.extra.items() if key not in OWN_FIELDS)
    return obj


def count_clashes(document: Document, losses: Losses) -> None:
    """A table may have columns with the names of our fields, which JSON cannot keep."""
    ours = OWN_FIELDS if document.omitted is None else OWN_FIELDS | {"omitted"}
    if document.source is not None:
        clashes = ours.intersection(document.extra)
        losses.update(f"documents whose own `{name}` was left out" for name in sorted(clashes))


def to_json(document: Document) -> Object:
    """A prediction, in plain JSON types. An unannotated document gets none of its fields."""
    obj = plain_fields(document)
    if analysis := analysis_to_json(document.analysis):
        obj["analysis"] = analysis
    if document.annotated:
        obj["clusters"] = [[list(span) for span in cluster] for cluster in document.clusters]
        obj["entities"] = [{**e._asdict(), "type": e.type} for e in document.entities]
        obj["mentions"] = [{**m._asdict(), "head": list(m.head)} for m in document.mentions]
        if document.omitted is not None:
            obj["omitted"] = [
                {**item._asdict(), "antecedent": list(item.antecedent)} for item in document.omitted
            ]
        obj["resolved"] = document.resolved
        obj["replacements"] = [
            {**edit._asdict(), "name": edit.name, "kind": edit.kind, "score": edit.score}
            for edit in document.replacements
        ]
    if document.sentence_scores:
        obj["sentence_scores"] = [
            {
                "head": list(head),
                "none": none,
                "sentences": [{"start": s, "end": e, "score": p} for (s, e), p in sentences],
            }
            for head, none, sentences in document.sentence_scores
        ]
    return obj


def to_line(obj: Object) -> str:
    """One line of JSON with its line break, in which Korean stays readable."""
    line = json.dumps(obj, ensure_ascii=False)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


@reads("jsonl", ".jsonl", ".ndjson", shared=(".json", ".jsonlines"))
def read(source: Source) -> Iterator[Result]:
    return values.read_objects(source, partial(read_object, source=source))


def renamed(obj: Object, source: Source) -> Object:
    """With the fields that the user named copied to `text` and `id`."""
    for own, given in (("text", source.text_field), ("id", source.id_field)):
        if given and given != own:
            if given not in obj:
                raise InputError(f"`{given}` is missing from an object with {', '.join(obj)}")
            source.losses[_OVERWRITTEN.format(own)] += obj.get(own, obj[given]) != obj[given]
            obj = {**obj, own: obj[given]}
    return obj


def read_object(obj: Object, position: int, source: Source) -> Document:
    document = from_json(renamed(obj, source), position)
    if not document.annotated and _has_doccano_spans(obj):
        source.losses["documents whose labels were not read (give the format doccano)"] += 1
    elif not document.annotated:
        source.losses.update(_OVERWRITTEN.format(key) for key in _WRITTEN if key in obj)
    return document


def _has_doccano_spans(obj: Object) -> bool:
    lists = (obj.get(key) for key in DOCCANO_KEYS)
    firsts = (items[0] for items in lists if isinstance(items, list) and items)
    return any(isinstance(x, list) or (isinstance(x, dict) and "start_offset" in x) for x in firsts)


@writes("jsonl", ".jsonl", ".ndjson")
def render(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    for document in documents:
        count_clashes(document, losses)
        yield to_line(to_json(document))
