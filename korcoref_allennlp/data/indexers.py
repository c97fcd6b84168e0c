"""The input features of Park 2023 (section 3.1.3 and Table 9), one TokenIndexer each.

Each gives one id a token, for AllenNLP's `embedding`, in the namespace of its registered name.
"""

import logging
from bisect import bisect_right
from functools import cache
from typing import Optional

from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary

from korcoref_allennlp.data.tokens import OUTSIDE, KoreanToken, as_korean
from korcoref_allennlp.document import InputError

logger = logging.getLogger(__name__)

SPECIAL = "special"
NO_DTYPE = "@@NONE@@"
_HEAD_DISTANCES = (1, 2, 3, 4, 5, 8, 16, 32, 64)


def _boundary(starts: bool) -> str:
    return "B" if starts else "I"


def _required(value: str | None, feature: str, remedy: str) -> str:
    if value is None:
        raise InputError(f"the model uses the {feature} feature, and the input lacks it: {remedy}")
    return value


class FeatureIndexer(TokenIndexer):
    """To add a feature, subclass this with a `namespace` and a `label`.

    A feature that looks at other tokens overrides `labels`, and lists its values in
    `possible_labels`: AllenNLP builds the vocabulary from one token at a time.
    """

    namespace: str

    def __init__(self, namespace: Optional[str] = None, token_min_padding_length: int = 0) -> None:
        super().__init__(token_min_padding_length)
        self.namespace = namespace or self.namespace

    def label(self, token: KoreanToken) -> str:
        raise NotImplementedError

    def labels(self, tokens: list[KoreanToken]) -> list[str]:
        return [SPECIAL if token.special else self.label(token) for token in tokens]

    def possible_labels(self, token: Token) -> list[str]:
        """AllenNLP counts a token without its neighbours, which decide between B and I."""
        (label,) = self.labels(as_korean([token]))
        return (
            [f"B{label[1:]}", f"I{label[1:]}"] if label[:2] in ("B", "I", "B-", "I-") else [label]
        )

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for label in self.possible_labels(token):
            counter[self.namespace][label] += 1

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        labels = self.labels(as_korean(tokens))
        ids = {label: self._id(label, vocabulary) for label in set(labels)}
        return {"tokens": [ids[label] for label in labels]}

    def _id(self, label: str, vocabulary: Vocabulary) -> int:
        return vocabulary.get_token_index(label, self.namespace)

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"tokens": []}


@TokenIndexer.register("korcoref_word")
class WordIndexer(FeatureIndexer):
    """B on an eojeol's first token, and I on the rest."""

    namespace = "korcoref_word"

    def label(self, token: KoreanToken) -> str:
        return _boundary(token.starts_word)


@TokenIndexer.register("korcoref_morp")
class MorphemeIndexer(FeatureIndexer):
    """B or I within a morpheme, with its part of speech unless the subwords already carry it."""

    namespace = "korcoref_morp"

    def __init__(
        self,
        with_tag: bool = True,
        namespace: Optional[str] = None,
        token_min_padding_length: int = 0,
    ) -> None:
        super().__init__(namespace, token_min_padding_length)
        self._with_tag = with_tag

    def label(self, token: KoreanToken) -> str:
        boundary = _boundary(token.starts_morpheme)
        if not self._with_tag:
            return boundary
        return f"{boundary}-{_required(token.tag_, 'morp', 'give each token a tag_')}"


@TokenIndexer.register("korcoref_dep")
class DependencyIndexer(FeatureIndexer):
    """The eojeol's dependency label, with B or I."""

    namespace = "korcoref_dep"

    def label(self, token: KoreanToken) -> str:
        label = _required(token.dep_, "dep", "give analysis.dependencies or configure a tagger")
        return f"{_boundary(token.starts_word)}-{label}"


@TokenIndexer.register("korcoref_ner")
class EntityIndexer(FeatureIndexer):
    """The named entity's type, in BIO tags."""

    namespace = "korcoref_ner"

    def label(self, token: KoreanToken) -> str:
        remedy = "give analysis.named_entities or configure a tagger"
        label = _required(token.ent_type_, "ner", remedy)
        return label if label == OUTSIDE else f"{_boundary(token.starts_entity)}-{label}"


@TokenIndexer.register("korcoref_head_distance")
class HeadDistanceIndexer(FeatureIndexer):
    """On a candidate noun, its bucketed distance in tokens from the candidate before."""

    namespace = "korcoref_head_distance"

    def labels(self, tokens: list[KoreanToken]) -> list[str]:
        labels, previous = [], None
        for position, token in enumerate(tokens):
            if not token.special:
                _required(token.tag_, "head distance", "give each token a tag_")
            if token.candidate:
                distance = 0 if previous is None else position - previous
                labels.append(str(bisect_right(_HEAD_DISTANCES, distance)))
                previous = position
            else:
                labels.append(OUTSIDE)
        return labels

    def possible_labels(self, token: Token) -> list[str]:
        return [OUTSIDE, *map(str, range(len(_HEAD_DISTANCES) + 1))]


@TokenIndexer.register("korcoref_sieves")
class SieveIndexer(FeatureIndexer):
    """The morpheme's part in the rule baseline's answer. Our addition."""

    namespace = "korcoref_sieves"

    def label(self, token: KoreanToken) -> str:
        return _required(token.hint, "sieves", "use the korcoref reader")


@cache
def _report_assumed(dtype: str) -> None:
    logger.warning("This model needs a dtype, and the input has none. Assuming %r.", dtype)


@TokenIndexer.register("korcoref_dtype")
class DocumentTypeIndexer(FeatureIndexer):
    """The document's type. `dtype` stands in where tokens carry none, as in another reader."""

    namespace = "korcoref_dtype"

    def __init__(
        self,
        dtype: Optional[str] = None,
        namespace: Optional[str] = None,
        token_min_padding_length: int = 0,
    ) -> None:
        super().__init__(namespace, token_min_padding_length)
        self._dtype = dtype

    def labels(self, tokens: list[KoreanToken]) -> list[str]:
        return [(token.dtype or self._dtype or "").lower() or NO_DTYPE for token in tokens]

    def possible_labels(self, token: Token) -> list[str]:
        return self.labels(as_korean([token]))

    def _id(self, label: str, vocabulary: Vocabulary) -> int:
        ids = vocabulary.get_token_to_index_vocabulary(self.namespace)
        if label in ids:
            return ids[label]
        known = [name for name in ids if not name.startswith("@@")]  # commonest first
        if not known:  # its corpus had no types to tell apart
            return super()._id(NO_DTYPE, vocabulary)
        if label == NO_DTYPE:
            _report_assumed(known[0])
            return ids[known[0]]
        raise InputError(f"unknown dtype {label!r}; the model knows {', '.join(sorted(known))}")


@TokenIndexer.register("korcoref_tagged_morpheme")
class TaggedMorphemeIndexer(FeatureIndexer):
    """`form/POS`, the input of Park et al. 2017."""

    namespace = "tokens"

    def labels(self, tokens: list[KoreanToken]) -> list[str]:
        return [f"{token.text}/{token.tag_}" if token.tag_ else token.text for token in tokens]

    def possible_labels(self, token: Token) -> list[str]:
        return self.labels(as_korean([token]))
