"""Embeddings of texts of any length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders.protocol import Encoder, TokenEmbeddings, Vectors


@dataclass(frozen=True)
class Embeddings:
    """The `vectors` (texts, d) of texts, with each text's count of `tokens` and `windows`.

    A missing text has a row of NaN, and counts of 0.
    """

    vectors: Vectors
    tokens: NDArray[np.int64]
    windows: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: slice | Sequence[int] | NDArray[np.generic]) -> Embeddings:
        return Embeddings(self.vectors[rows], self.tokens[rows], self.windows[rows])  # type: ignore[index]


def embed_documents(encoder: Encoder, texts: Sequence[str | None]) -> Embeddings:
    """Embed each text as the mean of its windows, weighted by token count.

    Args:
        encoder: The result of `load_encoder`.
        texts: Texts, with None for a missing one. A repeated text is encoded once.

    >>> from lexprism.encoders import load_encoder
    >>> encoder = load_encoder("all-MiniLM-L6-v2")
    >>> embed_documents(encoder, ["It rained. " * 100, None]).windows.tolist()
    [2, 0]
    """
    unique_texts = [text for text in dict.fromkeys(texts) if text is not None]
    groups = encoder.tokenizer.windows(unique_texts)
    windows = [window for group in groups for window in group]
    window_counts = np.array([len(group) for group in groups], np.int64)
    starts = window_counts.cumsum() - window_counts
    lengths = np.array([len(window.ids) for window in windows], np.int64)
    lengths -= encoder.tokenizer.special_tokens
    window_vectors = encoder.embed_windows(windows)
    if len(windows) == len(unique_texts) == len(texts):  # avoid copies in the common case
        return Embeddings(window_vectors, lengths, window_counts)
    vectors = window_vectors[starts]
    for row in np.flatnonzero(window_counts > 1):
        span = slice(starts[row], starts[row] + window_counts[row])
        weights = np.maximum(lengths[span], 1e-6)
        vectors[row] = np.average(window_vectors[span], axis=0, weights=weights)
    # Append one row, at index -1, for all missing texts.
    table = Embeddings(
        np.vstack([vectors, np.full((1, encoder.dimension), np.nan, np.float32)]),
        np.append(np.add.reduceat(lengths, starts), 0),
        np.append(window_counts, 0),
    )
    rows: dict[str | None, int] = {text: row for row, text in enumerate(unique_texts)}
    return table[np.array([rows.get(text, -1) for text in texts], np.int64)]


def embed_document_tokens(encoder: Encoder, texts: Sequence[str]) -> list[TokenEmbeddings]:
    """Return the token vectors of each whole text. A token's context is its window.

    Args:
        encoder: The result of `load_encoder`.
        texts: Texts of any length.

    >>> from lexprism.encoders import load_encoder
    >>> embed_document_tokens(load_encoder("all-MiniLM-L6-v2"), ["It rained."])[0].vectors.shape
    (5, 384)
    """
    groups = encoder.tokenizer.windows(texts, offsets=True)
    results = iter(encoder.embed_window_tokens([window for group in groups for window in group]))
    return [_concatenate_tokens([next(results) for _ in group]) for group in groups]


def _concatenate_tokens(parts: list[TokenEmbeddings]) -> TokenEmbeddings:
    return TokenEmbeddings(
        np.concatenate([part.vectors for part in parts]),
        np.concatenate([part.offsets for part in parts]),
        np.concatenate([part.middle for part in parts]),
    )
