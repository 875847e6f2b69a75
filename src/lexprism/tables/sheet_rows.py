"""The XML of an xlsx sheet's rows, in which strings are never formulas.

polars formats whole columns, which is about 8 times as fast as XlsxWriter's call for each cell.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date

import polars as pl
from xlsxwriter.utility import xl_col_to_name

_CHUNK_CELLS = 250_000
_DAY_MICROSECONDS = 86_400_000_000
_UNIX_EPOCH = 25_569  # Excel's serial number of 1970-01-01
_FIRST_DAY, _LAST_DAY = date(1900, 3, 1), date(9999, 12, 31)  # Excel has a 1900-02-29
_UNPRINTABLE = [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(c): f"_x{c:04X}_" for c in _UNPRINTABLE}

Styles = Mapping[object, int]
"""The index of the workbook's cell format for each temporal type."""


def iter_row_xml(frame: pl.DataFrame, first_row: int, styles: Styles) -> Iterator[bytes]:
    """Yield the XML of a flat frame's rows in chunks, numbered from `first_row`.

    >>> b"".join(iter_row_xml(pl.DataFrame({"a": [None], "b": [0.5]}), 2, {}))
    b'<row r="2"><c r="B2"><v>0.5</v></c></row>'
    """
    indices_by_dtype = defaultdict(list)
    for index, dtype in enumerate(frame.dtypes):
        indices_by_dtype[dtype].append(index)
    letters = pl.Series([xl_col_to_name(index) for index in range(frame.width)])
    width = frame.width + 2  # including the row's start and end tags
    for rows in frame.iter_slices(max(1, _CHUNK_CELLS // width)):
        row_numbers = pl.int_range(first_row, first_row + rows.height, eager=True).cast(pl.String)
        first_row += rows.height
        # Format all columns of a type as one series, then restore the cell order.
        parts, order = ['<row r="' + row_numbers + '">'], [-1]
        position = pl.int_range(pl.len())
        for dtype, indices in indices_by_dtype.items():
            column = pl.lit(letters.gather(indices)).gather(position // rows.height)
            row = pl.lit(row_numbers).gather(position % rows.height)
            content = _build_cell(pl.col("value"), dtype, styles)
            cell = pl.concat_str(pl.lit('<c r="'), column, row, content, pl.lit("</c>"))
            values = pl.concat(
                [rows.to_series(index).alias("value") for index in indices], rechunk=True
            )
            parts.append(values.to_frame("value").select(cell).to_series())
            order += indices
        parts.append(pl.repeat("</row>", rows.height, eager=True))
        start = pl.lit(pl.Series([*order, frame.width]).arg_sort()) * rows.height
        position = pl.int_range(rows.height * width)
        ordered = pl.lit(pl.concat(parts)).gather(
            start.gather(position % width) + position // width
        )
        yield pl.select(ordered.str.join("").cast(pl.Binary)).item()


def _build_cell(value: pl.Expr, dtype: pl.DataType, styles: Styles) -> pl.Expr:
    """Build a cell's XML after its address, or null for an empty cell."""
    text = value.cast(pl.String)
    if dtype == pl.Boolean:
        return _build_number_cell(value.cast(pl.Int8), ' t="b"')
    if dtype.is_float():
        infinite = pl.when(value.is_infinite()).then(_build_text_cell(text))
        return infinite.when(value.is_finite()).then(_build_number_cell(value))
    if dtype.is_integer():  # Excel keeps 15 digits
        return (
            pl.when(value.cast(pl.Float64).abs() < 1e15)
            .then(_build_number_cell(value))
            .otherwise(_build_text_cell(text))
        )
    if dtype.base_type() in styles and not getattr(dtype, "time_zone", None):
        style = f' s="{styles[dtype.base_type()]}"'
        if dtype == pl.Time:
            return _build_number_cell(value.cast(pl.Int64) / (1000 * _DAY_MICROSECONDS), style)
        if dtype == pl.Duration:
            days = value.dt.total_microseconds() / _DAY_MICROSECONDS
            return _build_number_cell(days, style)
        is_in_range = value.dt.date().is_between(_FIRST_DAY, _LAST_DAY)
        days = value.dt.epoch("us") / _DAY_MICROSECONDS + _UNIX_EPOCH
        return (
            pl.when(is_in_range)
            .then(_build_number_cell(days, style))
            .otherwise(_build_text_cell(text))
        )
    # `_x001B_` is Excel's escape for a control character, so a literal one is escaped too.
    text = text.str.replace_all("_(x[0-9A-Fa-f]{4})", "_x005F_$1")
    return _build_text_cell(text.str.replace_many(_ESCAPES))


def _build_number_cell(value: pl.Expr, attribute: str = "") -> pl.Expr:
    return pl.concat_str(pl.lit(f'"{attribute}><v>'), value, pl.lit("</v>"))


def _build_text_cell(value: pl.Expr) -> pl.Expr:
    prefix = '" t="inlineStr"><is><t xml:space="preserve">'
    return pl.concat_str(pl.lit(prefix), value, pl.lit("</t></is>"))
