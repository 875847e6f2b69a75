"""SVG primitives, linear scales and axes. Coordinates are CSS pixels from the top left."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from xml.etree.ElementTree import Element, SubElement

from lexprism.views.numbers import format_number, sanitize_text

# Blue and orange differ under all common color vision deficiencies, on white and on black.
RAISES, LOWERS, UNSURE = "#2f7fd6", "#d9710f", "#868e9a"
FONT_SIZE = 12

type Point = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    """A linear map from the values `low` to `high` to the pixels `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def fit(cls, values: Iterable[float], start: float, end: float, padding: float = 0.05) -> Scale:
        """Return a scale that covers the finite `values`, plus a share `padding` on each side."""
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        margin = (high - low) * padding if high > low else max(abs(low) / 2, 0.5)
        return cls(low - margin, high + margin, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def list_ticks(
        self, max_count: int, min_step: float = 0, is_date: bool = False
    ) -> list[tuple[float, str]]:
        """Return round values and their labels. With `is_date`, values are days since 1970.

        >>> Scale(-0.1, 1.1, 0, 100).list_ticks(3)
        [(0.0, '0.0'), (0.5, '0.5'), (1.0, '1.0')]
        """
        rough_step = max((self.high - self.low) / max_count, min_step, float(is_date))
        power = 10.0 ** math.floor(math.log10(rough_step))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough_step)
        indices = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        values = [index * step for index in indices]
        if is_date:
            return [(v, (date(1970, 1, 1) + timedelta(days=v)).isoformat()) for v in values]
        digits = max(0, -math.floor(math.log10(step) + 1e-9))
        return [(value, format_number(value, digits)) for value in values]


class Drawing:
    """An SVG group. Keyword arguments are attributes, with underscores for hyphens."""

    def __init__(self) -> None:
        self.root = Element("g")

    def add_shape(self, tag: str, **attributes: str | float) -> Element:
        """Append any element."""
        formatted = {
            name.strip("_").replace("_", "-"): value if isinstance(value, str) else f"{value:.5g}"
            for name, value in attributes.items()
        }
        return SubElement(self.root, tag, formatted)

    def add_path(self, points: Sequence[Point], stroke: str, **attributes: str | float) -> None:
        """Append a line through `points`, which is not filled unless `fill` is given."""
        coordinates = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        attributes = {"fill": "none", **attributes}
        self.add_shape("polyline", points=coordinates, stroke=stroke, **attributes)

    def add_dots(self, points: Iterable[Point], color: str) -> None:
        """Append small translucent dots, as one element."""
        path = "".join(f"M{x:.1f} {y:.1f}h.01" for x, y in points)
        self.add_shape(
            "path", d=path, stroke=color, stroke_width=3.5, stroke_linecap="round", opacity=0.4
        )

    def add_text(
        self,
        text: str,
        x: float,
        y: float,
        anchor: str = "middle",
        max_width: float = math.inf,
        angle: float = 0,
        size: float = FONT_SIZE,
        **attributes: str | float,
    ) -> None:
        """Append one line that is centered vertically on `y`, and truncated to `max_width`."""
        if angle:
            attributes["transform"] = f"rotate({angle} {x:.1f} {y:.1f})"
        element = self.add_shape(
            "text", x=x, y=y + 0.35 * size, text_anchor=anchor, font_size=size, **attributes
        )
        element.text = truncate_text(sanitize_text(text), max_width, size)

    def add_grid_line(self, start: Point, end: Point) -> None:
        """Append a faint line."""
        self.add_path([start, end], UNSURE, stroke_opacity=0.22)

    def add_x_axis(self, x: Scale, top: float, bottom: float, is_date: bool = False) -> None:
        """Append vertical grid lines, and tick labels below `bottom`."""
        label_width = 75 if is_date else max(estimate_width(text) for _, text in x.list_ticks(5))
        max_count = max(3, int((x.end - x.start) / max(label_width + 12, 38)))
        for value, label in x.list_ticks(max_count, is_date=is_date):
            self.add_grid_line((x(value), top), (x(value), bottom))
            self.add_text(label, x(value), bottom + 12, size=11)

    def add_y_axis(self, y: Scale, left: float, right: float, min_step: float = 0) -> None:
        """Append horizontal grid lines, and tick labels to the left of `left`."""
        for value, label in y.list_ticks(6, min_step):
            self.add_grid_line((left, y(value)), (right, y(value)))
            self.add_text(label, left - 6, y(value), "end", size=11)


def estimate_width(text: str, size: float = FONT_SIZE) -> float:
    """Return an estimate of the rendered width of `text` in a Helvetica-like font."""
    ems = (
        1.0
        if unicodedata.east_asian_width(character) in "WF" or character in "MWm"
        else 0.3
        if character in " .,:;'()fijlt"
        else 0.72
        if character.isupper()
        else 0.57
        for character in text
    )
    return size * sum(ems)


def truncate_text(text: str, max_width: float, size: float = FONT_SIZE) -> str:
    """Return `text`, or its longest prefix with an ellipsis that fits `max_width`.

    >>> truncate_text("positive_emotion", 60)
    'positive_…'
    """
    if estimate_width(text, size) <= max_width:
        return text
    text = text[: int(max_width)]
    while text and estimate_width(f"{text}…", size) > max_width:
        text = text[:-1]
    return f"{text}…"


def wrap_text(text: str, max_width: float) -> list[str]:
    """Split `text` at spaces into lines of at most `max_width`."""
    lines: list[str] = []
    for word in text.split():
        if lines and estimate_width(f"{lines[-1]} {word}") <= max_width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
