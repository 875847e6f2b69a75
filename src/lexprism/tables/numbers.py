"""Parsing numbers in the notations of people and spreadsheets."""

import polars as pl

from lexprism.errors import InputError

MISSING_MARKERS = ("", ".", "-", "na", "n/a", "#n/a", "nan", "null", "none", "#null!", "<na>")

_POINT_PATTERN = r"^[+-]?(([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?$"
_COMMA_PATTERN = r"^[+-]?(([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]*)?|,[0-9]+)(e[+-]?[0-9]+)?$"


def parse_numbers(series: pl.Series) -> pl.Series:
    """Convert a column to floats, with null for markers such as `NA` and seconds for durations.

    The meaning of a comma is inferred from the whole column.

    >>> parse_numbers(pl.Series("mood", ["3,5", "NA", " 4 "])).to_list()
    [3.5, None, 4.0]
    """
    values = series.alias("values")  # polars treats a name such as ^x$ as a pattern
    if series.dtype.is_numeric() or series.dtype in (pl.Boolean, pl.Null):
        numbers = values.cast(pl.Float64).fill_nan(None)
    elif series.dtype == pl.Duration:
        numbers = values.dt.total_microseconds() / 1e6
    elif series.dtype.is_nested():
        raise InputError(f"The column {series.name!r} contains lists or records, not numbers.")
    else:
        numbers = _parse_strings(series.cast(pl.String))
    _raise_if_any(
        series, numbers.is_infinite(), "is not a finite number. Correct it or leave it blank"
    )
    return numbers.alias(series.name)


def _parse_strings(strings: pl.Series) -> pl.Series:
    cells = (
        strings.alias("cells")
        .str.strip_chars()
        .str.to_lowercase()
        .str.replace("−", "-")
        .str.replace_all(r"[\s'’]([0-9]{3})\b", "$1")
        .replace(list(MISSING_MARKERS), None)
    )
    fits_point, fits_comma = cells.str.contains(_POINT_PATTERN), cells.str.contains(_COMMA_PATTERN)
    _raise_if_any(
        strings, ~fits_point & ~fits_comma, "is not a number. Correct it or leave it blank"
    )
    if not fits_point.all():
        _raise_if_any(
            strings, ~fits_comma, "has a decimal point, but others have a comma. Use one of them"
        )
        return cells.str.replace_all(r"\.", "").str.replace(",", ".").cast(pl.Float64)
    if fits_comma.all():
        _raise_if_any(
            strings,
            cells.str.contains(","),
            "could have a decimal comma or a thousands comma. Write it with a point, or no comma",
        )
        # Decimals are padded in all cells or in none, so 1.200 beside 950 is probably thousands.
        has_point = cells.str.contains(".", literal=True)
        integers = cells.filter(~has_point).cast(pl.Float64)
        is_padded = cells.filter(has_point).str.ends_with("0").any()
        if len(integers) and (is_padded or (integers.abs() >= 100).any()):
            _raise_if_any(
                strings,
                has_point,
                "could have a decimal point or a thousands point. Remove any thousands points",
            )
    return cells.str.replace_all(",", "").cast(pl.Float64)


def _raise_if_any(series: pl.Series, invalid_mask: pl.Series, reason: str) -> None:
    if invalid_mask.any():
        row = invalid_mask.arg_true()[0]
        raise InputError(
            f"In the column {series.name!r}, row {row + 1}: {str(series[row])[:40]!r} {reason}."
        )
