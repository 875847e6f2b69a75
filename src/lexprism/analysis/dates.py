"""Parsing a column of dates or timestamps as a time scale."""

from datetime import UTC, datetime, timedelta

import polars as pl

from lexprism.errors import InputError

_DATE_PATTERN = r"^(\d{4}[-/.]\d{1,2}([-/.]\d{1,2})?|\d{1,2}[-/.]\d{1,2}[-/.](\d{4}|\d{2}))$"
_TIMESTAMP_PATTERN = (
    r"^(?<first>\d{1,4})(?<separator>[-/.])(?<second>\d{1,2})[-/.](?<third>\d{1,4})"
    r"(?:[T, ]+(?<hour>\d{1,2}):(?<minute>\d{2})(?::(?<seconds>\d{2}(?:\.\d+)?))?"
    r" ?(?<period>[AP]M)? ?(?:Z|UTC|(?<offset_hours>[+-]\d{2}):?(?<offset_minutes>\d{2}))?)?$"
)
_MIN_DATE_SHARE = 0.7


def parse_dates(column: pl.Series) -> pl.Series | None:
    """Return days since 1970-01-01 (UTC), or None if the column does not contain dates.

    Dates with dots have the day first. With slashes or hyphens, the column must determine the
    order of day and month.

    Args:
        column: Strings, with null for a missing value.

    >>> parse_dates(pl.Series(["02.01.1970", None, "03.01.1970 12:00"])).to_list()
    [1.0, None, 2.5]
    """
    strings = column.str.to_uppercase().str.replace(r"^(\d{4})-(0[1-9]|1[0-2])$", "$1-$2-01")
    fields = strings.str.extract_groups(_TIMESTAMP_PATTERN).struct.unnest()
    is_year_first = fields["first"].str.len_chars() == 4
    year_length = fields["third"].str.len_chars()
    # Three short numbers with dots are more often a version or an item number than a date.
    is_date = is_year_first | (year_length == 4)
    is_date |= (year_length == 2) & ~strings.str.contains(r"^\d\.|^\d+\.\d\.")
    if is_date.sum() <= _MIN_DATE_SHARE * column.count():
        return None
    orders = [True] if (fields["separator"] == ".").any() else [True, False]
    readings = [_convert_to_days(fields, is_year_first, day_first) for day_first in orders]
    days = min(readings, key=pl.Series.null_count)
    if (is_invalid := days.is_null() & column.is_not_null()).any():
        if days.count() <= _MIN_DATE_SHARE * column.count():
            return None
        index = is_invalid.arg_true()[0]
        raise InputError(
            f"Column {column.name!r} contains dates, but {column[index][:40]!r} is not a valid "
            "date in the same format. Correct it or leave it blank."
        )
    if any(other.count() == days.count() and not other.equals(days) for other in readings):
        example = column.filter(readings[0] != readings[1])[0]
        raise InputError(
            f"In column {column.name!r}, dates such as {example!r} could have the day or the month "
            "first. Write them as YYYY-MM-DD, or pass --kind classes to treat them as groups."
        )
    return days


def looks_like_dates(column: pl.Series) -> bool:
    """Return whether most values of a string column start with a date."""
    dates = column.str.extract(r"^([\d./-]+)").str.contains(_DATE_PATTERN)
    return dates.sum() > _MIN_DATE_SHARE * column.count()


def format_date(days: float) -> str:
    """Return the ISO date of a number of days since 1970-01-01.

    >>> format_date(1.5)
    '1970-01-02'
    """
    return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(days=days)).date().isoformat()


def _convert_to_days(fields: pl.DataFrame, is_year_first: pl.Series, day_first: bool) -> pl.Series:
    def read_number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    first, second, third = pl.col("first"), pl.col("second"), pl.col("third")
    day, month = (first, second) if day_first else (second, first)
    iso = pl.concat_str(first, second, third, separator="-").str.to_date("%Y-%m-%d", strict=False)
    local = pl.concat_str(third, month, day, separator="-")
    date = (
        pl.when(is_year_first)
        .then(iso)
        .when(third.str.len_chars() == 2)
        .then(local.str.to_date("%y-%m-%d", strict=False))
        .otherwise(local.str.to_date("%Y-%m-%d", strict=False))
    )
    period, hour = pl.col("period"), read_number("hour")
    hour = pl.when(period.is_null()).then(hour).otherwise(hour % 12 + 12 * (period == "PM"))
    offset_sign = 1 - 2 * pl.col("offset_hours").str.starts_with("-").fill_null(False)
    offset = 60 * read_number("offset_hours") + offset_sign * read_number("offset_minutes")
    minutes = 60 * hour + read_number("minute") + read_number("seconds") / 60 - offset
    return fields.select(days=date.cast(pl.Float64) + minutes / 1440).to_series()
