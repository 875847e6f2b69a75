"""The HTML reports of `compare` and `describe`, from their results' `to_dict()`."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from lexprism.views.charts import Chart, draw_forest, draw_heat_map
from lexprism.views.highlight import render_words
from lexprism.views.markup import load_stylesheet, render_template
from lexprism.views.panels import draw_panels
from lexprism.views.paper_tables import PaperTable
from lexprism.views.tables import render_table

type Json = Mapping[str, Any]

MAX_FOREST_ROWS = 25


def draw_effects(section: Json, max_count: int = MAX_FOREST_ROWS) -> Chart:
    """Return the forest plot of a section's first `max_count` tested rows."""
    rows = [row for row in section["rows"] if row["effect"] is not None][:max_count]
    points = [
        {**row, "name": row["category"], "estimate": row["effect"], "clear": row["finding"]}
        for row in sorted(rows, key=lambda row: -row["effect"])
    ]
    return draw_forest(points, axis=section["axis"])


def render_comparison(result: Json) -> Markup:
    """Render a comparison: its summary and notes, a section for each contrast, and the methods."""
    sections = [
        {
            **section,
            "chart": draw_effects(section).html(),
            "data_chart": section["panels"] and draw_panels(section["panels"]).html(),
            "findings": [row for row in section["rows"] if row["finding"]],
            "table_html": _render_paper_table(section["table"]),
        }
        for section in result["sections"]
    ]
    return render_template(
        "comparison.html",
        result=result,
        sections=sections,
        heat_map=_render_heat_map(result["correlations"]),
        max_forest_rows=MAX_FOREST_ROWS,
        words_html=render_words,
    )


def render_description(result: Json) -> Markup:
    """Render a description: its summary and notes, tables, distributions and correlations."""
    return render_template(
        "description.html",
        result=result,
        tables=[(table, _render_paper_table(table)) for table in result["tables"]],
        data_chart=result["panels"] and draw_panels(result["panels"]).html(),
        heat_map=_render_heat_map(result["correlations"]),
    )


def render_comparison_page(result: Json, *appendix: str) -> Markup:
    """Render a comparison, followed by the views in `appendix`, as a complete page."""
    return render_page(f"Language and {result['outcome']}", [render_comparison(result), *appendix])


def render_page(title: str, parts: Sequence[str]) -> Markup:
    """Render views as a page that loads no resource and runs no script."""
    return render_template("page.html", title=title, stylesheet=load_stylesheet(), parts=parts)


def _render_heat_map(correlations: Json | None) -> Markup | None:
    if correlations is None:
        return None
    return draw_heat_map(correlations["names"], correlations["values"]).html()


def _render_paper_table(fields: Json) -> Markup:
    table = PaperTable(**fields)
    rows = [dict(zip(table.headers, row, strict=True)) for row in table.rows]
    return render_table(rows, most=None, numeric=table.headers[1:])
