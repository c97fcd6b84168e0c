"""Pointer scores: how strongly each source state points at each target state."""

from typing import Optional

import torch
from allennlp.common import Registrable
from allennlp.nn import Activation
from torch.nn import Dropout, Linear, functional

from korcoref_allennlp.modules.positions import select


class PointerScorer(torch.nn.Module, Registrable):
    """A model builds it with `source_dim` and `target_dim`."""

    def forward(
        self, sources: torch.Tensor, targets: torch.Tensor, choices: torch.Tensor, own: torch.Tensor
    ) -> torch.Tensor:
        """Scores of the same shape as `choices`.

        sources: (batch, nouns, source_dim), the decoder's states
        targets: (batch, length, target_dim)
        choices: (batch, nouns, options), the positions in `targets` that each noun may point at,
            padded with -1, whose scores are ignored
        own: (batch, nouns, target_dim), the encoder's state at each noun
        """
        raise NotImplementedError


@PointerScorer.register("korcoref_biaffine")
class DeepBiaffine(PointerScorer):
    """s = elu(W_t target) · (U elu(W_s source) + w)   (Park 2023, equations 8 to 16)

    The bias is on the target, as in Dozat and Manning 2017: softmax would cancel the paper's.
    """

    def __init__(
        self, source_dim: int, target_dim: int, hidden_dim: int, dropout: float = 0.0
    ) -> None:
        super().__init__()
        self._source, self._target = Linear(source_dim, hidden_dim), Linear(target_dim, hidden_dim)
        self._bilinear = Linear(hidden_dim, hidden_dim)
        torch.nn.init.zeros_(self._bilinear.weight)
        self._dropout = Dropout(dropout)

    def forward(
        self, sources: torch.Tensor, targets: torch.Tensor, choices: torch.Tensor, own: torch.Tensor
    ) -> torch.Tensor:
        queries = self._bilinear(self._dropout(functional.elu(self._source(sources))))
        keys = self._dropout(functional.elu(self._target(targets)))
        return (queries @ keys.transpose(1, 2)).gather(2, choices.clamp(min=0))


@PointerScorer.register("korcoref_concat")
class Concat(PointerScorer):
    """s = v · tanh(W [source; target])   (Park et al. 2017, section IV.1)"""

    def __init__(
        self,
        source_dim: int,
        target_dim: int,
        hidden_dim: int,
        activation: Optional[Activation] = None,
    ) -> None:
        super().__init__()
        self._source = Linear(source_dim, hidden_dim)
        self._target = Linear(target_dim, hidden_dim, bias=False)
        self._activation = activation or torch.nn.Tanh()
        self._output = Linear(hidden_dim, 1, bias=False)

    def forward(
        self, sources: torch.Tensor, targets: torch.Tensor, choices: torch.Tensor, own: torch.Tensor
    ) -> torch.Tensor:
        hidden = self._source(sources).unsqueeze(2) + select(self._target(targets), choices)
        return self._output(self._activation(hidden)).squeeze(-1)


@PointerScorer.register("korcoref_concat2")
class Concat2(Concat):
    """s = v · tanh(W [source; own; target])"""

    def __init__(
        self,
        source_dim: int,
        target_dim: int,
        hidden_dim: int,
        activation: Optional[Activation] = None,
    ) -> None:
        super().__init__(source_dim + target_dim, target_dim, hidden_dim, activation)

    def forward(
        self, sources: torch.Tensor, targets: torch.Tensor, choices: torch.Tensor, own: torch.Tensor
    ) -> torch.Tensor:
        return super().forward(torch.cat([sources, own], dim=-1), targets, choices, own)
