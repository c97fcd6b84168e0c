"""The bidirectional simple recurrent unit (Lei et al. 2018).

    r_t = sigmoid(W_r x_t + v_r * c_{t-1} + b_r)        h_t = r_t * c_t + (1 - r_t) * x_t

with c_t as in `recurrence`. The parameters are those of `sru.SRU`, by name and shape.
"""

import logging
import math
from functools import cache
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch.nn import functional

from korcoref_allennlp.modules.recurrence import Recurrence, stepwise

logger = logging.getLogger(__name__)

# A forget gate this open copies the state across padding.
_OPEN = 1e4


@cache
def _has_kernel() -> bool:
    """The CUDA kernel of `sru` does not compile from torch 2.6 on."""
    compiles = torch.__version__ < "2.6"
    logger.warning(
        "On the GPU, the SRU runs %s.", "sru's kernel" if compiles else "step by step in torch"
    )
    return compiles


def _align_directions(states: torch.Tensor) -> torch.Tensor:
    """Reverses the backward direction in time. Shape: (length, batch, 2, hidden)."""
    return torch.stack([states[:, :, 0], states[:, :, 1].flip(0)], dim=2)


class _Layer(torch.nn.Module):
    def __init__(self, input_dim: int, hidden_dim: int, dropout: float) -> None:
        super().__init__()
        self._dims, self._dropout = (input_dim, hidden_dim), dropout
        # A fourth matrix projects the highway when its two ends differ in size.
        self._matrices = 3 if input_dim == 2 * hidden_dim else 4
        weight = torch.empty(input_dim, 2 * hidden_dim, self._matrices).uniform_(-1, 1)
        variances = torch.tensor([1 - dropout, 0.5, 0.5, 1][: self._matrices]) / input_dim
        self.weight = torch.nn.Parameter((weight * (3 * variances).sqrt()).flatten(1))
        self.weight_c = torch.nn.Parameter(
            torch.empty(4 * hidden_dim).uniform_(-1, 1) * math.sqrt(1.5)
        )
        self.bias = torch.nn.Parameter(torch.zeros(4 * hidden_dim))
        self.register_buffer("scale_x", torch.ones(1))
        # In a list, so that it stays out of the state dict.
        self._cell: list[Any] = []

    def fused(self, inputs: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        shape = *inputs.shape[:2], 2, self._dims[1]
        weights: Any
        if torch.jit.is_tracing():  # an exported graph is given each matrix ready-made
            weights = [self.weight[:, i :: self._matrices] for i in range(self._matrices)]
        else:
            weights = (
                self.weight.view(self._dims[0], -1, self._matrices).permute(2, 0, 1).contiguous()
            )
        update, forget, reset, *projected = (
            (inputs @ weight).view(shape).to(self.bias.dtype) for weight in weights
        )
        highway = projected[0] if projected else inputs.reshape(shape)
        forget_weight, reset_weight = self.weight_c.view(2, 2, -1)
        forget_bias, reset_bias = self.bias.view(2, 2, -1)
        padding = padding[:, :, None, None]
        forget = (forget + forget_bias).masked_fill(padding, _OPEN)
        cells = (Recurrence.apply if inputs.device.type == "cpu" else stepwise)(
            _align_directions(update.masked_fill(padding, 0)),
            _align_directions(forget),
            forget_weight,
        )
        previous, current = _align_directions(cells[:-1]), _align_directions(cells[1:])
        gate = torch.sigmoid(reset + reset_bias + previous * reset_weight)
        if self.training and self._dropout:
            gate = gate * functional.dropout(gate.new_ones(shape[1:]), self._dropout)
        return torch.addcmul(highway, current - highway, gate).masked_fill(padding, 0).flatten(2)

    def packaged(self, inputs: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        if not self._cell:
            import sru  # compiles C++ on import

            self._cell.append(
                sru.SRUCell(*self._dims, dropout=self._dropout, bidirectional=True, rescale=False)
            )
        cell = self._cell[0].train(self.training)
        cell.weight, cell.weight_c, cell.bias = self.weight, self.weight_c, self.bias
        return cell(inputs, mask_pad=padding)[0]


@Seq2SeqEncoder.register("korcoref_bisru")
class BiSru(Seq2SeqEncoder):
    """`hidden_dim` is for each direction, and `dropout` acts between layers.

    The "auto" `backend` runs our own recurrence, or on a GPU the `sru` package where that compiles.
    "sru" runs the package everywhere.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int,
        num_layers: int = 1,
        dropout: float = 0.0,
        backend: str = "auto",
    ) -> None:
        super().__init__()
        if backend not in ("auto", "sru"):
            raise ConfigurationError(f'backend is "auto" or "sru", not {backend!r}')
        self._input_dim, self._output_dim, self._backend = input_dim, 2 * hidden_dim, backend
        self.rnn_lst: Any = torch.nn.ModuleList(
            _Layer(2 * hidden_dim if i else input_dim, hidden_dim, dropout * (i < num_layers - 1))
            for i in range(num_layers)
        )

    def get_input_dim(self) -> int:
        return self._input_dim

    def get_output_dim(self) -> int:
        return self._output_dim

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        # `sru` is length-first, and its mask is true on padding.
        states, padding = (
            inputs.transpose(0, 1).contiguous(),
            ~mask.bool().transpose(0, 1).contiguous(),
        )
        fused = self._backend == "auto" and (inputs.device.type == "cpu" or not _has_kernel())
        for layer in self.rnn_lst:
            states = layer.fused(states, padding) if fused else layer.packaged(states, padding)
        return states.transpose(0, 1).contiguous()
