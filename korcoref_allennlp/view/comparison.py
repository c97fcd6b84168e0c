"""Gold beside predicted, with the mentions that cost points marked.

Each predicted entity is paired with at most one gold entity, so that the pairs share as many
mentions as possible, and takes its number. A mention outside such a pair is wrongly linked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import TextIO

from korcoref_allennlp.document import Document, Span
from korcoref_allennlp.scoring import Scorer, table
from korcoref_allennlp.scoring.assignment import solve_sparse
from korcoref_allennlp.view.frame import framed, section
from korcoref_allennlp.view.markup import Mark, blocks, escape, marked_text

# Short rows keep the two sides level.
_ROW_CHARACTERS = 150
_MISSED, _SPURIOUS, _WRONG = "missed", "spurious", "wrong link"
_LEGEND = {
    _MISSED: "a gold mention that is in no predicted entity",
    _SPURIOUS: "a predicted mention that is in no gold entity",
    _WRONG: "a mention that both have, in different entities",
}


def write_comparison(
    pairs: Iterable[tuple[Document, Document]],
    stream: TextIO,
    match: str = "head",
    singletons: bool = False,
) -> None:
    """A page of scores, then the (gold, predicted) pairs. The options are the `Scorer`'s."""
    scorer, listed = Scorer(match, singletons), list(pairs)
    for gold, predicted in listed:
        scorer.add(gold, predicted)

    def sections() -> Iterator[str]:
        legend = "".join(
            f'<li><span class="kc-mention" data-fault="{fault}"></span> {meaning}</li>'
            for fault, meaning in _LEGEND.items()
        )
        scores = f"<pre>{escape(table(scorer))}</pre>"
        yield f'<section class="kc">{scores}<ul class="kc-legend">{legend}</ul></section>\n'
        for gold, predicted in listed:
            yield _section(gold, *_marks(gold, predicted, scorer))

    stream.writelines(framed("Gold and predicted coreference", sections()))


def _marks(gold: Document, predicted: Document, scorer: Scorer) -> tuple[list[Mark], list[Mark]]:
    keys, responses, partners = scorer.aligned(gold, predicted)
    gold_numbers = {span: number for number, key in enumerate(keys, 1) for span in key}
    shared = Counter(
        (j, gold_numbers[partners[span]])
        for j, response in enumerate(responses)
        for span in response
        if span in partners
    )
    paired, fresh = dict(solve_sparse(shared)), count(len(keys) + 1)
    numbers = [paired.get(j) or next(fresh) for j in range(len(responses))]
    predicted_numbers = {span: numbers[j] for j, spans in enumerate(responses) for span in spans}
    as_gold = {span: gold_numbers[partner] for span, partner in partners.items()}
    as_predicted = {partner: predicted_numbers[span] for span, partner in partners.items()}
    return (
        [*_side(gold, gold_numbers, as_predicted, _MISSED, "the prediction")],
        [*_side(predicted, predicted_numbers, as_gold, _SPURIOUS, "gold")],
    )


def _side(
    document: Document,
    numbers: Mapping[Span, int],
    opposite: Mapping[Span, int],
    absent: str,
    other: str,
) -> Iterator[Mark]:
    """`opposite` has the number that the `other` side gives to each mention that it has too."""
    for span in sorted(chain(*document.groups)):
        number = numbers.get(span)
        if number is None:
            yield Mark(*span, None, "Singleton, not scored")
        elif span not in opposite:
            yield Mark(*span, number, f"Entity {number}; in no entity in {other}", absent)
        elif opposite[span] != number:
            yield Mark(*span, number, f"Entity {number}, but {opposite[span]} in {other}", _WRONG)
        else:
            yield Mark(*span, number, f"Entity {number}")


def _section(document: Document, gold: Sequence[Mark], predicted: Sequence[Mark]) -> str:
    text = document.text
    rows = "".join(
        '<div class="kc-block kc-pair" lang="ko">'
        f'<div class="kc-text">{marked_text(text, block, gold)}</div>'
        f'<div class="kc-text">{marked_text(text, block, predicted)}</div></div>'
        for block in blocks(text, chain(gold, predicted), _ROW_CHARACTERS)
    )
    in_gold, in_predicted = (Counter(mark.fault for mark in side) for side in (gold, predicted))
    summary = (
        f"Missed: {in_gold[_MISSED]:,} · Spurious: {in_predicted[_SPURIOUS]:,} · "
        f"Wrongly linked: {in_predicted[_WRONG]:,}"
    )
    heading = '<div class="kc-pair"><h3>Gold</h3><h3>Predicted</h3></div>'
    return section(document, summary, heading + rows)
