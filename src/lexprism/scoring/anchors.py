"""Anchors: the vectors that represent categories. Scoring is one matrix product with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexprism.encoders import Vectors
from lexprism.storage import Arrays
from lexprism.threads import limit_blas_threads

_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Anchors:
    """`vectors` (categories * centroids, d), grouped by category, and `offsets` (categories,).

    A score is the highest product of a category's vectors with the embedding, plus its offset.

    >>> Anchors(np.eye(2, dtype="f"), np.ones(2, "f")).apply(np.array([[0.0, 3.0]])).tolist()
    [[1.0, 4.0]]
    """

    vectors: Vectors
    offsets: Vectors

    @property
    def centroids(self) -> int:
        """The number of vectors per category."""
        return len(self.vectors) // len(self.offsets)

    @limit_blas_threads()
    def apply(self, embeddings: Vectors) -> Vectors:
        """Return the scores (n, categories) of `embeddings` (n, d)."""
        scores = np.empty((len(embeddings), len(self.offsets)), np.float32)
        for start in range(0, len(embeddings), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            products = embeddings[rows] @ self.vectors.T
            if self.centroids > 1:
                products = products.reshape(len(products), -1, self.centroids).max(axis=2)
            scores[rows] = products + self.offsets
        return scores

    def select(self, columns: Sequence[int]) -> Anchors:
        """Return the anchors of the categories at `columns`."""
        grouped = self.vectors.reshape(len(self.offsets), self.centroids, -1)[list(columns)]
        return Anchors(grouped.reshape(-1, self.vectors.shape[1]), self.offsets[list(columns)])

    def extend(self, other: Anchors) -> Anchors:
        """Return these categories followed by those of `other`."""
        return Anchors(
            np.concatenate([self.vectors, other.vectors]),
            np.concatenate([self.offsets, other.offsets]),
        )

    def to_arrays(self) -> Arrays:
        """Return the anchors as named arrays, for storage."""
        return {"vectors": self.vectors, "offsets": self.offsets}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Anchors:
        """Invert `to_arrays`."""
        return cls(arrays["vectors"], arrays["offsets"])
