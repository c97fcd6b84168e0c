"""Label Studio: tasks with predictions to import, and its JSON export.

It counts code points, as we do. Its early releases counted UTF-16 units, so each region is checked
against its own text.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from korcoref_allennlp.document import Document, InputError, Span
from korcoref_allennlp.formats import json_values as values
from korcoref_allennlp.formats.json_values import Object
from korcoref_allennlp.formats.jsonl import count_clashes, from_json, plain_fields, renamed, to_line
from korcoref_allennlp.formats.registry import reads, writes
from korcoref_allennlp.formats.relations import SUBJECTS, Arrow, Region, Utf16, marks, with_marks
from korcoref_allennlp.formats.source import Losses, Result, Source


@reads("label-studio", shared=(".json",))
def read(source: Source) -> Iterator[Result]:
    for position, item in enumerate(values.parse_array(source), 1):
        result = source.attempt(f"task {position}", _document, item, position, source)
        if isinstance(result, InputError) or result.annotated:
            yield result
        else:
            source.losses["tasks left out, as they are not annotated or were skipped"] += 1


def _document(item: object, position: int, source: Source) -> Document:
    task = values.expect(item, dict, "a task")
    if "data" not in task:
        raise InputError("`data` is missing: export as JSON, not as JSON-MIN")
    data = renamed(values.field(task, "data", dict), source)
    document = from_json({"id": values.identifier(task, "id", None), **data}, position)
    done = [item for item in values.objects(task, "annotations") if not item.get("was_cancelled")]
    if not done:
        return Document(document.text)
    source.losses["tasks with several annotations, read by the accepted or latest"] += len(done) > 1
    chosen = max(reversed(done), key=_standing)
    regions: dict[Hashable, Region] = {}
    arrows, units = [], Utf16(document.text)
    for number, result in enumerate(values.objects(chosen, "result")):
        if result.get("type") == "relation":
            source_id, target_id = (values.field(result, key, str) for key in ("from_id", "to_id"))
            arrows.append(Arrow(source_id, target_id, _label(result)))
        elif result.get("type") == "labels":
            value = values.field(result, "value", dict)
            span = _span(value, document.text, units)
            regions[values.identifier(result, "id", number)] = Region(span, _label(value))
        else:
            source.losses["results that are neither labels nor relations left out"] += 1
    return with_marks(document, regions, arrows, source.losses)


def _standing(annotation: Object) -> tuple[bool, str]:
    time = annotation.get("updated_at") or annotation.get("created_at") or ""
    return bool(annotation.get("ground_truth")), str(time)


def _label(item: Object) -> str:
    return str(next(iter(values.optional(item, "labels", list) or []), ""))


def _span(value: Object, text: str, units: Utf16) -> Span:
    span = values.field(value, "start", int), values.field(value, "end", int)
    # It shows a line break in a region as \n.
    marked = (values.optional(value, "text", str) or "").replace("\\n", " ").split()

    def fits(found: Span) -> bool:
        return text[slice(*found)].replace("\\n", " ").split() == marked

    if not marked or fits(span):
        return span
    if fits(older := units.characters(span)):
        return older
    raise InputError(f"the region {value['text']!r} is not at {list(span)} in the text")


@writes("label-studio", continues=True)
def render(documents: Iterable[Document], losses: Losses, continued: bool) -> Iterator[str]:
    yield "[\n"
    for position, document in enumerate(documents):
        count_clashes(document, losses)
        data = plain_fields(document) | {SUBJECTS: document.omitted is not None}
        task: Object = {"data": data}
        if document.annotated:
            task["predictions"] = [{"model_version": "korcoref", "result": _results(document)}]
        yield "," * bool(position or continued) + to_line(task)
    yield "]\n"


def _results(document: Document) -> list[Object]:
    regions, arrows = marks(document)
    labels = [
        {
            "id": f"r{number}",
            "type": "labels",
            "from_name": "label",
            "to_name": "text",
            "value": {
                "start": start,
                "end": end,
                "text": document.text[start:end],
                "labels": [label],
            },
        }
        for number, ((start, end), label) in regions.items()
    ]
    relation = {"type": "relation", "direction": "right"}
    return [
        *labels,
        *(
            {**relation, "from_id": f"r{a}", "to_id": f"r{b}", "labels": [label]}
            for a, b, label in arrows
        ),
    ]
