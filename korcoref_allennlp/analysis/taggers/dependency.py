"""Labels each eojeol with its ETRI-style dependency relation, such as NP_SBJ. It finds no heads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from korcoref_allennlp.analysis.interfaces import Tagger
from korcoref_allennlp.analysis.morphology import word_starts
from korcoref_allennlp.analysis.taggers.crf import Crf, sentences
from korcoref_allennlp.analysis.tagsets import dependency_labels
from korcoref_allennlp.document import Analysis, InputError, Labelled, Morpheme


class Word(NamedTuple):
    """An eojeol. `first`, `last` and `before_last` are morphemes, without the punctuation."""

    start: int = 0
    end: int = 0
    tags: tuple[str, ...] = ("",)
    first: str = ""
    before_last: str = ""
    last: str = ""
    syllable: str = ""
    punctuation: str = ""


def _word(morphemes: list[Morpheme]) -> Word:
    marks = ("SF", "SP", "SS", "SSO", "SSC", "SE", "SO")
    content = [m for m in morphemes if m.tag not in marks] or morphemes
    first, last = content[0], content[-1]
    return Word(
        morphemes[0].start,
        max(m.end for m in morphemes),
        tuple(m.tag for m in content),
        f"{first.form}/{first.tag}",
        f"{content[-2].form}/{content[-2].tag}" if len(content) > 1 else "",
        f"{last.form}/{last.tag}",
        last.form[-1:],
        "" if morphemes[-1] is last else morphemes[-1].tag,
    )


def words(text: str, sentence: Sequence[Morpheme]) -> list[Word]:
    groups: list[list[Morpheme]] = []
    for morpheme, is_first in zip(sentence, word_starts(text, sentence), strict=True):
        if is_first:
            groups.append([])
        groups[-1].append(morpheme)
    return [_word(group) for group in groups]


def features(sentence: list[Word]) -> Iterator[list[str]]:
    padded = [Word(), *sentence, Word(), Word()]
    for before, word, after, later in zip(padded, sentence, padded[2:], padded[3:], strict=False):
        tags, last, mark = word.tags, word.last, word.punctuation
        tag = tags[-1]
        stem = next((t for t in reversed(tags) if t[:1] not in "JE"), "")
        kind = "N" if stem[:1] in "NS" or stem == "XSN" else stem
        yield [
            "bias",
            f"a{tag}",
            f"b{tags[-2:]}",
            f"c{tags[-3:]}",
            f"d{stem}",
            f"e{kind} {last}",
            f"f{last}",
            f"g{word.before_last} {last}",
            f"h{word.first}",
            f"i{word.before_last}",
            f"j{word.syllable}",
            f"k{tag} {mark}",
            f"l{tags[0]} {tag}",
            f"m{tag} {after.first}",
            f"n{last} {after.first}",
            f"o{last} {after.tags[0]}",
            f"p{tag} {mark} {after.tags[0]} {after.tags[-1]}",
            f"q{tag} {mark} {after.last}",
            f"r{tag} {mark} {after.punctuation} {later.tags[0]}",
            f"s{tag} {before.last}",
            f"t{tag} {mark} {before.tags[-1]} {before.punctuation}",
            f"u{last} {before.tags[-1]}",
            f"v{last} {later.first}",
        ]


class DependencyTagger(Tagger):
    """`path` is a model that `python -m korcoref_allennlp.analysis.taggers dependency` wrote."""

    def __init__(self, path: str | Path | bytes) -> None:
        self.crf = Crf.read(path)
        self._labels = {label.upper(): label for label in self.crf.labels}

    def tag(self, text: str, analysis: Analysis) -> tuple[Labelled, ...]:
        found: list[Labelled] = []
        for morphemes in sentences(analysis):
            sentence = words(text, morphemes)
            labels = zip(sentence, self.crf.predict(features(sentence)), strict=True)
            found += (Labelled(word.start, word.end, label) for word, label in labels)
        return tuple(found)

    def own_label(self, label: str) -> str:
        if label.upper() in self._labels:
            return self._labels[label.upper()]
        for near in dependency_labels(label):
            if near in self._labels:
                return self._labels[near]
        raise InputError(f"the dependency tagger has no label like {label!r}")
