"""The record of how each file was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lexprism.errors import emit_warning

_MAX_LISTED_ROWS = 10


@dataclass(frozen=True)
class SkippedRows:
    """Rows of a file that are not in the table.

    Args:
        reason: A noun phrase, such as "above the header".
        count: The number of rows.
        rows: The first row or line numbers in the file, from 1.

    >>> str(SkippedRows("above the header", 2, (1, 2)))
    '2 above the header (rows 1, 2)'
    """

    reason: str
    count: int
    rows: tuple[int, ...] = ()

    def __str__(self) -> str:
        rows = f" ({format_rows(self.rows, self.count)})" if self.rows else ""
        return f"{self.count:,} {self.reason}{rows}"


@dataclass(frozen=True)
class FileReport:
    """How one file, or one sheet of a workbook, was read.

    Args:
        name: The file name.
        format: The format or layout, such as "CSV" or "WhatsApp chat".
        row_count: The number of rows read.
        encoding: The text encoding, or None for a binary format.
        sheet: The sheet name, for a workbook.
        header_row: The number of the header row, from 1, or None without one.
        separator: The field separator, for delimited text.
        skipped: The rows that were left out, by reason.
        notes: Other facts that affect the result, each a complete sentence.

    >>> str(FileReport("a.csv", "CSV", 3, encoding="utf-8", header_row=1))
    'a.csv: CSV, utf-8, header in row 1, 3 rows.'
    """

    name: str
    format: str
    row_count: int
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    skipped: tuple[SkippedRows, ...] = ()
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        facts = [
            self.format,
            self.encoding,
            self.sheet and f"sheet {self.sheet!r}",
            self.header_row and f"header in row {self.header_row}",
            f"{self.row_count:,} {'row' if self.row_count == 1 else 'rows'}",
        ]
        skipped = f"; skipped {', '.join(map(str, self.skipped))}" if self.skipped else ""
        summary = f"{self.name}: {', '.join(fact for fact in facts if fact)}{skipped}."
        return " ".join([summary, *self.notes])


@dataclass
class ReadLog:
    """The mutable form of a `FileReport`. Its methods are idempotent, so passes can repeat."""

    name: str
    format: str = "table"
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    row_count: int | None = None
    """None until a pass over the rows has completed."""
    skipped: dict[str, SkippedRows] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)

    def record_skipped(self, reason: str, rows: Sequence[int], count: int | None = None) -> None:
        """Record all rows skipped for `reason`. `count` is their total if `rows` is a prefix."""
        if count := len(rows) if count is None else count:
            self.skipped[reason] = SkippedRows(reason, count, tuple(rows[:_MAX_LISTED_ROWS]))

    def add_note(self, note: str) -> None:
        """Record a fact for the report."""
        self.notes[note] = None

    def add_warning(self, note: str) -> None:
        """Record a probable fault in the file, and emit it as a warning once."""
        if note not in self.notes:
            self.add_note(note)
            emit_warning(f"{self.name}: {note}")

    def build_report(self) -> FileReport:
        """Return the current state as a frozen report."""
        return FileReport(
            self.name,
            self.format,
            self.row_count or 0,
            self.encoding,
            self.sheet,
            self.header_row,
            self.separator,
            tuple(self.skipped.values()),
            tuple(self.notes),
        )


def format_rows(rows: Sequence[int], count: int | None = None, unit: str = "row") -> str:
    """Format row numbers for a message. `count` is their total if `rows` is a prefix.

    >>> format_rows([3]), format_rows([3, 4], 12)
    ('row 3', 'rows 3, 4 and 10 more')
    """
    count = len(rows) if count is None else count
    listed = rows[:_MAX_LISTED_ROWS]
    remainder = f" and {count - len(listed):,} more" if count > len(listed) else ""
    return f"{unit}{'s' * (count > 1)} {', '.join(map(str, listed))}{remainder}"
