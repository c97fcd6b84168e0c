"""`korcoref finetune`."""

from __future__ import annotations

import logging
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from korcoref_allennlp import formats
from korcoref_allennlp.cli.console import say
from korcoref_allennlp.cli.output import print_result
from korcoref_allennlp.compat import require_allennlp
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.features.labels import known_dtype
from korcoref_allennlp.resolver import Resolver, model_path
from korcoref_allennlp.scoring import Scorer
from korcoref_allennlp.scoring.edits import EditScorer

logger = logging.getLogger(__name__)

_SHOWN = {"conll": "CoNLL F1", "edits_precision": "edit precision", "edits_recall": "edit recall"}


def _labelled(path: str, arguments: Namespace) -> list[Document]:
    documents = list(formats.read(path, arguments.format, arguments.encoding))
    if not documents:
        raise InputError("there are no labelled documents", path)
    for document in documents:
        if not document.annotated:
            raise document.error('training and evaluation need "clusters" or "mentions"')
    return documents


def _report(when: str, archive: Path, dev: list[Document]) -> dict[str, float]:
    resolver, scorer, edits = Resolver.load(archive), Scorer(), EditScorer()
    features = resolver._pipeline.network.features.values()
    for gold in dev:
        # The model before has not seen a dtype that the new documents bring.
        predicted = resolver(Document(gold.text, dtype=known_dtype(gold.dtype, features)))
        scorer.add(gold, predicted)
        edits.add(gold, predicted.replacements)
    scores = scorer.scores() | edits.scores()
    print_result(
        f"{when}: " + ", ".join(f"{title} {100 * scores[k]:.1f}" for k, title in _SHOWN.items())
    )
    return scores


def run(arguments: Namespace) -> None:
    if arguments.epochs < 1:
        raise InputError("--epochs must be 1 or more")
    train, dev = (_labelled(path, arguments) for path in (arguments.train, arguments.dev))
    start, output = Path(arguments.model or model_path()), Path(arguments.output)
    if not output.parent.is_dir() or output.is_dir():
        raise InputError("cannot write a file there", str(output))
    require_allennlp("Fine-tuning")
    import_module("korcoref_allennlp.plugin")
    from korcoref_allennlp.export.exporting import export
    from korcoref_allennlp.training.finetuning import finetune

    before = _report("before", start, dev)
    export(finetune(start, train, dev, arguments.epochs, arguments.partial))[0].write(output)
    after = _report("after", output, dev)
    say(f"wrote {output}")
    if worse := [name for name in ("conll", "edits") if after[name] < before[name]]:
        logger.warning(
            "On DEV the new model is worse than the one before, by %s F1.", " and ".join(worse)
        )
