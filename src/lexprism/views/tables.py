"""Rendering rows as an HTML table."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Real
from typing import TypeIs

from markupsafe import Markup

from lexprism.views.markup import render_template
from lexprism.views.numbers import format_number


def render_table(
    rows: Sequence[Mapping[str, object]],
    *,
    caption: str = "",
    digits: int = 2,
    most: int | None = 50,
    numeric: Collection[str] = (),
) -> Markup:
    """Render the first `most` rows, with the keys of the first row as column headings.

    `numeric` names columns of formatted numbers, which are right-aligned too.
    Pass the result to `markup.add_stylesheet` to show it in Jupyter.

    >>> render_table([{"term": "<tea>", "weight": 0.5, "near": ["cup", "pot"]}]).striptags()
    'term weight near <tea> 0.50 cup, pot'
    """
    visible_rows = rows[:most]
    columns = {
        name: name in numeric or any(_is_number(row[name]) for row in visible_rows)
        for name in (visible_rows[0] if visible_rows else ())
    }
    return render_template(
        "table.html",
        caption=caption,
        columns=columns,
        rows=[{name: _format_cell(row[name], digits) for name in columns} for row in visible_rows],
        more=len(rows) - len(visible_rows),
    )


def _is_number(value: object) -> TypeIs[Real]:
    return isinstance(value, Real) and not isinstance(value, bool)


def _format_cell(value: object, digits: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or _is_number(value):
        return format_number(value, digits)
    if isinstance(value, list | tuple):
        return ", ".join(_format_cell(item, digits) for item in value)
    return str(value)
