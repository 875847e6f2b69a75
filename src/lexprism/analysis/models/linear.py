"""A fitted linear model, its probabilities and its losses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from lexprism.analysis.models.targets import encode_targets, has_softmax
from lexprism.analysis.outcomes import Floats, Outcome

type Scores = NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class LinearModel:
    """outputs = intercepts + ((features - means) / scales) @ weights.

    The features are the category scores, followed by any covariates. There is one output for
    numbers, one for two classes (the log odds of the second), and otherwise one per class.
    """

    means: Floats  # (features,)
    scales: Floats  # (features,)
    weights: Floats  # (features, outputs)
    intercepts: Floats  # (outputs,)

    def standardize(self, features: Scores) -> Floats:
        """Return the features in standard deviations from the training mean."""
        standardized = np.subtract(features, self.means, dtype=np.float64)
        return np.divide(standardized, self.scales, out=standardized)

    def outputs(self, features: Scores) -> Floats:
        """Return the predicted numbers or logits, (rows, outputs)."""
        return np.asarray(self.standardize(features) @ self.weights + self.intercepts)


def compute_log_probabilities(logits: Floats) -> Floats:
    """Convert logits (rows, outputs) of exclusive classes to log probabilities (rows, classes)."""
    if logits.shape[1] == 1:
        logits = np.hstack([np.zeros_like(logits), logits])
    return np.asarray(log_softmax(logits, axis=1))


def compute_losses(outputs: Floats, outcome: Outcome) -> Floats:
    """Return each row's squared error, or its log loss (for several labels, their mean)."""
    targets = encode_targets(outcome)
    if not outcome.classes:
        return np.asarray((outputs - targets)[:, 0] ** 2)
    if has_softmax(outcome):
        return np.asarray(-(compute_log_probabilities(outputs) * targets).sum(axis=1))
    return np.asarray((np.logaddexp(0, outputs) - targets * outputs).mean(axis=1))


def compute_baseline_outputs(outcome: Outcome) -> Floats:
    """Return the outputs (outputs,) of the best constant model: the mean, or the class rates."""
    means = encode_targets(outcome).mean(axis=0)
    if not outcome.classes:
        return np.asarray(means)
    rates = np.clip(means, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(rates if has_softmax(outcome) else rates / (1 - rates)))
