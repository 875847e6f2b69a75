"""`Table`: the rows of one or more files, read lazily in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from lexprism.errors import InputError, format_names
from lexprism.tables.columns import (
    deduplicate_names,
    find_column,
    find_text_column,
    normalize_column_name,
)
from lexprism.tables.options import AmbiguousInputError
from lexprism.tables.report import FileReport, ReadLog

_BATCH_BYTES = 1_000_000


@dataclass(frozen=True)
class Part:
    """The rows of one file or sheet. Each call of `frames` starts a new pass over them."""

    name: str
    schema: pl.Schema
    frames: Callable[[], Iterable[pl.DataFrame]]
    logs: tuple[ReadLog, ...] = ()
    """One for each file. A reader of several files sets their row counts itself."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    text_column: str | None = None
    absent_columns: frozenset[str] = frozenset()
    """Columns that only other parts of the table have, which are null in this one."""

    @classmethod
    def whole(cls, name: str, frame: pl.DataFrame, log: ReadLog | None = None) -> Part:
        """Wrap a frame that is already in memory."""
        return cls(name, frame.schema, lambda: [frame], (log,) if log else ())

    def add_constant(self, name: str, value: str | None) -> Part:
        """Return a copy with a first column that has `value` in every row."""
        name = deduplicate_names([*self.schema, name])[-1]

        def iter_frames() -> Iterator[pl.DataFrame]:
            for frame in self.frames():
                constant = pl.repeat(value, frame.height, dtype=pl.String, eager=True)
                yield pl.DataFrame([constant.alias(name), *frame])

        return replace(
            self, schema=pl.Schema({name: pl.String(), **self.schema}), frames=iter_frames
        )

    def iter_frames(self) -> Iterator[pl.DataFrame]:
        """Make one pass over the rows, and record their count."""
        row_count = 0
        for frame in self.frames():
            row_count += frame.height
            yield frame
        if len(self.logs) == 1:
            self.logs[0].row_count = row_count


@dataclass(frozen=True)
class Table:
    """The rows of one or more inputs, which can be read in batches any number of times.

    Args:
        parts: The rows of each file or sheet.
        schema: The column names and types, which all parts share.
        paths: The files on disk that are read, which no output may replace.

    >>> from lexprism.tables import MemoryFile, open_table
    >>> table = open_table(MemoryFile("notes.csv", b"id,text\\n1,Hello"))
    >>> table.columns, table.rows, table.reports[0].header_row
    (['id', 'text'], 1, 1)
    """

    parts: tuple[Part, ...]
    schema: pl.Schema
    paths: tuple[Path, ...]

    @property
    def columns(self) -> list[str]:
        """The column names."""
        return self.schema.names()

    @property
    def rows(self) -> int:
        """The row count. It takes one pass over the input, unless a pass has completed."""
        return sum(map(_count_rows, self.parts))

    @property
    def reports(self) -> tuple[FileReport, ...]:
        """How each file was read. It takes one pass over the input, unless a pass has completed."""
        for part in self.parts:
            _count_rows(part)
        return tuple(log.build_report() for part in self.parts for log in part.logs)

    @property
    def descriptions(self) -> dict[str, str]:
        """The question wording or variable label of each column that has one."""
        return {
            column: description
            for part in reversed(self.parts)
            for column, description in part.descriptions.items()
            if column in self.schema
        }

    @property
    def text_column(self) -> str | None:
        """The text column if the format determines it, as for documents and transcripts."""
        names = {part.text_column for part in self.parts}
        return names.pop() if len(names) == 1 else None

    def find_column(self, name: str) -> str:
        """Return the column with this name, or else the one whose description contains it."""
        key = normalize_column_name(name)
        if not key or key in map(normalize_column_name, self.columns):
            return find_column(self.columns, name)
        keys = {column: normalize_column_name(text) for column, text in self.descriptions.items()}
        matches = [column for column in keys if keys[column] == key]
        if not matches and len(name.split()) > 1:  # one word is more likely a mistyped name
            matches = [column for column in keys if key in keys[column]]
        if len(matches) > 1:
            raise InputError(
                f"{name!r} matches the descriptions of the columns {format_names(matches)}. "
                "Pass one of these names."
            )
        return matches[0] if matches else find_column(self.columns, name)

    def find_text_column(self, name: str | None = None) -> str:
        """Return the column `name`, or without one, infer the text column from the first rows."""
        if name is not None:
            return self.find_column(name)
        column = self.text_column or find_text_column(self.head(), descriptions=self.descriptions)
        for part in self.parts:
            if column in part.absent_columns:
                choices = [column, *(c for c in self.columns if c in self.parts[0].absent_columns)]
                raise AmbiguousInputError(
                    f"{part.name} has no column {column!r}, so its rows would not be scored. "
                    "Use the same column name in all files, or pass --text-column for each name.",
                    "text_column",
                    list(dict.fromkeys(choices)),
                )
        return column

    def batches(self, size: int = 4096) -> Iterator[pl.DataFrame]:
        """Yield the rows in order, at most `size` at a time."""
        for part in self.parts:
            for frame in part.iter_frames():
                yield from split_frame(frame, size)

    def head(self, rows: int = 1000) -> pl.DataFrame:
        """Return the first batch of at most `rows` rows."""
        return next(self.batches(rows), self.schema.to_frame())

    def read(self) -> pl.DataFrame:
        """Return all rows."""
        frames = (frame for part in self.parts for frame in part.iter_frames())
        return pl.concat([self.schema.to_frame(), *frames], rechunk=True)


def _count_rows(part: Part) -> int:
    if not part.logs or any(log.row_count is None for log in part.logs):
        return sum(frame.height for frame in part.iter_frames())
    return sum(log.row_count or 0 for log in part.logs)


def split_frame(frame: pl.DataFrame, size: int) -> Iterator[pl.DataFrame]:
    """Split a frame into batches of at most `size` rows and about 1 MB of text."""
    if frame.height <= size and frame.estimated_size() <= _BATCH_BYTES:
        yield from [frame] if frame.height else []
        return
    lengths = pl.zeros(frame.height, pl.Int64, eager=True)
    for column in frame:
        if column.dtype == pl.String:
            lengths += column.alias("text").str.len_bytes().fill_null(0)
    ends, start = lengths.cum_sum(), 0
    while start < frame.height:
        stop = min(ends.search_sorted(ends[start] + _BATCH_BYTES, side="right"), start + size)
        yield frame[start:stop]
        start = stop
