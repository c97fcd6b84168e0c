"""Which predicted mention stands for which gold mention.

Korean is head-final, so two mentions have the same head when they end in the same eojeol, whether
or not they include its particles. Where several do, the largest total overlap (intersection over
union) pairs them one to one.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy

from korcoref_allennlp.document import InputError, Span
from korcoref_allennlp.scoring.assignment import Edge, solve, solve_sparse

MATCHES = ("head", "exact")

# Past this many pairs in one eojeol, as in a text without spaces, only overlapping ones are listed.
_MAX_DENSE_PAIRS = 250_000


class Eojeols:
    """Numbers a text's eojeols. A space counts with the eojeol before it."""

    def __init__(self, text: str) -> None:
        self._starts = [word.start() for word in re.finditer(r"\S+", text)]

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)


def check_match(match: str, known: Sequence[str] = MATCHES) -> None:
    if match not in known:
        raise InputError(f"the match {match!r} is not one of {', '.join(known)}")


def align(
    text: str, gold: Iterable[Span], predicted: Iterable[Span], match: str = "head"
) -> dict[Span, Span]:
    """The gold partner of each predicted mention that has one."""
    check_match(match)
    if match == "exact":
        return {span: span for span in set(gold).intersection(predicted)}
    eojeols = Eojeols(text)
    gold_by_head, predicted_by_head = _by_head(gold, eojeols), _by_head(predicted, eojeols)
    partners = {}
    for head, keys in gold_by_head.items():
        if responses := predicted_by_head.get(head):
            partners.update({responses[j]: keys[i] for i, j in _pairs(keys, responses)})
    return partners


def _by_head(spans: Iterable[Span], eojeols: Eojeols) -> dict[int, list[Span]]:
    groups = defaultdict(list)
    for start, end in sorted(spans):
        groups[eojeols.at(end - 1)].append((start, end))
    return groups


def _overlap(one: Span, other: Span) -> float:
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return max(shared, 0) / (max(one[1], other[1]) - min(one[0], other[0]))


def _pairs(keys: Sequence[Span], responses: Sequence[Span]) -> Iterable[Edge]:
    if len(keys) * len(responses) <= _MAX_DENSE_PAIRS:
        return solve(numpy.array([[_overlap(key, span) for span in responses] for key in keys]))
    edges = [*_starting_inside(keys, responses)]
    edges += [(i, j) for j, i in _starting_inside(responses, keys)]
    return solve_sparse({(i, j): _overlap(keys[i], responses[j]) for i, j in edges})


def _starting_inside(outer: Sequence[Span], inner: Sequence[Span]) -> Iterator[Edge]:
    starts = [start for start, _ in inner]
    for i, (start, end) in enumerate(outer):
        yield from ((i, j) for j in range(bisect_left(starts, start), bisect_left(starts, end)))
