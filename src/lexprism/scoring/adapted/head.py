"""The head: from an encoder's pooled layers to a sentence's embedding.

An embedding is the activations of the concept units, each from 0 to 1, followed by a unit vector
in the topic space.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors, l2_normalize
from lexprism.storage import Arrays
from lexprism.threads import limit_blas_threads


@dataclass(frozen=True)
class Projection:
    """`weights` (features, concepts + topics) apply to standardized features."""

    feature_mean: Vectors
    feature_scale: Vectors
    weights: Vectors
    concept_bias: Vectors

    @limit_blas_threads()
    def apply(self, pooled: Vectors) -> Vectors:
        """Return the embeddings (n, concepts + topics) of `pooled` (n, features)."""
        embeddings = np.asarray((pooled - self.feature_mean) * self.feature_scale @ self.weights)
        concepts, topics = np.split(embeddings, [len(self.concept_bias)], axis=1)
        concepts[:] = 0.5 + 0.5 * np.tanh((concepts + self.concept_bias) / 2)  # the sigmoid
        topics[:] = l2_normalize(topics)
        return embeddings


@dataclass(frozen=True)
class Moments:
    """The `mean` (d,) of some embeddings, and a `factor` (rank, d) of their covariance."""

    mean: Vectors
    factor: Vectors

    @classmethod
    def from_embeddings(cls, embeddings: Vectors) -> Moments:
        """Return the moments of `embeddings` (n, d)."""
        mean = embeddings.mean(axis=0)
        factor = np.linalg.qr((embeddings - mean) / np.sqrt(len(embeddings)), mode="r")
        return cls(mean, factor.astype(np.float32))

    def mix(self, other: Moments, other_share: float) -> Moments:
        """Return the moments of a mixture in which `other` has the weight `other_share`."""
        share, gap = 1 - other_share, other.mean - self.mean
        factors = [
            share**0.5 * self.factor,
            other_share**0.5 * other.factor,
            (share * other_share) ** 0.5 * gap[None],
        ]
        return Moments(self.mean + other_share * gap, np.concatenate(factors))

    def compute_deviations(self, directions: NDArray[np.floating]) -> Vectors:
        """Return the standard deviation of the embeddings along each of `directions` (n, d)."""
        return np.asarray(np.linalg.norm(directions @ self.factor.T, axis=1) + 1e-9, np.float32)


@dataclass(frozen=True)
class Head:
    """What `contrast` has learned for one encoder.

    Attributes:
        projection: Turns pooled layers into embeddings.
        background: The moments of the background's embeddings.
        kind_means: The mean embedding (3, d) of a term, an example sentence and a description.
        prototypes: Each concept's direction in the topic space (concepts, topics).
        mixer: The parameters of the mapping from definitions to anchors.
        builtin_directions: The directions of built-in categories, by `hash_definition`.
    """

    projection: Projection
    background: Moments
    kind_means: Vectors
    prototypes: Vectors
    mixer: Arrays
    builtin_directions: dict[bytes, Vectors] = field(default_factory=dict)

    def to_arrays(self) -> Arrays:
        """Return the head as named arrays, for storage."""
        keys, directions = self.builtin_directions, [*self.builtin_directions.values()]
        return {
            **vars(self.projection),
            "background_mean": self.background.mean,
            "background_factor": self.background.factor,
            "kind_means": self.kind_means,
            "prototypes": self.prototypes,
            **{f"mixer.{name}": array for name, array in self.mixer.items()},
            "builtin_keys": np.frombuffer(b"".join(keys), np.uint8),
            "builtin_directions": np.reshape(directions, (-1, len(self.background.mean))),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Head:
        """Invert `to_arrays`."""
        floats = {name: np.asarray(array, np.float32) for name, array in arrays.items()}
        directions = floats["builtin_directions"]
        keys = np.split(arrays["builtin_keys"], len(directions)) if len(directions) else []
        return cls(
            Projection(*(floats[name] for name in Projection.__dataclass_fields__)),
            Moments(floats["background_mean"], floats["background_factor"]),
            floats["kind_means"],
            floats["prototypes"],
            {name[6:]: array for name, array in floats.items() if name.startswith("mixer.")},
            {key.tobytes(): direction for key, direction in zip(keys, directions, strict=True)},
        )
