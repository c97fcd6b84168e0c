"""What the paper's pointer cannot see: how two nouns compare. Our addition."""

from typing import Any

import torch
from allennlp.common import FromParams
from torch.nn import Dropout, EmbeddingBag, Linear, functional

from korcoref_allennlp.modules.pointer import IMPOSSIBLE, Pointer
from korcoref_allennlp.modules.positions import select


class FeatureWeights(torch.nn.Module):
    """The sum of a learned vector for each feature's value."""

    _offsets: torch.Tensor

    def __init__(self, sizes: tuple[int, ...], dim: int, scale: float) -> None:
        super().__init__()
        self._table = EmbeddingBag(sum(sizes), dim, mode="sum")
        torch.nn.init.normal_(self._table.weight, std=0.02)
        # Adam moves a weight by about the learning rate a step. A small corpus has too few steps
        # for unscaled weights to reach the several nats that equal strings are worth.
        self._scale, self._sizes = scale, list(sizes)
        offsets = torch.tensor((0, *sizes[:-1])).cumsum(0)
        self.register_buffer("_offsets", offsets, persistent=False)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """Shape: (..., features) gives (..., dim)."""
        if torch.jit.is_tracing():
            return self._scale * self._exported(features)
        ids = features.flatten(0, -2).long() + self._offsets
        if self._table.embedding_dim == 1:
            sums = self._table.weight[:, 0].index_select(0, ids.flatten()).view_as(ids).sum(-1)
        else:
            sums = self._table(ids)
        return self._scale * sums.view(*features.shape[:-1], -1)

    def _exported(self, features: torch.Tensor) -> torch.Tensor:
        """One feature at a time: ONNX has no bag, and all of them at once would fill memory."""
        sums: Any = 0
        for table, ids in zip(
            self._table.weight.split(self._sizes), features.unbind(-1), strict=True
        ):
            if self._table.embedding_dim == 1:
                sums = sums + table[:, 0].gather(0, ids.long().flatten())
            else:
                sums = sums + functional.embedding(ids.long(), table)
        return sums.view(*features.shape[:-1], -1)


class Bilinear(torch.nn.Module):
    """s_tk = (A r_t) · (B r_k), on the encoder's states. A = B at first, so like nouns attract."""

    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self._shared = Linear(input_dim, hidden_dim, bias=False)
        self._turn = Linear(hidden_dim, hidden_dim, bias=False)
        torch.nn.init.eye_(self._turn.weight)
        self._scale = hidden_dim**-0.5

    def forward(self, nouns: torch.Tensor) -> torch.Tensor:
        keys = self._shared(nouns)
        return self._scale * self._turn(keys) @ keys.transpose(1, 2)


class Reranker(torch.nn.Module, FromParams):
    """Scores each noun's `antecedents` likeliest antecedents again, with a feed-forward network.

    It reads both mentions, their product and the pair's features, so it can learn that equal
    names corefer and equal pronouns need not.
    """

    def __init__(
        self, input_dim: int, sizes: Any, hidden_dim: int, antecedents: int, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self._antecedents = antecedents
        self._source = Linear(input_dim, 2 * hidden_dim)
        self._target = Linear(input_dim, 2 * hidden_dim)
        self._features = FeatureWeights(sizes, hidden_dim, scale=4.0)
        self._product = Linear(hidden_dim, hidden_dim, bias=False)
        self._hidden, self._output = Linear(hidden_dim, hidden_dim), Linear(hidden_dim, 1)
        self._dropout = Dropout(dropout)

    def forward(self, pointer: Pointer, mentions: torch.Tensor, features: torch.Tensor) -> Pointer:
        """Antecedents outside the shortlist keep their first score."""
        # Padded, so that a short passage has enough columns to choose from.
        count = self._antecedents
        coarse = functional.pad(pointer.scores[..., 1:], (0, count), value=IMPOSSIBLE)
        # Shape: (batch, nouns, antecedents)
        best, columns = coarse.topk(count, dim=-1)
        possible = best > IMPOSSIBLE / 2
        shortlist = columns * possible.long()
        chosen = features.gather(2, shortlist.unsqueeze(-1).expand(-1, -1, -1, features.size(-1)))
        mentions = self._dropout(mentions)
        source, source_factor = self._source(mentions).unsqueeze(2).chunk(2, dim=-1)
        target, target_factor = select(self._target(mentions), shortlist).chunk(2, dim=-1)
        hidden = source + target + self._product(source_factor * target_factor)
        hidden = functional.relu(hidden + self._features(chosen))
        scores = self._output(functional.relu(self._hidden(hidden))).squeeze(-1)
        spread = torch.zeros_like(coarse).scatter(2, columns, scores * possible.float())
        return pointer.plus(spread[..., :-count])
