"""The rows of one contrast as a rounded table in APA style."""

from collections.abc import Callable, Sequence

import polars as pl

from lexprism.analysis.comparing import findings, prose
from lexprism.analysis.comparing.design import Contrast, Design
from lexprism.views.numbers import (
    format_coefficient,
    format_number,
    format_p_value,
    format_percentage,
)
from lexprism.views.paper_tables import PaperTable

type Formatter = Callable[[float | None], str]

_MARKS = {
    findings.FINDING: ("*", "A finding."),
    findings.EXPLAINED_BY_LENGTH: ("†", "Not a finding: it does not hold at equal text length."),
    findings.NOT_EXPRESSED: ("‡", "Not a finding: too few texts express the category."),
}
_MIN_ROW_COUNT = 10
_MAX_COMPLETE_ROW_COUNT = 25


def build_paper_table(
    rows: pl.DataFrame,
    design: Design,
    contrast: Contrast,
    *,
    alpha: float,
    test_count: int,
    length_differs: bool,
    is_complete: bool,
) -> PaperTable:
    """Return the table of `contrast`.

    Args:
        rows: The contrast's rows of the result, findings first.
        design: The design of `contrast`.
        contrast: The tested coefficient.
        alpha: The false discovery rate.
        test_count: The number of tests that were corrected together.
        length_differs: Whether to show the length-adjusted effect.
        is_complete: Keep all rows. Otherwise a long table keeps its findings, and at least ten.
    """
    notes = [
        f"{prose.format_sample(design, contrast.rows)}.",
        prose.format_direction(design, contrast),
    ]
    if not is_complete and rows.height > _MAX_COMPLETE_ROW_COUNT:
        total, rows = rows.height, rows.head(max(int(rows["finding"].sum()), _MIN_ROW_COUNT))
        notes.append(f"{rows.height} of {total} categories are shown: findings, then by size.")
    format_effect: Formatter = format_number if design.outcome.classes else format_coefficient
    symbol = "d" if design.outcome.classes else "r"
    marks = [_MARKS.get(status, ("",))[0] for status in rows["status"]]
    columns = {
        "Category": [name + mark for name, mark in zip(rows["category"], marks, strict=True)]
    }

    def add_column(header: str, name: str, format_value: Formatter, note: str = "") -> None:
        if name in rows.columns and rows[name].count():
            columns[header] = list(map(format_value, rows[name]))
            notes.extend(filter(None, [note]))

    def add_interval(header: str, prefix: str, format_value: Formatter) -> None:
        if f"{prefix}low" in rows.columns and rows[f"{prefix}low"].count():
            columns[header] = [
                "–" if low is None else f"[{format_value(low)}, {format_value(high)}]"
                for low, high in rows.select(f"{prefix}low", f"{prefix}high").iter_rows()
            ]

    level = prose.format_level(alpha)
    if contrast.moderator:
        high, low = contrast.moderator.group or "+1 SD", contrast.moderator.against or "−1 SD"
        kind = "Difference" if design.outcome.classes else "Slope"
        format_slope = _choose_formatter(rows, ["simple_slope", "simple_slope_against"])
        add_column(f"{kind}, {high}", "simple_slope", format_slope)
        add_column(f"{kind}, {low}", "simple_slope_against", format_slope)
    else:
        add_column(f"M, {contrast.term.group}", "mean", format_number, "Means are unadjusted.")
        add_column(f"M, {contrast.term.against}", "mean_against", format_number)
    add_column(design.measure, "effect", format_effect)
    add_interval(f"{level} CI", "", format_effect)
    add_column("SE", "se", format_effect)
    add_column("p", "p", format_p_value)
    note = f"q is p corrected for {test_count:,} tests (Benjamini–Hochberg)."
    add_column("q", "q", format_p_value, note)
    note = f"ΔR² is the variance in {design.outcome.name} explained beyond the covariates."
    add_column("ΔR²", "delta_r2", lambda value: format_coefficient(value, 3), note)
    if design.within:
        note = f"The between effect compares the means of each {design.within.name}."
        add_column(f"Between {symbol}", "between_effect", format_effect, note)
        add_interval("Between CI", "between_", format_effect)
    if length_differs:
        note = "The equal-length effect holds the word count constant."
        add_column(f"Equal-length {symbol}", "length_adjusted_effect", format_effect, note)
    if "effect" in rows.columns and not rows["count_effect"].equals(rows["effect"]):
        note = "The counted effect uses the percentage of words that are the category's terms."
        add_column(f"Counted {symbol}", "count_effect", format_effect, note)
    for name in ("corrected_difference", "corrected_slope"):
        note = "The corrected effect is on the scale of the validation labels."
        add_column("Corrected", name, _choose_formatter(rows, [name]), note)
    add_interval("Corrected CI", "corrected_", _choose_formatter(rows, ["corrected_high"]))
    note = "Prevalence is the share of texts that express the category."
    add_column("Prevalence", "prevalence", format_percentage, note)
    add_column("ICC", "icc", format_coefficient, f"ICC is by {design.cluster}.")
    notes += [f"{mark} {meaning}" for mark, meaning in _MARKS.values() if mark in marks]
    cells = list(zip(*columns.values(), strict=True))
    return PaperTable(prose.format_title(design, contrast), list(columns), cells, " ".join(notes))


def _choose_formatter(rows: pl.DataFrame, names: Sequence[str]) -> Formatter:
    """Return a formatter with enough decimals for two significant digits of the largest value."""
    values = [abs(v) for name in names if name in rows.columns for v in rows[name].drop_nulls()]
    largest = max(values, default=1)
    digits = next((digits for digits in range(2, 8) if largest >= 10 ** (1 - digits)), 2)
    return lambda value: format_number(value, digits)
