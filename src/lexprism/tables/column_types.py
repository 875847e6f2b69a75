"""Converting string columns that came from CSV to numbers, for output formats with types."""

import io
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

import polars as pl

from lexprism.tables.formats.header import has_text_name

_INTEGER_PATTERN = r"^(0|-?[1-9][0-9]{0,14})$"  # Excel keeps 15 digits
_DECIMAL_PATTERN = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[+-]?[0-9]+)?$"


@dataclass
class _NumberCheck:
    """Whether all cells so far can be restored from their numeric values."""

    has_values: bool = False
    is_integer: bool = True
    is_shortest_form: bool = True
    decimal_counts: set[int] = field(default_factory=set)
    """The numbers of decimals. With only one, trailing zeros are formatting, as in 3.50."""

    def update(self, cells: pl.Series) -> bool:
        """Add cells, and return whether the column can still be numeric."""
        cells = cells.alias("cells").drop_nulls()
        self.has_values |= not cells.is_empty()
        if cells.str.contains(_INTEGER_PATTERN).all():
            self.decimal_counts |= set() if cells.is_empty() else {0}
            return self.is_shortest_form
        if not cells.str.contains(_DECIMAL_PATTERN).all():
            return False
        self.is_integer = False
        restored = cells.cast(pl.Float64).cast(pl.String)
        self.is_shortest_form &= bool(((restored == cells) | (restored == cells + ".0")).all())
        is_exact = (cells.str.len_bytes() <= 16).all() and not cells.str.contains("e").any()
        decimals = cells.str.extract(r"\.([0-9]+)$").str.len_bytes().fill_null(0)
        self.decimal_counts |= set(decimals.unique()) if is_exact else {-1, 0}
        # Three decimals with trailing zeros, as in 1.200, can be a thousands separator.
        is_fixed_point = len(self.decimal_counts) == 1 and self.decimal_counts.isdisjoint({0, 3})
        return self.is_shortest_form or is_fixed_point


def convert_numeric_columns(
    batches: Iterable[pl.DataFrame], spool_directory: Path | None, keep_text: Collection[str] = ()
) -> Iterator[pl.DataFrame]:
    """Cast each string column whose every cell survives the round trip, as `007` does not.

    The decision needs all rows, so the batches are spooled to an unnamed file in
    `spool_directory`, or to memory without one.

    >>> (frame,) = convert_numeric_columns([pl.DataFrame({"a": ["7"], "b": ["007"]})], None)
    >>> frame.row(0)
    (7, '007')
    """
    remaining = iter(batches)
    if (first := next(remaining, None)) is None:
        return
    checks = {
        name: check
        for name, dtype in first.schema.items()
        if dtype == pl.String and name not in keep_text and not has_text_name([name])
        if (check := _NumberCheck()).update(first[name])
    }
    if not checks:
        yield from chain([first], remaining)
        return
    with TemporaryFile(dir=spool_directory) if spool_directory else io.BytesIO() as spool:
        sizes = []
        for batch in remaining:
            checks = {name: check for name, check in checks.items() if check.update(batch[name])}
            sizes.append(spool.write(batch.write_ipc(None).getbuffer()))
        dtypes = {
            name: pl.Int64 if check.is_integer else pl.Float64
            for name, check in checks.items()
            if check.has_values
        }
        spool.seek(0)
        for batch in chain([first], (pl.read_ipc(spool.read(size)) for size in sizes)):
            yield batch.with_columns(batch[name].cast(dtype) for name, dtype in dtypes.items())
