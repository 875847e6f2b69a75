"""The GPU back end: BERT, RoBERTa and MPNet in torch, on packed token ids.

Linear layers run on the real tokens of a batch only. Padding exists inside attention alone.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from lexprism.encoders.adapter import Adapter
from lexprism.encoders.config import ModelConfig
from lexprism.encoders.hub import ModelFiles
from lexprism.encoders.protocol import Encoder, TokenEmbeddings, Vectors, get_middle_layer
from lexprism.encoders.tokenizer import Tokenizer, Window, load_tokenizer
from lexprism.encoders.weights import LayerWeights, Linear, Weights
from lexprism.errors import ModelError
from lexprism.progress import track_progress
from lexprism.storage import compute_fingerprint

MAX_BATCH_TOKENS = 32_768  # including padding; about 1 GB of activations in float16
_MAX_CALL_WINDOWS = 16_384  # bounds the device memory that results take
# cuDNN's kernel is excluded, because it builds a new plan for each input shape.
_ATTENTION_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

type Parameters = tuple[Tensor, Tensor]


class TokenBatch:
    """The concatenated token ids of the windows at `rows`, with indexes to pad and unpad them."""

    def __init__(
        self,
        all_windows: Sequence[Window],
        rows: NDArray[np.intp],
        config: ModelConfig,
        device: str,
    ) -> None:
        windows = [all_windows[row] for row in rows.tolist()]
        lengths = np.array([len(window.ids) for window in windows])
        ids = np.concatenate([window.ids for window in windows])
        self.ends = lengths.cumsum()
        columns = np.arange(lengths.max())
        valid_mask = columns < lengths[:, None]
        self.rows, self.ids, self.positions, self.valid_mask, self.pad_index, self.unpad_index = (
            torch.from_numpy(array).to(device)
            for array in (
                rows,
                ids,
                config.compute_positions(ids, lengths),
                valid_mask,  # (windows, longest)
                (self.ends - lengths)[:, None] + columns * valid_mask,
                np.flatnonzero(valid_mask),
            )
        )


class GpuEncoder(Encoder):
    """A model on a torch device. `precision="fast"` selects float16, except on the CPU."""

    tokenizer: Tokenizer

    def __init__(
        self,
        files: ModelFiles,
        config: ModelConfig,
        precision: str,
        device: str,
        adapter: Adapter | None = None,
    ) -> None:
        self.files = files
        self.dimension = config.dimension
        self.tokenizer = load_tokenizer(files.directory, config)
        dtype = "float16" if precision == "fast" and device != "cpu" else "float32"
        # Both torch back ends compute the same vectors, so they share one identity.
        self.identity = compute_fingerprint(
            files.revision, "sentence-transformers", dtype, *([adapter.digest] if adapter else [])
        )
        self._config, self._device, self._dtype = config, device, getattr(torch, dtype)
        weights = Weights(files.directory, adapter)
        try:
            self._words = self._upload(weights.read_word_embeddings())
            self._positions = self._upload(weights.read_position_embeddings())
            self._norm = self._upload_linear(weights.read_linear("embeddings.LayerNorm"))
            bias = weights.read_attention_bias(config.max_tokens)
            self._attention_bias = None if bias is None else self._upload(bias)
            self._layers = [
                self._upload_layer(weights.read_layer(index)) for index in range(config.layer_count)
            ]
        except (RuntimeError, AssertionError) as error:  # torch asserts on a build without CUDA
            reason = str(error).strip().partition("\n")[0]
            raise ModelError(f"Cannot load the model {files.name} on {device}: {reason}") from error

    @torch.inference_mode()
    def embed_windows(self, windows: Sequence[Window]) -> Vectors:
        if len(windows) > _MAX_CALL_WINDOWS:
            starts = range(0, len(windows), _MAX_CALL_WINDOWS)
            return np.concatenate(
                [self.embed_windows(windows[start : start + _MAX_CALL_WINDOWS]) for start in starts]
            )
        # Results stay on the device until the end, so the host builds a batch while one runs.
        shape = (len(windows), self.dimension)
        vectors = torch.empty(shape, dtype=torch.float32, device=self._device)
        for batch in self._iter_batches(windows):
            vectors[batch.rows] = self._pool_tokens(self._run_layers(batch)[0], batch)
        return self._download(vectors)

    @torch.inference_mode()
    def embed_window_tokens(self, windows: Sequence[Window]) -> list[TokenEmbeddings]:
        results = {}
        for batch in self._iter_batches(windows):
            tokens, middle = (
                np.split(self._download(output), batch.ends[:-1])
                for output in self._run_layers(batch)
            )
            for index, row in enumerate(batch.rows.tolist()):
                offsets = np.asarray(windows[row].offsets)
                results[row] = TokenEmbeddings(
                    tokens[index][:, : self.dimension], offsets, middle[index][:, : self.dimension]
                )
        return [results[row] for row in range(len(windows))]

    def _iter_batches(self, windows: Sequence[Window]) -> Iterator[TokenBatch]:
        lengths = np.array([len(window.ids) for window in windows], np.int64)
        order = np.argsort(-lengths, kind="stable")
        with track_progress("Encoding", total=len(windows)) as advance:
            while len(order):
                rows, order = np.split(order, [max(1, MAX_BATCH_TOKENS // int(lengths[order[0]]))])
                yield TokenBatch(windows, rows, self._config, self._device)
                advance(len(rows))

    def _run_layers(self, batch: TokenBatch) -> tuple[Tensor, Tensor]:
        """Return the token vectors (tokens, dimension) and the middle layer's (tokens, d)."""
        config = self._config
        window_count, length = batch.valid_mask.shape
        mask = torch.where(batch.valid_mask, 0.0, -torch.inf).to(self._dtype)[:, None, None]
        if self._attention_bias is not None:
            mask = mask + self._attention_bias[:, :, :length, :length]
        x = self._normalize(self._words[batch.ids] + self._positions[batch.positions], self._norm)
        hidden_states = [x]
        for qkv, projection, attention_norm, intermediate, output, output_norm in self._layers:
            padded = functional.linear(x, *qkv)[batch.pad_index]
            q, k, v = padded.view(window_count, length, 3, config.heads, -1).permute(2, 0, 3, 1, 4)
            with sdpa_kernel(_ATTENTION_KERNELS):
                heads = functional.scaled_dot_product_attention(q, k, v, mask)
            heads = heads.transpose(1, 2).reshape(window_count * length, -1)[batch.unpad_index]
            x = self._normalize(x + functional.linear(heads, *projection), attention_norm)
            activations = functional.gelu(functional.linear(x, *intermediate))
            x = self._normalize(x + functional.linear(activations, *output), output_norm)
            hidden_states.append(x)
        tokens = torch.cat([hidden_states[number] for number in config.output_layers], dim=1)
        return tokens, hidden_states[get_middle_layer(config.layer_count)]

    def _pool_tokens(self, tokens: Tensor, batch: TokenBatch) -> Tensor:
        if self._config.pooling == "cls":
            pooled = tokens[batch.pad_index[:, 0]].float()
        else:
            mask = batch.valid_mask[:, :, None]
            pooled = (tokens[batch.pad_index] * mask).sum(1, dtype=torch.float32) / mask.sum(1)
        return (functional.normalize(pooled) if self._config.normalize else pooled)[
            :, : self.dimension
        ]

    def _normalize(self, x: Tensor, norm: Parameters) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *norm, eps=self._config.epsilon)

    def _download(self, vectors: Tensor) -> Vectors:
        if not vectors.isfinite().all():
            raise ModelError(
                f"{self.name} produced non-finite vectors in {self._dtype}. Use precision 'exact'."
            )
        return vectors.float().cpu().numpy()

    def _upload(self, array: Vectors) -> Tensor:
        return torch.tensor(array).to(self._device, self._dtype)

    def _upload_linear(self, layer: Linear) -> Parameters:
        return self._upload(layer.weight), self._upload(layer.bias)

    def _upload_layer(self, layer: LayerWeights) -> list[Parameters]:
        """Upload a layer, with its query, key and value projections fused into one."""
        qkv = Linear(*map(np.concatenate, zip(layer.query, layer.key, layer.value, strict=True)))
        return [self._upload_linear(linear) for linear in (qkv, *layer[3:])]
