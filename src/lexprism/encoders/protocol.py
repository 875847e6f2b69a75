"""The encoder interfaces and their result types."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexprism.encoders.hub import ModelFiles
from lexprism.encoders.tokenizer import Window, WindowSplitter

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class TokenEmbeddings:
    """The token `vectors` (tokens, d) and character `offsets` (tokens, 2) of one text.

    Special tokens have empty spans. `middle` (tokens, hidden size) is the output of the layer
    `get_middle_layer`, where a token's vector depends less on its context.
    """

    vectors: Vectors
    offsets: NDArray[np.int64]
    middle: Vectors

    def span(self, start: int, end: int, *, middle: bool = False) -> Vectors:
        """Return the mean vector of the tokens that overlap a character span, or zeros."""
        starts, ends = self.offsets.T
        overlap_mask = np.maximum(starts, start) < np.minimum(ends, end)
        total: Vectors = (self.middle if middle else self.vectors)[overlap_mask].sum(axis=0)
        return total / np.float32(max(overlap_mask.sum(), 1))


class TextEncoder(Protocol):
    """The interface of a custom encoder, for `Scorer(model=...)` and `load_encoder`.

    An optional string attribute `identity` declares that instances with the same value compute
    the same vectors, so that stored embeddings can be reused.

    >>> from lexprism.encoders import load_encoder
    >>> class VowelEncoder:
    ...     def embed(self, texts):
    ...         return [[text.count(vowel) for vowel in "aeiou"] for text in texts]
    >>> load_encoder(VowelEncoder()).dimension
    5
    """

    def embed(self, texts: list[str], /) -> ArrayLike:
        """Return one vector per text, with shape (texts, dimension)."""


class Encoder(ABC):
    """A loaded encoder. A back end supplies the attributes and the two window methods.

    `identity` covers everything that determines the vectors, for use in cache keys.
    """

    files: ModelFiles
    identity: str
    dimension: int
    tokenizer: WindowSplitter

    @abstractmethod
    def embed_windows(self, windows: Sequence[Window]) -> Vectors:
        """Return vectors (windows, d), pooled and normalised as the model specifies."""

    @abstractmethod
    def embed_window_tokens(self, windows: Sequence[Window]) -> list[TokenEmbeddings]:
        """Return the token vectors of windows that have offsets."""

    @property
    def name(self) -> str:
        """The model's full Hub name, or its directory."""
        return self.files.name

    @property
    def revision(self) -> str:
        """The model's Hub commit, or a digest of its directory."""
        return self.files.revision

    @property
    def folder(self) -> Path:
        """The directory of the model's files."""
        return self.files.directory

    @property
    def cache(self) -> Path | None:
        """The cache `root` for results of this encoder; None means the shared cache."""
        return self.files.cache

    @property
    def max_tokens(self) -> int:
        """The maximum number of tokens in a window."""
        return self.tokenizer.max_tokens

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return vectors (texts, d), truncating at `max_tokens`, unlike `embed_documents`."""
        return self.embed_windows(self.tokenizer.cut([text.strip() for text in texts]))

    def embed_tokens(self, texts: Sequence[str]) -> list[TokenEmbeddings]:
        """Return each text's token vectors, truncated at `max_tokens`."""
        return self.embed_window_tokens(self.tokenizer.cut(texts, offsets=True))


def get_middle_layer(layer_count: int) -> int:
    """Return the number of the layer whose output is `TokenEmbeddings.middle`."""
    return layer_count * 5 // 12


def l2_normalize(vectors: NDArray[np.floating]) -> Vectors:
    """Scale vectors to length 1 along the last axis. Zero vectors stay zero.

    >>> l2_normalize(np.array([[3.0, 4.0], [0.0, 0.0]])).round(1).tolist()[1]
    [0.0, 0.0]
    """
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(length, 1e-12), np.float32)
