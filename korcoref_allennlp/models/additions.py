"""Our additions to the paper's antecedent score, each a switch."""

from typing import Optional

import torch
from allennlp.common import FromParams, Lazy

from korcoref_allennlp.analysis.pairs import FEATURE_SIZES, pair_features
from korcoref_allennlp.data.pointers import Layout
from korcoref_allennlp.modules.pair_scorer import Bilinear, FeatureWeights, Reranker
from korcoref_allennlp.modules.pointer import Pointer
from korcoref_allennlp.modules.positions import select


def _features(layouts: list[Layout], distances: torch.Tensor) -> torch.Tensor:
    """Shape: (batch, nouns, nouns, features)"""
    batch, nouns = distances.shape
    features = torch.zeros(batch, nouns, nouns, len(FEATURE_SIZES), dtype=torch.uint8)
    for row, layout, back in zip(features, layouts, distances.tolist(), strict=True):
        if heads := layout.heads:
            found = pair_features(
                layout.passage.document.text,
                layout.passage.morphemes,
                [layout.criterion.words[head][0] for head in heads],
                heads,
                [head - distance for head, distance in zip(heads, back, strict=False)],
                layout.sentences,
                layout.hinted,
            )
            row[: len(heads), : len(heads)] = torch.from_numpy(found)
    return features.to(distances.device)


class Additions(torch.nn.Module, FromParams):
    """
    pair_features: a weight for each value of `analysis.pairs`, on the likeliest spans
    bilinear_dim: a bilinear term on the two nouns' encoder states
    mention_scores: each noun's log-probability of being a mention
    reranker: a second look at the likeliest antecedents
    """

    def __init__(
        self,
        input_dim: int,
        pair_features: bool = False,
        bilinear_dim: Optional[int] = None,
        mention_scores: bool = False,
        reranker: Optional[Lazy[Reranker]] = None,
    ) -> None:
        super().__init__()
        self._weights = FeatureWeights(1, scale=10.0) if pair_features else None
        self._bilinear = Bilinear(input_dim, bilinear_dim) if bilinear_dim else None
        self._mention_scores = mention_scores
        self._reranker = reranker.construct(input_dim=2 * input_dim) if reranker else None

    def forward(
        self,
        pointer: Pointer,
        words: torch.Tensor,
        nouns: torch.Tensor,
        starts: torch.Tensor,
        start_log_probs: torch.Tensor,
        layouts: list[Layout],
    ) -> Pointer:
        # Shape: (batch, nouns). Each noun's likeliest start, were it a mention.
        distances = start_log_probs[..., 1:].argmax(-1)
        if self._weights is not None or self._reranker is not None:
            features = _features(layouts, distances)
        if self._weights is not None:
            pointer = pointer.plus(self._weights(features).squeeze(-1))
        if self._bilinear is not None:
            pointer = pointer.plus(self._bilinear(nouns))
        if self._mention_scores:
            mention = start_log_probs[..., 1:].logsumexp(-1)
            pointer = pointer.plus(mention.unsqueeze(1) + mention.unsqueeze(2))
        if self._reranker is not None:
            first = select(words, starts.gather(2, distances.unsqueeze(-1)).squeeze(-1))
            pointer = self._reranker(pointer, torch.cat([nouns, first], dim=-1), features)
        return pointer
