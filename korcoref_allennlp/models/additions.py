"""Our additions to the paper's antecedent score, each a switch."""

from typing import Optional

import torch
from allennlp.common import FromParams, Lazy

from korcoref_allennlp.features.pointers import PAIR_SIZES
from korcoref_allennlp.modules.pair_scorer import Bilinear, FeatureWeights, Reranker
from korcoref_allennlp.modules.pointer import Pointer


class Additions(torch.nn.Module, FromParams):
    """
    pair_features: a weight for each value of the pair features, on the likeliest spans
    bilinear_dim: a bilinear term on the two nouns' encoder states
    mention_scores: each noun's log-probability of being a mention
    reranker: a second look at the likeliest antecedents
    """

    def __init__(
        self,
        input_dim: int,
        feature_version: int,
        pair_features: bool = False,
        bilinear_dim: Optional[int] = None,
        mention_scores: bool = False,
        reranker: Optional[Lazy[Reranker]] = None,
    ) -> None:
        super().__init__()
        sizes = PAIR_SIZES[feature_version]
        self._weights = FeatureWeights(sizes, 1, scale=10.0) if pair_features else None
        self._bilinear = Bilinear(input_dim, bilinear_dim) if bilinear_dim else None
        self._mention_scores = mention_scores
        self._reranker = reranker and reranker.construct(input_dim=2 * input_dim, sizes=sizes)
        self.reads_pairs = pair_features or reranker is not None

    def forward(
        self,
        pointer: Pointer,
        nouns: torch.Tensor,
        firsts: torch.Tensor,
        start_log_probs: torch.Tensor,
        pairs: torch.Tensor | None,
    ) -> Pointer:
        """`firsts` holds the state at each noun's likeliest start."""
        if self._weights is not None:
            pointer = pointer.plus(self._weights(pairs)[..., 0])
        if self._bilinear is not None:
            pointer = pointer.plus(self._bilinear(nouns))
        if self._mention_scores:
            mention = start_log_probs[..., 1:].logsumexp(-1)
            pointer = pointer.plus(mention.unsqueeze(1) + mention.unsqueeze(2))
        if self._reranker is not None:
            pointer = self._reranker(pointer, torch.cat([nouns, firsts], dim=-1), pairs)
        return pointer
