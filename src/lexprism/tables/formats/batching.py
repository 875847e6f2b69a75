"""Building frames of bounded size from parsed rows."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

MAX_FRAME_ROWS = 4096
MAX_FRAME_CHARACTERS = 4_000_000

Record = Sequence[str | int | None]


def build_frames(rows: Iterable[Record], schema: pl.Schema) -> Iterator[pl.DataFrame]:
    """Group rows into frames. The last cell of each row is its text, which bounds the size."""
    buffer: list[Record] = []
    character_count = 0
    for row in rows:
        buffer.append(row)
        character_count += len(row[-1]) if isinstance(row[-1], str) else 0
        if len(buffer) == MAX_FRAME_ROWS or character_count > MAX_FRAME_CHARACTERS:
            yield pl.DataFrame(list(zip(*buffer, strict=True)), schema, orient="col")
            buffer, character_count = [], 0
    if buffer:
        yield pl.DataFrame(list(zip(*buffer, strict=True)), schema, orient="col")


def narrow_to_integers(column: pl.Series) -> pl.Series:
    """Cast a float column of whole numbers to integers, so that the id 12 is not written 12.0."""
    values = column.alias("values")  # polars treats a name such as ^x$ as a pattern
    if values.dtype.is_float() and ((values == values.round()) & (values.abs() < 2**53)).all():
        return column.cast(pl.Int64)
    return column
