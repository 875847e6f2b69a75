"""Conversions between users' data frames or lists and polars."""

import json
import sys
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

import polars as pl

from lexprism.errors import InputError
from lexprism.tables.cells import format_cell
from lexprism.tables.columns import deduplicate_names, find_text_column
from lexprism.tables.limits import MAX_CHARACTERS, build_length_error

# pandas and pyarrow are optional, so their types cannot be named.
type FrameLike = Any
"""A pandas, polars or Arrow table, a dict of columns, or a list of records."""
type TextsLike = Any
"""A string, an iterable or column of strings, or a `FrameLike` with a text column."""
type PandasSeries = Any


def _is_pandas(value: object, *class_names: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, n) for n in class_names))


def to_polars(frame: FrameLike) -> pl.DataFrame:
    """Convert any data frame to polars.

    >>> to_polars({"text": ["Hello"]}).shape
    (1, 1)
    """
    if isinstance(frame, pl.DataFrame):
        return frame
    if isinstance(frame, pl.LazyFrame):
        return frame.collect()
    if _is_pandas(frame, "Series"):
        frame = frame.to_frame()
    if _is_pandas(frame, "DataFrame"):
        names = enumerate(deduplicate_names([str(name) for name in frame.columns]))
        return pl.DataFrame([_convert_pandas_series(name, frame.iloc[:, i]) for i, name in names])
    try:
        return pl.DataFrame(frame, strict=False, nan_to_null=True, infer_schema_length=None)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"Expected a data frame, got {type(frame).__name__}.") from error


def _convert_pandas_series(name: str, column: PandasSeries) -> pl.Series:
    # pl.from_pandas needs pyarrow, and rejects a column that mixes strings and numbers.
    values = column.astype(object).where(column.notna(), None).tolist()
    if any(isinstance(value, str) for value in values):
        texts = [None if value is None else replace_surrogates(str(value)) for value in values]
        return pl.Series(name, texts, pl.String)
    return pl.Series(name, values, strict=False)


def convert_to_input_type(template: object, frame: pl.DataFrame) -> FrameLike:
    """Convert `frame` to pandas if `template` is pandas, with its index if the lengths match."""
    if not _is_pandas(template, "Series", "DataFrame", "Index"):
        return frame
    index = getattr(template, "index", None) if len(template) == frame.height else None  # type: ignore[arg-type]
    columns = {column.name: column.alias("values").to_numpy(writable=True) for column in frame}
    return sys.modules["pandas"].DataFrame(columns, index=index)


def flatten_frame(frame: pl.DataFrame) -> pl.DataFrame:
    """Convert the columns of types that a sheet lacks to strings. Nested values become JSON."""
    if not any(map(_needs_flattening, frame.dtypes)):
        return frame
    return pl.DataFrame([flatten_column(column) for column in frame])


def _needs_flattening(dtype: pl.DataType) -> bool:
    return dtype.is_nested() or dtype in (pl.Duration, pl.Binary, pl.Categorical, pl.Enum, pl.Null)


def flatten_column(column: pl.Series) -> pl.Series:
    """Convert a column to strings if a sheet lacks its type."""
    if not _needs_flattening(column.dtype):
        return column
    if column.dtype.is_nested():
        cells = [
            None if cell is None else json.dumps(cell, ensure_ascii=False, default=_format_scalar)
            for cell in column.to_list()
        ]
    elif column.dtype in (pl.Duration, pl.Binary):
        cells = [None if cell is None else _format_scalar(cell) for cell in column.to_list()]
    else:
        return column.cast(pl.String)
    return pl.Series(column.name, cells, pl.String)


def _format_scalar(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else format_cell(value)


def convert_to_texts(texts: TextsLike) -> list[str | None]:
    """Convert a string, list, column or table to a list of texts, with None for missing ones.

    >>> convert_to_texts(["hi there", None, "", float("nan"), "   ", "None"])
    ['hi there', None, None, None, None, 'None']
    >>> convert_to_texts("One row.")
    ['One row.']
    """
    if isinstance(texts, str) or texts is None:
        texts = [texts]
    elif isinstance(texts, pl.LazyFrame) or hasattr(texts, "columns"):
        frame = to_polars(texts)
        texts = frame[find_text_column(frame.head(1000))]
    if _is_pandas(texts, "Series", "Index"):
        texts = texts.to_numpy(dtype=object, na_value=None)
    if getattr(texts, "shape", ())[1:] == (1,):
        texts = texts[:, 0]
    for method in ("to_list", "tolist", "to_pylist"):
        if hasattr(texts, method):
            texts = getattr(texts, method)()
    if isinstance(texts, bytes | Mapping | set | frozenset) or not isinstance(texts, Iterable):
        raise InputError(
            f"Expected a text, or a list or column of texts, got {type(texts).__name__}."
        )
    return [_convert_to_text(value, row_number) for row_number, value in enumerate(texts, 1)]


def _convert_to_text(value: object, row_number: int) -> str | None:
    if isinstance(value, str):
        if len(value) > MAX_CHARACTERS:
            raise build_length_error(f"Row {row_number}")
        return replace_surrogates(value) if value and not value.isspace() else None
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Number):  # a spreadsheet stores the answer "42" as a number
        return str(value) if value == value else None
    raise InputError(f"Row {row_number} has type {type(value).__name__}; expected a string.")


def replace_surrogates(text: str) -> str:
    """Replace unpaired surrogates, as a truncated post can end in, with U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
