"""The cell values of a workbook's visible sheets."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import python_calamine as calamine

from lexprism.errors import InputError, format_suggestion
from lexprism.tables.archives import build_damaged_error, check_member_sizes, open_archive
from lexprism.tables.cells import format_cell
from lexprism.tables.formats.sheet_layout import Position, SheetLayout, scan_ods, scan_xlsx
from lexprism.tables.sources import Source

Cell = str | int | float | bool | date | datetime | time | timedelta | None
ALL_SHEETS = "*"


@dataclass(frozen=True)
class Sheet:
    """The cells of a sheet, from A1."""

    name: str
    rows: list[list[Cell]]
    layout: SheetLayout
    error_cells: dict[Position, str]
    """The cells that hold an error such as #NAME?, which are None in `rows`."""

    def format_rows(self, row_count: int | None = None) -> list[list[str]]:
        """Return the first rows, or all, as strings."""
        return [[format_cell(cell) for cell in row] for row in self.rows[:row_count]]


@contextmanager
def _convert_calamine_errors(source_name: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in Rust is a BaseException whose class cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if is_panic or isinstance(error, calamine.CalamineError | OSError | OverflowError):
            raise build_damaged_error(source_name, "a workbook", error) from error
        raise


def load_sheets(source: Source) -> list[Sheet]:
    """Load the sheet that `--sheet` selects, or else all visible sheets that are not empty."""
    data = source.read()
    layouts = _scan_layouts(data, source.name) if data.startswith(b"PK") else None
    with (
        _convert_calamine_errors(source.name),
        calamine.load_workbook(io.BytesIO(data)) as workbook,
    ):
        worksheets = [
            sheet
            for sheet in workbook.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        names = [s.name for s in worksheets if s.visible == calamine.SheetVisibleEnum.Visible]
        if source.options.sheet not in (None, ALL_SHEETS):
            names = [_find_sheet_name(source, [sheet.name for sheet in worksheets], names)]
        sheets = []
        for name in names:
            if layouts is not None and name not in layouts:
                raise build_damaged_error(source.name, "a workbook", KeyError(name))
            layout = SheetLayout() if layouts is None else layouts[name]
            layout.check_size(f"{source.name}, sheet {name!r},")
            has_merges = not (layouts and _is_ods(data))
            worksheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
            layout.merged_ranges += worksheet.merged_cell_ranges if has_merges else []
            sheets.append(_build_sheet(worksheet, layout))
    if not (sheets := [sheet for sheet in sheets if sheet.rows]):
        raise InputError(f"{source.name} has no data in {', '.join(map(repr, names))}.")
    return sheets


def _is_ods(data: bytes) -> bool:
    with open_archive(data, "", "a workbook") as archive:
        return "content.xml" in archive.NameToInfo


def _scan_layouts(data: bytes, source_name: str) -> dict[str, SheetLayout]:
    with open_archive(data, source_name, "a workbook") as archive:
        members = [m for m in archive.filelist if m.filename.lower().endswith((".xml", ".rels"))]
        check_member_sizes(members, source_name)
        if "content.xml" not in archive.NameToInfo:
            return scan_xlsx(archive)
        layouts = scan_ods(archive)
    for name, layout in layouts.items():  # calamine loads all sheets of an ods file on opening
        layout.check_size(f"{source_name}, sheet {name!r},")
    return layouts


def _find_sheet_name(source: Source, names: list[str], visible_names: list[str]) -> str:
    requested = str(source.options.sheet)
    matches = [name for name in names if name.strip().casefold() == requested.strip().casefold()]
    if matches:
        return matches[0]
    if requested.isdecimal() and 1 <= int(requested) <= len(visible_names):
        return visible_names[int(requested) - 1]
    raise InputError(
        f"{source.name} has no sheet {requested!r}. {format_suggestion(requested, names)}"
    )


def _build_sheet(worksheet: calamine.CalamineSheet, layout: SheetLayout) -> Sheet:
    values = worksheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    error_cells = {}
    for row_index, row in enumerate(values):
        if calamine.CellError in map(type, row):
            for column_index, cell in enumerate(row):
                if isinstance(cell, calamine.CellError):
                    error_cells[row_index, column_index] = cell.value
                    row[column_index] = None
    rows: list[list[Cell]] = values  # type: ignore[assignment]
    for (row_index, column_index), digit_count in layout.padded_widths.items():
        if row_index < len(rows) and column_index < len(rows[row_index]):
            value = rows[row_index][column_index]
            if type(value) in (int, float) and (text := format_cell(value)).isdigit():
                rows[row_index][column_index] = text.zfill(digit_count)
    return Sheet(worksheet.name, rows, layout, error_cells)
