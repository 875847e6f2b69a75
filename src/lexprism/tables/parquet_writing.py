"""Streaming frames into one Parquet file."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import polars as pl
from polars.io.plugins import register_io_source

_GROUP_BYTES = 28_000_000
_INDEX_BYTES = 3700  # held by polars for each column of each row group until the file ends


def write_parquet(
    batches: Iterable[pl.DataFrame],
    stream: IO[bytes],
    *,
    rows: int = 0,
    metadata: dict[str, str] | None = None,
) -> None:
    """Write one or more frames. `rows` is their row count if known, which lowers peak memory."""
    remaining = iter(batches)
    first = next(remaining)
    errors: list[BaseException] = []

    def iter_batches(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from chain([first], remaining)
        except BaseException as error:  # polars would wrap it in its own error
            errors.append(error)

    try:
        register_io_source(iter_batches, schema=first.schema).sink_parquet(
            stream, row_group_size=_compute_row_group_size(first, rows), metadata=metadata
        )
    except pl.exceptions.ComputeError as error:
        raise OSError(str(error).splitlines()[0]) from error
    if errors:
        raise errors[0]


def _compute_row_group_size(sample: pl.DataFrame, rows: int) -> int:
    """Return the row group size that minimises the memory of one group plus the file's index."""
    row_bytes = max(sample.estimated_size() / max(sample.height, 1), 16)
    balanced_bytes = math.sqrt(rows * row_bytes * sample.width * _INDEX_BYTES / 2)
    return math.ceil(max(balanced_bytes, _GROUP_BYTES) / row_bytes)
