"""`Chart`, and the forest plot, histogram and heat map."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from markupsafe import Markup

from lexprism.storage import write_atomically
from lexprism.views.drawing import LOWERS as LOWERS
from lexprism.views.drawing import RAISES as RAISES
from lexprism.views.drawing import UNSURE as UNSURE
from lexprism.views.drawing import Drawing, Scale, estimate_width, wrap_text
from lexprism.views.figure_files import FONT_FAMILIES, convert_svg
from lexprism.views.markup import add_stylesheet
from lexprism.views.numbers import format_coefficient, sanitize_text

_PLOT_WIDTH = 440
_MAX_LABEL_WIDTH = 220
_ROW_HEIGHT = 22
_LINE_HEIGHT = 16


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure of `width` × `height` CSS pixels, with a `description` for screen readers."""

    description: str
    width: float
    height: float
    content: Element

    def svg(self) -> Markup:
        """Return the figure as SVG. Its text inherits the color of the surrounding page."""
        width, height = f"{self.width:.0f}", f"{self.height:.0f}"
        root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=width, height=height)
        root.attrib |= {"viewBox": f"0 0 {width} {height}", "font-family": FONT_FAMILIES}
        SubElement(root, "g", fill="currentColor").append(self.content)
        return Markup(tostring(root, encoding="unicode"))

    def html(self) -> Markup:
        """Return the figure as an HTML fragment."""
        template = Markup('<div class="lp-chart" role="img" aria-label="{}">{}</div>')
        return template.format(sanitize_text(self.description), self.svg())

    def to_bytes(self, name: str) -> bytes:
        """Return the figure in the format of the extension of `name`: .svg, .png or .pdf."""
        return convert_svg(str(self.svg()), Path(name).suffix.lower())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the figure as .svg, .png (300 dpi) or .pdf."""
        content = self.to_bytes(os.fspath(path))
        with write_atomically(Path(path).expanduser()) as temporary_path:
            temporary_path.write_bytes(content)

    def _repr_html_(self) -> str:
        return add_stylesheet(self.html())


def stack_charts(charts: Sequence[Chart]) -> Chart:
    """Return one figure with `charts` from top to bottom."""
    drawing, top = Drawing(), 0.0
    for chart in charts:
        drawing.add_shape("g", transform=f"translate(0 {top:.0f})").append(chart.content)
        top += chart.height + _LINE_HEIGHT
    description = "; ".join(chart.description for chart in charts)
    return Chart(description, max(c.width for c in charts), top - _LINE_HEIGHT, drawing.root)


def add_axis_title(drawing: Drawing, title: str, left: float, right: float, top: float) -> float:
    """Draw `title` centered between `left` and `right`, wrapped, and return the y below it."""
    for line in wrap_text(title, right - left):
        drawing.add_text(line, (left + right) / 2, top + 8, max_width=right - left)
        top += _LINE_HEIGHT
    return top + 4


def draw_forest(
    rows: Sequence[Mapping[str, object]], *, axis: str, reference: float = 0.0, grey: bool = True
) -> Chart:
    """Return a forest plot of estimates and their intervals, in the order of `rows`.

    Args:
        rows: Mappings with `name`, `estimate`, `low` and `high`. If `clear` is false, the marker
            is hollow.
        axis: The title of the horizontal axis.
        reference: The value of no effect.
        grey: Whether hollow markers are also grey.

    >>> chart = draw_forest([{"name": "joy", "estimate": 0.4, "low": 0.1, "high": 0.7}], axis="d")
    >>> ">joy<" in chart.svg()
    True
    """
    names = [str(row["name"]) for row in rows]
    values = [[float(str(row[key])) for key in ("low", "estimate", "high")] for row in rows]
    left = min(max(map(estimate_width, names), default=0), _MAX_LABEL_WIDTH) + 14
    x = Scale.fit([reference, *(v for row in values for v in row)], left, left + _PLOT_WIDTH)
    drawing, bottom = Drawing(), 4 + _ROW_HEIGHT * len(rows)
    drawing.add_x_axis(x, 4, bottom)
    drawing.add_path([(x(reference), 4), (x(reference), bottom)], UNSURE, stroke_dasharray="4 3")
    for index, (low, estimate, high) in enumerate(values):
        y, is_filled = 4 + _ROW_HEIGHT * (index + 0.5), rows[index].get("clear", True)
        color = UNSURE if grey and not is_filled else LOWERS if estimate < reference else RAISES
        drawing.add_text(names[index], left - 8, y, "end", _MAX_LABEL_WIDTH)
        for start, end in ((x(low), x(estimate) - 4), (x(estimate) + 4, x(high))):
            if start < end:  # the interval stops at the marker, so a hollow one stays empty
                drawing.add_path([(start, y), (end, y)], color, stroke_width=2)
        fill = color if is_filled else "none"
        drawing.add_shape(
            "circle", cx=x(estimate), cy=y, r=4, stroke=color, stroke_width=1.5, fill=fill
        )
    height = add_axis_title(drawing, axis, x.start, x.end, bottom + 24)
    return Chart(f"{axis}, for {len(rows)} categories", x.end + 20, height, drawing.root)


def draw_histogram(
    edges: Sequence[float], counts: Sequence[int], *, axis: str, reference: float | None = None
) -> Chart:
    """Return a histogram of the `counts` of texts between `edges`, with a line at `reference`.

    >>> ">Score<" in draw_histogram([0, 1, 2], [5, 3], axis="Score").svg()
    True
    """
    drawing, left = Drawing(), 34 + estimate_width(f"{max(counts, default=0):,}")
    x = Scale.fit([*edges, *([] if reference is None else [reference])], left, left + 480, 0.01)
    y = Scale(0, 1.05 * max([1, *counts]), 178, 8)
    drawing.add_y_axis(y, x.start, x.end, min_step=1)
    drawing.add_x_axis(x, y.start - 4, y.start)
    drawing.add_text("Texts", 10, (y.start + y.end) / 2, angle=-90)
    for (low, high), count in zip(pairwise(edges), counts, strict=True):
        width, height = max(x(high) - x(low) - 1, 1), y(0) - y(count)
        drawing.add_shape("rect", x=x(low), y=y(count), width=width, height=height, fill=RAISES)
    if reference is not None:
        line = [(x(reference), y.end), (x(reference), y.start)]
        drawing.add_path(line, UNSURE, stroke_dasharray="4 3")
    height = add_axis_title(drawing, axis, x.start, x.end, y.start + 24)
    description = f"{axis}: the distribution over {sum(counts):,} texts"
    return Chart(description, x.end + 20, height, drawing.root)


def draw_heat_map(names: Sequence[str], correlations: Sequence[Sequence[float | None]]) -> Chart:
    """Return the lower triangle of a correlation matrix. Up to 20 `names`, cells show their value.

    >>> ">−.50<" in draw_heat_map(["joy", "fear"], [[1, -0.5], [-0.5, 1]]).svg()
    True
    """
    has_values = len(names) <= 20
    size, font_size = (30, 12) if has_values else (13, 10)
    label_width = min(max(estimate_width(name, font_size) for name in names), 160)
    drawing, left, bottom = Drawing(), label_width + 12, 4 + size * (len(names) - 1)

    def add_cell(x: float, y: float, value: float, width: float, height: float) -> None:
        color, opacity = LOWERS if value < 0 else RAISES, 0.04 + 0.9 * abs(value)
        drawing.add_shape("rect", x=x, y=y, width=width, height=height, fill=color, opacity=opacity)

    for row, name in enumerate(names[1:], 1):
        top, center = 4 + size * (row - 1), left + size * (row - 0.5)
        drawing.add_text(name, left - 6, top + size / 2, "end", 160, size=font_size)
        drawing.add_text(names[row - 1], center, bottom + 6, "end", 160, -90, font_size)
        for column, value in enumerate(correlations[row][:row]):
            if value is not None:
                add_cell(left + size * column, top, value, size - 1, size - 1)
            if has_values:
                x = left + size * (column + 0.5)
                drawing.add_text(format_coefficient(value), x, top + size / 2, size=10)
    legend_left = max(left + size * (len(names) - 1) - 110, left + 4 * size + 50)
    for index in range(11):
        add_cell(legend_left + 10 * index, 22, index / 5 - 1, 10, 10)
    drawing.add_text("Pearson’s r", legend_left + 55, 10, size=11)
    for offset, label in ((5, "−1"), (55, "0"), (105, "1")):
        drawing.add_text(label, legend_left + offset, 42, size=11)
    width = max(legend_left + 120, left + size * len(names))
    height = max(bottom + label_width + 14, 54)
    return Chart(f"Correlations of {len(names)} categories", width, height, drawing.root)
