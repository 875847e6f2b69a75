"""CSV and TSV files. Every cell is read as a string."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl

from lexprism.errors import InputError
from lexprism.tables.columns import deduplicate_names
from lexprism.tables.formats.batching import MAX_FRAME_CHARACTERS, MAX_FRAME_ROWS, build_frames
from lexprism.tables.formats.dialect import (
    Dialect,
    build_csv_error,
    infer_dialect,
    read_sample,
    resolve_dialect,
)
from lexprism.tables.formats.header import (
    SAMPLE_ROWS,
    Header,
    classify_row,
    find_header,
    get_filled_width,
    get_shape,
    has_text_name,
)
from lexprism.tables.formulas import unescape_formulas
from lexprism.tables.report import ReadLog, format_rows
from lexprism.tables.sources import Source
from lexprism.tables.table import Part


def read_delimited(source: Source) -> Part:
    """Read a delimited table."""
    encoding = source.detect_encoding()
    sample, options = read_sample(source, encoding), source.options
    dialect = resolve_dialect(source, encoding, sample)
    rows = dialect.parse_sample(sample, SAMPLE_ROWS + (options.header_row or 0))
    if not options.separator and dialect.separator in ",;":
        plain = Dialect(dialect.separator)
        if _is_headerless_prose(plain.parse_sample(sample), options.no_header):
            dialect, rows = plain, [[plain.separator.join(r)] for r in plain.parse_sample(sample)]
    format_name = "TSV" if dialect.separator == "\t" else "CSV"
    log = ReadLog(source.name, format_name, encoding, separator=dialect.separator)
    if not options.no_header and _has_row_names(rows, sample, dialect):
        rows[0].insert(0, "row_name")
    header = find_header(rows, log, options)
    header = replace(
        header, names=deduplicate_names(unescape_formulas(pl.Series(header.names)).to_list())
    )
    reader = _DelimitedReader(source, encoding, dialect, header, log)
    frames = reader.iter_frames if len(header.names) > 1 else reader.iter_single_column
    return Part(source.name, reader.schema, frames, (log,), header.descriptions)


def is_delimited(sample: list[str]) -> bool:
    """Whether the first lines of a .txt file are a table, such as Excel's "Unicode Text"."""
    dialect = infer_dialect(sample)
    header, *body = dialect.parse_from_header(sample)
    if len(header) <= 1:
        return "".join(header).strip().lower() == "text"
    is_regular = all(len(row) == len(header) for row in body)
    # In prose, a space follows a comma.
    has_names = not dialect.skips_initial_space and not any(c.startswith(" ") for c in header)
    if has_text_name(header) and (is_regular or has_names):
        return True
    return (
        has_names
        and bool(body)
        and (is_regular or _has_row_names([header, *body], sample, dialect))
    )


def _is_headerless_prose(rows: list[list[str]], no_header: bool) -> bool:
    """Whether the rows are sentences that were split at their own commas."""
    if not rows or not all(cell.startswith(" ") for row in rows for cell in row[1:]):
        return False
    is_ragged = len({len(row) for row in rows if row}) > 1
    is_sentence = len(rows[0]) > 1 and " " in rows[0][0] and rows[0][-1].endswith((".", "!"))
    return is_sentence or (is_ragged and no_header)


def _has_row_names(rows: list[list[str]], sample: list[str], dialect: Dialect) -> bool:
    """Whether the header lacks a name for the first column, as R's `write.table` writes it."""
    body = [row for row in rows[1:] if row]
    if not body or not rows[0] or not (sample[0].startswith('"') or dialect.separator == "\t"):
        return False
    complete_rows = body[:-1] or body  # the sample can end inside the last row
    return (
        all(len(row) == len(rows[0]) + 1 for row in complete_rows)
        and any(row[-1] and not row[-1].startswith(" ") for row in complete_rows)
        and len({row[0] for row in body}) == len(body)
        and (body[0][0].isdigit() or (len(rows[0]) > 1 and classify_row(rows, 1) != "header"))
    )


@dataclass(frozen=True)
class _DelimitedReader:
    source: Source
    encoding: str
    dialect: Dialect
    header: Header
    log: ReadLog

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema(dict.fromkeys(self.header.names, pl.String))

    def iter_frames(self) -> Iterator[pl.DataFrame]:
        width = len(self.header.names)
        cells: list[str] = []  # row-major, so that each polars operation runs once for all columns
        line_numbers: list[int] = []
        merged_lines: list[int] = []
        split_lines: list[int] = []
        blank_count = character_count = last_line = 0
        with self.source.open_lines(self.encoding) as lines:
            reader = self.dialect.create_reader(lines)
            try:
                deque(islice(reader, self.header.data_start), maxlen=0)
                last_line = reader.line_num
                for row in reader:
                    first_line, last_line = last_line + 1, reader.line_num
                    if not (length := len("".join(row).strip())):
                        blank_count += bool(row)
                        continue
                    if len(row) != width:
                        if row == ["```"]:  # the end of a table copied from Markdown
                            continue
                        row = self._fit_row(row, last_line)
                    if last_line != first_line and self._contains_rows(row):
                        merged_lines.append(first_line)
                    cells += row
                    line_numbers.append(first_line)
                    character_count += length + width
                    if (
                        len(line_numbers) == MAX_FRAME_ROWS
                        or character_count > MAX_FRAME_CHARACTERS
                    ):
                        yield self._build_frame(cells, line_numbers, split_lines)
                        cells, line_numbers, character_count = [], [], 0
            except csv.Error as error:
                raise build_csv_error(error, self.source.name, last_line + 1) from error
        if cells:
            yield self._build_frame(cells, line_numbers, split_lines)
        self.log.record_skipped("empty", [], blank_count)
        self._warn_of_quoting(merged_lines, split_lines)

    def iter_single_column(self) -> Iterator[pl.DataFrame]:
        """With one column, a separator can only be part of the text."""

        def iter_cells() -> Iterator[str]:
            last_line = 0
            with self.source.open_lines(self.encoding) as lines:
                reader = self.dialect.create_reader(lines)
                try:
                    for row in islice(reader, self.header.data_start, None):
                        last_line = reader.line_num
                        row = row[: get_filled_width(row)] if self.header.has_padding else row
                        yield self.dialect.separator.join(row)
                except csv.Error as error:
                    line_number = max(last_line, self.header.data_start) + 1
                    raise build_csv_error(error, self.source.name, line_number) from error

        for frame in build_frames(iter_line_records(iter_cells()), pl.Schema({"text": pl.String})):
            yield unescape_formulas(frame.to_series()).to_frame(self.header.names[0])

    def _fit_row(self, row: list[str], line_number: int) -> list[str]:
        width = len(self.header.names)
        if get_filled_width(row) > width:
            raise InputError(
                f"{self.source.name}, line {line_number}: {get_filled_width(row)} cells, but the "
                f"header has {width}. Quote each text that contains {self.dialect.separator!r}, "
                "or pass --separator or --header-row."
            )
        return (row + [""] * width)[:width]

    def _contains_rows(self, row: list[str]) -> bool:
        """Whether each continuation line of a multi-line cell looks like a row of the table."""
        separator = self.dialect.separator
        lines = [line for cell in row for line in re.split(r"[\r\n]+", cell)[1:] if line]
        key_shape = get_shape(row[0][:50])
        unspaced = re.compile(rf"(?<!\d){re.escape(separator)}\S|{re.escape(separator)}[^\s\d]")

        def is_row(line: str) -> bool:
            key, found_separator, _ = line.partition(separator)
            has_key = bool(found_separator) and "0" in key_shape and get_shape(key) == key_shape
            return has_key or len(unspaced.findall(line)) >= len(row) - 1

        return bool(lines) and all(map(is_row, lines[:-1] or lines)) and separator in "".join(lines)

    def _build_frame(
        self, cells: list[str], line_numbers: list[int], split_lines: list[int]
    ) -> pl.DataFrame:
        """Build a frame, and append the lines with a probably split text to `split_lines`."""
        width = len(self.header.names)
        values = pl.Series(cells, dtype=pl.String)
        if self.dialect.separator in ",;":
            has_empty_last_cell = "" in cells[width - 1 :: width]
            for index in values.str.starts_with(" ").arg_true():
                column_index = index % width
                # A quoted cell can start with a space too. A split shifts cells into the last one.
                if not (column_index and cells[index - column_index + width - 1]):
                    continue
                follows_prose = re.search(r"[^\W\d_] +[^\W\d_]+$", cells[index - 1][-80:])
                follows_text = follows_prose or has_text_name([self.header.names[column_index - 1]])
                letter = cells[index][1:2]
                is_continuation = letter.islower() or (letter.isalpha() and has_empty_last_cell)
                if follows_text and is_continuation:
                    split_lines.append(line_numbers[index // width])
        values = unescape_formulas(values).replace("", None)
        columns = values.reshape((-1, width)).arr.to_struct(self.header.names)
        return columns.struct.unnest()

    def _warn_of_quoting(self, merged_lines: list[int], split_lines: list[int]) -> None:
        if merged_lines:
            self.log.add_warning(
                f"A quoted cell at {format_rows(merged_lines, unit='line')} contains lines that "
                "look like rows. If its opening quote is a stray one, remove it."
            )
        if split_lines:
            self.log.add_warning(
                f"At {format_rows(sorted(set(split_lines)), unit='line')}, an unquoted "
                f"{self.dialect.separator!r} appears to move part of a text into the next column. "
                "If so, quote that text."
            )


def iter_line_records(lines: Iterable[str]) -> Iterator[tuple[str | None]]:
    """Yield a record for each line. A blank line is null, and trailing blank lines are dropped."""
    blank_count = 0
    for line in lines:
        if line.strip():
            for _ in range(blank_count):
                yield (None,)
            yield (line,)
            blank_count = 0
        else:
            blank_count += 1
