"""Trains a table's rows and writes it to FOLDER. Run it again to resume. It reads KORCOREF_DATA."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from experiments.report import hardware, markdown
from experiments.runs import Runs
from experiments.tables import TABLES
from korcoref_allennlp.scoring import Scorer

FIRST_SEED = 13


def _parser() -> argparse.ArgumentParser:
    tables = (
        f"{name}: {table.title}\n    {', '.join(repr(row.name) for row in table.rows)}"
        for name, table in TABLES.items()
    )
    parser = argparse.ArgumentParser(
        "python -m experiments",
        description=__doc__,
        epilog="tables and their rows:\n" + "\n".join(tables),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("table", choices=TABLES, metavar="TABLE", help="as listed below")
    add("--folder", type=Path, default="build/experiments", help="for runs and tables: %(default)s")
    add("--corpus", help="modern, wiki, fiction, nested or english; default: the table's")
    add("--split", choices=("dev", "test"), help="default: the paper's")
    add("--seeds", type=int, default=1, help="how many: %(default)s")
    add("--rows", nargs="+", metavar="NAME", help="default: all")
    add("--settings", default="", help="jsonnet fields for every row, such as 'epochs:: 10'")
    add("--samples", type=int, default=10_000, help="how often the bootstrap draws documents")
    return parser


def main(arguments: Sequence[str]) -> str:
    parser = _parser()
    options = parser.parse_args(arguments)
    table = TABLES[options.table]
    if "KORCOREF_DATA" not in os.environ:
        parser.error("set KORCOREF_DATA to the folder of the corpora")
    names = [row.name for row in table.rows]
    if unknown := set(options.rows or ()) - set(names):
        parser.error(f"no row is named {unknown.pop()!r}; the rows are {names}")
    corpus, split = options.corpus or table.corpus, options.split or table.split
    seeds = [FIRST_SEED + i for i in range(options.seeds)]
    runs, scorer = Runs(options.folder, corpus, options.settings, table.tuned), Scorer()

    counts, costs, notes = {}, {}, ""
    for row in (row for row in table.rows if row.name in (options.rows or names)):
        if row.needs and row.needs not in os.environ:
            notes += f"\n{row.name} was not run: {row.needs} is not set.\n"
            continue
        counts[row.name] = np.array(
            [[scorer.count(*pair) for pair in runs.pairs(row, seed, split)] for seed in seeds]
        )
        if table.tuned:
            costs[row.name] = runs.costs(row, seeds[0], split)
    if not counts:
        parser.error(notes.strip())
    report = (
        f"## {options.table}: {table.title}, on {corpus}-{split}\n\n"
        f"{markdown(counts, table.metrics, options.samples, costs)}\n"
        "A score pools the seeds, which follow in brackets. Then comes its difference from the "
        "first row, with a 95% interval over documents: noise, if that includes 0.\n"
        f"`{parser.prog} {shlex.join(arguments)}`; seeds {seeds}; {hardware()}.\n{notes}"
    )
    (options.folder / f"{options.table}-{corpus}-{split}.md").write_text(report, "utf-8")
    return report


if __name__ == "__main__":
    print(main(sys.argv[1:]))
