"""What CSV and Parquet share: a row as a document, and a document as a row."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from korcoref_allennlp.analysis.normalise import normalise
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.formats.jsonl import plain_fields, to_json
from korcoref_allennlp.formats.source import Losses, Source

# The first is text, and the others are JSON.
ADDED = ("resolved", "entities", "clusters", "omitted", "replacements")


class Row(NamedTuple):
    """A row as it was read, kept in `Document.source`."""

    columns: tuple[str, ...]
    cells: tuple[Any, ...]
    # A Parquet file's column types.
    schema: Any = None


class Header:
    """Finds the text, the id, the dtype and the title, whatever their names' case and spaces."""

    def __init__(self, columns: Sequence[str], source: Source) -> None:
        self.columns = tuple(columns)
        keys = list(map(_key, columns))
        wanted = {"text": source.text_field, "id": source.id_field, "dtype": None, "title": None}
        self._places: dict[str, int] = {}
        for field, given in wanted.items():
            name = given or field
            places = [i for i, key in enumerate(keys) if key == _key(name)]
            if len(places) > 1:
                raise source.error(f"there are {len(places)} columns named {name!r}", 1)
            if not places and (given or field == "text"):
                listed = ", ".join(map(repr, columns[:20]))
                raise source.error(
                    f"no column is named {name!r}: give --{field}-field, as one of {listed}", 1
                )
            if places:
                self._places[field] = places[0]
        # The other columns, by place, as JSON fields. A second x is "x (2)".
        taken = {self._places.get(field) for field in ("text", "id", "dtype")}
        if set(ADDED) <= set(columns):
            source.losses["tables whose earlier predictions were not read"] += 1
            taken.update(map(self.columns.index, ADDED))
        seen: Counter[str] = Counter()
        self._fields: dict[int, str] = {}
        for place, column in enumerate(columns):
            if place not in taken:
                name = "title" if place == self._places.get("title") else column
                seen[name] += 1
                self._fields[place] = name if seen[name] == 1 else f"{name} ({seen[name]})"

    def document(self, cells: Sequence[Any], position: int, schema: Any = None) -> Document:
        own = {field: cells[place] for field, place in self._places.items()}
        text = "" if own["text"] is None else own["text"]
        if not isinstance(text, str):
            raise InputError(f"the text must be a string, not {text!r}")
        identifier = own.get("id")
        if identifier is None or identifier == "":
            identifier = position
        extra = {
            name: json.loads(json.dumps(cells[place], default=str), parse_constant=lambda _: None)
            for place, name in self._fields.items()
        }
        return Document(
            text,
            identifier if isinstance(identifier, int) else str(identifier),
            str(own.get("dtype") or "").strip() or None,
            extra=extra,
            source=Row(self.columns, tuple(cells), schema),
        )


def _key(name: str) -> str:
    return normalise(name).strip().casefold()


def as_rows(documents: Iterable[Document], losses: Losses) -> Iterator[Row]:
    """Each document's own row, or else its id, text and other fields, and then our columns."""
    first = None
    for document in documents:
        row = document.source
        if not isinstance(row, Row):
            fields = plain_fields(document)
            identifier, text = str(fields.pop("id")), fields.pop("text")
            row = Row(("id", "text", "other_fields"), (identifier, text, _json(fields or None)))
        first = first or row
        if row.columns != first.columns:
            raise document.error(
                "its columns differ from the first row's, so one table cannot hold both"
            )
        kept = [i for i, column in enumerate(row.columns) if column not in ADDED]
        for column in set(row.columns).intersection(ADDED):
            losses[f"rows whose own column {column!r} was overwritten"] += 1
        prediction = to_json(document)
        added = [prediction.get(ADDED[0]), *(_json(prediction.get(name)) for name in ADDED[1:])]
        columns, cells = ([items[i] for i in kept] for items in row[:2])
        schema = row.schema and [row.schema[i] for i in kept]
        yield Row((*columns, *ADDED), (*cells, *added), schema)


def _json(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)
