"""Each token feature as a TokenIndexer.

Each gives one id a token, for AllenNLP's `embedding`, in the namespace of its registered name.
"""

from typing import Optional

from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary

from korcoref_allennlp.data.tokens import as_korean
from korcoref_allennlp.features import labels
from korcoref_allennlp.features.tokens import OUTSIDE


class FeatureIndexer(labels.Feature, TokenIndexer):
    """To add a feature, subclass this with a `namespace` and a `label`.

    A feature that looks at other tokens overrides `labels`, and lists its values in
    `possible_labels`: AllenNLP builds the vocabulary from one token at a time.
    """

    namespace: str

    def __init__(self, namespace: Optional[str] = None, token_min_padding_length: int = 0) -> None:
        super().__init__(token_min_padding_length)
        self.namespace = namespace or self.namespace

    def possible_labels(self, token: Token) -> list[str]:
        """AllenNLP counts a token without its neighbours, which decide between B and I."""
        (label,) = self.labels(as_korean([token]))
        return (
            [f"B{label[1:]}", f"I{label[1:]}"] if label[:2] in ("B", "I", "B-", "I-") else [label]
        )

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for label in self.possible_labels(token):
            counter[self.namespace][label] += 1

    def known(self, vocabulary: Vocabulary) -> labels.Ids:
        return vocabulary.get_token_to_index_vocabulary(self.namespace)

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {"tokens": self.ids(as_korean(tokens), self.known(vocabulary))}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"tokens": []}


@TokenIndexer.register("korcoref_word")
class WordIndexer(labels.Word, FeatureIndexer):
    namespace = "korcoref_word"


@TokenIndexer.register("korcoref_morp")
class MorphemeIndexer(labels.PartOfSpeech, FeatureIndexer):
    namespace = "korcoref_morp"

    def __init__(
        self,
        with_tag: bool = True,
        namespace: Optional[str] = None,
        token_min_padding_length: int = 0,
    ) -> None:
        super().__init__(namespace, token_min_padding_length)
        self.with_tag = with_tag


@TokenIndexer.register("korcoref_dep")
class DependencyIndexer(labels.Dependency, FeatureIndexer):
    namespace = "korcoref_dep"


@TokenIndexer.register("korcoref_ner")
class EntityIndexer(labels.NamedEntity, FeatureIndexer):
    namespace = "korcoref_ner"


@TokenIndexer.register("korcoref_head_distance")
class HeadDistanceIndexer(labels.HeadDistance, FeatureIndexer):
    namespace = "korcoref_head_distance"

    def possible_labels(self, token: Token) -> list[str]:
        return [OUTSIDE, *map(str, range(len(labels.HEAD_DISTANCES) + 1))]


@TokenIndexer.register("korcoref_sieves")
class SieveIndexer(labels.Hint, FeatureIndexer):
    namespace = "korcoref_sieves"


@TokenIndexer.register("korcoref_dtype")
class DocumentTypeIndexer(labels.DocumentType, FeatureIndexer):
    namespace = "korcoref_dtype"

    def __init__(
        self,
        dtype: Optional[str] = None,
        namespace: Optional[str] = None,
        token_min_padding_length: int = 0,
    ) -> None:
        super().__init__(namespace, token_min_padding_length)
        self.dtype = dtype

    def possible_labels(self, token: Token) -> list[str]:
        return self.labels(as_korean([token]))


@TokenIndexer.register("korcoref_tagged_morpheme")
class TaggedMorphemeIndexer(labels.TaggedMorpheme, FeatureIndexer):
    namespace = "tokens"

    def possible_labels(self, token: Token) -> list[str]:
        return self.labels(as_korean([token]))
