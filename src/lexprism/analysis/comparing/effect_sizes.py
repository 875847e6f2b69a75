"""Cohen's d and (partial) correlations, with intervals that allow for their estimated scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from lexprism.analysis.clusters import build_membership
from lexprism.analysis.comparing.regression import BLOCK_WIDTH, Slopes, compute_log_ratio_variance
from lexprism.analysis.outcomes import Floats, Indices, Mask

type Columns = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class PooledDeviation:
    """Statistics of two groups for k score columns.

    Args:
        means: The means outside and inside the group (2, k).
        deviation: The pooled standard deviation (k,).
        log_variance: The sampling variance of its logarithm (k,).
    """

    means: Floats
    deviation: Floats
    log_variance: Floats


def compute_pooled_deviation(
    scores: NDArray[np.floating], in_group: Mask, clusters: Indices
) -> PooledDeviation:
    """Return the group means and the pooled standard deviation of each column of `scores`."""
    groups, group_indices, group_sizes = build_membership(in_group.astype(np.int64))
    membership, _, sizes = build_membership(clusters)
    results = np.empty((4, scores.shape[1]))
    for start in range(0, scores.shape[1], BLOCK_WIDTH):
        block = scores[:, start : start + BLOCK_WIDTH].astype(np.float64)
        means = (groups @ block) / group_sizes[:, None]
        block -= means[group_indices]
        block *= block
        total = block.sum(axis=0)
        total[total == 0] = np.nan
        squares = membership @ block if len(sizes) < len(block) else block
        log_variance = compute_log_ratio_variance(squares, total, sizes / len(block))
        results[:, start : start + BLOCK_WIDTH] = [*means, total, log_variance]
    df = len(scores) - 2
    log_variance = np.maximum(results[3], 1 / (2 * df))
    return PooledDeviation(results[:2], np.sqrt(results[2] / df), log_variance)


def compute_cohens_d(slopes: Slopes, pooled: PooledDeviation, alpha: float) -> Columns:
    """Return `effect`, `low`, `high` and `se` of the differences over the pooled deviation."""
    return _standardize(slopes, pooled.deviation, pooled.log_variance, alpha)


def compute_correlation(slopes: Slopes, alpha: float) -> Columns:
    """Return `effect`, `low`, `high` and `se` of the partial correlations."""
    # slope / scale = r / sqrt(1 − r²)
    ratios = _standardize(slopes, slopes.scale, slopes.log_scale_variance, alpha)
    correlations = {name: values / np.hypot(1, values) for name, values in ratios.items()}
    return correlations | {"se": ratios["se"] / np.hypot(1, ratios["effect"]) ** 3}


def _standardize(slopes: Slopes, scale: Floats, log_variance: Floats, alpha: float) -> Columns:
    """Divide the slopes by an estimated `scale`.

    The ratio θ has the variance se² + θ² · log_variance, which asinh stabilizes. For normal data
    that is Fisher's z for r, and Hedges and Olkin's transformation for d. The margin is chosen so
    that the interval excludes 0 exactly when p < alpha.
    """
    effect, errors = slopes.estimate / scale, slopes.errors / scale
    log_error = np.sqrt(log_variance)
    margins = np.arcsinh(special.stdtrit(slopes.dfs, 1 - alpha / 2) * log_error)
    # Equal to u · sinh(asinh(θ / u) ± margin) for u = se / log_error, and defined at se = 0.
    centers = effect * np.cosh(margins)
    radii = np.hypot(errors / log_error, effect) * np.sinh(margins)
    return {
        "effect": np.where(np.isnan(errors[1]), np.nan, effect),
        "low": np.min(centers - radii, axis=0),
        "high": np.max(centers + radii, axis=0),
        "se": np.hypot(errors.max(axis=0), effect * log_error),
    }
