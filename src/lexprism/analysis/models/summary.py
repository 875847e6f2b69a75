"""A readable model's weights and metrics as a table, as text and as HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from textwrap import fill
from typing import TYPE_CHECKING, cast

import numpy as np
import polars as pl

from lexprism.analysis.models.fitting import WEIGHT_STATISTICS, Fit
from lexprism.scoring import Scorer

if TYPE_CHECKING:
    from lexprism.views.model import HeldOutRecord, ModelRecord, TuningRecord, WeightRecord

type _Rows = list[dict[str, str]]

_MIN_STABILITY = 0.95
_BASELINES = {
    "classes": "the commonest class",
    "numbers": "the mean",
    "labels": "each label's commoner value",
}
_LEGEND = (
    "A weight is the change in {unit} for one standard deviation of a score, with the other "
    "{fixed} held fixed. Range: 90% of refits on resampled rows. Stability: refits that keep the "
    "category and its sign. Alone: the category's own correlation with the outcome."
)


def build_weight_table(fit: Fit, names: Sequence[str], offset: int = 0) -> pl.DataFrame:
    """Return the non-zero weights of the features `names`, which start at `offset`, by size."""
    weights = fit.linear.weights
    indices, outputs = np.nonzero(weights[offset : offset + len(names)])
    labels = [str(label) for label in fit.classes[-weights.shape[1] :]]
    arrays = {"weight": weights} | {name: fit.weight_statistics[name] for name in WEIGHT_STATISTICS}
    table = pl.DataFrame(
        {
            "class": pl.Series(labels or [None], dtype=pl.String)[outputs],
            "category": pl.Series(names, dtype=pl.String)[indices],
            **{name: array[offset + indices, outputs] for name, array in arrays.items()},
        }
    )
    return table.fill_nan(None).sort(pl.col("weight").abs(), descending=True, maintain_order=True)


def build_record(fit: Fit, scorer: Scorer, tuning: TuningRecord | None) -> ModelRecord:
    """Return the weights, metrics and settings in types that JSON can hold."""
    held_out = asdict(fit.held_out) | {"baseline": _BASELINES[fit.kind]}
    covariate_weights = build_weight_table(fit, fit.covariate_names, len(scorer.categories))
    return {
        "target": fit.target,
        "kind": fit.kind,
        "classes": list(fit.classes),
        "rows": fit.rows,
        "max_categories": fit.max_categories,
        "penalty": fit.penalty,
        "held_out": cast("HeldOutRecord", held_out),
        "warning": fit.baseline_warning,
        "weights": cast(
            "list[WeightRecord]", build_weight_table(fit, scorer.categories).to_dicts()
        ),
        "covariates": [covariate.name for covariate in fit.covariates],
        "covariate_weights": cast("list[WeightRecord]", covariate_weights.to_dicts()),
        "scorer": scorer.describe(),
        "tuning": tuning,
    }


def format_text(model: ModelRecord, top: int) -> str:
    """Return the metrics and the `top` weights of each class as text."""
    lines = [fill(_format_title(model), 100)]
    for caption, rows in _build_sections(model, top):
        lines += ["", caption, *_align_rows(rows)]
    return "\n".join([*lines, "", fill(_format_legend(model), 100)])


def format_html(model: ModelRecord) -> str:
    """Return the content of `format_text` as HTML."""
    from lexprism.views.markup import add_stylesheet
    from lexprism.views.tables import render_table

    tables = [render_table(rows, caption=caption) for caption, rows in _build_sections(model, 10)]
    return add_stylesheet(_format_title(model), *tables, _format_legend(model))


def _format_title(model: ModelRecord) -> str:
    category_count = len({weight["category"] for weight in model["weights"]})
    title = f"A model of {model['target']!r} on {category_count} categories"
    if model["covariates"]:
        title += f" and the covariates {', '.join(model['covariates'])}"
    title += f", from {model['rows']:,} rows."
    if tuning := model["tuning"]:
        title += (
            f" Fine-tuned for {tuning['kept_epoch']:g} epochs; on held-out rows, scores correlate "
            f"{tuning['agreement']:.2f} with the original encoder's."
        )
    return f"{title} {model['warning'] or ''}".rstrip()


def _format_legend(model: ModelRecord) -> str:
    unit = repr(model["target"]) if model["kind"] == "numbers" else "log odds"
    if model["kind"] == "classes" and len(model["classes"]) > 2:
        unit = "the class's logit"
    fixed = "scores and the covariates" if model["covariates"] else "scores"
    return _LEGEND.format(unit=unit, fixed=fixed)


def _build_sections(model: ModelRecord, top: int) -> list[tuple[str, _Rows]]:
    held_out, metric_rows = model["held_out"], []
    for metric in held_out["metrics"]:
        values = {
            "model": metric["model"],
            "covariates alone": metric["covariates"],
            f"guessing {held_out['baseline']}": metric["baseline"],
        }
        cells = {name: f"{value:z.3f}" for name, value in values.items() if value is not None}
        metric_rows.append({"metric": metric["name"], **cells})
    sections = [(f"On {held_out['rows']:,} held-out rows ({held_out['method']}):", metric_rows)]
    if gain := held_out["gain"]:
        row = {"measure": gain["name"], "estimate": f"{gain['estimate']:+z.3f}"}
        if gain["low"] is not None:
            row["95% interval"] = f"{gain['low']:+z.3f} to {gain['high']:+z.3f}"
        baseline = "the covariates" if model["covariates"] else "the guess"
        sections.append((f"What language adds beyond {baseline}:", [row]))
    for label in [*map(str, model["classes"]), None]:
        if weights := [weight for weight in model["weights"] if weight["class"] == label][:top]:
            direction = "" if label is None else f" (positive favours {label!r})"
            sections.append((f"Largest weights{direction}:", [*map(_format_weight, weights)]))
    return sections


def _format_weight(weight: WeightRecord) -> dict[str, str]:
    row = {"category": weight["category"], "weight": f"{weight['weight']:+.3g}"}
    cautions = []
    if weight["stability"] is not None:
        row["range"] = f"{weight['low']:+.2g} to {weight['high']:+.2g}"
        row["stability"] = f"{weight['stability']:.0%}"
        cautions += ["unstable"] * (weight["stability"] < _MIN_STABILITY)
    cautions += ["opposite sign alone"] * (weight["alone"] * weight["weight"] < 0)
    return {**row, "alone": f"{weight['alone']:+.2f}", "caution": ", ".join(cautions)}


def _align_rows(rows: Sequence[Mapping[str, str]]) -> list[str]:
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  " + "  ".join(map(str.ljust, line, widths, strict=False)).rstrip() for line in lines]
