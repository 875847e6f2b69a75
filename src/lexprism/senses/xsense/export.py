"""The trained network as two ONNX graphs, which run without torch."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from lexprism.senses.xsense.network import Network
from lexprism.senses.xsense.vocabulary import END

PROPOSAL_COUNT = 16
"""The number of most probable tokens that a step returns to the search."""


class _Condition(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, word: Tensor, context: Tensor) -> tuple[Tensor, ...]:
        state, signal, mask = self.network.condition(word, context)
        if mask is None:
            return state, signal
        return state, signal, mask.indices, mask.scores.softmax(-1), self.network.extractor(word)


class _Step(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, token: Tensor, state: Tensor, signal: Tensor) -> tuple[Tensor, ...]:
        hidden, state = self.network.decode(token[:, None], state, signal)
        likelihoods = self.network.compute_logits(hidden[:, 0]).log_softmax(-1)
        top = likelihoods.topk(min(PROPOSAL_COUNT, len(self.network.bias)))
        return top.indices, top.values, state


def export_network(network: Network, word: Tensor, context: Tensor, directory: Path) -> None:
    """Write condition.onnx and step.onnx, traced on the batch `word` and `context`."""
    network.eval()
    with torch.no_grad():
        state, signal, mask = network.condition(word, context)
    outputs = ["state", "signal", "indices", "attention", "code"][: 5 if mask else 2]
    _write_graph(
        _Condition(network),
        {"word": word, "context": context},
        outputs,
        directory / "condition.onnx",
    )
    inputs = {"token": torch.full((len(word),), END), "state": state, "signal": signal}
    _write_graph(
        _Step(network), inputs, ["tokens", "likelihoods", "next_state"], directory / "step.onnx"
    )


def _write_graph(
    module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path
) -> None:
    traced = io.BytesIO()
    with warnings.catch_warnings():
        # The tracer warns that it is deprecated, and about a fixed batch size, which is dynamic.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            traced,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {int("state" in name): "uses"} for name in [*inputs, *outputs]},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    _quantize_weights(model.graph)
    path.write_bytes(model.SerializeToString())


def _quantize_weights(graph: onnx.GraphProto) -> None:
    """Store matrices as int8 with one scale per row. The runtime dequantizes them on loading."""
    for tensor in list(graph.initializer):
        name, weight = tensor.name, numpy_helper.to_array(tensor)
        # Keep the extractor in float32: rounding would reorder nearly tied dimensions.
        if weight.dtype != np.float32 or weight.size < 10_000 or "extractor" in name:
            continue
        scale = np.maximum(np.abs(weight).max(-1, keepdims=True), 1e-12) / np.float32(127)
        quantized = np.round(weight / scale).astype(np.int8)
        tensor.CopyFrom(numpy_helper.from_array(quantized, f"{name}.bytes"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        graph.node.insert(0, helper.make_node("Mul", [f"{name}.wide", f"{name}.scale"], [name]))
        cast = helper.make_node("Cast", [tensor.name], [f"{name}.wide"], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, cast)
