"""Finds flat named entities by tagging each morpheme B-TYPE, I-TYPE or O."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from korcoref_allennlp.analysis.interfaces import Tagger
from korcoref_allennlp.analysis.morphology import word_starts
from korcoref_allennlp.analysis.taggers.crf import Crf, sentences
from korcoref_allennlp.analysis.tagsets import entity_class
from korcoref_allennlp.document import Analysis, InputError, Labelled, Morpheme

_DIGITS = str.maketrans("123456789", "000000000")


def features(text: str, sentence: Sequence[Morpheme]) -> Iterator[list[str]]:
    # Two blanks pad each side. A tag starts with "_" where an eojeol does.
    starts = word_starts(text, sentence)
    forms = ["", "", *(m.form.translate(_DIGITS) for m in sentence), "", ""]
    tags = ["", "", *("_" * s + m.tag for s, m in zip(starts, sentence, strict=True)), "", ""]
    for i, morpheme in enumerate(sentence, 2):
        form, tag, bare = forms[i], tags[i], morpheme.tag
        before, after = forms[i - 1], forms[i + 1]
        item = [
            f"a{form} {bare}",
            f"b{tag}",
            f"c{before}",
            f"d{after}",
            f"e{tags[i - 1]} {tag}",
            f"f{tag} {tags[i + 1]}",
            f"g{forms[i - 2]}",
            f"h{forms[i + 2]}",
        ]
        if bare[:1] not in "JEV":  # Particles and verbs are seldom in a name.
            item += [
                "bias",
                f"i{form}",
                f"j{form[:1]}",
                f"k{form[-1:]}",
                f"l{form[:2]}",
                f"m{form[-2:]}",
                f"n{bare} {min(len(form), 6)}",
                f"o{bare} {min(len(form), 4)} {form[:1]}",
                f"p{bare} {form[-1:]}",
                f"q{before} {form}",
                f"r{form} {after}",
                f"s{before} {tag}",
                f"t{bare} {after}",
                f"u{tag} {tags[i + 1]} {tags[i + 2]}",
                f"v{tags[i - 2]} {tags[i - 1]} {tag}",
                f"w{tags[i + 1]} {after[-1:]}",
                f"x{form} {tags[i + 1]}",
                f"y{tags[i - 1]} {form}",
            ]
            if bare == "NNP":
                item += [f"z{syllable}" for syllable in form[:8]]
        yield item


class EntityTagger(Tagger):
    """`path` is a model that `python -m korcoref_allennlp.analysis.taggers entity` wrote."""

    def __init__(self, path: str | Path | bytes) -> None:
        self.crf = Crf.read(path)
        labels = [label for label in self.crf.labels if label != "O"]
        if not all(label.startswith(("B-", "I-")) for label in labels):
            origin = None if isinstance(path, bytes) else str(path)
            raise InputError("an entity model's labels must be B-TYPE, I-TYPE or O", origin)
        self._types = {label[2:].upper(): label[2:] for label in labels}

    def tag(self, text: str, analysis: Analysis) -> tuple[Labelled, ...]:
        found: list[Labelled] = []
        for sentence in sentences(analysis):
            open_type = ""
            labels = self.crf.predict(features(text, sentence))
            for (start, end, _, _), label in zip(sentence, labels, strict=True):
                kind = label[2:]
                shares_syllable = bool(kind and found) and start < found[-1].end
                if shares_syllable or (open_type and label == f"I-{open_type}"):
                    found[-1] = found[-1]._replace(end=max(end, found[-1].end))
                elif kind and start < end:
                    found.append(Labelled(start, end, kind))
                    open_type = kind
                else:
                    open_type = ""
        return tuple(found)

    def own_label(self, label: str) -> str:
        name = label.upper() if label.upper() in self._types else entity_class(label)
        if name not in self._types:
            raise InputError(f"the entity tagger has no type like {label!r}")
        return self._types[name]
