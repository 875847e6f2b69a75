"""The default back end: lexprism's own graph on ONNX Runtime, without torch."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from lexprism.encoders.adapter import Adapter
from lexprism.encoders.config import ModelConfig
from lexprism.encoders.hub import ModelFiles
from lexprism.encoders.network import Indexes, Network, open_verified_network
from lexprism.encoders.protocol import Encoder, TokenEmbeddings, Vectors
from lexprism.encoders.runtime import open_session
from lexprism.encoders.tokenizer import Tokenizer, Window, load_tokenizer
from lexprism.encoders.weights import Weights
from lexprism.storage import compute_fingerprint, load_cached

# Stored embeddings hold the identity, so increment this only if the vectors change.
_VECTOR_VERSION = 2
_GRAPH_VERSION = 3  # increment on any change to the prepared files


class CpuEncoder(Encoder):
    """A BERT, RoBERTa or MPNet model. Its graph is prepared and opened on first use."""

    tokenizer: Tokenizer

    def __init__(
        self, files: ModelFiles, config: ModelConfig, precision: str, adapter: Adapter | None = None
    ) -> None:
        self.files = files
        self.dimension = config.dimension
        self.tokenizer = load_tokenizer(files.directory, config)
        self._config, self._adapter = config, adapter
        self._try_int8 = precision == "fast" and has_exact_int8_products()
        # Each optional setting enters the identity only where it applies.
        settings = (
            adapter and adapter.digest,
            config.prompt,
            config.truncate_dim,
            config.has_alternate_config,
            self.tokenizer.overrides,
        )
        self.identity = compute_fingerprint(
            files.revision, self._try_int8, _VECTOR_VERSION, *filter(None, settings)
        )

    @cached_property
    def _network(self) -> Network:
        def write_graph(directory: Path) -> None:
            from lexprism.encoders.preparation import prepare_graph

            weights = Weights(self.files.directory, self._adapter)
            prepare_graph(directory, weights, self._config, self.tokenizer, self._try_int8)

        def open_graph(directory: Path) -> Network:
            return open_verified_network(directory, self._config)

        key = f"{self.identity}-{_GRAPH_VERSION}"
        return load_cached("graphs", key, write_graph, open_graph, self.cache)

    def embed_windows(self, windows: Sequence[Window]) -> Vectors:
        if not windows:
            return np.empty((0, self.dimension), np.float32)
        return self._network.embed_windows(windows)

    def embed_window_tokens(self, windows: Sequence[Window]) -> list[TokenEmbeddings]:
        def split_outputs(outputs: list[Vectors], lengths: Indexes) -> list[list[Vectors]]:
            # Copy, because a view of the runtime's buffer would prevent its reuse.
            bounds = lengths.cumsum()[:-1]
            return [np.split(output[:, : self.dimension].copy(), bounds) for output in outputs]

        results = {}
        for rows, (tokens, middle) in self._network.run_batches(windows, split_outputs):
            for index, row in enumerate(rows.tolist()):
                offsets = np.asarray(windows[row].offsets)
                results[row] = TokenEmbeddings(tokens[index], offsets, middle[index])
        return [results[row] for row in range(len(windows))]


@cache
def has_exact_int8_products() -> bool:
    """Return whether uint8 x int8 products are exact. They saturate on x86 without VNNI."""

    def write_probe(path: Path) -> None:
        from lexprism.encoders.graph import Graph

        graph = Graph()
        product = graph.add_node("MatMulInteger", "x", np.full((64, 64), 127, np.int8))
        path.write_bytes(graph.serialize({"x": np.uint8}, [graph.add_node("Cast", product, to=1)]))

    # Cache the probe graph, which avoids importing onnx, but not its result: machines may share
    # a cache.
    session = load_cached("graphs", "probe.onnx", write_probe, open_session)
    (product,) = session.run(None, {"x": np.full((8, 64), 255, np.uint8)})
    return bool((product == 255 * 127 * 64).all())
