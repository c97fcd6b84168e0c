"""Trains and scores the taggers on Kiwi's analysis of raw text, which is what they see in use."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pycrfsuite

from korcoref_allennlp.analysis.interfaces import Tagger
from korcoref_allennlp.analysis.kiwi import KiwiAnalyzer
from korcoref_allennlp.analysis.morphology import MorphemeIndex
from korcoref_allennlp.analysis.taggers import dependency, entity
from korcoref_allennlp.analysis.taggers.corpora import Example
from korcoref_allennlp.analysis.taggers.crf import sentences

Sequences = Iterator[tuple[list[list[str]], list[str]]]


def analysed(examples: Sequence[Example]) -> list[Example]:
    analyzer = KiwiAnalyzer()
    return [example._replace(analysis=analyzer.analyse(example.text)) for example in examples]


def _dependency_sequences(example: Example) -> Sequences:
    labels = {i: label for start, end, label in example.gold for i in range(start, end + 1)}
    for sentence in sentences(example.analysis):
        words = dependency.words(example.text, sentence)
        yield list(dependency.features(words)), [labels[word.start] for word in words]


def _entity_sequences(example: Example) -> Sequences:
    for sentence in sentences(example.analysis):
        index, labels = MorphemeIndex(sentence), ["O"] * len(sentence)
        for start, end, kind in example.gold:
            for position, i in enumerate(index.covering((start, end))):
                labels[i] = f"I-{kind}" if position else f"B-{kind}"
        yield list(entity.features(example.text, sentence)), labels


def accuracy(tagger: Tagger, examples: Sequence[Example]) -> dict[str, float]:
    """The share of gold words that are found with their exact span and label."""
    return {"accuracy": f1(tagger, examples)["recall"]}


def f1(tagger: Tagger, examples: Sequence[Example]) -> dict[str, float]:
    """Micro-averaged percentages. A match has the same characters and the same label."""
    right = found = gold = 0
    for example in examples:
        predicted = tagger.tag(example.text, example.analysis)
        right += len(set(predicted) & set(example.gold))
        found += len(predicted)
        gold += len(example.gold)
    return {
        "precision": 100 * right / max(found, 1),
        "recall": 100 * right / max(gold, 1),
        "F1": 200 * right / max(found + gold, 1),
    }


class Task(NamedTuple):
    tagger: Callable[[Path], Tagger]
    sequences: Callable[[Example], Sequences]
    score: Callable[[Tagger, Sequence[Example]], dict[str, float]]
    settings: dict[str, float]


TASKS = {
    "dependency": Task(
        dependency.DependencyTagger,
        _dependency_sequences,
        accuracy,
        {"c1": 0.1, "c2": 0.1, "max_iterations": 80},
    ),
    "entity": Task(
        entity.EntityTagger, _entity_sequences, f1, {"c1": 0.15, "c2": 0.02, "max_iterations": 100}
    ),
}


def train(task: Task, examples: Sequence[Example], output: Path) -> None:
    """L-BFGS with elastic-net regularisation, which is deterministic and keeps the file small."""
    trainer = pycrfsuite.Trainer(params=task.settings, verbose=False)
    for example in examples:
        for items, labels in task.sequences(example):
            trainer.append(items, labels)
    with TemporaryDirectory() as folder:  # CRFsuite is silent when it cannot write.
        model = Path(folder, "model")
        trainer.train(str(model))
        output.write_bytes(model.read_bytes())
