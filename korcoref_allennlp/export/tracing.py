"""Traces a coreference model as three graphs, each for one window or passage without padding.

`encoder` embeds a window's subwords, `point` is the paper's network, and `refine` has our
additions, whose pair features depend on the starts that `point` chose.
"""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import onnx
import torch
from torch import Tensor

from korcoref_allennlp.export.attention import fused_attention
from korcoref_allennlp.models.coreference import PointerCoreference, Pointers
from korcoref_allennlp.modules.pointer import Pointer
from korcoref_allennlp.modules.transformer import WindowedTransformer

PREFIX = "model."
_OPSET = 16  # the newest that the stock stack writes

Tensors = dict[str, Tensor]


class _Traced(torch.nn.Module):
    """Holds the whole model, so that each weight keeps its stored name."""

    def __init__(self, model: Any, step: Callable[[Tensors], Tensors], names: list[str]) -> None:
        super().__init__()
        self.model, self._step, self._names = model, step, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self._step(dict(zip(self._names, inputs, strict=True))).values())


def _trace(model: Any, step: Callable[[Tensors], Tensors], inputs: Tensors) -> onnx.ModelProto:
    outputs, graph = step(inputs), io.BytesIO()
    # The first axis is the batch of one. Lengths come next, and then fixed sizes.
    lengths: dict[str, tuple[int, ...]] = {
        name: (1, 2) if name in ("pairs", "scores") else (1,) for name in inputs
    }
    lengths |= {name: tuple(range(1, output.dim())) for name, output in outputs.items()}
    options: dict[str, Any] = {"dynamo": False} if torch.__version__ >= "2.6" else {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the result is checked against torch instead
        torch.onnx.export(
            _Traced(model, step, list(inputs)).eval(),
            tuple(inputs.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {a: f"{name}_{a}" for a in axes} for name, axes in lengths.items()},
            opset_version=_OPSET,
            do_constant_folding=False,
            **options,
        )
    return onnx.load_from_string(graph.getvalue())


def trace(model: PointerCoreference, sample: Mapping[str, Any]) -> dict[str, onnx.ModelProto]:
    """`sample` holds `forward`'s arguments for one passage."""
    embedders = dict(sorted(model.embedder._token_embedders.items()))
    graphs, arrays = {}, {}
    for name, embedder in embedders.items():
        indexed = sample["tokens"][name]
        if isinstance(embedder, WindowedTransformer):
            ids = {"token_ids": indexed["token_ids"][:, : embedder.window]}
            with fused_attention(embedder.transformer):
                graphs["encoder"] = _trace(model, _encoding(embedder), ids)
            arrays[f"tokens.{name}"] = embedder(**indexed)
        else:
            arrays[f"tokens.{name}"] = indexed["tokens"]
    names = ("starts", "sentences", "sentence_ends", "given_starts", "traits")
    arrays |= {name: sample[name] for name in names if name in sample}

    def point(inputs: Tensors) -> Tensors:
        parts = [
            tokens if isinstance(embedder, WindowedTransformer) else embedder(tokens)
            for name, embedder in embedders.items()
            for tokens in [inputs[f"tokens.{name}"]]
        ]
        mask = torch.ones_like(parts[0][..., 0]) > 0
        own = {name: inputs[name] for name in names if name in inputs}
        found = model.point(torch.cat(parts, dim=-1), mask, **own)._asdict()
        found |= found.pop("antecedent")._asdict()
        return {name: tensor for name, tensor in found.items() if tensor is not None}

    def refine(inputs: Tensors) -> Tensors:
        antecedent = Pointer(inputs["scores"], inputs.get("elsewhere"))
        rest: list[Any] = [inputs.get(name) for name in Pointers._fields[1:]]
        found = Pointers(antecedent, *rest)
        return {"antecedent_log_probs": model.refine(found, inputs.get("pairs"))}

    found = point(arrays)
    if (pairs := model.pairs(sample["layout"], found["distances"])) is not None:
        found["pairs"] = pairs
    return graphs | {"point": _trace(model, point, arrays), "refine": _trace(model, refine, found)}


def _encoding(embedder: WindowedTransformer) -> Callable[[Tensors], Tensors]:
    return lambda inputs: {"states": embedder.transformer(input_ids=inputs["token_ids"])[0]}
