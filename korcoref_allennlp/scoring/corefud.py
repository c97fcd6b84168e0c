"""The head match of the CRAC shared tasks on CorefUD, from 2023 on.

Two mentions match when they have the same head word. Equal ones pair first, and the rest so that
they cover the largest shares of the gold mentions' words.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy

from korcoref_allennlp.analysis.units import Units
from korcoref_allennlp.document import Detail, Document, Span
from korcoref_allennlp.scoring.assignment import solve


def align_heads(
    gold: Document, predicted: Document, keys: Iterable[Span], responses: Iterable[Span]
) -> dict[Span, Span]:
    """The gold partner of each response. Words are a CoNLL file's, or else those between spaces."""
    words = getattr(gold.source, "words", None)
    units = Units(words or [word.span() for word in re.finditer(r"\S+", gold.text)])

    def by_head(document: Document, mentions: Iterable[Span]) -> dict[int, dict[Span, range]]:
        found: dict[int, dict[Span, range]] = defaultdict(dict)
        for span in sorted(mentions):
            head = document.details.get(span, Detail()).head or span
            if covered := units.covering(span):
                found[units.edges(head)[1]][span] = covered
        return found

    partners: dict[Span, Span] = {}
    given = by_head(predicted, responses)
    for head, wanted in by_head(gold, keys).items():
        partners |= _paired(wanted, given[head])
    return partners


def _paired(keys: dict[Span, range], responses: dict[Span, range]) -> dict[Span, Span]:
    by_words = {covered: span for span, covered in keys.items()}
    partners = {span: by_words.pop(w) for span, w in responses.items() if w in by_words}
    rows = sorted(keys.keys() - partners.values())
    columns = sorted(responses.keys() - partners.keys())
    if rows and columns:
        shares = [[_share(keys[row], responses[column]) for column in columns] for row in rows]
        partners |= {columns[j]: rows[i] for i, j in solve(numpy.array(shares))}
    return partners


def _share(key: range, response: range) -> float:
    return (min(key.stop, response.stop) - max(key.start, response.start)) / len(key)
