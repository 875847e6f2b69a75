"""The back end for a user's own object with an `embed` method."""

import secrets
import tempfile
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from lexprism.encoders.protocol import Encoder, TextEncoder, TokenEmbeddings, Vectors
from lexprism.encoders.tokenizer import Window
from lexprism.errors import ModelError
from lexprism.storage import compute_fingerprint


class WholeTextSplitter:
    """Makes each text one window, with a placeholder id per whitespace-separated word."""

    max_tokens = 2**31 - 1
    special_tokens = 0

    def knows(self, symbol: str) -> bool:
        """Return False: the vocabulary is unknown, so emoji are passed by name."""
        return False

    def cut(self, texts: Sequence[str], offsets: bool = False) -> list[Window]:
        """Return one window per text."""
        return [Window(text, np.zeros(len(text.split()), np.int32)) for text in texts]

    def windows(self, texts: Sequence[str], offsets: bool = False) -> list[list[Window]]:
        """Return a list of one window per text."""
        return [[window] for window in self.cut(texts)]


class CustomEncoder(Encoder):
    """Wraps a `TextEncoder`. Results derived from it never enter the shared cache."""

    def __init__(self, model: TextEncoder) -> None:
        self.model = model
        self.tokenizer = WholeTextSplitter()
        self._instance_key = secrets.token_hex(12)
        # Without a declared identity, nothing shows that two objects compute the same vectors.
        declared = getattr(model, "identity", None)
        key = declared if declared and isinstance(declared, str) else self._instance_key
        self.identity = compute_fingerprint("custom", self.name, key)

    @cached_property
    def dimension(self) -> int:  # type: ignore[override]
        return int(self._call_model(["text"]).shape[1])

    @property
    def name(self) -> str:
        return type(self.model).__qualname__

    @property
    def revision(self) -> str:
        return self.identity

    @property
    def folder(self) -> Path:
        raise ModelError(
            f"This operation needs a model's files, but {self.name} is a custom encoder. "
            "Pass a Hugging Face name or a model directory as the model."
        )

    @property
    def cache(self) -> Path:
        return Path(_create_temporary_directory().name) / self._instance_key

    def embed_windows(self, windows: Sequence[Window]) -> Vectors:
        if not windows:
            return np.empty((0, self.dimension), np.float32)
        vectors = self._call_model([window.text for window in windows])
        if vectors.shape[1] != self.dimension:
            raise ModelError(
                f"{self.name}.embed returned {vectors.shape[1]} dimensions in one call "
                f"and {self.dimension} in another."
            )
        return vectors

    def embed_window_tokens(self, windows: Sequence[Window]) -> list[TokenEmbeddings]:
        raise ModelError(
            f"This operation needs token vectors, but the custom encoder {self.name} embeds whole "
            "texts only. Pass a Hugging Face name or a model directory as the model."
        )

    def _call_model(self, texts: list[str]) -> Vectors:
        result = self.model.embed(texts)
        expected = f"Expected an array of finite numbers with shape ({len(texts)}, dimension)."
        try:
            vectors = np.asarray(result, np.float32).copy()  # the model may reuse its buffer
        except (TypeError, ValueError, RuntimeError) as error:
            raise ModelError(
                f"{self.name}.embed returned an invalid {type(result).__name__}. {expected}"
            ) from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
            raise ModelError(f"{self.name}.embed returned shape {vectors.shape}. {expected}")
        if not np.isfinite(vectors).all():
            raise ModelError(f"{self.name}.embed returned NaN or infinity. {expected}")
        return vectors


@cache
def _create_temporary_directory() -> tempfile.TemporaryDirectory[str]:
    """Create a private directory that is deleted when the process exits."""
    return tempfile.TemporaryDirectory(prefix="lexprism-", ignore_cleanup_errors=True)
