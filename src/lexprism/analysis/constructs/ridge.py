"""Ridge regression of labels on embeddings that shrinks toward a multiple of existing scores."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from lexprism.analysis.constructs.measures import Floats, Indices
from lexprism.encoders import Vectors

_PENALTY = 2.5  # relative to the embeddings' total variance
_PRIOR_CORRELATION, _PRIOR_LABEL_COUNT = 0.5, 10  # the belief in a definition before any label
_MIN_CORRELATION = 0.02  # keeps the factor positive, as `Correction` requires


class RidgeFit(NamedTuple):
    """A prediction is `factor` × the existing score + `vector` · the normalized embedding."""

    factor: float
    vector: Floats

    def predict(self, scores: Floats, embeddings: Vectors) -> Floats:
        """Return predictions, up to a constant, from scores (n,) and embeddings (n, d)."""
        return np.asarray(self.factor * scores + embeddings @ self.vector)


def fit_ridge(scores: Floats, embeddings: Vectors, labels: Floats) -> RidgeFit:
    """Fit the factor of `scores` (n,) and the vector of `embeddings` (n, d) to `labels` (n,).

    The factor is a generalized least-squares estimate, shrunk toward `_PRIOR_CORRELATION`.
    """
    if len(labels) < 2 or np.ptp(labels) == 0:
        return RidgeFit(1.0, np.zeros(embeddings.shape[1]))
    inputs = embeddings - embeddings.mean(axis=0, dtype=np.float64)
    score_deviation = float(scores.std()) or 1.0
    targets = np.column_stack(
        [(labels - labels.mean()) / labels.std(), (scores - scores.mean()) / score_deviation]
    )
    penalty = _PENALTY * np.square(inputs).sum() / len(inputs) + 1e-9
    is_wide = len(inputs) < inputs.shape[1]  # then the dual system is the smaller one
    gram = inputs @ inputs.T if is_wide else inputs.T @ inputs
    gram[np.diag_indices_from(gram)] += penalty
    solution = linalg.solve(gram, targets if is_wide else inputs.T @ targets, assume_a="pos")
    vectors = inputs.T @ solution if is_wide else solution
    label_product, score_product = targets[:, 1] @ (targets - inputs @ vectors)
    factor = max(
        (label_product + _PRIOR_LABEL_COUNT * _PRIOR_CORRELATION)
        / (score_product + _PRIOR_LABEL_COUNT),
        _MIN_CORRELATION,
    )
    return RidgeFit(float(factor / score_deviation), vectors[:, 0] - factor * vectors[:, 1])


def select_informative_rows(embeddings: Vectors, count: int) -> Indices:
    """Greedily select the rows whose labels most reduce the variance of all rows' predictions."""
    inputs = embeddings - embeddings.mean(axis=0, dtype=np.float64)
    penalty = _PENALTY * np.square(inputs).sum() / len(inputs) + 1e-9
    covariance = inputs @ inputs.T
    square_sums, selected = np.square(covariance).sum(axis=0), np.empty(count, np.int64)
    variances, factors = covariance.diagonal().copy(), np.empty((count, len(inputs)))
    # The posterior covariance is `covariance - factors.T @ factors`, which is never formed.
    for step in range(count):
        index = selected[step] = np.argmax(square_sums / (variances + penalty))
        earlier = factors[:step]
        factor = covariance[index] - earlier[:, index] @ earlier
        factors[step] = factor = factor / np.sqrt(variances[index] + penalty)
        products = covariance @ factor - (earlier @ factor) @ earlier
        square_sums += factor * (factor * (factor @ factor) - 2 * products)
        variances -= factor**2
        square_sums[index] = -np.inf
    return selected
