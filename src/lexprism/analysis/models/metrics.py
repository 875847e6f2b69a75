"""Held-out metrics, and the improvement over a baseline with its confidence interval."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from lexprism.analysis.models.linear import compute_log_probabilities, compute_losses
from lexprism.analysis.models.targets import MultilabelOutcome
from lexprism.analysis.outcomes import Floats, Indices, Outcome


@dataclass(frozen=True)
class Metric:
    """One held-out metric of the model, of a constant baseline and of the covariates alone."""

    name: str
    model: float
    baseline: float
    covariates: float | None = None


@dataclass(frozen=True)
class Gain:
    """What the scores add to the covariates or to the constant baseline, with a 95% interval.

    The bounds are None if the held-out rows form one group.
    """

    name: str
    estimate: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class HeldOut:
    """The held-out metrics, how the rows were held out, and their count.

    `gain` is None in a model of format 1.
    """

    method: str
    rows: int
    metrics: tuple[Metric, ...]
    gain: Gain | None = None

    @property
    def beats_baseline(self) -> bool:
        """Whether the scores improve the predictions by more than the sampling error."""
        if self.gain is None:
            return self.metrics[-1].model < self.metrics[-1].baseline
        return (self.gain.estimate if self.gain.low is None else self.gain.low) > 0


def compute_metrics(outputs: Floats, outcome: Outcome) -> dict[str, float]:
    """Return the metrics of `outputs` (rows, outputs). The first is accuracy or R²."""
    from sklearn import metrics

    truth = outcome.values
    if not outcome.classes:
        values = {
            "R²": metrics.r2_score(truth, outputs),
            "mean absolute error": metrics.mean_absolute_error(truth, outputs),
        }
    elif isinstance(outcome, MultilabelOutcome):
        f1_scores = {
            f"F1 of {label}": metrics.f1_score(column, logits > 0, zero_division=0)
            for label, column, logits in zip(outcome.classes, truth.T, outputs.T, strict=True)
        }
        values = {
            "exact-match accuracy": metrics.accuracy_score(truth, outputs > 0),
            "macro F1": np.mean([*f1_scores.values()]),
            **f1_scores,
        }
    else:
        predicted = compute_log_probabilities(outputs).argmax(axis=1)
        values = {
            "accuracy": metrics.accuracy_score(truth, predicted),
            # Unlike balanced_accuracy_score, this accepts predicted classes that `truth` lacks.
            "balanced accuracy": metrics.recall_score(
                truth, predicted, labels=np.unique(truth), average="macro"
            ),
        }
    if outcome.classes:
        values["log loss"] = compute_losses(outputs, outcome).mean()
    return {name: float(value) for name, value in values.items()}


def compute_gain(outputs: Floats, reference: Floats, outcome: Outcome, groups: Indices) -> Gain:
    """Return the mean reduction of the loss from `reference`, with a cluster-robust t interval."""
    gains = compute_losses(reference, outcome) - compute_losses(outputs, outcome)
    if not outcome.classes:
        gains /= outcome.values.var() or 1.0
    name, estimate = "log loss reduction" if outcome.classes else "ΔR²", float(gains.mean())
    totals = np.bincount(np.unique(groups, return_inverse=True)[1], gains - estimate)
    if (group_count := len(totals)) < 2:
        return Gain(name, estimate, None, None)
    standard_error = np.sqrt(totals @ totals * group_count / (group_count - 1)) / len(gains)
    margin = float(stdtrit(group_count - 1, 0.975) * standard_error)
    return Gain(name, estimate, estimate - margin, estimate + margin)
