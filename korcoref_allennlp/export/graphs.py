"""Rewrites a traced graph: its weights move out, and the SRU's recurrence becomes a Scan."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

import onnx
from onnx import NodeProto, TensorProto
from onnx.helper import make_graph, make_node, make_opsetid, make_tensor, make_tensor_value_info

from korcoref_allennlp.export.tracing import PREFIX
from korcoref_allennlp.runtime import settings
from korcoref_allennlp.runtime.weights import SCALE, Weights, in_forms


def _recurrence(node: NodeProto) -> Iterator[NodeProto]:
    """See `modules.recurrence`."""
    (updates, gates, weight), (cells,) = node.input, node.output

    def step(kind: str, inputs: str, output: str, **attributes: object) -> NodeProto:
        known = {"updates": updates, "gates": gates, "weight": weight, "cells": cells}
        names = [known.get(name, f"{cells}/{name}") for name in f"{inputs} {output}".split()]
        count = len(output.split())
        return make_node(kind, names[:-count], names[-count:], **attributes)  # type: ignore[arg-type]

    def floats(names: str) -> list[onnx.ValueInfoProto]:
        return [
            make_tensor_value_info(f"{cells}/{n}", TensorProto.FLOAT, [None] * 3)
            for n in names.split()
        ]

    body = [
        step("Mul", "previous weight", "peep"),
        step("Add", "gate peep", "odds"),
        step("Sigmoid", "odds", "forget"),
        step("Sub", "previous update", "change"),
        step("Mul", "change forget", "kept"),
        step("Add", "kept update", "cell"),
        step("Identity", "cell", "shown"),
    ]
    graph = make_graph(body, "step", floats("previous update gate"), floats("cell shown"))
    yield step("Constant", "", "zero", value=make_tensor("", TensorProto.INT64, [], [0]))
    yield step("Constant", "", "time", value=make_tensor("", TensorProto.INT64, [1], [0]))
    yield step("Gather", "updates zero", "first")
    yield step("Sub", "first first", "initial")
    yield step("Scan", "initial updates gates", "last later", body=graph, num_scan_inputs=2)
    yield step("Unsqueeze", "initial time", "opening")
    yield step("Concat", "opening later", "cells", axis=0)


class _Rewriter:
    def __init__(self, traced: onnx.ModelProto, weights: Weights, int8: bool) -> None:
        self._weights, self._int8 = weights, int8
        names = (tensor.name.removeprefix(PREFIX) for tensor in traced.graph.initializer)
        self.stored = {PREFIX + name: name for name in names if name in weights}
        self._transposes = {
            node.output[0]: self.stored[node.input[0]]
            for node in traced.graph.node
            if node.op_type == "Transpose" and node.input[0] in self.stored
            if list(node.attribute[0].ints) == [1, 0]
        }
        # A slice of a stored weight is one of an SRU's matrices.
        parts = defaultdict(list)
        for node in traced.graph.node:
            if node.op_type == "Slice" and ".rnn_lst." in self.stored.get(node.input[0], ""):
                parts[self.stored[node.input[0]]].append(node.output[0])
        for name, outputs in parts.items():
            self._transposes |= {o: f"{name}/{i}/{len(outputs)}" for i, o in enumerate(outputs)}

    def nodes(self, node: NodeProto) -> Iterator[NodeProto]:
        first, second = [*node.input, "", ""][:2]
        if node.op_type == "Recurrence":
            yield from _recurrence(node)
        elif node.output[0] in self._transposes:
            return
        elif node.op_type == "MatMul" and self._int8 and second in self._transposes:
            forms = (
                f"{self._transposes[second]}:{f}" for f in (settings.INTEGERS, settings.SCALES)
            )
            yield make_node(
                "DynamicQuantizeMatMul", [first, *forms], node.output, domain="com.microsoft"
            )
        elif node.op_type == "Gather" and self.stored.get(first, "") + SCALE in self._weights:
            # A table of subwords stays int8 in memory.
            name, (output,) = self.stored[first], node.output
            yield make_node("Gather", [f"{name}:{settings.ROWS}", second], [f"{output}/rows"])
            yield make_node(
                "Gather", [f"{name}:{settings.ROW_SCALES}", second], [f"{output}/scales"]
            )
            yield make_node("Cast", [f"{output}/rows"], [f"{output}/floats"], to=TensorProto.FLOAT)
            yield make_node("Mul", [f"{output}/floats", f"{output}/scales"], [output])
        else:
            copy = NodeProto()
            copy.CopyFrom(node)
            copy.ClearField("doc_string")  # a stack trace
            copy.input[:] = map(self._renamed, node.input)
            yield copy

    def _renamed(self, name: str) -> str:
        if name in self._transposes:
            return f"{self._transposes[name]}:{settings.TRANSPOSED}"
        return f"{self.stored[name]}:{settings.VALUES}" if name in self.stored else name


def _with_biases(nodes: list[NodeProto]) -> list[NodeProto]:
    """An int8 product adds its layer's bias itself, which saves a pass over the result."""
    products = {node.output[0]: node for node in nodes if node.op_type == "DynamicQuantizeMatMul"}
    uses = Counter(name for node in nodes for name in node.input)
    kept = []
    for node in nodes:
        bias, result = [*node.input, "", ""][:2]
        is_bias = node.op_type == "Add" and bias.endswith(f".bias:{settings.VALUES}")
        if is_bias and result in products and uses[result] == 1:
            products[result].input.extend(["", bias])
            products[result].output[0] = node.output[0]
        else:
            kept.append(node)
    return kept


def finished(traced: onnx.ModelProto, weights: Weights, int8: bool) -> tuple[bytes, list[str]]:
    """The graph, and the `NAME:FORM` of each weight that its session must be given."""
    rewriter = _Rewriter(traced, weights, int8)
    nodes = _with_biases([new for node in traced.graph.node for new in rewriter.nodes(node)])
    bodies = (node for scan in nodes for attribute in scan.attribute for node in attribute.g.node)
    used = {name for node in [*nodes, *bodies] for name in node.input}
    needed = sorted(name for name in used if name.rpartition(":")[0].partition("/")[0] in weights)
    initializers = [t for t in traced.graph.initializer if t.name not in rewriter.stored]
    for name, array in zip(needed, in_forms(weights, needed), strict=True):
        kind = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights")
        initializers.append(tensor)
    graph = make_graph(nodes, "korcoref", traced.graph.input, traced.graph.output, initializers)
    opsets = [opset for opset in traced.opset_import if not opset.domain]
    opsets.append(make_opsetid("com.microsoft", 1))
    model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=traced.ir_version)
    return model.SerializeToString(), needed
