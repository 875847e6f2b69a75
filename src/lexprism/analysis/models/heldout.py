"""Grouped cross-validation: groups, folds and the choice of the penalty."""

from collections.abc import Hashable, Sequence

import numpy as np
import polars as pl

from lexprism.analysis.models.linear import LinearModel, Scores, compute_losses
from lexprism.analysis.models.solver import RegressionProblem
from lexprism.analysis.models.targets import Column, MultilabelOutcome
from lexprism.analysis.outcomes import Floats, Indices, Outcome, format_row_count
from lexprism.corpus import KeyMatching, index_keys
from lexprism.errors import InputError
from lexprism.progress import track_progress
from lexprism.tables.frames import convert_to_texts
from lexprism.threads import map_parallel

type Split = tuple[Indices, Indices]
"""The training rows and the test rows."""

FOLD_COUNT = 5
_MIN_ROW_COUNT = 10
_MIN_GROUP_COUNT = 3
_PENALTIES_PER_ROW = np.logspace(2, -4, 13)


def choose_groups(
    groups: Column | None,
    texts: Sequence[Hashable],
    outcome: Outcome,
    ids: KeyMatching | None = None,
) -> tuple[Indices, str]:
    """Return the group index of each row that has an outcome, and a clause that describes them.

    Without `groups`, each row is a group, unless the texts often repeat (as with one row per
    rater): a copy of a training text in the test set would inflate the metrics.
    """
    rows = np.flatnonzero(outcome.known)
    if len(rows) < _MIN_ROW_COUNT:
        raise InputError(
            f"Only {len(rows)} rows have a text and a value for {outcome.name!r}. "
            f"A model needs at least {_MIN_ROW_COUNT}, and does better with hundreds."
        )
    if groups is not None:
        name = str(getattr(groups, "name", None) or "group")
        column = pl.Series(name, convert_to_texts(groups), pl.String)
        if len(column) != len(texts):
            raise InputError(f"There are {len(texts)} texts, but {len(column)} values of {name!r}.")
        indices = index_keys(column.gather(rows), ids)
        if blank_count := (indices < 0).sum():
            raise InputError(
                f"{name!r} is blank in {format_row_count(blank_count)}. Give every row an id."
            )
        return indices, f", keeping each {name} together"
    text_indices: dict[Hashable, int] = {}
    indices = np.array(
        [text_indices.setdefault(texts[row], len(text_indices)) for row in rows.tolist()]
    )
    if FOLD_COUNT <= len(text_indices) < 0.75 * len(rows):
        return indices, ", keeping copies of a text together"
    return np.arange(len(rows)), ""


def assign_folds(outcome: Outcome, groups: Indices, fold_count: int, seed: int) -> Indices:
    """Return each row's fold index. A group stays in one fold, and classes are stratified.

    scikit-learn's `StratifiedGroupKFold` takes 50 times the CPU time (2 s for 5,000 groups), and
    accepts neither numbers nor several labels.
    """
    sizes = np.bincount(groups)
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(sizes))
    if len(shuffled) < _MIN_GROUP_COUNT:
        raise InputError(
            f"There are only {len(shuffled)} groups, and cross-validation needs at least "
            f"{_MIN_GROUP_COUNT}. Group by a column of people, not of conditions."
        )
    counts = np.zeros((len(sizes), len(outcome.classes) + 1))
    if isinstance(outcome, MultilabelOutcome):
        np.add.at(counts, groups, np.c_[outcome.values, ~outcome.values.any(axis=1)])
    else:
        np.add.at(counts, (groups, outcome.values.astype(int) if outcome.classes else 0), 1)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    # Largest first, a group joins the fold with the least of its classes, then of all rows.
    fold_shares = np.zeros((min(fold_count, len(shuffled)), counts.shape[1]))
    group_folds = np.zeros(len(sizes), np.int64)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        group_folds[group] = (fold_shares @ (shares[group] + 1e-9)).argmin()
        fold_shares[group_folds[group]] += shares[group]
    return group_folds[groups]


def build_splits(folds: Indices) -> list[Split]:
    """Return a split for each fold, which is its test set."""
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]


def cross_validate(
    features: Scores,
    outcome: Outcome,
    splits: Sequence[Split],
    max_categories: int | None = None,
    covariate_count: int = 0,
) -> tuple[float, list[Floats]]:
    """Return the best penalty over all splits, and the outputs for each split's test rows.

    A split's outputs use the penalty that is best on the other splits' test rows.
    """

    def build_problem(split: Split) -> RegressionProblem:
        rows = split[0]
        return RegressionProblem(
            features[rows], outcome.take(rows), max_categories, covariate_count
        )

    def fit_split(index: int) -> tuple[Floats, float]:
        problem = problems[index]
        models[index] = model = problem.fit([penalties[len(outputs)]], None, models[index])
        test_outputs = test_features[index] @ model.weights + model.intercepts
        return test_outputs, compute_losses(test_outputs, outcome.take(splits[index][1])).sum()

    penalties = (_PENALTIES_PER_ROW * len(features)).tolist()
    problems = list(map_parallel(build_problem, splits))
    test_features = [
        (features[test] - problem.means) / problem.scales
        for problem, (_, test) in zip(problems, splits, strict=True)
    ]
    models: list[LinearModel | None] = [None] * len(splits)
    outputs: list[Sequence[Floats]] = []  # by penalty, then by split
    losses = np.empty((0, len(splits)))
    with track_progress("Choosing the penalty", len(penalties)) as advance:
        for _ in penalties:
            results = list(map_parallel(fit_split, range(len(splits))))
            outputs.append([test_outputs for test_outputs, _ in results])
            losses = np.vstack([losses, [loss for _, loss in results]])
            best_indices = (losses.sum(axis=1, keepdims=True) - losses).argmin(axis=0)
            advance(1)
            # Below the best penalty, fits only get slower and worse.
            if len(losses) > 6 and best_indices.max() < len(losses) - 2:
                break
    best_outputs = [outputs[best][index] for index, best in enumerate(best_indices)]
    return penalties[losses.sum(axis=1).argmin()], best_outputs
