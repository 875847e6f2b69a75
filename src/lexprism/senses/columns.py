"""Selection of a table's columns by name."""

from collections.abc import Sequence

import polars as pl

from lexprism.tables import find_column
from lexprism.tables.columns import normalize_column_name


def select_columns(
    frame: pl.DataFrame, required: Sequence[str], optional: Sequence[str]
) -> pl.DataFrame:
    """Return these columns, matched in any case or spacing. A missing optional column is null."""
    present = set(map(normalize_column_name, frame.columns))
    return frame.select(
        (
            frame[find_column(frame.columns, name)]
            if name in required or name in present
            else pl.repeat(None, frame.height, eager=True)
        ).alias(name)
        for name in (*required, *optional)
    )
