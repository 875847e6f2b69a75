"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from lexprism.errors import InputError
from lexprism.tables.limits import check_column_count
from lexprism.tables.report import ReadLog
from lexprism.tables.sources import Source
from lexprism.tables.table import Part

_FIRST_SLICE_ROWS = 1024
_SLICE_BYTES = 4_000_000


def read_parquet(source: Source) -> Part:
    """Read a Parquet file with its own types. A struct's field that an option names is a column."""

    @contextmanager
    def open_scan() -> Iterator[pl.LazyFrame]:
        try:
            if isinstance(source.content, bytes) or source.name.lower().endswith(".gz"):
                scan = pl.scan_parquet(source.read())
            else:
                source.read(1)  # raises a specific error for an unreadable file
                scan = pl.scan_parquet(
                    source.content.resolve(), glob=False, hive_partitioning=False
                )
            fields = _select_nested_fields(scan.collect_schema(), source)
            yield scan.with_columns(fields) if fields else scan
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"{source.name} is damaged, or is not Parquet ({reason}).") from error

    def iter_frames() -> Iterator[pl.DataFrame]:
        with open_scan() as scan:
            start, size, row_count = 0, _FIRST_SLICE_ROWS, scan.select(pl.len()).collect().item()
            while start < row_count:
                yield (frame := scan.slice(start, size).collect())
                start += size
                # Larger slices are faster, so the size adapts to the length of the texts.
                size = size * 2 if frame.estimated_size() < _SLICE_BYTES / 2 else size
                size = max(1, size // 2) if frame.estimated_size() > 2 * _SLICE_BYTES else size

    with open_scan() as scan:
        schema = scan.collect_schema()
    check_column_count(len(schema), source.name)
    return Part(source.name, schema, iter_frames, (ReadLog(source.name, "Parquet"),))


def _select_nested_fields(schema: pl.Schema, source: Source) -> list[pl.Expr]:
    expressions = []
    for name in dict.fromkeys(source.options.columns):
        root, *keys = name.split(".")
        expression, dtype = pl.col(root), schema.get(root)
        for key in keys:
            dtype = dtype.to_schema().get(key) if isinstance(dtype, pl.Struct) else None  # type: ignore[assignment]
            expression = expression.struct.field(key)
        if name not in schema and dtype is not None:
            expressions.append(expression.alias(name))
    return expressions
