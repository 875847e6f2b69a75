"""Reading a sheet or delimited text as raw rows, without inferring a header."""

import csv
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from lexprism.tables.formats.dialect import (
    SEPARATOR_DECLARATION,
    Dialect,
    build_csv_error,
    read_sample,
    resolve_dialect,
)
from lexprism.tables.inputs import WORKBOOK_SUFFIXES
from lexprism.tables.options import ReadOptions
from lexprism.tables.report import FileReport, ReadLog
from lexprism.tables.sources import MemoryFile, Source

_CSV_SUFFIXES = (".csv", ".dicx")


class RawRow(NamedTuple):
    """The cells of a row as written, and the number of its first line, from 1."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class RawTable:
    """The non-blank rows of a file, which can differ in length, and how they were read."""

    rows: list[RawRow]
    report: FileReport


def read_rows(file: Path | MemoryFile, options: ReadOptions | None = None) -> RawTable:
    """Read all rows of a delimited file or workbook as strings. No row is treated as a header.

    Args:
        file: A workbook, or text with any other extension.
        options: `encoding`, `separator` and `sheet` apply. The default sheet is the largest.

    >>> read_rows(MemoryFile("terms.txt", b"joy\\t2\\n\\nsad\\t-1\\tx")).rows
    [RawRow(line=1, cells=['joy', '2']), RawRow(line=3, cells=['sad', '-1', 'x'])]
    """
    name, content = (file.name, file.data) if isinstance(file, MemoryFile) else (str(file), file)
    source, log = Source(name, content, options or ReadOptions()), ReadLog(name)
    read = _read_sheet_rows if source.suffix in WORKBOOK_SUFFIXES else _read_text_rows
    rows = [row for row in read(source, log) if "".join(row.cells).strip()]
    log.row_count = len(rows)
    return RawTable(rows, log.build_report())


def _read_sheet_rows(source: Source, log: ReadLog) -> list[RawRow]:
    from lexprism.tables.formats.sheets import load_sheets

    sheets = load_sheets(source)
    sheet = max(sheets, key=lambda sheet: len(sheet.rows) * len(sheet.rows[0]))
    log.format, log.sheet = "workbook", sheet.name
    if len(sheets) > 1:
        log.add_note(f"Of its {len(sheets)} sheets, only {sheet.name!r} is read.")
    rows = sheet.format_rows()
    first_column = next((i for i in range(len(rows[0])) if any(row[i] for row in rows)), 0)
    return [RawRow(line, cells[first_column:]) for line, cells in enumerate(rows, 1)]


def _read_text_rows(source: Source, log: ReadLog) -> list[RawRow]:
    log.encoding = source.detect_encoding()
    sample = read_sample(source, log.encoding)
    default_separator = "," if source.suffix in _CSV_SUFFIXES else "\t"
    if not source.options.separator and 2 * sum("\t" in line for line in sample) > len(sample):
        source = replace(source, options=replace(source.options, separator="\t"))
    dialect = resolve_dialect(source, log.encoding, sample, default_separator)
    is_declared = bool(sample and SEPARATOR_DECLARATION.fullmatch(sample[0]))
    is_split = [len(row) > 1 for row in dialect.parse_sample(sample) if row]
    has_split_header = source.suffix in (*_CSV_SUFFIXES, ".tsv") and any(is_split[:1])
    is_explicit = is_declared or source.options.separator or dialect.separator == default_separator
    if not (is_explicit or has_split_header or 2 * sum(is_split) >= len(is_split)):
        # In a list with a term on each line, an occasional ";" or "," is part of the term.
        dialect = Dialect(default_separator, is_quoted=default_separator == ",")
    log.format, log.separator = "delimited text", dialect.separator
    rows, line_number = [], 1
    with source.open_lines(log.encoding) as lines:
        reader = dialect.create_reader(lines)
        try:
            for cells in reader:
                rows.append(RawRow(line_number, cells))
                line_number = reader.line_num + 1
        except csv.Error as error:
            raise build_csv_error(error, source.name, line_number) from error
    return rows[is_declared:]
