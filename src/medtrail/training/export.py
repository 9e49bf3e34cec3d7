"""Write a network as an int8 ONNX model, and read one back to go on training it.

The graph is built here, not traced, so that it holds only ONNX Runtime's fused operators and keeps PyTorch's names.
It reads one window at a time: activations are quantised over that window alone.
"""

from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from medtrail.model.encoding import PIECES
from medtrail.model.features import FEATURES
from medtrail.training.network import POINTER_WIDTH, Network, Shape

_FUSED = "com.microsoft"
_SCALE = ":scale"
_WEIGHT_RANGE = 63  # 7 bits: with 8, the sums of CPUs without VNNI saturate
_TABLE_RANGE = 127


def from_onnx(model: bytes, shape: Shape) -> Network:
    """Return the network whose weights a model holds, to within their rounding."""
    network = Network(shape)
    stored = {item.name: numpy_helper.to_array(item) for item in onnx.load_from_string(model).graph.initializer}
    state = {}
    for name in network.state_dict():
        value = stored[name].astype(np.float32) * stored.get(name + _SCALE, np.float32(1))
        is_matrix = value.ndim == 2 and not name.startswith(("pieces", "positions"))
        state[name] = torch.from_numpy(value.T if is_matrix else value)
    network.load_state_dict(state)
    return network


def to_onnx(network: Network) -> bytes:
    """Return the twin of `Network.forward` for one window."""
    graph = _Graph(network)
    states = _embed(graph)
    last = network.shape.layers - 1
    for layer in range(last):
        states = _layer(graph, f"layers.{layer}", states, states)
    targets = _layer(graph, f"layers.{last}", graph.node("Gather", states, "targets", axis=1), states)
    graph.node("Squeeze", graph.exact_linear("labels", targets), graph.integers(0), output="scores")
    queries = graph.node("Reshape", graph.linear("pointer_query", targets), graph.integers(-1, 2, POINTER_WIDTH))
    keys = graph.node("Transpose", graph.linear("pointer_key", states), perm=[0, 2, 1])
    graph.node("MatMul", queries, keys, output="pointers")
    describe = helper.make_tensor_value_info
    inputs = [
        describe("pieces", TensorProto.INT32, ["positions", PIECES]),
        describe("weights", TensorProto.FLOAT, ["positions", PIECES]),
        describe("features", TensorProto.UINT8, ["positions", len(FEATURES)]),
        describe("targets", TensorProto.INT32, ["targets"]),
    ]
    outputs = [
        describe("scores", TensorProto.FLOAT, ["targets", None]),
        describe("pointers", TensorProto.FLOAT, ["targets", 2, "positions"]),
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, list(graph.constants.values())),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    serialised: bytes = model.SerializeToString()
    return serialised


class _Graph:
    def __init__(self, network: Network) -> None:
        self.heads = network.shape.heads
        self.state = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, name: str, value: NDArray[Any] | None = None) -> str:
        self.constants[name] = numpy_helper.from_array(self.state[name] if value is None else value, name)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(str(values), np.array(values, np.int64))

    def quantised(self, name: str, value: NDArray[np.float32], limit: int, axis: int) -> tuple[str, str]:
        scale = np.maximum(np.abs(value).max(axis, keepdims=True), 1e-8) / np.float32(limit)
        rounded = np.rint(value / scale).astype(np.int8)
        return self.constant(name, rounded), self.constant(name + _SCALE, scale if axis else scale[0])

    def linear(self, name: str, states: str) -> str:
        weight, scale = self.quantised(f"{name}.weight", self.state[f"{name}.weight"].T, _WEIGHT_RANGE, 0)
        return self.node(
            "DynamicQuantizeMatMul", states, weight, scale, "", self.constant(f"{name}.bias"), domain=_FUSED
        )

    def exact_linear(self, name: str, states: str) -> str:
        product = self.node("MatMul", states, self.constant(f"{name}.weight", self.state[f"{name}.weight"].T))
        return self.node("Add", product, self.constant(f"{name}.bias"))

    def add_and_norm(self, name: str, first: str, second: str) -> str:
        parameters = self.constant(f"{name}.weight"), self.constant(f"{name}.bias")
        # The fused SkipLayerNormalization is seven times slower than this pair.
        return self.node("LayerNormalization", self.node("Add", first, second), *parameters)


def _embed(graph: _Graph) -> str:
    table, scales = graph.quantised("pieces.weight", graph.state["pieces.weight"], _TABLE_RANGE, 1)
    rows = graph.node("Cast", graph.node("Gather", table, "pieces"), to=TensorProto.FLOAT)
    weights = graph.node(
        "Mul", "weights", graph.node("Squeeze", graph.node("Gather", scales, "pieces"), graph.integers(2))
    )
    words = graph.node("MatMul", graph.node("Unsqueeze", weights, graph.integers(1)), rows)
    length = graph.node("Shape", "pieces", end=1)
    positions = graph.node("Slice", graph.constant("positions.weight"), graph.integers(0), length)
    added = graph.node("Add", positions, graph.linear("features", graph.node("Cast", "features", to=TensorProto.FLOAT)))
    batch = graph.integers(1, -1, graph.state["pieces.weight"].shape[1])
    return graph.add_and_norm("norm", graph.node("Reshape", words, batch), graph.node("Reshape", added, batch))


def _layer(graph: _Graph, name: str, readers: str, states: str) -> str:
    query = graph.linear(f"{name}.query", readers)
    key, value = graph.linear(f"{name}.key", states), graph.linear(f"{name}.value", states)
    attended = graph.node("MultiHeadAttention", query, key, value, domain=_FUSED, num_heads=graph.heads)
    readers = graph.add_and_norm(f"{name}.attention_norm", readers, graph.linear(f"{name}.mix", attended))
    inner = graph.node("Gelu", graph.linear(f"{name}.expand", readers), domain=_FUSED)
    return graph.add_and_norm(f"{name}.output_norm", readers, graph.linear(f"{name}.shrink", inner))
