"""Summaries of scores for charts: box plots, binned means and correlation matrices."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from lexprism.analysis.outcomes import Floats, Indices
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.views.panels import Series

MAX_PANEL_COUNT = 6
MAX_GROUP_COUNT = 12
BOX_CAPTION = (
    "Boxes show the quartiles, whiskers the 5th and 95th percentiles, and diamonds the mean. "
    "Dots are a random sample of the texts."
)

_MAX_BOX_POINTS = 120
_MAX_DISCRETE_VALUES = 12
_BIN_COUNT = 8
_MIN_BIN_CLUSTERS = 3


def sample_indices(count: int, max_count: int) -> Indices:
    """Return a reproducible random sample of at most `max_count` indices below `count`."""
    return np.random.default_rng(0).choice(count, min(count, max_count), replace=False)


def build_box(label: str, scores: NDArray[np.floating]) -> Series:
    """Return the box plot statistics of `scores`, ignoring NaN."""
    values = scores[~np.isnan(scores)].astype(np.float64)
    statistics = [values.mean(), *np.percentile(values, [5, 25, 50, 75, 95])] if len(values) else []
    sample = values[sample_indices(len(values), _MAX_BOX_POINTS)]
    return Series(label=label, x=[], y=sample.tolist(), fit=list(map(float, statistics)))


def assign_bins(values: Floats) -> Indices:
    """Return a bin for each value: its own if there are few distinct values, else a quantile."""
    distinct, indices = np.unique(values, return_inverse=True)
    if len(distinct) <= _MAX_DISCRETE_VALUES:
        return indices
    edges = np.quantile(values, np.linspace(0, 1, _BIN_COUNT + 1)[1:-1])
    return np.searchsorted(edges, values)


def build_trajectory(
    label: str, x: Floats, y: Floats, bins: Indices, clusters: Indices, alpha: float
) -> Series:
    """Return the mean of `y` in each bin, with a cluster-robust interval of level 1 − `alpha`.

    A bin of fewer than three clusters has no interval.
    """
    series = Series(label=label, x=[], y=[], fit=[])
    for index in np.unique(bins):
        in_bin = bins == index
        mean = y[in_bin].mean()
        sums = np.bincount(np.unique(clusters[in_bin], return_inverse=True)[1], y[in_bin] - mean)
        margin = 0.0
        if (count := len(sums)) >= _MIN_BIN_CLUSTERS:
            error = np.sqrt(sums @ sums * count / (count - 1)) / in_bin.sum()
            margin = float(special.stdtrit(count - 1, 1 - alpha / 2) * error)
        series["x"].append(float(x[in_bin].mean()))
        series["y"].append(float(mean))
        series["fit"].append(margin)
    return series


def compute_correlations(scores: NDArray[np.floating]) -> Floats:
    """Return Pearson's r of each pair of columns, over the rows where both have a score.

    >>> scores = np.array([[1, 2], [2, 1], [3, 0], [np.nan, 9]])
    >>> compute_correlations(scores).round(6).tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    width = scores.shape[1]
    counts, sums, squares, products = np.zeros((4, width, width))
    offsets = np.fmax.reduce(scores, axis=0, initial=-np.inf)  # makes constant columns exactly 0
    for start in range(0, len(scores), 8192):
        block = scores[start : start + 8192].astype(np.float64) - offsets
        is_valid = ~np.isnan(block)
        if is_valid.all():
            counts += len(block)
            sums += block.sum(axis=0)[:, None]
            squares += np.square(block).sum(axis=0)[:, None]
        else:
            block, weights = np.where(is_valid, block, 0), is_valid.astype(np.float64)
            counts += weights.T @ weights
            sums += block.T @ weights
            squares += np.square(block).T @ weights
        products += block.T @ block
    with np.errstate(divide="ignore", invalid="ignore"):
        variances = squares - sums**2 / counts
        variances[variances <= 1e-12 * squares] = np.nan
        correlations = (products - sums * sums.T / counts) / np.sqrt(variances * variances.T)
    return np.asarray(np.clip(correlations, -1, 1))


def build_heat_map_data(names: Sequence[str], correlations: Floats) -> dict[str, object] | None:
    """Return `names` and `values` in the order of a hierarchical clustering, or None for one."""
    from scipy.cluster import hierarchy

    if len(names) < 2:
        return None
    distances = 1 - np.nan_to_num(correlations[np.triu_indices(len(names), 1)])
    order = hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True))
    values = correlations[np.ix_(order, order)].tolist()
    return {
        "names": [names[index] for index in order],
        "values": [[None if np.isnan(value) else value for value in row] for row in values],
    }


def get_score_title(scored: ScoredCorpus, categories: Sequence[str]) -> str:
    """Return the axis title for the scores of `categories`."""
    units = {scored.get_scale(category).unit for category in categories} - {"Score"}
    return f"Score ({units.pop()})" if len(units) == 1 else "Score"


def get_scale_description(scored: ScoredCorpus) -> str:
    """Return the explanation of each distinct scale of the scores."""
    scales = (scored.get_scale(record.categories[0]) for record in scored.records)
    return " ".join(dict.fromkeys(scale.description for scale in scales))
