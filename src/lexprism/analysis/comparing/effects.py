"""The estimates of one contrast for every category."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexprism.analysis.clusters import build_membership, count_clusters
from lexprism.analysis.comparing.design import Contrast, Design
from lexprism.analysis.comparing.effect_sizes import (
    Columns,
    PooledDeviation,
    compute_cohens_d,
    compute_correlation,
    compute_pooled_deviation,
)
from lexprism.analysis.comparing.regression import Model, NotEstimableError, Slopes, fit_slopes
from lexprism.analysis.outcomes import Indices

type Scores = NDArray[np.floating]

_BASIC_COLUMNS = ("effect", "low", "high", "se", "p", "t", "df")
_MIN_BETWEEN_DEVIATION = 1e-9  # relative; smaller differences between means are rounding errors


def estimate_effects(
    design: Design, contrast: Contrast, scores: Scores, alpha: float, is_complete: bool = True
) -> Columns:
    """Return the table's numeric columns, with a value for each column of `scores`.

    Args:
        design: The design that `contrast` belongs to.
        contrast: The tested coefficient.
        scores: The scores of all rows of the corpus. Each column uses its rows that are not NaN.
        alpha: One minus the level of the intervals.
        is_complete: Also estimate the length-adjusted, between-cluster and simple effects.
    """
    estimate = partial(_estimate_columns, design, contrast, alpha, is_complete)
    return _apply_by_missing_pattern(estimate, contrast.rows, scores)


def _apply_by_missing_pattern(
    estimate: Callable[[Indices, Scores], Columns], rows: Indices, scores: Scores
) -> Columns:
    """Call `estimate` once for each set of columns that have scores in the same rows."""
    scores = scores if len(rows) == len(scores) else scores[rows]
    is_missing, column_count = np.isnan(scores), scores.shape[1]
    columns_by_pattern = defaultdict(list)
    for index, has_missing in enumerate(is_missing.any(axis=0)):
        columns_by_pattern[is_missing[:, index].tobytes() if has_missing else b""].append(index)
    results: Columns = defaultdict(lambda: np.full(column_count, np.nan))
    results.update({name: np.full(column_count, np.nan) for name in _BASIC_COLUMNS})
    for pattern, columns in columns_by_pattern.items():
        is_valid = ~is_missing[:, columns[0]]
        block = scores if len(columns) == column_count else scores[:, columns]
        if is_valid.sum() >= 3:
            with suppress(NotEstimableError):
                estimates = estimate(rows[is_valid], block[is_valid] if pattern else block)
                for name, values in estimates.items():
                    results[name][columns] = values
    return dict(results)


def _estimate_columns(
    design: Design, contrast: Contrast, alpha: float, is_complete: bool, rows: Indices, y: Scores
) -> Columns:
    model = design.build_model(contrast, rows)
    slopes, pooled = fit_slopes(model, y), None
    counts = {"n": len(rows)}
    if contrast.term.group is not None:
        in_group = contrast.term.values[rows] == 1
        pooled = compute_pooled_deviation(y, in_group, model.clusters)
        counts = {"n": int(in_group.sum()), "n_against": int((~in_group).sum())}
    columns = _standardize(slopes, pooled, alpha)
    name = "difference" if pooled else "slope"
    columns |= {name: slopes.estimate, f"{name}_se": slopes.errors.max(axis=0)}
    if pooled:
        columns |= {"mean": pooled.means[1], "mean_against": pooled.means[0]}
    elif design.covariates or design.adjust_length or design.moderator:
        if not design.moderator:
            columns["delta_r2"] = columns["effect"] ** 2 * slopes.predictor_tolerance
        columns["score_delta_r2"] = columns["effect"] ** 2 * slopes.unexplained_share
    for level, prefix in zip(design.levels, ("", "outer_"), strict=False):
        counts[f"{prefix}cluster_count"] = count_clusters(level.indices[rows])
    columns |= {name: np.full(y.shape[1], count, np.float64) for name, count in counts.items()}
    if not is_complete:
        return columns

    def add_columns(prefix: str, names: tuple[str, ...], fit: Callable[[], Slopes]) -> None:
        columns.update({f"{prefix}_{name}": np.full(y.shape[1], np.nan) for name in names})
        with suppress(NotEstimableError):
            estimates = _standardize(fit(), pooled, alpha)
            columns.update({f"{prefix}_{name}": estimates[name] for name in names})

    length_model = design.build_model(contrast, rows, length_curve=True)
    add_columns("length_adjusted", ("effect", "p"), lambda: fit_slopes(length_model, y))
    if contrast.moderator:
        with suppress(NotEstimableError):
            columns |= _estimate_simple_effects(contrast, model, slopes, y)
    elif design.within:
        add_columns("between", _BASIC_COLUMNS[:5], lambda: _fit_cluster_means(model, y))
    return columns


def _standardize(slopes: Slopes, pooled: PooledDeviation | None, alpha: float) -> Columns:
    t, df, p = slopes.compute_test()
    sizes = (
        compute_cohens_d(slopes, pooled, alpha) if pooled else compute_correlation(slopes, alpha)
    )
    return sizes | {"p": p, "t": t, "df": df}


def _fit_cluster_means(model: Model, scores: Scores) -> Slopes:
    """Regress the clusters' mean scores on their mean predictor and covariates."""
    assert model.fixed_effects is not None
    membership, indices, sizes = build_membership(model.fixed_effects)
    variables = np.column_stack([model.predictor, model.covariates])
    means = (membership @ (variables - variables[0])) / sizes[:, None]
    means[:, means.std(axis=0) <= _MIN_BETWEEN_DEVIATION * variables.std(axis=0)] = 0
    clusters = model.clusters[np.unique(indices, return_index=True)[1]]
    mean_scores = (membership @ scores) / sizes[:, None]
    return fit_slopes(Model(means[:, 0], means[:, 1:], clusters), mean_scores)


def _estimate_simple_effects(
    contrast: Contrast, model: Model, interaction: Slopes, scores: Scores
) -> Columns:
    """Return the outcome's slope in each group of the moderator, or at its mean ± 1 SD."""
    assert contrast.moderator is not None
    # The outcome is the second-to-last covariate of an interaction's model.
    covariates = np.column_stack([np.delete(model.covariates, -2, axis=1), model.predictor])
    at_zero = replace(model, predictor=model.covariates[:, -2], covariates=covariates)
    try:
        slope = fit_slopes(at_zero, scores).estimate
    except NotEstimableError:  # the clusters' intercepts absorb an outcome that is constant in them
        slope = fit_slopes(replace(at_zero, fixed_effects=None), scores).estimate
        interaction = fit_slopes(replace(model, fixed_effects=None), scores)
    low = -1 if contrast.moderator.group is None else 0
    return {
        "simple_slope": slope + interaction.estimate,
        "simple_slope_against": slope + low * interaction.estimate,
    }
