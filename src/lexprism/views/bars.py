"""A bar chart of named values, in plain HTML."""

from collections.abc import Mapping

from markupsafe import Markup

from lexprism.views.markup import render_template


def render_bars(values: Mapping[str, float]) -> Markup:
    """Return a bar for each of `values`, in order, on a scale that includes 0.

    >>> render_bars({"joy": 1.3, "fear": -0.4}).striptags()
    'joy 1.30 fear −0.40'
    """
    minimum, maximum = min([0.0, *values.values()]), max([0.0, *values.values()])
    percent_per_unit = 100 / ((maximum - minimum) or 1.0)
    bars = [
        {
            "name": name,
            "value": float(value),
            "left": (min(value, 0.0) - minimum) * percent_per_unit,
            "width": abs(value) * percent_per_unit,
        }
        for name, value in values.items()
    ]
    return render_template("bars.html", bars=bars)
