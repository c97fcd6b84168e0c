"""Rebuilds a tagger and prints its dev and test scores."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from korcoref_allennlp.analysis.taggers import DEPENDENCY_MODEL, ENTITY_MODEL
from korcoref_allennlp.analysis.taggers.corpora import read_doccano, read_klue
from korcoref_allennlp.analysis.taggers.training import TASKS, analysed, train
from korcoref_allennlp.document import InputError

_SPLITS = ("train", "dev", "test")
_CORPORA = {"dependency": "klue-dp/{}.tsv", "entity": "konne/{}.jsonl"}
_BUNDLED = {"dependency": DEPENDENCY_MODEL, "entity": ENTITY_MODEL}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("tagger", choices=list(TASKS))
    for split in _SPLITS:
        parser.add_argument(f"--{split}", type=Path, help="default: the corpus in KORCOREF_DATA")
    parser.add_argument("-o", "--output", type=Path, help="default: replace the bundled model")
    parser.add_argument("--keep-types", action="store_true", help="don't group entity types")
    options = parser.parse_args(arguments)

    paths = {split: getattr(options, split) for split in _SPLITS if getattr(options, split)}
    if "train" not in paths:
        if not (data := os.environ.get("KORCOREF_DATA")):
            parser.error("give --train, or set KORCOREF_DATA")
        paths = {s: Path(data, _CORPORA[options.tagger].format(s)) for s in _SPLITS} | paths
    elif options.output is None:
        parser.error("--train needs --output")
    task, output = TASKS[options.tagger], options.output or _BUNDLED[options.tagger]
    try:
        corpora = {}
        for split, path in paths.items():
            is_entity = options.tagger == "entity"
            examples = read_doccano(path, options.keep_types) if is_entity else read_klue(path)
            if not any(example.gold for example in examples):
                raise InputError("the file has no labels", str(path))
            corpora[split] = analysed(examples)
        train(task, corpora.pop("train"), output)
    except (InputError, OSError) as error:
        sys.exit(str(error))
    print(f"{output}: {output.stat().st_size:,} bytes")
    tagger = task.tagger(output)
    for split, examples in corpora.items():
        scores = task.score(tagger, examples)
        print(f"{split}:", ", ".join(f"{name} {value:.1f}" for name, value in scores.items()))


if __name__ == "__main__":
    main()
