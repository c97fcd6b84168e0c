"""Traces a BERT-like encoder's attention as ONNX Runtime's one operator, which is faster."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor

# They attend to a whole window, and differ only in name.
_PLAIN = ("Bert", "Electra", "Roberta", "XLMRoberta")
_NAMES = {f"{model}{kind}SelfAttention" for model in _PLAIN for kind in ("", "Sdpa")}


class _Attention(torch.autograd.Function):
    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        states = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return states.setType(query.type().with_sizes([None] * 3))

    @staticmethod
    def forward(_: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        query, key, value = (
            x.reshape(*x.shape[:2], heads, -1).transpose(1, 2) for x in (query, key, value)
        )
        scores = query @ key.transpose(2, 3) / query.size(3) ** 0.5
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)


def _attend(module: Any, states: Tensor, *_: Any, **__: Any) -> tuple[Tensor, None]:
    """An exported window has no padding, so there is no mask."""
    parts = module.query(states), module.key(states), module.value(states)
    return _Attention.apply(*parts, module.num_attention_heads), None


@contextmanager
def fused_attention(encoder: torch.nn.Module) -> Iterator[None]:
    modules: list[Any] = [
        module
        for module in encoder.modules()
        if type(module).__name__ in _NAMES
        and getattr(module, "position_embedding_type", "absolute") == "absolute"
    ]
    for module in modules:
        module.forward = partial(_attend, module)
    try:
        yield
    finally:
        for module in modules:
            del module.forward
