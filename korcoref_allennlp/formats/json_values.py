"""Parsing JSON and checking the shape of its values, with messages for users."""

from __future__ import annotations

import json
import reprlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from korcoref_allennlp.document import Document, InputError, Span
from korcoref_allennlp.formats.source import Line, Result, Source

Value = TypeVar("Value")
Object = dict[str, Any]

_KINDS = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}


def parse_array(source: Source) -> list[Any]:
    """The items of a file that is one JSON array."""
    text = source.text()
    if not text.lstrip().startswith("["):
        cause = (
            "this is no JSON array: give --from, or `format` in a config, as etri, jsonl or nikl"
        )
        raise source.error(cause, 1)
    return _parse(source, (1, text), list)


def parse(source: Source, line: Line) -> Object:
    """The JSON object in `line`, which may be a whole file."""
    return _parse(source, line, dict)


def _parse(source: Source, line: Line, kind: type[Value]) -> Value:
    try:
        value = json.loads(source.check(line), object_pairs_hook=_without_repeats)
        return expect(value, kind, "the JSON value")
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        if line[1].strip() in ("[", "{"):
            cause += " (JSON lines has one whole object on each line)"
        raise source.error(cause, line[0] + error.lineno - 1) from None
    except InputError as error:
        raise (error if error.origin else source.error(error.cause, line[0])) from None
    except (ValueError, RecursionError):
        raise source.error("the JSON is nested too deeply or has a huge number", line[0]) from None


def read_objects(source: Source, build: Callable[[Object, int], Document]) -> Iterator[Result]:
    """A document from each line's object and its position."""

    def document(line: Line, position: int) -> Document:
        return build(parse(source, line), position)

    for position, line in source.records():
        yield source.attempt(line[0], document, line, position)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Object:
    obj = dict(pairs)
    if len(obj) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the field `{key}` is given twice")
    return obj


def expect(value: Any, kind: type[Value], what: str) -> Value:
    """`value`, if it is of this kind. 3.0 is a whole number, and a tuple is a list."""
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    elif kind is list and isinstance(value, tuple):
        value = list(value)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"{what} must be {_KINDS[kind]}, not {reprlib.repr(value)}")
    return value


def field(obj: Object, key: str, kind: type[Value]) -> Value:
    if key not in obj:
        raise InputError(f"`{key}` is missing from an object with {reprlib.repr(list(obj))}")
    return expect(obj[key], kind, f"`{key}`")


def optional(obj: Object, key: str, kind: type[Value]) -> Value | None:
    """The field, or None if it is missing or null. One in another letter case is refused."""
    if key not in obj:
        for other in obj:
            if str(other).strip().lower() == key.lower():
                raise InputError(f"the field {other!r} must be spelled {key!r}")
    return None if obj.get(key) is None else field(obj, key, kind)


def objects(obj: Object, key: str) -> list[Object]:
    """The objects that an optional field lists."""
    return [expect(item, dict, f"an item of `{key}`") for item in optional(obj, key, list) or []]


def row(value: Any, what: str, **columns: type) -> list[Any]:
    """A list with exactly these columns."""
    if not isinstance(value, list | tuple) or len(value) != len(columns):
        raise InputError(f"{what} must be [{', '.join(columns)}], not {reprlib.repr(value)}")
    return [
        expect(item, kind, f"the {name} of {what}")
        for item, (name, kind) in zip(value, columns.items(), strict=True)
    ]


def span(value: Any, what: str) -> Span:
    start, end = row(value, what, start=int, end=int)
    return start, end


def identifier(obj: Object, key: str, default: str | int | None) -> str | int | None:
    value = obj.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise InputError(f"`{key}` must be a string or a whole number, not {reprlib.repr(value)}")
    return default if value is None else value
