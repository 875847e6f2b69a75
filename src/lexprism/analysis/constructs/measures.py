"""Agreement statistics with 95% intervals, for weighted and clustered samples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

type Floats = NDArray[np.float64]
type Indices = NDArray[np.int64]
type Mask = NDArray[np.bool_]

FOLD_COUNT = 5
_BOOTSTRAP_COUNT = 1000


class Estimate(NamedTuple):
    """A statistic and its 95% interval, or None if it is undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False)
class LabeledSample:
    """Labels with their sampling design.

    Args:
        labels: A rating per text or, if `is_binary`, the share of coders who marked it.
        is_binary: Whether agreement is an AUC, as opposed to a correlation.
        weights: The inverse of each text's sampling probability.
        clusters: Each text's cluster index. Texts in one cluster may be correlated.
    """

    labels: Floats
    is_binary: bool
    weights: Floats
    clusters: Indices

    def __getitem__(self, rows: Mask | Indices) -> LabeledSample:
        return LabeledSample(
            self.labels[rows], self.is_binary, self.weights[rows], self.clusters[rows]
        )

    @property
    def measure(self) -> str:
        """The name of the agreement statistic: "auc" or "r"."""
        return "auc" if self.is_binary else "r"

    @property
    def cluster_count(self) -> int:
        """The number of distinct clusters."""
        return len(np.unique(self.clusters))

    def is_measurable(self, scores: Floats) -> bool:
        """Return whether the agreement of `scores` with the labels is defined."""
        if len(scores) < 4 or self.cluster_count < 2 or np.ptp(self.labels) == 0:
            return False
        return self.is_binary or bool(np.ptp(scores) > 0)

    def assign_folds(self, seed: int = 0) -> Indices:
        """Return each text's cross-validation fold. A cluster lies within one fold."""
        keys, indices = np.unique(self.clusters, return_inverse=True)
        return np.random.default_rng(seed).permutation(len(keys))[indices] % FOLD_COUNT


def estimate_agreement(scores: Floats, sample: LabeledSample) -> Estimate:
    """Return the AUC or Pearson's r of `scores` against the labels.

    The interval of r is Fisher's, widened to a sandwich estimate where that is larger. The interval
    of an AUC inverts a test with Hanley and McNeil's variance times the design effect.

    >>> sample = LabeledSample(np.array([0.0, 0, 1, 1]), True, np.ones(4), np.arange(4))
    >>> estimate_agreement(np.array([0.1, 0.4, 0.3, 0.8]), sample).value
    0.75
    """
    if not sample.is_measurable(scores):
        return Estimate()
    value, influences = _compute_influences(scores, sample, sample.weights)
    text_count, cluster_count = len(scores), sample.cluster_count
    variance = _sum_cluster_squares(influences, sample)
    critical = special.stdtrit(cluster_count - 1 if cluster_count < text_count else np.inf, 0.975)
    if sample.is_binary:
        simple_variance = np.square(
            _compute_influences(scores, sample, np.ones(text_count))[1]
        ).sum()
        design_effect = max(variance / (simple_variance + 1e-12), 1)
        return Estimate(value, *_invert_auc_test(value, sample.labels, critical**2 * design_effect))
    if 1 - value**2 < 1e-12:
        return Estimate(value, value, value)
    error = np.sqrt(max(text_count * variance / (1 - value**2) ** 2, 1) / (text_count - 3))
    low, high = np.tanh(np.arctanh(value) + np.array([-critical, critical]) * error)
    return Estimate(value, float(low), float(high))


def estimate_difference(
    scores: Floats, baseline_scores: Floats, sample: LabeledSample
) -> tuple[Estimate, float | None]:
    """Return the paired difference in agreement between two sets of scores, and its p-value.

    For an AUC this is DeLong's test, with Obuchowski's extension to clusters.
    """
    if not (sample.is_measurable(scores) and sample.is_measurable(baseline_scores)):
        return Estimate(), None
    value, influences = _compute_influences(scores, sample, sample.weights)
    baseline, baseline_influences = _compute_influences(baseline_scores, sample, sample.weights)
    difference = value - baseline
    error = _sum_cluster_squares(influences - baseline_influences, sample) ** 0.5
    if error < 1e-9:  # equal rankings, or too few texts to show any variation
        return (Estimate(0.0, 0.0, 0.0), 1.0) if abs(difference) < 1e-9 else (Estimate(), None)
    degrees = sample.cluster_count - 1
    if sample.is_binary:  # the smaller class limits how well the variance is known
        degrees = int(max(min(degrees, sample.labels.sum() - 1, (1 - sample.labels).sum() - 1), 1))
    margin = float(special.stdtrit(degrees, 0.975)) * error
    p = float(2 * special.stdtr(degrees, -abs(difference) / error))
    return Estimate(difference, difference - margin, difference + margin), p


def estimate_threshold(
    scores: Floats, sample: LabeledSample
) -> tuple[float | None, float | None, float | None]:
    """Return the threshold with the highest F1, and its cross-validated precision and recall."""
    if not (sample.is_binary and sample.is_measurable(scores) and np.ptp(scores) > 0):
        return None, None, None
    folds, is_predicted = sample.assign_folds(), np.zeros(len(scores), bool)
    for fold in np.unique(folds):
        is_test = folds == fold
        is_predicted[is_test] = scores[is_test] > _find_threshold(
            scores[~is_test], sample[~is_test]
        )
    positives = sample.weights * sample.labels
    hits, predicted = positives[is_predicted].sum(), sample.weights[is_predicted].sum()
    precision = float(hits / predicted) if predicted else None
    return _find_threshold(scores, sample), precision, float(hits / positives.sum())


def estimate_krippendorff_alpha(codings: Floats, clusters: Indices) -> Estimate:
    """Return Krippendorff's interval alpha, which for two values equals the nominal one.

    Args:
        codings: The labels (texts, coders), with NaN for a missing one and two or more per text.
        clusters: Each text's cluster index. The bootstrap interval resamples clusters.
    """
    if np.nanmax(codings) == np.nanmin(codings):
        return Estimate()
    codings = codings - np.nanmean(codings)
    counts = (~np.isnan(codings)).sum(axis=1)
    sums, squares = np.nansum(codings, axis=1), np.nansum(codings**2, axis=1)
    within = (counts * squares - sums**2) / (counts - 1)
    indices = np.unique(clusters, return_inverse=True)[1]
    totals = np.array([np.bincount(indices, values) for values in (counts, sums, squares, within)])

    def compute_alpha(cluster_totals: Floats) -> float:
        count, total, square_total, observed = cluster_totals.sum(axis=1)
        expected = (count * square_total - total**2) / (count - 1)
        return float(1 - observed / expected) if expected > 1e-9 else np.nan

    rng, size = np.random.default_rng(0), totals.shape[1]
    draws = [
        compute_alpha(totals[:, rng.integers(size, size=size)]) for _ in range(_BOOTSTRAP_COUNT)
    ]
    return Estimate(compute_alpha(totals), *np.nanquantile(draws, [0.025, 0.975]).tolist())


def compute_correlation(first: Floats, second: Floats, weights: Floats) -> float | None:
    """Return the weighted Pearson's r over the rows where both arrays have a value."""
    is_valid = ~np.isnan(first + second)
    first, second = first[is_valid], second[is_valid]
    if len(first) < 4 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    covariance = np.cov(first, second, aweights=weights[is_valid])
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))


def _compute_influences(
    scores: Floats, sample: LabeledSample, weights: Floats
) -> tuple[float, Floats]:
    """Return the statistic, and each text's first-order term of its error."""
    if sample.is_binary:
        ranks = np.unique(scores, return_inverse=True)[1]
        positives, negatives = (m / m.sum() for m in weights * [sample.labels, 1 - sample.labels])
        positives_below, negatives_below = (
            (np.cumsum(mass) - mass / 2)[ranks]
            for mass in (np.bincount(ranks, positives), np.bincount(ranks, negatives))
        )
        auc = float(np.clip(positives @ negatives_below, 0, 1).round(12))
        return auc, positives * (negatives_below - auc) + negatives * (1 - positives_below - auc)
    shares = weights / weights.sum()
    x, y = (values - shares @ values for values in (scores, sample.labels))
    x, y = x / np.sqrt(shares @ x**2), y / np.sqrt(shares @ y**2)
    r = float(np.clip(shares @ (x * y), -1, 1))
    return r, shares * (x * y - r * (x**2 + y**2) / 2)


def _sum_cluster_squares(influences: Floats, sample: LabeledSample) -> float:
    """Return the sandwich variance, with the correction for few clusters."""
    text_count, cluster_count = len(influences), sample.cluster_count
    correction = cluster_count / (cluster_count - 1) * (text_count - 1) / text_count
    return float(correction * np.square(np.bincount(sample.clusters, influences)).sum())


def _invert_auc_test(auc: float, labels: Floats, critical_square: float) -> tuple[float, float]:
    pair_count, size = labels.sum() * (1 - labels).sum(), len(labels) / 2 - 1

    def compute_excess(null: float) -> float:
        factor = 1 + size * ((1 - null) / (2 - null) + null / (1 + null))
        return float((auc - null) ** 2 - critical_square * null * (1 - null) * factor / pair_count)

    interior = float(np.clip(auc, 1e-12, 1 - 1e-12))
    low = optimize.brentq(compute_excess, 0, interior) if auc > 0 else 0.0
    high = optimize.brentq(compute_excess, interior, 1) if auc < 1 else 1.0
    return float(low), float(high)


def _find_threshold(scores: Floats, sample: LabeledSample) -> float:
    """Return the midpoint between two scores above which predictions have the highest F1."""
    values, ranks = np.unique(scores, return_inverse=True)
    if len(values) == 1:
        return float(values[0])
    hits, predicted = (
        np.cumsum(np.bincount(ranks, mass)[::-1])[::-1]
        for mass in (sample.weights * sample.labels, sample.weights)
    )
    index = int(np.argmax(hits[1:] / (predicted[1:] + hits[0])))
    return float(values[index : index + 2].mean())
