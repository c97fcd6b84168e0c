"""Sentence scores as in Figure 2 of Park et al. 2023: nouns across, sentences down."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from korcoref_allennlp.document import Document, SentenceScores, Span
from korcoref_allennlp.view.markup import escape, excerpt

# One table of every noun by every sentence would grow with the square of the text.
_PANEL_NOUNS = 20
_SMALLEST_SHOWN = 0.005


def heat_map(document: Document) -> str:
    """Empty for a document without `sentence_scores`."""
    nouns = document.sentence_scores
    if not nouns:
        return ""
    scored = {span for noun in nouns for span, _ in noun.sentences}
    sentences = sorted(scored.union(document.analysis.sentences or ()))
    numbers = {span: number for number, span in enumerate(sentences, 1)}
    panels = "".join(
        _panel(document.text, nouns[first : first + _PANEL_NOUNS], first, numbers)
        for first in range(0, len(nouns), _PANEL_NOUNS)
    )
    return (
        '<details class="kc-heat" open><summary>Sentence scores</summary>'
        "<p>For each noun, the chance in percent that its antecedent is in a sentence. "
        f"A sentence is left out where all its scores round to 0.</p>{panels}</details>"
    )


def _panel(
    text: str, nouns: Sequence[SentenceScores], first: int, numbers: Mapping[Span, int]
) -> str:
    columns = [dict(noun.sentences) for noun in nouns]
    shown = {span for column in columns for span in column if column[span] >= _SMALLEST_SHOWN}
    heads = "".join(
        f'<th scope="col"><small>{index}</small>{escape(excerpt(text, noun.head))}</th>'
        for index, noun in enumerate(nouns, first + 1)
    )
    rows = [_row("No antecedent", [noun.none for noun in nouns])]
    for span in sorted(shown):
        label = f"<small>{numbers[span]}</small> {escape(excerpt(text, span))}"
        rows.append(_row(label, [column.get(span) for column in columns]))
    table = f'<table lang="ko"><tr><td></td>{heads}</tr>{"".join(rows)}</table>'
    return f'<div class="kc-block">{table}</div>'


def _row(label: str, scores: Sequence[float | None]) -> str:
    cells = "".join(
        "<td></td>" if score is None else f'<td style="--p:{score:.2f}">{100 * score:.0f}</td>'
        for score in scores
    )
    return f'<tr><th scope="row">{label}</th>{cells}</tr>'
