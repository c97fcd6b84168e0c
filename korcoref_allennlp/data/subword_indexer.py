"""The ids that the `korcoref_transformer` embedder reads."""

from allennlp.common.checks import ConfigurationError
from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary


@TokenIndexer.register("korcoref_subwords")
class SubwordIndexer(TokenIndexer):
    """Passes on the ids that the reader's `subwords` gave, and adds nothing to the vocabulary."""

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        pass

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        ids = [token.text_id for token in tokens]
        if None in ids:
            raise ConfigurationError("the korcoref_subwords indexer needs a reader with subwords")
        return {"token_ids": ids, "mask": [True] * len(ids)}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"token_ids": [], "mask": []}
