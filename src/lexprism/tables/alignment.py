"""Giving the parts of a table one schema."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from lexprism.errors import InputError, format_names
from lexprism.tables.columns import normalize_column_name
from lexprism.tables.frames import flatten_column
from lexprism.tables.limits import check_column_count
from lexprism.tables.table import Part


def align_parts(parts: Sequence[Part]) -> list[Part]:
    """Give each part the union of all columns, matching names in any case or spacing."""
    spellings: dict[str, str] = {}
    renames: list[dict[str, str]] = []
    dtypes: defaultdict[str, set[pl.DataType]] = defaultdict(set)
    for part in parts:
        rename: dict[str, str] = {}
        used_names = set(part.schema)
        for name, dtype in part.schema.items():
            spelling = spellings.setdefault(normalize_column_name(name), name)
            rename[name] = name if spelling in used_names else spelling
            used_names.add(rename[name])
            dtypes[rename[name]].add(dtype)
        renames.append(rename)
    check_column_count(len(dtypes), "The combined input")
    schema = pl.Schema({name: _find_common_dtype(name, types) for name, types in dtypes.items()})
    return [_align_part(part, rename, schema) for part, rename in zip(parts, renames, strict=True)]


def _align_part(part: Part, rename: dict[str, str], schema: pl.Schema) -> Part:
    original_names = {new: old for old, new in rename.items()}
    absent = [name for name in schema if name not in original_names]
    if absent:
        part.logs[0].add_warning(
            f"It lacks columns that other inputs have: {format_names(absent)}."
        )

    def convert_column(frame: pl.DataFrame, name: str) -> pl.Series:
        if name not in original_names:
            return pl.repeat(None, frame.height, dtype=schema[name], eager=True).alias(name)
        column = frame[original_names[name]]
        if column.dtype != schema[name]:
            column = flatten_column(column) if schema[name] == pl.String else column
        return column.cast(schema[name]).alias(name)

    def iter_frames() -> Iterator[pl.DataFrame]:
        for frame in part.frames():
            yield pl.DataFrame([convert_column(frame, name) for name in schema])

    return replace(
        part,
        schema=schema,
        frames=iter_frames,
        descriptions={rename[n]: text for n, text in part.descriptions.items() if n in rename},
        text_column=part.text_column and rename[part.text_column],
        absent_columns=frozenset(absent),
    )


def _find_common_dtype(name: str, dtypes: set[pl.DataType]) -> pl.DataType:
    dtypes = dtypes - {pl.Null()} or dtypes
    if len(dtypes) == 1:
        return next(iter(dtypes))
    if any(dtype.is_nested() for dtype in dtypes):
        raise InputError(
            f"The column {name!r} differs in type between inputs. Read them separately."
        )
    return pl.String()
