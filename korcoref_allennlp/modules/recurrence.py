"""The SRU's recurrence for a CPU, with its own backward pass (Lei et al. 2018).

    f_t = sigmoid(g_t + v * c_{t-1})        c_t = f_t * c_{t-1} + (1 - f_t) * u_t

Only this much is sequential. It runs as a few in-place NumPy calls a step, outside autograd.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import torch


def stepwise(inputs: torch.Tensor, gates: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """The same in plain torch, for any device."""
    cells = [torch.zeros_like(inputs[0])]
    for update, gate in zip(inputs.unbind(), gates.unbind(), strict=True):
        forget = torch.sigmoid(torch.addcmul(gate, cells[-1], weight))
        cells.append(torch.lerp(update, cells[-1], forget))
    return torch.stack(cells)


class Recurrence(torch.autograd.Function):
    @staticmethod
    def symbolic(graph: Any, inputs: Any, gates: Any, weight: Any) -> Any:
        """Stands for the recurrence in an exported graph, until it is rewritten as a Scan."""
        cells = graph.op("korcoref::Recurrence", inputs, gates, weight)
        return cells.setType(inputs.type().with_sizes([None] * inputs.type().dim()))

    @staticmethod
    def forward(
        ctx: Any, inputs: torch.Tensor, gates: torch.Tensor, weight: torch.Tensor
    ) -> torch.Tensor:
        """u and g have the shape (length, ...). Returns c_0 = 0 to c_length."""
        # sigmoid(x) = 1 / (1 + exp(-x)), and an overflow gives the right limit.
        odds, minus_weight = (-gates.detach()).contiguous(), -weight.detach().numpy()
        cells = inputs.new_zeros(len(inputs) + 1, *inputs.shape[1:])
        states, one = cells.numpy(), inputs.new_ones(()).numpy()
        steps = zip(inputs.detach().numpy(), odds.numpy(), states, states[1:], strict=False)
        with np.errstate(over="ignore"):
            for update, divisor, previous, cell in steps:
                np.multiply(previous, minus_weight, out=cell)
                divisor += cell
                np.exp(divisor, out=divisor)
                divisor += one
                np.subtract(previous, update, out=cell)
                cell /= divisor
                cell += update
        ctx.save_for_backward(inputs, odds.reciprocal_(), weight, cells)
        return cells

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, ...]:
        inputs, forget, weight, cells = ctx.saved_tensors
        previous = cells[:-1]
        slope = (previous - inputs) * forget * (1 - forget)  # dc_t / dg_t
        carry = torch.addcmul(forget, slope, weight).numpy()  # dc_t / dc_{t-1}
        total = gradient[1:].clone(memory_format=torch.contiguous_format)
        totals = total.numpy()
        for factor, later, earlier in zip(carry[::-1], totals[::-1], totals[-2::-1], strict=False):
            factor *= later
            earlier += factor
        gates = total * slope
        return total * (1 - forget), gates, (gates * previous).sum_to_size(weight.shape)
