"""A document's own `analysis`: reading it from JSON, checking it, and placing morphemes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from korcoref_allennlp.document import Analysis, InputError, Labelled, Morpheme
from korcoref_allennlp.formats.json_values import Object, optional, row
from korcoref_allennlp.formats.source import Losses

_LABELLED = {"start": int, "end": int, "label": str}
_LAYERS: dict[str, tuple[Any, dict[str, type]]] = {
    "sentences": (tuple, {"start": int, "end": int}),
    "morphemes": (Morpheme._make, {"start": int, "end": int, "form": str, "tag": str}),
    "dependencies": (Labelled._make, _LABELLED),
    "named_entities": (Labelled._make, _LABELLED),
}


def analysis_from_json(obj: Object, text: str) -> Analysis:
    if unknown := [key for key in obj if key not in _LAYERS]:
        raise InputError(f"`analysis` takes {', '.join(_LAYERS)}, not {unknown[0]!r}")
    layers = {
        name: tuple(make(row(item, f"an item of `{name}`", **columns)) for item in items)
        for name, (make, columns) in _LAYERS.items()
        if (items := optional(obj, name, list)) is not None
    }
    return checked(Analysis(**layers), text)


def analysis_to_json(analysis: Analysis) -> Object:
    return {
        name: [list(item) for item in items]
        for name in _LAYERS
        if (items := getattr(analysis, name)) is not None
    }


def checked(analysis: Analysis, text: str) -> Analysis:
    """`analysis`, if each layer is inside the text and in order.

    Only morphemes may be empty, and only they and named entities may overlap.
    """
    for name in _LAYERS:
        earliest = 0
        for item in getattr(analysis, name) or ():
            start, end = item[:2]
            if not 0 <= start <= end <= len(text) or (start == end and name != "morphemes"):
                raise InputError(
                    f"{list(item)} in `{name}` is empty or outside the text, "
                    f"which has {len(text)} characters"
                )
            if start < earliest:
                raise InputError(f"{list(item)} in `{name}` is out of order or overlaps another")
            earliest = start if name in ("morphemes", "named_entities") else end
    return analysis


class Sentence(NamedTuple):
    """A sentence that starts at `offset`, with its layers in the document's offsets."""

    text: str
    offset: int
    morphemes: list[Morpheme]
    dependencies: list[Labelled]
    named_entities: list[Labelled] | None


def joined_analysis(sentences: Sequence[Sentence], text: str, losses: Losses) -> Analysis:
    """The sentences' analysis. A layer with gaps is left out, for the built-in one to fill."""
    sentences = [sentence for sentence in sentences if sentence.text.strip()]
    layers: dict[str, Any] = {
        "sentences": tuple(
            (s.offset + len(s.text) - len(s.text.lstrip()), s.offset + len(s.text.rstrip()))
            for s in sentences
        )
    }
    for name in ("morphemes", "dependencies", "named_entities"):
        parts = [getattr(sentence, name) for sentence in sentences]
        given = [part is not None if name == "named_entities" else bool(part) for part in parts]
        if all(given):
            items = (item for part in parts for item in part)
            layers[name] = tuple(sorted(items, key=lambda item: item.start))
        elif any(given):
            losses[f"documents whose `{name}` were left out, as some sentences have none"] += 1
    return checked(Analysis(**layers), text)


def place_morphemes(word: str, offset: int, tagged: Sequence[tuple[str, str]]) -> list[Morpheme]:
    """Offsets for the (form, tag) pairs of the word at `offset`.

    Forms are matched from both ends, and contracted ones share the characters left between.
    """
    start, end, first, last = 0, len(word), 0, len(tagged)
    left, right = [], []
    while first < last and word.startswith(form := tagged[first][0], start):
        left.append(Morpheme(offset + start, offset + start + len(form), *tagged[first]))
        start, first = start + len(form), first + 1
    while first < last and word.endswith(form := tagged[last - 1][0], start, end):
        right.append(Morpheme(offset + end - len(form), offset + end, *tagged[last - 1]))
        end, last = end - len(form), last - 1
    middle = [Morpheme(offset + start, offset + end, *pair) for pair in tagged[first:last]]
    return left + middle + right[::-1]
