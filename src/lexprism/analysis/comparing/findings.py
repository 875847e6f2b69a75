"""The result table: the estimates of all designs, their correction, and which are findings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from lexprism.analysis.clusters import compute_icc
from lexprism.analysis.comparing.design import Contrast, Design
from lexprism.analysis.comparing.effect_sizes import Columns
from lexprism.analysis.comparing.effects import estimate_effects
from lexprism.analysis.outcomes import Floats, Mask
from lexprism.analysis.prevalence import Presence
from lexprism.progress import track_progress

FINDING = "finding"
NOT_SIGNIFICANT = "not significant"
NOT_EXPRESSED = "not expressed"
NOT_TESTED = "not tested"
EXPLAINED_BY_LENGTH = "explained by length"
RARE_SHARE = 0.05

_LARGE_LENGTH_EFFECT = 0.5
_LABEL_COLUMNS = (
    "category",
    "outcome",
    "group",
    "against",
    "moderator",
    "moderator_group",
    "moderator_against",
)
_COUNT_COLUMNS = ("n", "n_against", "cluster_count", "outer_cluster_count")


def build_effects_table(
    designs: Sequence[Design],
    categories: Sequence[str],
    presence: Presence,
    length: pl.DataFrame,
    alpha: float,
) -> pl.DataFrame:
    """Return a row for each contrast and category, findings first and then by effect size.

    Args:
        designs: The design of each outcome.
        categories: The names of the columns of `presence.scores`.
        presence: The scores, and the evidence of which categories occur.
        length: The result of `build_length_table`.
        alpha: The false discovery rate. `q` is corrected over the whole table.
    """
    pairs = [(design, contrast) for design in designs for contrast in design.contrasts]
    parts = []
    with track_progress("Comparing", len(pairs)) as advance:
        for (design, contrast), differs in zip(pairs, length["differs"], strict=True):
            part = _build_rows(design, contrast, categories, presence, alpha)
            parts.append(part.with_columns(length_differs=differs))
            advance(1)
    table = _concatenate(parts)
    holds_at_equal_length = pl.lit(False)
    if "length_adjusted_q" in table.columns:
        holds_at_equal_length = (pl.col("length_adjusted_q") <= alpha) & (
            pl.col("length_adjusted_effect") * pl.col("effect") > 0
        )
    status = (
        pl.when(pl.col("p").is_null())
        .then(pl.lit(NOT_TESTED))
        .when(pl.col("q") > alpha)
        .then(pl.lit(NOT_SIGNIFICANT))
        .when("is_absent")
        .then(pl.lit(NOT_EXPRESSED))
        .when(pl.col("length_differs") & ~holds_at_equal_length.fill_null(False))
        .then(pl.lit(EXPLAINED_BY_LENGTH))
        .otherwise(pl.lit(FINDING))
    )
    return (
        table.with_columns(status=status, finding=status == FINDING)
        .drop("is_absent", "length_differs")
        .sort(
            "finding", pl.col("effect").abs(), descending=True, nulls_last=True, maintain_order=True
        )
    )


def build_length_table(designs: Sequence[Design], alpha: float) -> pl.DataFrame:
    """Return a row for each contrast: its unadjusted association with log text length."""
    parts = []
    for design in designs:
        unadjusted = replace(design, covariates=(), adjust_length=False)
        for contrast in design.contrasts:
            length = design.log_length[:, None]
            columns = estimate_effects(unadjusted, contrast, length, alpha, is_complete=False)
            word_counts = design.word_counts[contrast.rows]
            if contrast.term.group is not None:
                in_group = contrast.term.values[contrast.rows] == 1
                columns["mean"] = word_counts[in_group].mean(keepdims=True)
                columns["mean_against"] = word_counts[~in_group].mean(keepdims=True)
            # If the model determines the length exactly, there is a slope but no test.
            slope = columns.get("difference", columns.get("slope", np.zeros(1)))
            is_determined = np.isnan(columns["p"]) & (np.abs(slope) > 1e-9)
            labels = get_labels(design, contrast)
            parts.append(pl.DataFrame({**labels, **columns, "differs": is_determined}))
    is_large = pl.col("effect").abs() >= _LARGE_LENGTH_EFFECT
    differs = pl.col("differs") | (pl.col("q") <= alpha) | is_large
    return _concatenate(parts).with_columns(differs=differs.fill_null(False))


def get_labels(design: Design, contrast: Contrast) -> dict[str, str | None]:
    """Return the values of the label columns in the rows of `contrast`."""
    moderator = {"moderator": design.moderator.name} if design.moderator else {}
    return {"outcome": design.outcome.name, **moderator, **contrast.get_labels()}


def _build_rows(
    design: Design, contrast: Contrast, categories: Sequence[str], presence: Presence, alpha: float
) -> pl.DataFrame:
    rows = contrast.rows
    columns = estimate_effects(design, contrast, presence.scores, alpha)
    columns["prevalence"] = presence.compute_prevalence(rows)
    columns["count_effect"] = np.where(presence.is_counted, columns["effect"], np.nan)
    if presence.counted is not None:
        counted = estimate_effects(design, contrast, presence.counted, alpha, is_complete=False)
        has_counts = ~np.isnan(presence.counted).all(axis=0)
        columns["count_effect"] = np.where(has_counts, counted["effect"], columns["count_effect"])
    for level, name in zip(design.levels, ("icc", "outer_icc"), strict=False):
        columns[name] = compute_icc(presence.scores[rows], level.indices[rows])
    return pl.DataFrame(
        {
            "category": categories,
            **get_labels(design, contrast),
            **columns,
            "outcome_kind": design.outcome.kind,
            "measure": design.measure,
            "level": design.level,
            "is_absent": _find_unexpressed(design, contrast, presence, columns, alpha),
        }
    )


def _find_unexpressed(
    design: Design, contrast: Contrast, presence: Presence, effects: Columns, alpha: float
) -> Mask:
    """Return the mask of significant effects that do not come from texts with the category.

    An encoder's score also varies among texts that lack the category. If under `RARE_SHARE` of
    the texts have it, the effect must therefore also hold for the indicator of having it.
    """
    is_unexpressed = np.zeros(len(presence.thresholds), bool)
    columns = np.flatnonzero((effects["p"] <= alpha) & ~presence.is_counted)
    indicators = presence.build_indicators(columns)
    present_counts = np.nansum(indicators[contrast.rows], axis=0)
    valid_counts = (~np.isnan(indicators[contrast.rows])).sum(axis=0)
    is_unexpressed[columns] = (present_counts == 0) & (valid_counts > 0)
    # Without a threshold only the terms are known, and they miss most texts with the category.
    is_rare = (present_counts < RARE_SHARE * valid_counts) & ~np.isnan(presence.thresholds[columns])
    if is_rare.any():
        check = estimate_effects(design, contrast, indicators[:, is_rare], alpha, is_complete=False)
        has_same_sign = check["effect"] * effects["effect"][columns[is_rare]] > 0
        is_unexpressed[columns[is_rare]] = ~(has_same_sign & (check["p"] <= alpha))
    return is_unexpressed


def _concatenate(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Stack `parts`, and add Benjamini and Hochberg's q after each column of p-values."""
    table = pl.concat(parts, how="diagonal")
    for name in [name for name in table.columns if name == "p" or name.endswith("_p")]:
        q = table[name].to_numpy().copy()
        is_tested = ~np.isnan(q)
        q[is_tested] = _adjust_p_values(q[is_tested])
        table.insert_column(table.columns.index(name) + 1, pl.Series(f"{name[:-1]}q", q))
    labels = [name for name in _LABEL_COLUMNS if name in table.columns]
    counts = [name for name in _COUNT_COLUMNS if name in table.columns]
    table = table.with_columns(pl.col(pl.Float64).fill_nan(None))
    return table.select(*labels, pl.exclude(labels)).with_columns(pl.col(counts).cast(pl.Int64))


def _adjust_p_values(p: Floats) -> Floats:
    """Return Benjamini and Hochberg's q. Importing scipy.stats takes longer than a comparison."""
    order = np.argsort(p)[::-1]
    q = np.empty_like(p)
    q[order] = np.minimum.accumulate(p[order] * (len(p) / np.arange(len(p), 0, -1)))
    return q
