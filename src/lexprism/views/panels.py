"""Small multiples, one panel per category: box plots, scatter plots and trajectories."""

import math
from collections.abc import Sequence
from typing import Literal, TypedDict

from lexprism.views.charts import Chart, add_axis_title
from lexprism.views.drawing import LOWERS, RAISES, Drawing, Scale, estimate_width

_COLORS = (RAISES, LOWERS, "#1f9e77", "#b8569b", "#868e9a", "#b39b00")
_DASHES = ("none", "6 3", "2 3", "8 3 2 3", "12 4", "1 5")
_PANEL_WIDTH, _PLOT_HEIGHT, _COLUMN_COUNT = 250, 140, 3
_GOLDEN_RATIO = 0.618034


class Series(TypedDict):
    """The data of one group in a panel.

    Kind "boxes": `y` is a sample of scores; `fit` is the mean and the 5th, 25th, 50th, 75th and
    95th percentiles. Kind "scatter": `x` and `y` are a sample; `fit` is the intercept and slope.
    Kind "lines": `y` are the means at `x`, and `fit` the half-widths of their intervals.
    """

    label: str
    x: list[float]
    y: list[float]
    fit: list[float]


class PanelGrid(TypedDict):
    """The series of each category, and how to draw them. `x_labels` name the values 0, 1, ...."""

    kind: Literal["boxes", "scatter", "lines"]
    panels: dict[str, list[Series]]
    x_title: str
    y_title: str
    x_labels: list[str]
    is_date: bool
    caption: str


def draw_panels(grid: PanelGrid) -> Chart:
    """Return the panels in rows of three, each with its own vertical scale."""
    drawing, panels = Drawing(), grid["panels"]
    column_count = min(len(panels), _COLUMN_COUNT)
    panel_width = _PANEL_WIDTH if column_count > 1 else 420
    width = 24 + panel_width * column_count
    labels = [series["label"] for series in next(iter(panels.values()))]
    top = _add_legend(drawing, labels, width) if grid["kind"] == "lines" and labels[1:] else 0
    slot_width = (panel_width - 56) / max(len(grid["x_labels"]), 1)
    label_width = max((estimate_width(label, 11) for label in grid["x_labels"]), default=0)
    is_rotated = label_width > slot_width
    panel_height = _PLOT_HEIGHT + 54 + (min(label_width, 90) if is_rotated else 0)
    for index, (title, all_series) in enumerate(panels.items()):
        row, column = divmod(index, column_count)
        left, plot_top = 68 + panel_width * column, top + 26 + panel_height * row
        right, bottom = left + panel_width - 56, plot_top + _PLOT_HEIGHT
        y = Scale.fit(_list_y_values(grid, all_series), bottom, plot_top)
        drawing.add_text(
            title, (left + right) / 2, plot_top - 13, max_width=right - left, font_weight="bold"
        )
        drawing.add_y_axis(y, left, right)
        if grid["x_labels"]:
            x = Scale(-0.5, len(grid["x_labels"]) - 0.5, left, right)
            for position, label in enumerate(grid["x_labels"]):
                anchor, angle = ("end", -90) if is_rotated else ("middle", 0)
                offset, max_width = (6, 90) if is_rotated else (12, slot_width)
                drawing.add_text(label, x(position), bottom + offset, anchor, max_width, angle, 11)
        else:
            x = Scale.fit((value for series in all_series for value in series["x"]), left, right)
            drawing.add_x_axis(x, plot_top, bottom, grid["is_date"])
        for position, series in enumerate(all_series):
            _RENDERERS[grid["kind"]](drawing, series, position, x, y)
    bottom = top + panel_height * math.ceil(len(panels) / column_count)
    drawing.add_text(grid["y_title"], 10, (top + bottom) / 2, max_width=bottom - top, angle=-90)
    height = add_axis_title(drawing, grid["x_title"], 56, width, bottom - 2)
    return Chart(grid["caption"], width, height, drawing.root)


def _list_y_values(grid: PanelGrid, all_series: Sequence[Series]) -> list[float]:
    values = []
    for series in all_series:
        values += series["y"]
        if grid["kind"] == "boxes":
            values += series["fit"]
        elif grid["kind"] == "scatter":
            values += [series["fit"][0] + series["fit"][1] * x for x in series["x"]]
        else:
            pairs = zip(series["y"], series["fit"], strict=True)
            values += [y + sign * margin for y, margin in pairs for sign in (-1, 1)]
    return values


def _add_legend(drawing: Drawing, labels: Sequence[str], width: float) -> float:
    left, y = 68.0, 10.0
    for index, label in enumerate(labels):
        item_width = 48 + min(estimate_width(label), 200)
        if left > 68 and left + item_width > width:
            left, y = 68, y + 18
        _add_line(drawing, [(left, y), (left + 24, y)], index)
        drawing.add_text(label, left + 30, y, "start", 200)
        left += item_width
    return y + 12


def _add_line(drawing: Drawing, points: Sequence[tuple[float, float]], index: int) -> None:
    # Dashes keep the groups distinct in greyscale print.
    dashes = _DASHES[(index + index // len(_COLORS)) % len(_DASHES)]
    drawing.add_path(points, _COLORS[index % len(_COLORS)], stroke_width=2, stroke_dasharray=dashes)


def _add_box(drawing: Drawing, series: Series, index: int, x: Scale, y: Scale) -> None:
    if not series["y"]:
        return
    center, radius = x(index), min((x(1) - x(0)) * 0.3, 26)
    offsets = ((rank * _GOLDEN_RATIO) % 1 * 2 - 1 for rank in range(1, len(series["y"]) + 1))
    dots = zip((center + radius * offset for offset in offsets), map(y, series["y"]), strict=True)
    drawing.add_dots(dots, _COLORS[index % len(_COLORS)])
    mean, low, lower, median, upper, high = map(y, series["fit"])
    left, right = center - radius, center + radius
    box = [(left, lower), (right, lower), (right, upper), (left, upper), (left, lower)]
    for points in (box, [(center, low), (center, lower)], [(center, upper), (center, high)]):
        drawing.add_path(points, "currentColor")
    drawing.add_path([(left, median), (right, median)], "currentColor", stroke_width=2)
    diamond = [(center - 4, mean), (center, mean - 4), (center + 4, mean), (center, mean + 4)]
    drawing.add_path(diamond, "none", fill="currentColor")


def _add_scatter(drawing: Drawing, series: Series, index: int, x: Scale, y: Scale) -> None:
    drawing.add_dots(zip(map(x, series["x"]), map(y, series["y"]), strict=True), RAISES)
    intercept, slope = series["fit"]
    ends = (min(series["x"]), max(series["x"]))
    drawing.add_path([(x(v), y(intercept + slope * v)) for v in ends], LOWERS, stroke_width=2)


def _add_trajectory(drawing: Drawing, series: Series, index: int, x: Scale, y: Scale) -> None:
    color = _COLORS[index % len(_COLORS)]
    points = list(zip(series["x"], series["y"], series["fit"], strict=True))
    band = [(x(a), y(mean + margin)) for a, mean, margin in points]
    band += [(x(a), y(mean - margin)) for a, mean, margin in reversed(points)]
    drawing.add_path(band, "none", fill=color, fill_opacity=0.16)
    _add_line(drawing, [(x(a), y(mean)) for a, mean, _ in points], index)
    for a, mean, _ in points:
        drawing.add_shape("circle", cx=x(a), cy=y(mean), r=2.5, fill=color)


_RENDERERS = {"boxes": _add_box, "scatter": _add_scatter, "lines": _add_trajectory}
