"""What labelling tools share: marked regions, and arrows between them.

An arrow between two mentions says that they name one thing. One between a predicate and a mention
says that the predicate omits it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from korcoref_allennlp.document import Document, InputError, Omitted, Span
from korcoref_allennlp.formats.source import Losses

MENTION, PREDICATE, SAME = "mention", "predicate", "same"
# A task's field that says whether a predicate without an arrow was looked at.
SUBJECTS = "subjects_labelled"
_ROLES = ("subject", "object")


class Region(NamedTuple):
    span: Span
    label: str


class Arrow(NamedTuple):
    source: Hashable
    target: Hashable
    label: str


class Utf16:
    """Converts offsets to and from a browser's, in which an emoji is two characters."""

    def __init__(self, text: str) -> None:
        self._units = [0, *accumulate(1 + (ord(character) > 0xFFFF) for character in text)]

    def units(self, span: Span) -> Span:
        return self._units[span[0]], self._units[span[1]]

    def characters(self, span: Span) -> Span:
        if not 0 <= span[0] <= span[1] <= self._units[-1]:
            raise InputError(f"the span {list(span)} is outside the text")
        return bisect_left(self._units, span[0]), bisect_left(self._units, span[1])


def marks(document: Document) -> tuple[dict[int, Region], list[Arrow]]:
    """Each mention points at the one before it."""
    omitted = document.omitted or ()
    regions = sorted(
        {Region(span, MENTION) for group in document.groups for span in group}
        | {Region(item[:2], PREDICATE) for item in omitted}
    )
    numbers = {region: number for number, region in enumerate(regions, 1)}

    def arrow(source: Region, target: Span, label: str) -> Arrow:
        return Arrow(numbers[source], numbers[Region(target, MENTION)], label)

    links = (pair for cluster in document.clusters for pair in pairwise(cluster))
    arrows = [arrow(Region(later, MENTION), earlier, SAME) for earlier, later in links]
    arrows += [arrow(Region(item[:2], PREDICATE), item.antecedent, item.role) for item in omitted]
    return dict(enumerate(regions, 1)), arrows


def with_marks(
    document: Document, regions: Mapping[Hashable, Region], arrows: Iterable[Arrow], losses: Losses
) -> Document:
    """Arrows may point either way. White space at a region's edge is no part of it."""
    spans = {key: _trimmed(document.text, region.span) for key, region in regions.items()}
    predicates = {key for key, region in regions.items() if region.label.lower() == PREDICATE}
    groups = {span: [span] for key, span in spans.items() if key not in predicates}
    omitted = set()
    for source, target, label in arrows:
        if source not in spans or target not in spans:
            raise InputError(f"a relation joins {source!r} and {target!r}, and one is no region")
        if source in predicates and target in predicates:
            raise InputError(f"a relation joins two predicates, at {spans[source][0]}")
        if source in predicates or target in predicates:
            word, antecedent = (source, target) if source in predicates else (target, source)
            role = label.lower() if label.lower() in _ROLES else "subject"
            omitted.add(Omitted(*spans[word], spans[antecedent], role))
            continue
        small, large = sorted((groups[spans[source]], groups[spans[target]]), key=len)
        if small is not large:
            large += small
            groups.update(dict.fromkeys(small, large))
    unlinked = {spans[key] for key in predicates} - {item[:2] for item in omitted}
    losses["predicates without a relation left out"] += len(unlinked)
    extra = dict(document.extra)
    labelled = extra.pop(SUBJECTS, False) or omitted
    document = document.with_clusters({id(group): group for group in groups.values()}.values())
    return replace(document, extra=extra).with_omitted(omitted if labelled else None)


def _trimmed(text: str, span: Span) -> Span:
    marked = text[slice(*span)] if 0 <= span[0] < span[1] <= len(text) else ""
    if not marked.strip():
        return span
    return span[1] - len(marked.lstrip()), span[0] + len(marked.rstrip())
