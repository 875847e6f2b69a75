"""A sentence-transformers model under torch, trainable in full or through LoRA."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import logging

from lexprism.analysis.outcomes import Indices
from lexprism.encoders import Encoder, l2_normalize
from lexprism.encoders.hub import PRIVATE_CACHE
from lexprism.encoders.loading import choose_device
from lexprism.progress import track_progress

RANK = 16
_MAX_MICROBATCH_TOKENS = 2048
_WEIGHT_FILES = ("*.safetensors*", "*.bin*", "*.h5", "*.msgpack", "*.ot", "*onnx", "openvino")


class LoraLinear(nn.Module):
    """A frozen linear layer plus a low-rank update, which starts at zero."""

    def __init__(self, layer: nn.Linear, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.layer = layer
        # Cast once, since autocast would cast frozen weights at every step.
        self.weight = layer.weight.to(dtype)
        self.bias = None if layer.bias is None else layer.bias.to(dtype)
        down = torch.randn(layer.in_features, rank) * layer.in_features**-0.5
        self.down = nn.Parameter(down.to(self.weight.device), rank > 0)
        self.up = nn.Parameter(self.down.new_zeros(rank, layer.out_features), rank > 0)

    def forward(self, states: Tensor) -> Tensor:
        """Map (..., in) to (..., out)."""
        flat = states.flatten(0, -2).to(self.weight.dtype)
        result = nn.functional.linear(flat, self.weight, self.bias)
        if self.up.numel():
            result.addmm_(flat @ self.down, self.up.to(flat.dtype))
        return result.unflatten(0, states.shape[:-1])  # type: ignore[no-untyped-call,no-any-return]


class Network:
    """Embeds texts with gradients, on a GPU if there is one, and in bf16 where that is native."""

    def __init__(self, encoder: Encoder, *, use_lora: bool) -> None:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self._encoder = encoder
        self._model = SentenceTransformer(
            str(encoder.folder), local_files_only=True, device=choose_device()
        ).float()
        self._model.eval()  # dropout would add noise to the distance from the original embedding
        self._model.requires_grad_(False)
        self.device = self._model.device
        self.max_tokens = int(self._model.max_seq_length or 512)
        self._use_bf16 = _supports_bf16(self.device)
        self._transformer = cast("PreTrainedModel", self._model[0].auto_model)
        if use_lora:
            self._insert_lora()
        else:
            self._transformer.requires_grad_(True)
        self.parameters = [weight for weight in self._model.parameters() if weight.requires_grad]

    def __call__(self, texts: Sequence[str]) -> Tensor:
        """Return unit vectors (texts, dimension)."""
        features = {
            name: value.to(self.device) if isinstance(value, Tensor) else value
            for name, value in self._model.preprocess(list(texts)).items()
        }
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._use_bf16):
            vectors = self._model(features)["sentence_embedding"]
        return nn.functional.normalize(vectors.float(), dim=1)

    def count_tokens(self, texts: Sequence[str]) -> Indices:
        """Return each text's token count, up to `max_tokens`."""
        encoded = self._model.tokenizer(list(texts), truncation=True, max_length=self.max_tokens)
        return np.array([len(token_ids) for token_ids in encoded["input_ids"]])

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Tensor:
        """Return the embeddings of any number of texts, without gradients."""
        token_counts = self.count_tokens(texts)
        order, parts = np.argsort(token_counts, kind="stable"), []
        with track_progress("Embedding texts", len(texts)) as advance:
            for rows in split_microbatches(order, token_counts):
                parts.append(self([texts[row] for row in rows]))
                advance(len(rows))
        return torch.cat(parts)[np.argsort(order)]

    def embed_original(self, texts: Sequence[str]) -> Tensor:
        """Return what `embed` returns before training, through the faster inference back end."""
        return torch.tensor(l2_normalize(self._encoder.embed(texts)), device=self.device)

    @torch.no_grad()
    def save(self, directory: Path) -> None:
        """Write a copy of the source directory with the tuned weights, with LoRA merged in."""
        for name, part in list(self._transformer.named_modules()):
            if isinstance(part, LoraLinear):
                part.layer.weight += (part.down @ part.up).T
                self._transformer.set_submodule(name, part.layer)
        self._copy_source(directory)
        self._transformer.save_pretrained(directory)

    def _insert_lora(self) -> None:
        dtype = torch.bfloat16 if self._use_bf16 else torch.float32
        stacks = [part for part in self._transformer.modules() if isinstance(part, nn.ModuleList)]
        layers = max(stacks, key=len)
        for index, layer in enumerate(layers):
            # Freezing the lowest third saves its backward pass.
            rank = RANK if index >= len(layers) // 3 else 0
            for name, part in list(layer.named_modules()):
                if isinstance(part, nn.Linear):
                    layer.set_submodule(name, LoraLinear(part, rank, dtype))

    def _copy_source(self, directory: Path) -> None:
        source = self._encoder.folder
        ignore = shutil.ignore_patterns(*_WEIGHT_FILES, "README.md", ".*", PRIVATE_CACHE)
        shutil.copytree(
            source,
            directory,
            ignore=lambda parent, names: ignore(parent, names) if Path(parent) == source else (),
            copy_function=shutil.copyfile,
        )
        (directory / PRIVATE_CACHE).mkdir()


def split_microbatches(rows: Indices, token_counts: Indices) -> list[Indices]:
    """Split `rows`, sorted by token count, so that each part's padded size is bounded."""
    starts = [0]
    for end, row in enumerate(rows):
        if end > starts[-1] and (end + 1 - starts[-1]) * token_counts[row] > _MAX_MICROBATCH_TOKENS:
            starts.append(end)
    return np.split(rows, starts[1:])


def _supports_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Emulated bf16 is slower than fp32.
    native_flags = ("avx512_bf16", "amx_bf16", "bf16")
    return device.type == "cpu" and any(map(torch.cpu.get_capabilities().get, native_flags))
