"""The record of `ReadableModel.to_dict()`, and plots of its weights."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from markupsafe import Markup

from lexprism.views.charts import Chart, draw_forest
from lexprism.views.markup import render_template

_MAX_PLOTTED_WEIGHTS = 15

WeightRecord = TypedDict(
    "WeightRecord",
    {
        "class": str | None,
        "category": str,
        "weight": float,
        "low": float | None,
        "high": float | None,
        "stability": float | None,
        "alone": float,
    },
)


class MetricRecord(TypedDict):
    """One held-out metric of the model and of its baselines."""

    name: str
    model: float
    baseline: float
    covariates: float | None


class GainRecord(TypedDict):
    """What the scores add to the baseline, with a 95% interval."""

    name: str
    estimate: float
    low: float | None
    high: float | None


class HeldOutRecord(TypedDict):
    """The held-out evaluation. `baseline` describes the constant prediction."""

    method: str
    rows: int
    metrics: Sequence[MetricRecord]
    gain: GainRecord | None
    baseline: str


TuningRecord = TypedDict(
    "TuningRecord",
    {
        "from": str,
        "revision": str,
        "plain": bool,
        "rows": int,
        "epochs": float,
        "kept_epoch": float,
        "errors": list[float],
        "agreement": NotRequired[float],
    },
)


class ModelRecord(TypedDict):
    """A model's weights, metrics and settings. `warning` is set if it is no better than chance."""

    target: str
    kind: str
    classes: list[str | int | float | bool]
    rows: int
    max_categories: int | None
    penalty: float
    held_out: HeldOutRecord
    warning: str | None
    weights: list[WeightRecord]
    covariates: list[str]
    covariate_weights: list[WeightRecord]
    scorer: Mapping[str, object]
    tuning: TuningRecord | None


def build_weight_charts(model: ModelRecord) -> list[Chart]:
    """Return a plot of each class's largest weights. A weight whose range spans 0 is hollow."""
    charts = []
    for label in sorted({weight["class"] for weight in model["weights"]}, key=str):
        weights = [weight for weight in model["weights"] if weight["class"] == label]
        points = []
        for weight in sorted(weights[:_MAX_PLOTTED_WEIGHTS], key=lambda row: -row["weight"]):
            estimate = weight["weight"]
            low, high = (
                estimate if end is None else end for end in (weight["low"], weight["high"])
            )
            point = {"name": weight["category"], "estimate": estimate, "low": low, "high": high}
            points.append(point | {"clear": low * high > 0})
        axis = f"Weight toward {'higher ' + model['target'] if label is None else label}"
        charts.append(draw_forest(points, axis=axis, grey=False))
    return charts


def render_model(model: ModelRecord, tables: Markup, notes: Sequence[str] = ()) -> Markup:
    """Return the held-out metrics and the plots, with `tables` in a collapsed section."""
    charts = [chart.html() for chart in build_weight_charts(model)]
    return render_template("model.html", model=model, charts=charts, tables=tables, notes=notes)
