"""One-time preparation of a model's graph: 8-bit if it is accurate enough, otherwise float32."""

import shutil
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np

from lexprism.encoders.arithmetic import FloatArithmetic, Int8Arithmetic
from lexprism.encoders.config import ModelConfig
from lexprism.encoders.graph import Graph
from lexprism.encoders.network import Network, write_checksum
from lexprism.encoders.protocol import Vectors, l2_normalize
from lexprism.encoders.tokenizer import Tokenizer, Window
from lexprism.encoders.transformer import INPUTS, build_transformer
from lexprism.encoders.weights import Weights
from lexprism.progress import track_progress

# The limit on quantization error, as a fraction of the variance between texts. Scores correlate
# with exact ones at about 1 - ratio / 2, which leaves a margin for homogeneous corpora.
_MAX_NOISE_RATIO = 0.0035
_MIN_COSINE = 0.99


def prepare_graph(
    directory: Path, weights: Weights, config: ModelConfig, tokenizer: Tokenizer, try_int8: bool
) -> None:
    """Write a model's graph and its checksums to the new `directory`."""
    directory.mkdir()
    with track_progress("Preparing the model (only once)"):
        if not (try_int8 and _write_int8_graph(directory, weights, config, tokenizer)):
            (directory / "weights.bin").unlink(missing_ok=True)
            graph = Graph(directory)
            _write_graph(
                directory, graph, build_transformer(config, weights, FloatArithmetic(graph))
            )
        write_checksum(directory)


def is_within_tolerance(actual: Vectors, expected: Vectors) -> bool:
    """Return whether approximate embeddings are close enough to the exact ones."""
    actual, expected = l2_normalize(actual), l2_normalize(expected)
    ratio = np.square(actual - expected).sum() / np.square(expected - expected.mean(axis=0)).sum()
    return bool(ratio <= _MAX_NOISE_RATIO and (actual * expected).sum(axis=1).min() >= _MIN_COSINE)


def _write_int8_graph(
    directory: Path, weights: Weights, config: ModelConfig, tokenizer: Tokenizer
) -> bool:
    """Write the 8-bit graph, and return whether it is within tolerance on the check texts."""
    checks = tokenizer.cut(_read_texts("check.txt"))
    samples = tokenizer.cut(_read_texts("calibration.txt"))
    ranges, expected = _calibrate_ranges(directory / "float", weights, config, samples, checks)
    graph = Graph(directory)
    _write_graph(
        directory, graph, build_transformer(config, weights, Int8Arithmetic(graph, ranges))
    )
    return is_within_tolerance(Network(directory, config).embed_windows(checks), expected)


def _calibrate_ranges(
    directory: Path,
    weights: Weights,
    config: ModelConfig,
    samples: Sequence[Window],
    checks: Sequence[Window],
) -> tuple[dict[str, Vectors], Vectors]:
    """Return each site's range over `samples`, and the float32 embeddings of `checks`."""
    directory.mkdir()
    graph = Graph(directory)
    arithmetic = FloatArithmetic(graph)
    outputs = build_transformer(config, weights, arithmetic)
    for tensor in arithmetic.sites.values():
        for operator in ("ReduceMin", "ReduceMax"):
            outputs.append(graph.add_node(operator, tensor, np.array([0]), keepdims=0))
    _write_graph(directory, graph, outputs)
    network = Network(directory, config, lean=True)
    batches = network.run_batches(samples, lambda results, lengths: results[2:])
    extrema = np.array([results for _, results in batches])  # (batches, 2 * sites, channels)
    ranges = np.stack([extrema[:, 0::2].min(axis=0), extrema[:, 1::2].max(axis=0)], axis=1)
    expected = network.embed_windows(checks)
    del network  # it has the weights file open
    shutil.rmtree(directory)
    return dict(zip(arithmetic.sites, ranges, strict=True)), expected


def _write_graph(directory: Path, graph: Graph, outputs: Sequence[str]) -> None:
    (directory / "graph.onnx").write_bytes(graph.serialize(INPUTS, outputs))


def _read_texts(name: str) -> list[str]:
    return (files(__package__) / "data" / name).read_text(encoding="utf-8").splitlines()
