"""The tensors of a BERT, RoBERTa or MPNet checkpoint, with an adapter merged in."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from lexprism.encoders.adapter import Adapter
from lexprism.encoders.protocol import Vectors
from lexprism.errors import ModelError, format_names

_BERT_NAMES = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_MPNET_NAMES = ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm")
_LEGACY_NAMES = {"gamma": "weight", "beta": "bias"}


class Linear(NamedTuple):
    """`x @ weight.T + bias`, with weight (outputs, inputs); or a LayerNorm's scale and shift."""

    weight: Vectors
    bias: Vectors

    def add_bias(self, shift: Vectors | float) -> Linear:
        """Return this layer with `shift` added to its output."""
        return Linear(self.weight, np.asarray(self.bias + shift, np.float32))


class LayerWeights(NamedTuple):
    """The parameters of one transformer layer."""

    query: Linear
    key: Linear
    value: Linear
    attention_output: Linear
    attention_norm: Linear
    intermediate: Linear
    output: Linear
    output_norm: Linear


class Weights:
    """A checkpoint's tensors, by name without the architecture prefix, read on demand."""

    def __init__(self, directory: Path, adapter: Adapter | None = None) -> None:
        self._path = directory / "model.safetensors"
        self._adapter = adapter
        try:
            with safe_open(self._path, "numpy") as file:
                self._names = {_normalize_name(name): name for name in file.keys()}  # noqa: SIM118
        except SafetensorError as error:
            raise ModelError(
                f"{self._path} is damaged ({error}). Delete the model and download it again."
            ) from error
        if adapter and (unknown := sorted(adapter.targets.keys() - self._names.keys())):
            raise ModelError(
                f"The adapter {adapter.path} does not fit the model in {directory}, "
                f"which has no tensor {format_names(unknown, 3)}."
            )

    def read_tensor(self, name: str) -> Vectors:
        """Return one tensor in float32."""
        if name not in self._names:
            raise ModelError(f"{self._path} does not match its config.json: it has no {name}.")
        with safe_open(self._path, "numpy") as file:
            tensor = np.asarray(file.get_tensor(self._names[name]), np.float32)
        return self._adapter.apply_updates(name, tensor) if self._adapter else tensor

    def read_linear(self, name: str) -> Linear:
        """Return `NAME.weight` and `NAME.bias`."""
        return Linear(self.read_tensor(f"{name}.weight"), self.read_tensor(f"{name}.bias"))

    def read_layer(self, index: int) -> LayerWeights:
        """Return the transformer layer at `index`, from 0."""
        prefix = f"encoder.layer.{index}"
        is_mpnet = f"{prefix}.attention.attn.q.weight" in self._names
        names = [f"attention.{name}" for name in (_MPNET_NAMES if is_mpnet else _BERT_NAMES)]
        names += ["intermediate.dense", "output.dense", "output.LayerNorm"]
        return LayerWeights(*(self.read_linear(f"{prefix}.{name}") for name in names))

    def read_word_embeddings(self) -> Vectors:
        """Return the table of shape (vocabulary, d)."""
        return self.read_tensor("embeddings.word_embeddings.weight")

    def read_position_embeddings(self) -> Vectors:
        """Return the table of shape (positions, d), with token type 0 added if there is one."""
        table = self.read_tensor("embeddings.position_embeddings.weight")
        if (name := "embeddings.token_type_embeddings.weight") in self._names:
            table = table + self.read_tensor(name)[0]
        return table

    def read_attention_bias(self, max_tokens: int) -> Vectors | None:
        """Return MPNet's relative position bias (1, heads, max_tokens, max_tokens), or None."""
        if (name := "encoder.relative_attention_bias.weight") not in self._names:
            return None
        positions = np.arange(max_tokens)
        buckets = _compute_buckets(positions[None] - positions[:, None])
        return self.read_tensor(name)[buckets].transpose(2, 0, 1)[None]


def _normalize_name(name: str) -> str:
    parts = name.split(".")
    if parts[0] in ("bert", "roberta", "mpnet"):
        del parts[0]
    return ".".join(_LEGACY_NAMES.get(part, part) for part in parts)


def _compute_buckets(offset: NDArray[np.int64]) -> NDArray[np.int64]:
    """Map offsets to 16 buckets per direction: one per distance below 8, then two per doubling."""
    distance = np.abs(offset)
    log_bucket = np.minimum(2 + np.floor(np.log2(np.maximum(distance, 1) ** 2)), 15)
    return np.asarray(np.where(distance < 8, distance, log_bucket) + 16 * (offset > 0), np.int64)
