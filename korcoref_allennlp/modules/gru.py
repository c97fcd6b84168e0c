"""A GRU whose activation can be chosen (Park et al. 2017, Table 6). torch's has only tanh."""

from typing import Any

import torch
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import Activation
from torch.nn import functional


@Seq2SeqEncoder.register("korcoref_gru")
class ActivatedGru(Seq2SeqEncoder):
    def __init__(
        self, input_size: int, hidden_size: int, activation: Activation, bidirectional: bool = False
    ) -> None:
        super().__init__()
        # The cells only hold the parameters, in torch's layout.
        self.cells: Any = torch.nn.ModuleList(
            torch.nn.GRUCell(input_size, hidden_size) for _ in range(1 + bidirectional)
        )
        self._activation = activation

    def get_input_dim(self) -> int:
        return self.cells[0].input_size

    def get_output_dim(self) -> int:
        return sum(cell.hidden_size for cell in self.cells)

    def is_bidirectional(self) -> bool:
        return len(self.cells) == 2

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        outputs = [self._run(self.cells[0], inputs, mask)]
        if self.is_bidirectional():
            outputs.append(self._run(self.cells[1], inputs.flip(1), mask.flip(1)).flip(1))
        return torch.cat(outputs, dim=-1) * mask.unsqueeze(-1)

    def _run(
        self, cell: torch.nn.GRUCell, inputs: torch.Tensor, mask: torch.Tensor
    ) -> torch.Tensor:
        size = cell.hidden_size
        state, states = inputs.new_zeros(len(inputs), size), []
        projected = functional.linear(inputs, cell.weight_ih, cell.bias_ih)
        for step, real in zip(projected.unbind(1), mask.unbind(1), strict=True):
            recurrent = functional.linear(state, cell.weight_hh, cell.bias_hh)
            reset, keep = torch.sigmoid(step[:, :-size] + recurrent[:, :-size]).chunk(2, dim=-1)
            fresh = self._activation(step[:, -size:] + reset * recurrent[:, -size:])
            state = torch.where(real.unsqueeze(1), torch.lerp(fresh, state, keep), state)
            states.append(state)
        return torch.stack(states, dim=1)
