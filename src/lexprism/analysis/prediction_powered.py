"""Prediction-powered inference: a regression slope of labels, estimated with the help of scores.

The estimate is `slope(weight * scores)` over all rows plus `slope(labels - weight * scores)` over
the labelled rows (Angelopoulos et al. 2023). The second term removes whatever bias the scores
have. `weight` minimizes the variance, as in PPI++, and also converts scores to the labels' scale.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, special

from lexprism.errors import InputError

type Floats = NDArray[np.float64]

MIN_LABELS = 20
MIN_GROUP_LABELS = 5
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class CorrectedSlope:
    """A slope on the labels' scale, with its confidence interval and two-sided p-value.

    `labels_only_low` and `labels_only_high` bound the interval that ignores the scores.
    """

    estimate: float
    low: float
    high: float
    p: float
    standard_error: float
    score_weight: float
    label_count: int
    labels_only_low: float
    labels_only_high: float


class _Fit(NamedTuple):
    """`slopes` (targets,), and each cluster's term of their errors (clusters, targets)."""

    slopes: Floats
    influences: Floats


class _ErrorDistribution(NamedTuple):
    """A t distribution, scaled by a standard error."""

    scale: float
    degrees: float

    def get_interval(self, center: float, confidence: float) -> tuple[float, float]:
        margin = self.scale * float(special.stdtrit(self.degrees, (1 + confidence) / 2))
        return center - margin, center + margin


def estimate_corrected_slope(
    predictor: ArrayLike,
    scores: ArrayLike,
    labels: ArrayLike,
    *,
    probabilities: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    confidence: float = 0.95,
) -> CorrectedSlope:
    """Estimate the slope on `predictor` that labelling every row would give.

    Args:
        predictor: A number per row. With 0 and 1, the slope is a difference between groups.
        scores: A score per row, on any scale. Rows with NaN are left out.
        labels: A label per row, NaN outside the labelled sample.
        probabilities: Each labelled row's probability of being sampled; by default, equal.
        covariates: Columns to adjust for (rows, covariates).
        clusters: A key per row. Rows with equal keys may be correlated.
        confidence: The level of the intervals.

    >>> group, truth = np.arange(400) % 2, np.random.default_rng(0).normal(size=400)
    >>> labels = np.where(np.arange(400) < 60, truth, np.nan)
    >>> result = estimate_corrected_slope(group, truth + 5 * group, labels)
    >>> result.low < 0 < result.high
    True
    """
    has_score = ~np.isnan(np.asarray(scores, np.float64))

    def select_rows(values: ArrayLike | None, default: Floats) -> Floats:
        return np.asarray(default if values is None else values, np.float64)[has_score]

    ones = np.ones(len(has_score))
    x, f, y = (select_rows(values, ones) for values in (predictor, scores, labels))
    f = f - f[:1].sum()  # constant scores become exactly 0
    controls = np.column_stack([ones[has_score], select_rows(covariates, ones[:, None][:, :0])])
    keys = np.arange(len(ones)) if clusters is None else np.asarray(clusters)
    cluster_indices = np.unique(keys[has_score], return_inverse=True)[1]
    is_labeled = ~np.isnan(y)
    _check_labels(x, y, is_labeled)
    sampled = select_rows(probabilities, ones)[is_labeled]
    if not ((sampled > 0) & (sampled <= 1)).all():
        raise InputError("Each labelled row needs a sampling probability above 0 and at most 1.")

    full = _fit_slopes(x, f[:, None], controls, np.ones(len(x)), cluster_indices)
    sample = _fit_slopes(
        x[is_labeled],
        np.column_stack([y, f])[is_labeled],
        controls[is_labeled],
        1 / sampled,
        cluster_indices[is_labeled],
        cluster_count=len(full.influences),
    )
    # The sample's error in the scores' slope is known, and predicts its error in the labels'.
    label_terms = sample.influences[:, 0]
    score_terms = sample.influences[:, 1] - full.influences[:, 0]
    score_variance = float(score_terms @ score_terms)
    weight, terms = 0.0, label_terms
    if not is_labeled.all() and score_variance > _TOLERANCE**2 * f.var() / x.var():
        weight = float(label_terms @ score_terms) / score_variance
        # Each cluster's term uses the weight of the other clusters, so tuning does not shrink it.
        remaining = np.maximum(score_variance - score_terms**2, _TOLERANCE * score_variance)
        other_weights = (weight * score_variance - label_terms * score_terms) / remaining
        terms = label_terms - other_weights * score_terms
    estimate = float(sample.slopes[0] - weight * (sample.slopes[1] - full.slopes[0]))

    max_degrees = len(np.unique(cluster_indices[is_labeled])) - 2
    distribution = _get_error_distribution(terms, max_degrees)
    baseline = _get_error_distribution(label_terms, max_degrees)
    return CorrectedSlope(
        estimate,
        *distribution.get_interval(estimate, confidence),
        float(2 * special.stdtr(distribution.degrees, -abs(estimate) / distribution.scale)),
        distribution.scale,
        weight,
        int(is_labeled.sum()),
        *baseline.get_interval(float(sample.slopes[0]), confidence),
    )


def _check_labels(predictor: Floats, labels: Floats, is_labeled: NDArray[np.bool_]) -> None:
    if (label_count := int(is_labeled.sum())) < MIN_LABELS:
        raise InputError(
            f"Only {label_count} of the compared texts have a label, and a correction needs "
            f"{MIN_LABELS}. Label more texts."
        )
    if np.ptp(labels[is_labeled]) == 0:
        raise InputError(
            f"All {label_count} labels have the same value. Label more texts, or draw a "
            "stratified sample to find texts with the category."
        )
    largest_count = np.unique(predictor[is_labeled], return_counts=True)[1].max()
    if label_count - largest_count < MIN_GROUP_LABELS:
        raise InputError(
            f"One of the compared groups has {label_count - largest_count} labelled texts, and a "
            f"correction needs {MIN_GROUP_LABELS} in each. Label a larger sample of all groups."
        )


def _fit_slopes(
    predictor: Floats,
    targets: Floats,
    controls: Floats,
    weights: Floats,
    clusters: NDArray[np.intp],
    cluster_count: int = 0,
) -> _Fit:
    """Fit weighted least squares, with residuals corrected for their cluster's leverage."""
    root = np.sqrt(weights / weights.mean())[:, None]
    controls = controls - np.append(0, controls[:, 1:].mean(axis=0))
    controls = controls / np.maximum(np.abs(controls).max(axis=0), _TOLERANCE)
    basis = linalg.orth(controls * root, _TOLERANCE)
    centered = (predictor - predictor.mean()) * root[:, 0]
    partial = centered - basis @ (basis.T @ centered)
    length = float(np.linalg.norm(partial))
    is_estimable = length > _TOLERANCE**0.5 * np.linalg.norm(centered)
    if is_estimable:
        basis = np.column_stack([basis, partial / length])
        direction_leverage = np.bincount(clusters, basis[:, -1] ** 2)
        is_estimable = len(partial) >= 2 * basis.shape[1] and len(np.unique(clusters)) > 3
    if not is_estimable:
        raise InputError(
            "The labelled texts cannot separate the outcome from the covariates and clusters. "
            "Label more texts, from more clusters, or use fewer covariates."
        )
    residuals = targets * root - basis @ (basis.T @ (targets * root))
    # The diagonal element of each cluster's hat matrix along the slope's direction.
    overlaps = np.column_stack([np.bincount(clusters, basis[:, -1] * b) for b in basis.T])
    leverage = np.square(overlaps).sum(axis=1) / np.maximum(direction_leverage, _TOLERANCE**2)
    inflation = np.maximum(1 - leverage, 0.01) ** -0.5
    row_terms = residuals * (partial / length**2 * inflation[clusters])[:, None]
    influences = np.column_stack([np.bincount(clusters, t, cluster_count) for t in row_terms.T])
    return _Fit(partial @ (targets * root) / length**2, influences)


def _get_error_distribution(terms: Floats, max_degrees: int) -> _ErrorDistribution:
    """Return the t distribution of a sum of `terms`, with Satterthwaite's degrees of freedom."""
    variance = max(float(terms @ terms), 1e-100)
    degrees = 2 * variance**2 / max(float(np.sum(terms**4)), 1e-200)
    return _ErrorDistribution(variance**0.5, min(degrees, max_degrees))
