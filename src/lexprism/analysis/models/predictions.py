"""Tables of a fit's predictions, and of the contributions that add up to them."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import polars as pl
from scipy.special import expit

from lexprism.analysis.models.fitting import Fit
from lexprism.analysis.models.linear import Scores, compute_log_probabilities
from lexprism.analysis.models.targets import NO_LABEL
from lexprism.analysis.outcomes import Floats
from lexprism.tables.columns import deduplicate_names


def build_features(fit: Fit, scores: Scores, covariates: Floats) -> Floats:
    """Return the features, with the training mean for a missing score.

    A row that has no score at all, or lacks a covariate, is NaN.
    """
    is_missing = np.isnan(scores)
    imputed = np.where(is_missing, fit.linear.means[: scores.shape[1]], scores)
    features = np.hstack([imputed, covariates])
    features[is_missing.all(axis=1) | np.isnan(features).any(axis=1)] = np.nan
    return features


def compute_contributions(
    fit: Fit, features: Floats, class_index: int | None = None
) -> tuple[Floats, Floats]:
    """Return the baseline (rows,) and each feature's contribution (rows, features).

    They add up to the predicted number, or to the logit of `class_index` (by default, of each
    row's most probable class). With two classes, that logit is the class's log odds.
    """
    weights, intercepts = fit.linear.weights.T, fit.linear.intercepts
    if fit.kind == "classes" and len(fit.classes) == 2:
        weights, intercepts = np.vstack([-weights, weights]), np.r_[-intercepts, intercepts]
    standardized = fit.linear.standardize(features)
    indices = (standardized @ weights.T + intercepts).argmax(axis=1)
    if class_index is not None:
        indices[:] = class_index
    baseline = np.where(np.isnan(features[:, 0]), np.nan, intercepts[indices])
    return baseline, standardized * weights[indices]


def build_contribution_table(
    fit: Fit, feature_names: Sequence[str], features: Floats, class_index: int | None = None
) -> pl.DataFrame:
    """Return `baseline` and a column for each feature that has a weight."""
    baseline, contributions = compute_contributions(fit, features, class_index)
    is_used = fit.linear.weights.any(axis=1)
    names = deduplicate_names(["baseline", *compress(feature_names, is_used)])
    return pl.DataFrame(np.c_[baseline, contributions[:, is_used]], names, orient="row").fill_nan(
        None
    )


def build_prediction_table(
    fit: Fit, feature_names: Sequence[str], features: Floats, top: int
) -> pl.DataFrame:
    """Return `prediction`, a probability for each class, and each row's `top` features."""
    outputs = fit.linear.outputs(features)
    if fit.is_multilabel:
        labels, probabilities = [str(label) for label in fit.classes], expit(outputs)
        label_sets = [";".join(compress(labels, row)) or NO_LABEL for row in (outputs > 0).tolist()]
        prediction = pl.Series(label_sets, dtype=pl.String)
        parts: list[list[str]] = [[] for _ in outputs]
        for index, label in enumerate(labels):
            rows = np.flatnonzero(outputs[:, index] > 0)
            label_drivers = _format_drivers(fit, feature_names, features[rows], top, index)
            for row, text in zip(rows.tolist(), label_drivers, strict=True):
                parts[row] += [f"{label}: {text}"] if text else []
        drivers = [" | ".join(row_parts) or None for row_parts in parts]
    else:
        drivers = _format_drivers(fit, feature_names, features, top)
        prediction, probabilities = pl.Series(outputs[:, 0]), outputs[:, :0]
        if fit.classes:
            probabilities = np.exp(compute_log_probabilities(outputs))
            prediction = pl.Series(fit.classes, strict=False).gather(probabilities.argmax(axis=1))
    columns = {"prediction": prediction.scatter(np.flatnonzero(np.isnan(features[:, 0])), None)}
    for name, column in zip(fit.classes, probabilities.T, strict=True):
        columns[f"probability_{name}"] = pl.Series(column, nan_to_null=True)
    return pl.DataFrame({**columns, "drivers": pl.Series(drivers, dtype=pl.String)})


def _format_drivers(
    fit: Fit, names: Sequence[str], features: Floats, top: int, class_index: int | None = None
) -> list[str | None]:
    contributions = compute_contributions(fit, features, class_index)[1]
    # A class is explained by positive contributions, and a number by those of either sign.
    strengths = contributions if fit.classes else np.abs(contributions)
    is_high = features > fit.linear.means
    return [
        "; ".join(
            f"{'high' if is_high[row, i] else 'low'} {names[i]} {contributions[row, i]:+.3g}"
            for i in indices
            if strengths[row, i] > 0
        )
        or None
        for row, indices in enumerate(np.argsort(-strengths, axis=1)[:, :top].tolist())
    ]
