"""The BERT, RoBERTa and MPNet encoder as an ONNX graph.

The input is the concatenated tokens of several windows, without padding. Each row of `groups`
(start, end, length) delimits consecutive windows of equal length. Only attention uses it.
"""

import numpy as np

from lexprism.encoders.arithmetic import FloatArithmetic
from lexprism.encoders.config import ModelConfig
from lexprism.encoders.graph import Graph
from lexprism.encoders.protocol import Vectors, get_middle_layer
from lexprism.encoders.weights import Linear, Weights

INPUTS = {"ids": np.int32, "positions": np.int32, "groups": np.int64}


def build_transformer(
    config: ModelConfig, weights: Weights, arithmetic: FloatArithmetic
) -> list[str]:
    """Add the encoder to `arithmetic.graph`; return the names of its token and middle outputs.

    Each input of a matrix product flows through the graph minus `arithmetic.get_offset`. That
    costs nothing at run time, because the adjacent biases absorb it.
    """
    graph, get_offset = arithmetic.graph, arithmetic.get_offset
    op = graph.add_node

    def add_layer_norm(x: str, norm: Linear, offset: Vectors | float) -> str:
        return op("LayerNormalization", x, norm.weight, norm.bias - offset, epsilon=config.epsilon)

    words = arithmetic.add_embedding(weights.read_word_embeddings(), "ids")
    x = op("Add", words, op("Gather", weights.read_position_embeddings(), "positions"))
    bias_table = weights.read_attention_bias(config.max_tokens)
    bias = "" if bias_table is None else graph.add_constant(bias_table)
    norm = weights.read_linear("embeddings.LayerNorm")
    middle_layer = get_middle_layer(config.layer_count)
    hidden_states = {}
    for index in range(config.layer_count):
        layer = weights.read_layer(index)
        input_site, heads_site, mlp_site = (f"{index}.{name}" for name in ("input", "heads", "mlp"))

        x = add_layer_norm(x, norm, get_offset(input_site))
        if index == middle_layer or index in config.output_layers:
            hidden_states[index] = op("Add", x, np.asarray(get_offset(input_site), np.float32))
        value = layer.value.add_bias(-get_offset(heads_site))
        qkv = arithmetic.add_linear(x, input_site, layer.query, layer.key, value)
        # Attention averages the values, so its output stays within their range.
        arithmetic.register_site(qkv[2], heads_site)
        heads = _add_attention(graph, config, qkv, bias)
        projection = layer.attention_output.add_bias(get_offset(input_site))
        x = op("Add", x, *arithmetic.add_linear(heads, heads_site, projection))

        x = add_layer_norm(x, layer.attention_norm, get_offset(mlp_site))
        output = layer.output.add_bias(get_offset(mlp_site))
        x = op("Add", x, arithmetic.add_feed_forward(x, mlp_site, layer.intermediate, output))
        norm = layer.output_norm
    hidden_states[config.layer_count] = add_layer_norm(x, norm, 0.0)
    tokens = op("Concat", *(hidden_states[number] for number in config.output_layers), axis=-1)
    return [tokens, hidden_states[middle_layer]]


def _add_attention(graph: Graph, config: ModelConfig, qkv: list[str], bias: str) -> str:
    """Add a loop that computes attention for each group of windows, with output (tokens, d).

    Padding with a mask would make the rounding of a window's vectors depend on its batch.
    """
    body = graph.create_subgraph()
    op = body.add_node
    group = op("Gather", "groups", "group_index")
    start, end, length = (op("Gather", group, np.array([column])) for column in range(3))
    shape = op("Concat", np.array([-1]), length, np.array([config.hidden_size]), axis=0)
    q, k, v = (op("Reshape", op("Slice", x, start, end), shape) for x in qkv)
    if bias:
        ends = op("Concat", length, length, axis=0)
        bias = op("Slice", bias, np.array([0, 0]), ends, np.array([2, 3]))
    heads = op("Attention", q, k, v, bias, q_num_heads=config.heads, kv_num_heads=config.heads)
    outputs = op("Concat", "previous_outputs", op("Flatten", heads, axis=2), axis=0)
    condition = op("Identity", "condition")
    proto = body.build_proto(
        {"group_index": np.int64, "condition": np.bool, "previous_outputs": np.float32},
        {condition: np.bool, outputs: np.float32},
    )
    for scalar in proto.input[:2]:  # the runtime requires a declared rank for these two
        scalar.type.tensor_type.shape.SetInParent()
    group_count = graph.add_node("Gather", graph.add_node("Shape", "groups"), np.array(0))
    empty = np.zeros((0, config.hidden_size), np.float32)
    return graph.add_node("Loop", group_count, np.array(True), empty, body=proto)
