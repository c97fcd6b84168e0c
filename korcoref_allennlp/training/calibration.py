"""Learns what an archive's scores mean, from labelled documents that it was not trained on.

python -m korcoref_allennlp.training.calibration ARCHIVE OUT DOCUMENTS...
"""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from korcoref_allennlp import formats
from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.rewriting import Options, rewrite
from korcoref_allennlp.rewriting.confidence import log_odds, probability
from korcoref_allennlp.rewriting.options import KINDS
from korcoref_allennlp.runtime.archive import CONFIG, Archive
from korcoref_allennlp.runtime.settings import FOLDER
from korcoref_allennlp.scoring import align
from korcoref_allennlp.scoring.edits import Judge

# What is known of a link or an edit, and whether it was right.
Sample = tuple[Mapping[str, float], bool]


def fit(samples: Sequence[Sample]) -> dict[str, float]:
    """A logistic regression's weight for each piece of evidence."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    if len({right for _, right in samples}) < 2:
        raise InputError("calibration needs documents with both right and wrong predictions")
    names = DictVectorizer(sparse=False)
    rows = names.fit_transform({k: float(v) for k, v in found.items()} for found, _ in samples)
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=1000)
    weights = model.fit(rows, [right for _, right in samples]).coef_[0]
    return dict(zip(names.feature_names_, np.round(weights, 4).tolist(), strict=True))


def link_samples(gold: Document, predicted: Document) -> Iterator[tuple[str, Sample]]:
    """A mention's link is right when it shares a gold entity with an earlier one of its cluster."""
    partners = align(gold.text, chain(*gold.groups), chain(*predicted.groups))
    gold_entity = {span: i for i, group in enumerate(gold.groups) for span in group}
    entity = {span: gold_entity[partner] for span, partner in partners.items()}

    def sample(score: float | None, right: bool) -> Sample:
        return {"slope": log_odds(score or 0), "intercept": 1}, right

    for cluster in predicted.clusters:
        seen = {entity.get(cluster[0])}
        for span in cluster[1:]:
            right = span in entity and entity[span] in seen
            yield "link", sample(predicted.details[span].score, right)
            seen.add(entity.get(span))
    subjects = {item.end: gold_entity[item.antecedent] for item in gold.omitted or ()}
    for item in predicted.omitted or () if gold.omitted is not None else ():
        right = item.end in subjects and subjects[item.end] == entity.get(item.antecedent)
        yield "subject", sample(item.score, right)


def edit_samples(gold: Document, edited: Document) -> Iterator[Sample]:
    judge = Judge(gold)
    for edit in edited.replacements:
        if edit.evidence and (edit.kind != "subject" or gold.omitted is not None):
            yield edit.evidence, judge.answer(edit) is not None


def threshold(samples: Sequence[Sample], weights: Mapping[str, float], precision: float) -> float:
    """The lowest score at which replacements, without subjects, keep this precision."""
    scored = ((probability(f, weights), right) for f, right in samples if "subject" not in f)
    scores, rights = np.array(sorted(scored, reverse=True)).T
    enough = np.flatnonzero(rights.cumsum() >= precision * np.arange(1, len(rights) + 1))
    return round(float(scores[enough[-1]]), 2) if len(enough) else 1.0


def calibrate(archive: Archive, documents: Iterable[Document], precision: float) -> Archive:
    """A copy whose config has the results. It has no graph: export it afterwards."""
    import_module("korcoref_allennlp.plugin")
    from korcoref_allennlp.pipeline import Pipeline
    from korcoref_allennlp.predictors.loading import load_network

    network = load_network(archive, precision="fp32")
    if network.preparation.version < 2:
        raise archive.error("calibration needs version 2 of the features")
    decoder = network.model.clustering
    decoder.calibration, pipeline = None, Pipeline(network)
    pairs, links = [], defaultdict(list)
    for gold in documents:
        (predicted,) = pipeline.run([Document(gold.text)])
        if isinstance(predicted, InputError):
            raise predicted
        pairs.append((gold, predicted))
        for kind, sample in link_samples(gold, predicted):
            links[kind].append(sample)
    fitted = {kind: fit(samples) for kind, samples in links.items()}
    decoder.calibration = {kind: [w["slope"], w["intercept"]] for kind, w in fitted.items()}

    edits: list[Sample] = []
    for gold, predicted in pairs:
        analysis = network.preparation.analysed(Document(gold.text)).analysis
        rescored = decoder.calibrated(predicted)
        edits += edit_samples(gold, rewrite(rescored, analysis, Options(frozenset(KINDS))))
    config, weights = archive.json(CONFIG), fit(edits)
    model: dict[str, Any] = config["model"]
    model["clustering"] = {**model.get("clustering", {}), "calibration": decoder.calibration}
    model |= {"edit_weights": weights, "min_edit_score": threshold(edits, weights, precision)}
    files = {
        name: content for name, content in archive.files.items() if not name.startswith(FOLDER)
    }
    return replace(archive, files=files | {CONFIG: json.dumps(config, indent=1).encode()})


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("documents", nargs="+")
    parser.add_argument("--precision", type=float, default=0.92, help="of edits (%(default)s)")
    arguments = parser.parse_args(argv)
    documents = chain.from_iterable(map(formats.read, arguments.documents))
    calibrate(Archive.read(arguments.archive), documents, arguments.precision).write(
        arguments.output
    )


if __name__ == "__main__":
    main()
