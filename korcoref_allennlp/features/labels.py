"""The token features of Park 2023 (section 3.1.3 and Table 9). Each gives one label a token."""

from __future__ import annotations

import logging
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from korcoref_allennlp.document import Document, InputError
from korcoref_allennlp.features.tokens import OUTSIDE, KoreanToken, morpheme_tokens

logger = logging.getLogger(__name__)

SPECIAL = "special"
NO_DTYPE = "@@NONE@@"
HEAD_DISTANCES = (1, 2, 3, 4, 5, 8, 16, 32, 64)

_UNKNOWN = 1  # AllenNLP's id for a label that it never saw

Ids = Mapping[str, int]


def _boundary(starts: bool) -> str:
    return "B" if starts else "I"


def _required(value: str | None, feature: str, remedy: str) -> str:
    if not value:
        raise InputError(f"the model uses the {feature} feature, and the input lacks it: {remedy}")
    return value


class Feature:
    """A subclass writes `label`, or `labels` if it looks at other tokens."""

    def label(self, token: KoreanToken) -> str:
        raise NotImplementedError

    def labels(self, tokens: Sequence[KoreanToken]) -> list[str]:
        return [SPECIAL if token.special else self.label(token) for token in tokens]

    def ids(self, tokens: Sequence[KoreanToken], known: Ids) -> list[int]:
        labels = self.labels(tokens)
        ids = {label: self._id(label, known) for label in set(labels)}
        return [ids[label] for label in labels]

    def _id(self, label: str, known: Ids) -> int:
        return known.get(label, _UNKNOWN)


class Word(Feature):
    """B on an eojeol's first token, and I on the rest."""

    def label(self, token: KoreanToken) -> str:
        return _boundary(token.starts_word)


class PartOfSpeech(Feature):
    """B or I within a morpheme, with its part of speech unless the subwords already carry it."""

    with_tag = True

    def label(self, token: KoreanToken) -> str:
        boundary = _boundary(token.starts_morpheme)
        if not self.with_tag:
            return boundary
        return f"{boundary}-{_required(token.tag_, 'morp', 'give each token a tag_')}"


class Dependency(Feature):
    """The eojeol's dependency label, with B or I."""

    def label(self, token: KoreanToken) -> str:
        label = _required(token.dep_, "dep", "give analysis.dependencies or configure a tagger")
        return f"{_boundary(token.starts_word)}-{label}"


class NamedEntity(Feature):
    """The named entity's type, in BIO tags."""

    def label(self, token: KoreanToken) -> str:
        remedy = "give analysis.named_entities or configure a tagger"
        label = _required(token.ent_type_, "ner", remedy)
        return label if label == OUTSIDE else f"{_boundary(token.starts_entity)}-{label}"


class HeadDistance(Feature):
    """On a candidate noun, its bucketed distance in tokens from the candidate before."""

    def labels(self, tokens: Sequence[KoreanToken]) -> list[str]:
        labels, previous = [], None
        for position, token in enumerate(tokens):
            if not token.special:
                _required(token.tag_, "head distance", "give each token a tag_")
            if token.candidate:
                distance = 0 if previous is None else position - previous
                labels.append(str(bisect_right(HEAD_DISTANCES, distance)))
                previous = position
            else:
                labels.append(OUTSIDE)
        return labels


class Hint(Feature):
    """The morpheme's part in the rule baseline's answer. Our addition."""

    def label(self, token: KoreanToken) -> str:
        return _required(token.hint, "sieves", "use the korcoref reader")


@cache
def _report_assumed(dtype: str) -> None:
    logger.warning("This model needs a dtype, and the input has none. Assuming %r.", dtype)


class DocumentType(Feature):
    """The document's type. `dtype` stands in where tokens carry none, as in another reader."""

    dtype: str | None = None

    def labels(self, tokens: Sequence[KoreanToken]) -> list[str]:
        return [(token.dtype or self.dtype or "").lower() or NO_DTYPE for token in tokens]

    def _id(self, label: str, known: Ids) -> int:
        if label in known:
            return known[label]
        types = [name for name in known if not name.startswith("@@")]  # commonest first
        if not types:  # its corpus had no types to tell apart
            return super()._id(NO_DTYPE, known)
        if label == NO_DTYPE:
            _report_assumed(types[0])
            return known[types[0]]
        raise InputError(f"unknown dtype {label!r}; the model knows {', '.join(sorted(types))}")


class TaggedMorpheme(Feature):
    """`form/POS`, the input of Park et al. 2017."""

    def labels(self, tokens: Sequence[KoreanToken]) -> list[str]:
        return [f"{token.text}/{token.tag_}" if token.tag_ else token.text for token in tokens]


FEATURES: dict[str, type[Feature]] = {kind.__name__: kind for kind in Feature.__subclasses__()}


def check_features(analysed: Document, features: Iterable[tuple[Feature, Ids]]) -> None:
    """Refuses a document that lacks a feature, or has a dtype, that the model needs to know."""
    sample = replace(analysed.analysis, morphemes=(analysed.analysis.morphemes or ())[:1])
    tokens = morpheme_tokens(analysed.text, sample, analysed.dtype)
    try:
        for feature, known in features:
            if not isinstance(feature, Hint):
                feature.ids(tokens, known)
    except InputError as error:
        raise analysed.error(error.cause) from None


def known_dtype(dtype: str | None, features: Iterable[tuple[Feature, Ids]]) -> str | None:
    """`dtype` if the model of these features has seen it."""
    return dtype if any((dtype or "").lower() in ids for _, ids in features) else None
