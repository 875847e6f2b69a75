"""Fitting a linear model to scores, with its held-out metrics and the stability of its weights."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from lexprism.analysis.models import heldout
from lexprism.analysis.models.covariates import Covariate
from lexprism.analysis.models.heldout import Split
from lexprism.analysis.models.linear import LinearModel, Scores, compute_baseline_outputs
from lexprism.analysis.models.metrics import Gain, HeldOut, Metric, compute_gain, compute_metrics
from lexprism.analysis.models.solver import RegressionProblem
from lexprism.analysis.models.targets import MultilabelOutcome
from lexprism.analysis.outcomes import Floats, Indices, Label, Outcome
from lexprism.errors import InputError, emit_warning
from lexprism.progress import track_progress
from lexprism.storage import Arrays
from lexprism.threads import limit_blas_threads, map_parallel

type Manifest = dict[str, Any]
"""The parsed JSON of a saved directory, whose keys depend on its format."""

REFIT_COUNT = 50
WEIGHT_STATISTICS = ("low", "high", "stability", "alone")


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of fitting. Each array of `weight_statistics` has the shape of the weights."""

    target: str
    classes: tuple[Label, ...]
    rows: int
    max_categories: int | None
    penalty: float
    held_out: HeldOut
    linear: LinearModel
    weight_statistics: dict[str, Floats]
    is_multilabel: bool = False
    covariates: tuple[Covariate, ...] = ()

    @property
    def kind(self) -> Literal["classes", "numbers", "labels"]:
        """The kind of target."""
        return "labels" if self.is_multilabel else "classes" if self.classes else "numbers"

    @property
    def covariate_names(self) -> list[str]:
        """The names of the features that follow the scores."""
        return [name for covariate in self.covariates for name in covariate.feature_names]

    @property
    def baseline_warning(self) -> str | None:
        """The warning for a model that is no better than its baseline."""
        if self.held_out.beats_baseline:
            return None
        baseline = "its covariates alone" if self.covariates else "a guess that ignores the text"
        unreliable = "category weights" if self.covariates else "predictions or weights"
        return (
            f"On held-out rows, the model predicts {self.target!r} no better than {baseline}, "
            f"within sampling error. Do not rely on its {unreliable}."
        )

    def to_saved(self) -> tuple[dict[str, object], Arrays]:
        """Return the JSON settings and the arrays."""
        settings = asdict(self)
        return settings, settings.pop("linear") | settings.pop("weight_statistics")

    @classmethod
    def from_saved(cls, settings: Manifest, arrays: Arrays) -> Fit:
        """Invert `to_saved`. Format 1 has no `gain`, `is_multilabel` or `covariates`."""
        held_out = settings["held_out"]
        metrics = tuple(Metric(**metric) for metric in held_out["metrics"])
        gain = Gain(**held_out["gain"]) if held_out.get("gain") else None
        return cls(
            target=settings["target"],
            classes=tuple(settings["classes"]),
            rows=settings["rows"],
            max_categories=settings["max_categories"],
            penalty=settings["penalty"],
            held_out=HeldOut(held_out["method"], held_out["rows"], metrics, gain),
            linear=LinearModel(*(arrays[name] for name in LinearModel.__dataclass_fields__)),
            weight_statistics={name: arrays[name] for name in WEIGHT_STATISTICS},
            is_multilabel=settings.get("is_multilabel", False),
            covariates=tuple(Covariate(**fields) for fields in settings.get("covariates", ())),
        )


def check_max_categories(max_categories: int | None) -> None:
    """Raise InputError unless `max_categories` is None or a positive integer."""
    is_integer = isinstance(max_categories, int | np.integer)
    if max_categories is not None and (not is_integer or max_categories < 1):
        raise InputError(f"max_categories must be 1 or more, got {max_categories!r}.")


@limit_blas_threads()
def fit_scores(
    scores: Scores,
    outcome: Outcome,
    groups: Indices,
    *,
    grouping: str = "",
    covariates: Sequence[Outcome] = (),
    max_categories: int | None = None,
    seed: int = 0,
    refits: int = REFIT_COUNT,
    tuning_splits: Sequence[Split] = (),
) -> Fit:
    """Choose the penalty, evaluate on held-out rows, fit all rows and resample the weights.

    Args:
        scores: The scores (rows, categories). NaN is replaced by the category's mean.
        outcome: The target, with no missing row.
        groups: Each row's group index. A group stays in one fold.
        grouping: A clause that describes `groups`, for the report.
        covariates: Further predictors, with no missing row.
        max_categories: The maximum number of categories with a non-zero weight.
        seed: The seed of the folds and resamples.
        refits: The number of resamples.
        tuning_splits: Splits that replace cross-validation. Only the last is reported.
    """
    check_max_categories(max_categories)
    max_categories = None if max_categories is None else int(max_categories)
    encodings = tuple(map(Covariate.from_outcome, covariates))
    features = _impute_scores(scores)
    if covariates:
        columns = (e.encode_values(c.values) for e, c in zip(encodings, covariates, strict=True))
        features = np.hstack([features, *columns])
    covariate_count = features.shape[1] - scores.shape[1]
    problem = RegressionProblem(features, outcome, max_categories, covariate_count)
    if not len(problem.category_columns):
        raise InputError(
            "Every text has the same scores, so no model can be fitted. "
            "Check the text column, and that the lexicon suits the texts."
        )
    splits, method = tuning_splits, "rows excluded from fine-tuning"
    if not splits:
        splits = heldout.build_splits(
            heldout.assign_folds(outcome, groups, heldout.FOLD_COUNT, seed)
        )
        method = f"{len(splits)}-fold cross-validation"
    penalty, outputs = heldout.cross_validate(
        features, outcome, splits, max_categories, covariate_count
    )
    reported = slice(-1 if tuning_splits else 0, None)
    held_out = _evaluate_outputs(
        np.vstack(outputs[reported]),
        features[:, scores.shape[1] :],
        outcome,
        groups,
        splits[reported],
        method + grouping,
    )
    model = problem.fit([100 * penalty, 10 * penalty, penalty])
    fit = Fit(
        target=outcome.name,
        classes=outcome.classes,
        rows=len(scores),
        max_categories=max_categories,
        penalty=penalty,
        held_out=held_out,
        linear=model,
        weight_statistics=_compute_weight_statistics(problem, model, penalty, groups, refits, seed),
        is_multilabel=isinstance(outcome, MultilabelOutcome),
        covariates=encodings,
    )
    if fit.baseline_warning:
        emit_warning(fit.baseline_warning)
    return fit


def _impute_scores(scores: Scores) -> Scores:
    """Replace NaN by the column's mean. A column of only NaN becomes 0, and so gets no weight."""
    if not (is_missing := np.isnan(scores)).any():
        return scores
    counts = (~is_missing).sum(axis=0)
    if partial_count := int(((counts > 0) & (counts < len(scores))).sum()):
        emit_warning(
            f"In {partial_count} of the categories, some texts have no score. The category's mean "
            "is used for them."
        )
    means = np.nansum(scores, axis=0, dtype=np.float64) / np.maximum(counts, 1)
    return np.where(is_missing, means.astype(scores.dtype), scores)


def _evaluate_outputs(
    outputs: Floats,
    covariates: Scores,
    outcome: Outcome,
    groups: Indices,
    splits: Sequence[Split],
    method: str,
) -> HeldOut:
    """Compare the `outputs` for the test rows of `splits` with those of the baselines."""

    def predict_from_covariates(split: Split) -> Floats:
        train, test = split
        problem = RegressionProblem(covariates[train], outcome.take(train), None, covariate_count)
        return problem.fit([0.0]).outputs(covariates[test])

    rows, covariate_count = np.concatenate([test for _, test in splits]), covariates.shape[1]
    truth = outcome.take(rows)
    # One constant for all folds: a training fold's majority class tends to be the minority of its
    # test fold, so a constant per fold would score below chance.
    candidates = [outputs, np.tile(compute_baseline_outputs(outcome), (len(rows), 1))]
    if covariate_count:
        candidates.append(np.vstack([*map(predict_from_covariates, splits)]))
    values = [compute_metrics(candidate, truth) for candidate in candidates]
    metrics = tuple(Metric(name, *(value[name] for value in values)) for name in values[0])
    gain = compute_gain(outputs, candidates[-1], truth, groups[rows])
    return HeldOut(method, len(rows), metrics, gain)


def _compute_weight_statistics(
    problem: RegressionProblem,
    model: LinearModel,
    penalty: float,
    groups: Indices,
    refit_count: int,
    seed: int,
) -> dict[str, Floats]:
    """Return each weight's range and sign stability over refits, and its marginal correlation.

    A refit gives every group a random weight (the Bayesian bootstrap, which never drops a rare
    class), and repeats the selection of categories.
    """

    def refit_weights(rng: np.random.Generator) -> Floats:
        row_weights = rng.exponential(size=groups.max() + 1)[groups]
        return problem.fit([penalty], row_weights / row_weights.mean(), model).weights

    samples = []
    with track_progress("Resampling the weights", refit_count) as advance:
        for weights in map_parallel(refit_weights, np.random.default_rng(seed).spawn(refit_count)):
            samples.append(weights)
            advance(1)
    deviations = problem.targets.std(axis=0)
    targets = (problem.targets - problem.targets.mean(axis=0)) / np.where(deviations, deviations, 1)
    statistics = {"alone": problem.standardized.T @ targets / len(targets)}
    if not samples:
        return dict.fromkeys(WEIGHT_STATISTICS, model.weights * np.nan) | statistics
    low, high = np.quantile(samples, [0.05, 0.95], axis=0)
    stability = np.mean(np.array(samples) * model.weights > 0, axis=0)
    return statistics | {"low": low, "high": high, "stability": stability}
