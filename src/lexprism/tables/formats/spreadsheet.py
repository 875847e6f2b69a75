"""Excel and OpenDocument workbooks as tables."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta

import polars as pl

from lexprism.errors import format_names
from lexprism.tables.cells import format_cell
from lexprism.tables.codebook import CODEBOOK_HEADER, CODEBOOK_SHEET
from lexprism.tables.columns import PROSE_WORD_COUNT, normalize_column_name
from lexprism.tables.formats.batching import narrow_to_integers
from lexprism.tables.formats.header import (
    SAMPLE_ROWS,
    Header,
    find_header,
    get_filled_width,
    has_text_name,
    locate_header,
)
from lexprism.tables.formats.sheets import ALL_SHEETS, Cell, Sheet, load_sheets
from lexprism.tables.options import AmbiguousInputError
from lexprism.tables.report import ReadLog, format_rows
from lexprism.tables.sources import Source
from lexprism.tables.table import Part

_DTYPES: dict[type, type[pl.DataType]] = {
    str: pl.String,
    bool: pl.Boolean,
    date: pl.Date,
    datetime: pl.Datetime,
    time: pl.Time,
    timedelta: pl.Duration,
}


def read_workbook(source: Source) -> list[Part]:
    """Read the sheet with the texts, or the sheets that `--sheet` selects."""
    sheets = load_sheets(source)
    descriptions: dict[str, str] = {}
    if len(sheets) > 1 and sheets[-1].name == CODEBOOK_SHEET:
        header, *rows = sheets[-1].format_rows()
        if tuple(header[:2]) == CODEBOOK_HEADER:  # written by lexprism
            descriptions = {row[0]: row[1] for row in rows if row[0] and row[1]}
            sheets.pop()
    if source.options.sheet == ALL_SHEETS:
        parts = [_read_sheet(source, sheet, descriptions) for sheet in sheets]
        return [p.add_constant("sheet", s.name) for p, s in zip(parts, sheets, strict=True)]
    sheet = _select_sheet(source.name, sheets)
    part = _read_sheet(source, sheet, descriptions)
    if others := [repr(other.name) for other in sheets if other is not sheet]:
        part.logs[0].add_warning(
            f"Only the sheet {sheet.name!r} is read, not {format_names(others)}. "
            "Pass --sheet to select another."
        )
    return [part]


def _select_sheet(source_name: str, sheets: list[Sheet]) -> Sheet:
    """Select the only sheet with texts. A smaller sheet of notes or codes does not count."""
    named, with_prose = [], []
    for sheet in sheets:
        sample = sheet.format_rows(SAMPLE_ROWS)
        if len(sheets) == 1 or not any(map(get_filled_width, sample)):
            continue
        header, *body = sample[locate_header(sample) :]
        if has_text_name(header):
            named.append(sheet)
        elif any(len(cell.split()) >= PROSE_WORD_COUNT for row in body for cell in row):
            with_prose.append(sheet)
    if named:
        with_prose = [sheet for sheet in with_prose if len(sheet.rows) >= len(named[0].rows)]
    candidates = named + with_prose or [sheet for sheet in sheets if len(sheet.rows) > 1] or sheets
    if len(candidates) == 1:
        return candidates[0]
    names = [sheet.name for sheet in sheets if any(sheet is other for other in candidates)]
    raise AmbiguousInputError(
        f"{source_name} has several sheets with data: {format_names(list(map(repr, names)))}. "
        f'Pass --sheet NAME, or --sheet "{ALL_SHEETS}" for all of them.',
        "sheet",
        [*names, ALL_SHEETS],
    )


def _read_sheet(source: Source, sheet: Sheet, descriptions: dict[str, str]) -> Part:
    options, log = source.options, ReadLog(source.name, "workbook", sheet=sheet.name)
    sample = sheet.format_rows(SAMPLE_ROWS + (options.header_row or 0))
    # Columns to the left of the table are not part of it.
    width = len(sheet.rows[0])
    is_filled = [any(row[index] not in (None, "") for row in sheet.rows) for index in range(width)]
    first_column = is_filled.index(True) if any(is_filled) else 0
    header = find_header([row[first_column:] for row in sample], log, options)
    _fill_merged_cells(sheet, header.data_start)
    names = dict(enumerate(header.names, first_column))
    for index in range(first_column + len(names), width):  # first filled below the sample
        if is_filled[index] and (name := f"column_{index - first_column + 1}") not in header.names:
            names[index] = name
    _drop_hidden_columns(names, sheet, header, options.columns, log)
    _report_cell_errors(sheet, names, header.data_start, log)
    rows = sheet.rows[header.data_start :]
    if len(names) > 1:  # with one column, an empty row is a missing text
        error_rows = {row for row, _ in [*sheet.error_cells, *sheet.layout.uncomputed_cells]}
        rows = [
            row
            for index, row in enumerate(rows, header.data_start)
            if index in error_rows or any(map(_has_value, row))
        ]
        log.record_skipped("empty", [], len(sheet.rows) - header.data_start - len(rows))
    data_rows = range(header.data_start, len(sheet.rows))
    if hidden_count := sum(
        len(range(max(span.start, data_rows.start), min(span.stop, data_rows.stop)))
        for span in sheet.layout.hidden_rows
    ):
        log.add_note(f"Hidden or filtered rows, which are included: {hidden_count:,}.")
    frame = pl.DataFrame(
        [_build_column([row[index] for row in rows]).alias(name) for index, name in names.items()]
    )
    return Part(
        source.name, frame.schema, lambda: [frame], (log,), descriptions | header.descriptions
    )


def _has_value(cell: Cell) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def _fill_merged_cells(sheet: Sheet, data_start: int) -> None:
    """Copy a value that is merged over several data rows into each of them."""
    for (top, left), (bottom, _) in sheet.layout.merged_ranges:
        if data_start <= top < len(sheet.rows) and left < len(sheet.rows[top]):
            value = sheet.rows[top][left]
            # A merged text is one answer, which must be scored once.
            if not isinstance(value, str) or len(value.split()) <= PROSE_WORD_COUNT:
                for row in sheet.rows[top + 1 : bottom + 1]:
                    row[left] = value


def _drop_hidden_columns(
    names: dict[int, str], sheet: Sheet, header: Header, requested: Sequence[str], log: ReadLog
) -> None:
    keys = set(map(normalize_column_name, requested))
    hidden = [
        index
        for index, name in names.items()
        if any(index in span for span in sheet.layout.hidden_columns)
        and not keys
        & {normalize_column_name(t) for t in (name, header.descriptions.get(name, name))}
    ]
    if hidden and len(hidden) < len(names):
        dropped = format_names([repr(names.pop(index)) for index in hidden])
        log.add_note(f"Hidden columns are left out unless an option names them: {dropped}.")


def _report_cell_errors(sheet: Sheet, names: dict[int, str], data_start: int, log: ReadLog) -> None:
    def find_rows(positions: Sequence[tuple[int, int]]) -> list[int]:
        return sorted(
            {row + 1 for row, column in positions if row >= data_start and column in names}
        )

    if rows := find_rows(list(sheet.error_cells)):
        errors = ", ".join(sorted(set(sheet.error_cells.values())))
        log.add_warning(
            f"Cells with an error ({errors}) in {format_rows(rows)} are read as missing."
        )
    if rows := find_rows(sheet.layout.uncomputed_cells):
        log.add_warning(
            f"Formulas without a stored result in {format_rows(rows)} are read as missing. "
            "Open and save the workbook in a spreadsheet program to compute them."
        )


def _build_column(cells: list[Cell]) -> pl.Series:
    """Build a typed column if all values have one type, and otherwise a string column."""
    cells = [None if cell == "" else cell for cell in cells]
    types: set[type] = set(map(type, cells)) - {type(None)}
    if types and types <= {int, float}:
        return narrow_to_integers(pl.Series(cells, dtype=pl.Float64, strict=False))
    if types == {date, datetime}:  # calamine returns a date for midnight
        cells = [datetime.combine(c, time()) if type(c) is date else c for c in cells]
        types = {datetime}
    if len(types) == 1:
        with suppress(pl.exceptions.InvalidOperationError):  # a duration out of range
            return pl.Series(cells, dtype=_DTYPES[types.pop()])
    return pl.Series([format_cell(cell) or None for cell in cells], dtype=pl.String)
