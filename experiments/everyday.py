"""How many passages of corpus/everyday an archive gets wholly right, with no dtype given.

A passage is right when its entities of two or more mentions are exactly the labelled ones. As in
`korcoref score`, mentions match when they end in the same eojeol.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from korcoref_allennlp import Document, Resolver, formats
from korcoref_allennlp.scoring import Scorer, align


def wholly_right(gold: Document, predicted: Document) -> bool:
    partners = align(gold.text, chain(*gold.clusters), chain(*predicted.clusters))
    found = {frozenset(partners.get(span) for span in cluster) for cluster in predicted.clusters}
    return found == set(map(frozenset, gold.clusters))


def unlike(passages: Iterable[Document], training: Iterable[Document]) -> list[Document]:
    """The passages of whose character 4-grams no training passage holds more than a quarter."""

    def fourgrams(document: Document) -> set[str]:
        return {document.text[i : i + 4] for i in range(len(document.text) - 3)}

    seen = [fourgrams(document) for document in training]
    held_out = ((passage, fourgrams(passage)) for passage in passages)
    return [p for p, own in held_out if all(4 * len(own & other) <= len(own) for other in seen)]


def main() -> None:
    parser = argparse.ArgumentParser("python -m experiments.everyday", description=__doc__)
    parser.add_argument("passages", type=Path, help="corpus/everyday/dev.brackets or test.brackets")
    parser.add_argument("--model", type=Path, help="default: the bundled one")
    parser.add_argument("--unlike", type=Path, help="leave out passages that resemble one of these")
    options = parser.parse_args()
    gold, scorer, right = list(formats.read(options.passages)), Scorer(), 0
    if options.unlike:
        gold = unlike(gold, formats.read(options.unlike))
    predictions = Resolver.load(options.model).stream(document.text for document in gold)
    for expected, predicted in zip(gold, predictions, strict=True):
        scorer.add(expected, predicted)
        right += wholly_right(expected, predicted)
    conll = round(100 * scorer.scores()["conll"], 1)
    print(json.dumps({"passages": len(gold), "wholly_right": right, "conll": conll}))


if __name__ == "__main__":
    main()
