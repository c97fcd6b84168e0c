"""The model card's tables for a split of the modern corpus, from its texts alone."""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from korcoref_allennlp import Document, Resolver, formats
from korcoref_allennlp.scoring import Scorer
from korcoref_allennlp.scoring.edits import EditScorer, Judge

Pair = tuple[Document, Document]

_THRESHOLDS = (0, 0.5, 0.6, 0.7, 0.8, 0.9)
_BANDS = ((0, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01))
_RATES = ("edits_precision", "edits_recall", "subject_edits_precision", "subject_edits_recall")


def _row(*cells: object) -> str:
    shown = (f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    return f"| {' | '.join(shown)} |"


def _rates(pairs: Sequence[tuple[Judge, Document]], threshold: float | None = None) -> list[float]:
    """Of the edits that were made, or else of those that reach `threshold`."""
    scorer = EditScorer()
    for judge, predicted in pairs:
        edits = predicted.replacements
        if threshold is not None:
            edits = tuple(e for e in edits + predicted.withheld if (e.score or 0) >= threshold)
        scorer.add(judge, edits)
    return [scorer.scores()[name] for name in _RATES]


def tables(pairs: Sequence[Pair]) -> Iterator[str]:
    judges = [(Judge(gold), predicted) for gold, predicted in pairs]
    genres = defaultdict(list, all=list(range(len(pairs))))
    for i, (gold, _) in enumerate(pairs):
        genres[str(gold.id).partition("-")[0]].append(i)
    yield _row("genre", "documents", "conll", "omitted", *_RATES)
    for genre, some in genres.items():
        scorer = Scorer()
        for i in some:
            scorer.add(*pairs[i])
        scores, rates = scorer.scores(), _rates([judges[i] for i in some])
        yield _row(genre, len(some), scores["conll"], scores["omitted"], *rates)

    yield "\n" + _row("threshold", *_RATES)
    yield from (_row(str(threshold), *_rates(judges, threshold)) for threshold in _THRESHOLDS)

    yield "\n" + _row("score", "edits", "right")
    judged = [
        (edit.score or 0, judge.answer(edit) is not None)
        for judge, predicted in judges
        for edit in predicted.replacements + predicted.withheld
    ]
    for low, high in _BANDS:
        rights = [right for score, right in judged if low <= score < high]
        yield _row(f"{low} to {min(high, 1)}", len(rights), sum(rights) / (len(rights) or 1))


def main() -> None:
    parser = argparse.ArgumentParser("python -m experiments.card", description=__doc__)
    parser.add_argument("gold", type=Path, help="a file that `python -m corpus` wrote")
    parser.add_argument("--model", type=Path, help="default: the bundled one")
    options = parser.parse_args()
    gold = list(formats.read(options.gold))
    predictions = Resolver.load(options.model, rewrite="all").stream(d.text for d in gold)
    print("\n".join(tables(list(zip(gold, predictions, strict=True)))))


if __name__ == "__main__":
    main()
