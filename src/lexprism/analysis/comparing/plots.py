"""The data behind a contrast's largest effects, as panels for `views.panels`."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexprism.analysis import plot_data
from lexprism.analysis.comparing import prose
from lexprism.analysis.comparing.design import Contrast, Design, Term
from lexprism.analysis.comparing.regression import compute_residuals
from lexprism.analysis.outcomes import Floats, Indices, Mask, Outcome
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.tables.columns import normalize_column_name
from lexprism.views.panels import PanelGrid, Series

_TIME_NAME = re.compile(
    r"(position|turn|segment|time|timepoint|wave|session|day|week|month|year)(no|nr|number|index)?"
)
_MAX_SCATTER_POINTS = 500


def build_panels(
    scored: ScoredCorpus,
    design: Design,
    contrast: Contrast,
    categories: Sequence[str],
    alpha: float,
) -> PanelGrid | None:
    """Return trajectories for time or a moderator, box plots for groups, or else scatter plots."""
    if not categories:
        return None
    outcome, term = design.outcome, contrast.term
    grid = PanelGrid(
        kind="lines",
        panels={},
        x_title=outcome.name,
        y_title=plot_data.get_score_title(scored, categories),
        x_labels=[],
        is_date=False,
        caption="",
    )
    if contrast.moderator or (term.group is None and _is_time(outcome)):
        build_series = _build_trajectories
    else:
        build_series = _build_boxes if term.group is not None else _build_scatter
    for category in categories:
        scores = scored.get_scores(category).astype(np.float64)
        rows = contrast.rows[~np.isnan(scores[contrast.rows])]
        grid["panels"][category] = build_series(grid, design, contrast, rows, scores[rows], alpha)
    return grid


def _is_time(column: Outcome) -> bool:
    return column.is_date or bool(_TIME_NAME.fullmatch(normalize_column_name(column.name)))


def _build_boxes(
    grid: PanelGrid, design: Design, contrast: Contrast, rows: Indices, y: Floats, alpha: float
) -> list[Series]:
    groups = _split_rows(contrast.term, rows)
    grid["kind"], grid["x_labels"] = "boxes", list(groups)
    grid["caption"] = f"Unadjusted scores by {design.outcome.name}. {plot_data.BOX_CAPTION}"
    return [plot_data.build_box(label, y[mask]) for label, mask in groups.items()]


def _build_scatter(
    grid: PanelGrid, design: Design, contrast: Contrast, rows: Indices, y: Floats, alpha: float
) -> list[Series]:
    """Return an added-variable plot, whose line has the slope that the table reports."""
    model = design.build_model(contrast, rows)
    columns = np.column_stack([model.predictor, y])
    residuals = compute_residuals(model, columns)
    slope = float(residuals[:, 0] @ residuals[:, 1] / (residuals[:, 0] @ residuals[:, 0]))
    x_mean, y_mean = columns.mean(axis=0).tolist()
    sample = residuals[plot_data.sample_indices(len(rows), _MAX_SCATTER_POINTS)] + (x_mean, y_mean)
    adjustment = prose.format_adjustment(design)
    grid["kind"], grid["x_title"] = "scatter", f"{design.outcome.name}{adjustment}"
    grid["caption"] = (
        f"Scores against {design.outcome.name}{adjustment}"
        f"{' (on both axes)' if adjustment else ''}. The line is the least-squares fit, and dots "
        f"are up to {_MAX_SCATTER_POINTS} random texts."
    )
    x_values, y_values = sample.T.tolist()
    return [Series(label="", x=x_values, y=y_values, fit=[y_mean - slope * x_mean, slope])]


def _build_trajectories(
    grid: PanelGrid, design: Design, contrast: Contrast, rows: Indices, y: Floats, alpha: float
) -> list[Series]:
    column, term, groups = design.outcome, contrast.term, {"": np.ones(len(rows), bool)}
    if design.moderator and contrast.moderator:
        other_column, other_term = design.moderator, contrast.moderator
        if term.group is not None and (other_term.group is None or _is_time(other_column)):
            column, term, other_column, other_term = other_column, other_term, column, term
        groups = {
            f"{other_column.name}: {label}": mask
            for label, mask in _split_rows(other_term, rows).items()
        }
    x = term.values[rows]
    bins, clusters = plot_data.assign_bins(x), design.clusters[rows]
    grid["x_title"], grid["is_date"] = column.name, column.is_date
    grid["x_labels"] = list(_split_rows(term, rows)) if term.group is not None else []
    grid["caption"] = f"Mean scores by {column.name}, with {prose.format_level(alpha)} intervals"
    grid["caption"] += ", not adjusted for covariates." if design.covariates else "."
    all_series = []
    for label, mask in groups.items():
        values = y[mask]
        if design.within and mask.any():
            values = _remove_cluster_offsets(design, contrast, rows[mask], x[mask], values)
        all_series.append(
            plot_data.build_trajectory(label, x[mask], values, bins[mask], clusters[mask], alpha)
        )
    if design.within:
        grid["caption"] += (
            f" Differences in level between values of {design.within.name} are removed."
        )
    return all_series


def _remove_cluster_offsets(
    design: Design, contrast: Contrast, rows: Indices, x: Floats, y: Floats
) -> Floats:
    """Return `y` with each cluster's intercept replaced by the mean intercept."""
    model = replace(design.build_model(contrast, rows), covariates=np.empty((len(rows), 0)))
    centered_x, centered_y = compute_residuals(model, np.column_stack([x, y])).T
    if not centered_x.any():
        return y
    slope = centered_x @ centered_y / (centered_x @ centered_x)
    return np.asarray(centered_y + slope * (x - centered_x - x.mean()) + y.mean())


def _split_rows(term: Term, rows: Indices) -> dict[str, Mask]:
    values = term.values[rows]
    if term.group is None:
        is_high = values > values.mean()
        return {"below the mean": ~is_high, "above the mean": is_high}
    return {str(term.against): values == 0, term.group: values == 1}
