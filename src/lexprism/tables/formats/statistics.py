"""SPSS and Stata files."""

import io
import re
from collections.abc import Mapping
from datetime import date, datetime

import polars as pl
import pyreadstat

from lexprism.errors import InputError, format_names
from lexprism.tables.columns import normalize_column_name
from lexprism.tables.formats.batching import narrow_to_integers
from lexprism.tables.limits import check_column_count
from lexprism.tables.missing import apply_missing_values
from lexprism.tables.report import ReadLog, format_rows
from lexprism.tables.sources import Source
from lexprism.tables.table import Part

SPSS_EPOCH, STATA_EPOCH = datetime(1582, 10, 14), datetime(1960, 1, 1)
_DAY_SECONDS = 86_400
_SPSS_DATE = re.compile(r"([AEJS]?DATE|QYR|MOYR|WKYR)\d")
_STATA_PERIODS_PER_YEAR = {"tw": 52, "tm": 12, "tq": 4, "th": 2}
_MIN_RATING_LEVELS = 5


def read_statistics(source: Source) -> Part:
    """Read the cases, with null for declared missing values and labels for categorical codes."""
    is_stata = source.suffix == ".dta"
    read, data = pyreadstat.read_dta if is_stata else pyreadstat.read_sav, source.read()
    try:
        # --encoding is for all files of a run, so it does not override a declared UTF-8.
        declares_utf8 = re.match(rb"<stata_dta><header><release>1(18|19|2)", data) or (
            not is_stata
            and re.search(rb"\x14\0\0\0\x01\0\0\0\x05\0\0\0(?i:utf-8)|\xe9\xfd\0\0\x07", data)
        )
        encoding = None if declares_utf8 else source.options.encoding
        frame, metadata = read(
            io.BytesIO(data),
            output_format="polars",
            encoding=encoding,
            disable_datetime_conversion=True,
        )
    except (
        *(pyreadstat.ReadstatError, pyreadstat.PyreadstatError, pl.exceptions.PolarsError),
        *(ValueError, TypeError, LookupError, MemoryError, OverflowError),
    ) as error:
        raise InputError(f"{source.name} is damaged, or is not SPSS or Stata ({error}).") from error
    check_column_count(frame.width, source.name)
    log = ReadLog(source.name, "Stata" if is_stata else "SPSS", encoding or metadata.file_encoding)
    if source.options.missing:  # a missing-value code must match before its label replaces it
        part = apply_missing_values(Part.whole(source.name, frame, log), source.options.missing)
        frame = pl.concat(part.frames())
    requested = set(map(normalize_column_name, source.options.columns))
    columns, labelled_names, coded_names = [], [], []
    for column in frame:
        name, display_format = column.name, metadata.original_variable_types.get(column.name) or ""
        labels = metadata.variable_value_labels.get(name)
        if not labels:
            columns.append(narrow_to_integers(_convert_values(column, display_format, log)))
            continue
        codes, texts = narrow_to_integers(column), _apply_labels(column, labels)
        if _is_categorical(column, labels, metadata.variable_measure.get(name)):
            labelled_names.append(name)
            primary, companion = texts, codes.alias(f"{name}_code")
        else:
            coded_names.append(name)
            primary, companion = codes, texts.alias(f"{name}_label")
        is_requested = normalize_column_name(companion.name) in requested
        columns += (
            [primary, companion] if is_requested and companion.name not in frame else [primary]
        )
    if labelled_names:
        names = format_names(labelled_names)
        log.add_note(f"Read as value labels: {names}. Name NAME_code for a column's codes.")
    if coded_names:
        names = format_names(coded_names)
        log.add_note(f"Read as numbers: {names}. Name NAME_label for a column's value labels.")
    result = pl.DataFrame(columns)
    descriptions = {name: text for name, text in metadata.column_names_to_labels.items() if text}
    return Part(source.name, result.schema, lambda: [result], (log,), descriptions)


def _is_categorical(codes: pl.Series, labels: Mapping[float, str], measure: str | None) -> bool:
    """Whether the codes name groups. A rating scale must stay numeric to serve as an outcome."""
    values = set(codes.drop_nulls().unique())
    if not values <= labels.keys() or len({labels[value] for value in values}) < len(values):
        return False
    if len(labels) <= 2 or not codes.dtype.is_numeric():
        return True
    # SPSS assigns "nominal" and "scale" by itself, so these say little about a rating.
    is_rating = re.search(
        r"agree|\b(never|always|often|very|somewhat|slightly|extremely|not at all|several days)\b",
        " ".join(labels.values()),
        re.IGNORECASE,
    )
    is_unordered = len(labels) < _MIN_RATING_LEVELS or measure == "nominal"
    return is_unordered and not is_rating and measure != "ordinal"


def _apply_labels(codes: pl.Series, labels: Mapping[float, str]) -> pl.Series:
    texts = narrow_to_integers(codes).cast(pl.String)
    cells = [labels.get(code, text) for code, text in zip(codes, texts, strict=True)]
    return pl.Series(codes.name, cells, pl.String)


def _convert_values(column: pl.Series, display_format: str, log: ReadLog) -> pl.Series:
    """Convert stored values to the type that their display format implies."""
    if column.dtype == pl.String:  # both formats store a missing string as an empty one
        return column.alias("cells").replace("", None).alias(column.name)
    if not column.dtype.is_numeric():
        return column
    values = column.cast(pl.Float64)
    stata_unit = match[1] if (match := re.match(r"%-?(t[cCdwmqh]|d)", display_format)) else None
    if re.match(r"[DM]?TIME\d", display_format):
        microseconds = (values * 1e6).round().cast(pl.Int64, strict=False)
        is_clock = display_format[0] == "T" and values.is_between(0, _DAY_SECONDS, "left").all()
        return (microseconds * 1000).cast(pl.Time) if is_clock else microseconds.cast(pl.Duration)
    if stata_unit in _STATA_PERIODS_PER_YEAR:
        dates = [_convert_period(value, _STATA_PERIODS_PER_YEAR[stata_unit]) for value in values]
        result = pl.Series(column.name, dates, pl.Date)
    elif stata_unit in ("tc", "tC"):
        result = _convert_seconds(values / 1000, STATA_EPOCH)
    elif stata_unit:
        result = _convert_seconds(values * _DAY_SECONDS, STATA_EPOCH).dt.date()
    elif display_format.startswith(("DATETIME", "YMDHMS")):
        result = _convert_seconds(values, SPSS_EPOCH)
    elif _SPSS_DATE.match(display_format):
        result = _convert_seconds(values, SPSS_EPOCH).dt.date()
    else:
        return column
    if rows := ((result.is_null() & values.is_not_null()).arg_true() + 1).to_list():
        log.add_warning(
            f"Dates outside the years 1 to 9999 in {column.name!r}, {format_rows(rows)}, are read "
            "as missing."
        )
    return result


def _convert_seconds(seconds: pl.Series, epoch: datetime) -> pl.Series:
    bounds = (datetime.min - epoch).total_seconds(), (datetime.max - epoch).total_seconds() - 1
    seconds = seconds.clone().scatter((~seconds.is_between(*bounds)).arg_true(), None)
    unix_seconds = seconds + (epoch - datetime(1970, 1, 1)).total_seconds()
    return ((unix_seconds * 1000).round().cast(pl.Int64) * 1000).cast(pl.Datetime("us"))


def _convert_period(value: float | None, periods_per_year: int) -> date | None:
    """Return the first day of a week, month, quarter or half-year counted from 1960."""
    if value is None or not 1 <= STATA_EPOCH.year + value // periods_per_year <= 9999:
        return None
    years, period = divmod(int(value // 1), periods_per_year)
    year_start = date(STATA_EPOCH.year + years, 1, 1)
    if periods_per_year == _STATA_PERIODS_PER_YEAR["tw"]:
        return date.fromordinal(year_start.toordinal() + 7 * period)
    return year_start.replace(month=1 + period * 12 // periods_per_year)
