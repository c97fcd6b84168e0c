"""Gated self-matching (Park 2023, equations 4 to 7; Wang et al. 2017).

a_tk = softmax_k(h_k W h_t)        c_t = sum_k a_tk h_k
g_t = sigmoid(W_g [h_t; c_t]) * [h_t; c_t]        output = encoder(g)
"""

import torch
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn.util import masked_softmax


@Seq2SeqEncoder.register("korcoref_self_matching")
class SelfMatching(Seq2SeqEncoder):
    """`encoder` reads [h; c], so its input is twice as wide as this module's."""

    def __init__(self, encoder: Seq2SeqEncoder) -> None:
        super().__init__()
        self._dim = dim = encoder.get_input_dim() // 2
        self._match = torch.nn.Linear(dim, dim, bias=False)
        torch.nn.init.normal_(self._match.weight, std=1 / dim)
        self._gate = torch.nn.Linear(2 * dim, 2 * dim, bias=False)
        self._encoder = encoder

    def get_input_dim(self) -> int:
        return self._dim

    def get_output_dim(self) -> int:
        return self._encoder.get_output_dim()

    def is_bidirectional(self) -> bool:
        return self._encoder.is_bidirectional()

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # Shape: (batch, nouns, nouns)
        scores = self._match(inputs) @ inputs.transpose(1, 2)
        attention = masked_softmax(scores, mask.unsqueeze(1), memory_efficient=True)
        joined = torch.cat([inputs, attention @ inputs], dim=-1)
        return self._encoder(torch.sigmoid(self._gate(joined)) * joined, mask)
