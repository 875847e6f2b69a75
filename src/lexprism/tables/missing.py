"""Replacing the user's missing-value codes with null."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import polars as pl

from lexprism.tables.columns import normalize_column_name
from lexprism.tables.table import Part


def apply_missing_values(part: Part, missing: Sequence[str]) -> Part:
    """Return `part` with null for each `VALUE` or `COLUMN=VALUE` in `missing`."""
    columns_by_key = {normalize_column_name(column): column for column in part.schema}
    values_by_column: dict[str, list[str]] = {column: [] for column in part.schema}
    for entry in missing:
        name, separator, value = entry.partition("=")
        if separator and (column := columns_by_key.get(normalize_column_name(name))):
            values_by_column[column].append(value.strip())
        else:
            for values in values_by_column.values():
                values.append(entry.strip())

    def iter_frames() -> Iterator[pl.DataFrame]:
        counts = Counter[str]()
        for frame in part.frames():
            columns = []
            for column in frame:
                mask = _match_values(column.alias("values"), values_by_column[column.name])
                counts[column.name] += int(mask.sum())
                columns.append(
                    column.clone().scatter(mask.arg_true(), None) if mask.any() else column
                )
            yield pl.DataFrame(columns)
        if part.logs and counts.total():
            summary = ", ".join(f"{count:,} in {name!r}" for name, count in counts.items() if count)
            part.logs[0].add_note(f"Cells read as missing (--missing): {summary}.")

    return replace(part, frames=iter_frames)


def _match_values(column: pl.Series, values: Sequence[str]) -> pl.Series:
    """Return the mask of cells equal to one of `values`, as text or as a number (-99, -99.0)."""
    if not values or not (column.dtype == pl.String or column.dtype.is_numeric()):
        return pl.repeat(False, len(column), eager=True)
    numbers = []
    for value in values:
        with suppress(ValueError):
            numbers.append(float(value))
    if column.dtype.is_numeric():
        return column.cast(pl.Float64).is_in(pl.Series(numbers, dtype=pl.Float64).implode())
    cells = column.str.strip_chars()
    mask = cells.is_in(list(values))
    if numbers:
        # Leading zeros mark an identifier: "099" is not the code 99.
        decimals = cells.str.replace("−", "-").str.extract(r"^(-?(?:0|[1-9]\d*)(?:[.,]\d{1,2})?)$")
        parsed = decimals.str.replace(",", ".").cast(pl.Float64, strict=False)
        mask |= parsed.is_in(numbers).fill_null(False)
    return mask
