"""`korcoref score`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator

from korcoref_allennlp import formats
from korcoref_allennlp.cli.output import open_output, print_result
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.formats.jsonl import stored_edits
from korcoref_allennlp.formats.placing import with_tree_heads
from korcoref_allennlp.scoring import Scorer, pair_documents, table
from korcoref_allennlp.view import write_comparison


def run(arguments: Namespace) -> None:
    if arguments.gold == arguments.predictions == "-":
        raise InputError("only one of GOLD and PREDICTIONS can be standard input")
    scorer = Scorer(arguments.match, arguments.singletons)
    pairs = pair_documents(_read(arguments, "gold"), _read(arguments, "predictions"))
    if not pairs:
        raise InputError("there are no documents to score", arguments.gold)
    if scorer.match == "corefud":
        pairs = [(gold, with_tree_heads(predicted, gold)) for gold, predicted in pairs]
    for gold, predicted in pairs:
        scorer.add(gold, predicted)
    if arguments.html is not None:
        with open_output(arguments.html, arguments.gold, arguments.predictions) as output:
            output.clear()
            output.stream.reconfigure(errors="xmlcharrefreplace")  # type: ignore[attr-defined]
            write_comparison(pairs, output.stream, scorer.match, scorer.singletons)
    settings = {"match": scorer.match, "singletons": scorer.singletons, "documents": len(pairs)}
    edits = _edit_scores(pairs) if arguments.rewrites else {}
    scores = settings | scorer.scores() | edits
    print_result(json.dumps(scores) if arguments.json else table(scorer, edits))


def _edit_scores(pairs: list[tuple[Document, Document]]) -> dict[str, float]:
    from korcoref_allennlp.scoring.edits import EditScorer

    scorer = EditScorer()
    for gold, predicted in pairs:
        scorer.add(gold, stored_edits(predicted))
    return scorer.scores()


def _read(arguments: Namespace, side: str) -> Iterator[Document]:
    given = vars(arguments)
    format = given[f"{side}_from"] or arguments.format
    encoding = given[f"{side}_encoding"] or arguments.encoding
    return formats.read(given[side], format, encoding, output=arguments.html)
