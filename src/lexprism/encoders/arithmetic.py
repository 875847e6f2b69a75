"""The encoder's matrix products, in float32 or in 8-bit integers.

No 8-bit scale depends on more than one token, so a text's vector is independent of its batch.
A *site* names the input of a product, whose range is measured by calibration.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders.graph import Graph
from lexprism.encoders.protocol import Vectors
from lexprism.encoders.weights import Linear

_HEADROOM = 1.2  # a channel is clipped at this multiple of its calibrated range
_MAX_WEIGHT = 127
_GELU_MIN = -0.17
_GELU_ZERO_POINT = 24  # GELU's output is nearly all positive
_SPLIT_RATIO = 1 / 48  # extra input channels for outlier splitting, as a fraction of all
_ONE, _ZERO_POINT = np.array(1, np.float32), np.array(128, np.uint8)

type Counts = NDArray[np.int64]


class FloatArithmetic:
    """Products in float32. `sites` maps each site to the tensor to calibrate it on."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.sites: dict[str, str] = {}

    def register_site(self, x: str, site: str) -> None:
        """Record `x` as the tensor that bounds `site`, unless the site has one."""
        self.sites.setdefault(site, x)

    def get_offset(self, site: str) -> Vectors | float:
        """Return the value that must be subtracted from the input at `site`."""
        return 0.0

    def add_embedding(self, table: Vectors, ids: str) -> str:
        """Add a lookup of the rows `ids` in `table`."""
        return self.graph.add_node("Gather", table, ids)

    def add_linear(self, x: str, site: str, *layers: Linear) -> list[str]:
        """Add `layers` on one input (tokens, d) whose channels have bounded ranges."""
        self.register_site(x, site)
        return [self._add_float_product(x, layer) for layer in layers]

    def add_feed_forward(self, x: str, site: str, intermediate: Linear, output: Linear) -> str:
        """Add two linear layers with GELU between them."""
        activations = self.graph.add_node("Gelu", *self.add_linear(x, site, intermediate))
        return self._add_float_product(activations, output)

    def _add_float_product(self, x: str, layer: Linear) -> str:
        op = self.graph.add_node
        return op("Add", op("MatMul", x, layer.weight.T), layer.bias)


class Int8Arithmetic(FloatArithmetic):
    """Products in 8-bit integers. `ranges` has each site's minima and maxima, (2, channels)."""

    def __init__(self, graph: Graph, ranges: Mapping[str, Vectors]) -> None:
        super().__init__(graph)
        self._ranges = ranges

    def get_offset(self, site: str) -> Vectors:
        return np.asarray(self._ranges[site].mean(axis=0))

    def add_embedding(self, table: Vectors, ids: str) -> str:
        op = self.graph.add_node
        return op("Cast", op("Gather", table.astype(np.float16), ids), to=1)

    def add_linear(self, x: str, site: str, *layers: Linear) -> list[str]:
        # Scale each channel to the full 8-bit range and its weights inversely (SmoothQuant with
        # a migration strength of 1).
        op = self.graph.add_node
        low, high = self._ranges[site]
        radius = (high - low) / 2
        scale = np.maximum(radius, 0.1 * np.median(radius) + 1e-9) * np.float32(_HEADROOM / 127)
        scaled_weights = [layer.weight * scale for layer in layers]
        split_counts = _compute_split_counts(np.concatenate(scaled_weights))
        quantized = op("QuantizeLinear", op("Mul", x, 1 / scale), _ONE, _ZERO_POINT)
        duplicates = op("Gather", quantized, _list_duplicates(split_counts)[0], axis=-1)
        quantized = op("Concat", quantized, duplicates, axis=-1)
        offset = self.get_offset(site)
        return [
            self._add_integer_product(
                quantized, _ZERO_POINT, Linear(scaled, bias + weight @ offset), split_counts
            )
            for scaled, (weight, bias) in zip(scaled_weights, layers, strict=True)
        ]

    def add_feed_forward(self, x: str, site: str, intermediate: Linear, output: Linear) -> str:
        op = self.graph.add_node
        # Computing a channel twice is cheaper than copying it afterwards.
        split_counts = _compute_split_counts(output.weight)
        channels = np.append(np.arange(len(split_counts)), _list_duplicates(split_counts)[0])
        extended = Linear(intermediate.weight[channels], intermediate.bias[channels])
        activations = op("Gelu", *self.add_linear(x, site, extended))
        # GELU's output has large outliers, so each token has its own scale.
        maximum = op("ReduceMax", activations, np.array([1]), keepdims=0)
        scale = op("Mul", maximum, np.array(1 / (255 - _GELU_ZERO_POINT), np.float32))
        scale = op("Max", scale, np.array(-_GELU_MIN / _GELU_ZERO_POINT, np.float32))
        zero_point = np.array(_GELU_ZERO_POINT, np.uint8)
        zero_points = op("Expand", zero_point, op("Shape", scale))
        quantized = op("QuantizeLinear", activations, scale, zero_points, axis=0)
        unbiased = Linear(output.weight, 0 * output.bias)
        product = self._add_integer_product(quantized, zero_point, unbiased, split_counts)
        return op("Add", op("Mul", product, op("Unsqueeze", scale, np.array([1]))), output.bias)

    def _add_integer_product(
        self, x: str, zero_point: NDArray[np.uint8], layer: Linear, split_counts: Counts
    ) -> str:
        """Add `layer` on the uint8 input `x`: its channels, followed by their duplicates."""
        maximum = (np.abs(layer.weight) / split_counts.astype(np.float32)).max(axis=1)
        scale = np.maximum(maximum / _MAX_WEIGHT, 1e-20)
        rounded = np.rint(layer.weight / scale[:, None]).astype(np.int32)
        # The k parts (n + i) // k, for i from 0 to k - 1, sum to n exactly.
        channels, ordinals = _list_duplicates(split_counts)
        duplicates = (rounded[:, channels] + ordinals) // split_counts[channels]
        rounded[:, channels] //= split_counts[channels].astype(np.int32)
        weight = np.hstack([rounded.astype(np.int8), duplicates.astype(np.int8)]).T
        inputs = (x, weight, _ONE, scale, zero_point, "", layer.bias)
        return self.graph.add_node("MatMulIntegerToFloat", *inputs, domain="com.microsoft")


def _compute_split_counts(weight: Vectors) -> Counts:
    """Return the number of copies of each input channel that reduces outlier weights most.

    An output's largest weight sets its quantization scale. A channel with k copies needs weights
    only 1/k as large (outlier channel splitting, Zhao et al. 2019).
    """
    magnitude = np.abs(weight)
    counts = np.ones(magnitude.shape[1], np.int64)
    max_channels = magnitude.argmax(axis=1)
    outputs = np.arange(len(magnitude))
    for _ in range(max(1, round(len(counts) * _SPLIT_RATIO))):
        channel = np.bincount(max_channels, magnitude[outputs, max_channels] ** 2).argmax()
        magnitude[:, channel] *= counts[channel] / (counts[channel] + 1)
        counts[channel] += 1
        changed_mask = max_channels == channel
        max_channels[changed_mask] = magnitude[changed_mask].argmax(axis=1)
    return counts


def _list_duplicates(split_counts: Counts) -> tuple[Counts, Counts]:
    """Return each extra input's source channel, and its ordinal (from 1) for that channel."""
    channels = np.repeat(np.arange(len(split_counts)), split_counts - 1)
    return channels, np.arange(len(channels)) - np.searchsorted(channels, channels) + 1
