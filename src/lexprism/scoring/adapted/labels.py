"""Adjusts a category's direction to labelled texts."""

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors

_PENALTY = 2.0
_MIN_PRIOR_SLOPE = 0.02  # per standard deviation, so that a definition never stops counting


def fit_directions(
    priors: Vectors, embeddings: Vectors, labels: NDArray[np.floating], penalty: float = _PENALTY
) -> Vectors:
    """Return directions fitted by ridge regression that shrinks toward multiples of `priors`.

    Args:
        priors: The directions of the definitions (categories, d), as anchors hold them.
        embeddings: The labelled texts' embeddings (texts, d).
        labels: Values from 0 to 1 (texts, categories).
        penalty: The ridge penalty.
    """
    inputs, targets = embeddings - embeddings.mean(axis=0), labels - labels.mean(axis=0)
    prior_scores = inputs @ priors.T
    slopes = (prior_scores * targets).sum(axis=0) / (np.square(prior_scores).sum(axis=0) + 1e-9)
    slopes = np.maximum(slopes, _MIN_PRIOR_SLOPE)
    gram = inputs.T @ inputs + penalty * np.eye(inputs.shape[1])
    corrections = np.linalg.solve(gram, inputs.T @ (targets - prior_scores * slopes)).T
    return np.asarray(priors * slopes[:, None] + corrections, np.float32)
