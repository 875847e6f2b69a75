"""Writing xlsx: XlsxWriter builds the workbook, and the data sheet's rows are spliced into it."""

import io
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from lexprism.errors import InputError
from lexprism.tables.codebook import CODEBOOK_HEADER, CODEBOOK_SHEET, Codebook
from lexprism.tables.frames import flatten_column
from lexprism.tables.sheet_rows import Styles, iter_row_xml

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # in UTF-16 code units

_REMEDY = "Write .csv or .parquet instead."
_SHEET_MEMBER = "xl/worksheets/sheet1.xml"
_ZIP64_THRESHOLD = 2_000_000_000  # bytes; some programs cannot open ZIP64
_NUMBER_FORMATS: dict[object, str] = {
    pl.Date: "yyyy-mm-dd",
    pl.Datetime: "yyyy-mm-dd hh:mm:ss",
    pl.Time: "hh:mm:ss",
    pl.Duration: "[h]:mm:ss",
}


def check_sheet_limits(frame: pl.DataFrame, rows_before: int = 0) -> None:
    """Raise `InputError` unless a sheet can hold `frame` below `rows_before` other rows."""
    if rows_before + frame.height > MAX_ROWS:
        raise InputError(f"An xlsx sheet holds {MAX_ROWS:,} rows, and there are more. {_REMEDY}")
    if frame.width > MAX_COLUMNS:
        raise InputError(
            f"An xlsx sheet holds {MAX_COLUMNS:,} columns, not {frame.width:,}. {_REMEDY}"
        )
    for column in map(flatten_column, frame):
        cells = column.alias("cells")
        if cells.dtype != pl.String or not (cells.str.len_bytes() > MAX_CELL_LENGTH).any():
            continue
        lengths = cells.str.len_chars() + cells.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
        if (is_too_long := lengths > MAX_CELL_LENGTH).any():
            raise InputError(
                f"An xlsx cell holds {MAX_CELL_LENGTH:,} characters (an emoji counts as two), and "
                f"{column.name!r} has more in row {rows_before + is_too_long.arg_true()[0] + 1:,}. "
                f"{_REMEDY}"
            )


def write_workbook(
    batches: Iterable[pl.DataFrame],
    stream: IO[bytes],
    spool_directory: Path | None,
    codebook: Codebook | None = None,
) -> None:
    """Write a workbook. The rows are spooled in `spool_directory`, or without one in memory."""
    with TemporaryFile(dir=spool_directory) if spool_directory else io.BytesIO() as rows:
        row_count = 0
        for index, frame in enumerate(batches):
            batch = pl.DataFrame(
                [c if c.dtype == pl.Duration else flatten_column(c) for c in frame]
            )
            check_sheet_limits(batch, row_count)
            if index == 0:
                template, styles = _build_template(batch.schema, codebook)
                header = pl.Series(batch.columns).to_frame().transpose()
                rows.writelines(iter_row_xml(header, 1, {}))
            rows.writelines(iter_row_xml(batch, row_count + 2, styles))
            row_count += batch.height
        _splice_rows(template, rows, xl_rowcol_to_cell(row_count, max(batch.width - 1, 0)), stream)


def _build_template(schema: pl.Schema, codebook: Codebook | None) -> tuple[ZipFile, Styles]:
    """Build a workbook whose empty data sheet has a frozen header and formats for its dates."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        formats = {t: workbook.add_format({"num_format": f}) for t, f in _NUMBER_FORMATS.items()}
        for index, base_type in enumerate(dtype.base_type() for dtype in schema.dtypes()):
            if base_type in formats:
                width = len(_NUMBER_FORMATS[base_type]) + 1
                sheet.set_column(index, index, width, formats[base_type])
        if codebook is not None:
            _add_codebook_sheet(workbook, schema.names(), codebook)
    return ZipFile(data), {base_type: style.xf_index for base_type, style in formats.items()}


def _add_codebook_sheet(
    workbook: xlsxwriter.Workbook, columns: list[str], codebook: Codebook
) -> None:
    """List the columns in A:B and the facts in D:E."""
    sheet, bold = workbook.add_worksheet(CODEBOOK_SHEET), workbook.add_format({"bold": True})
    descriptions = [(name, codebook.descriptions.get(name, "")) for name in columns]
    facts = [("Property", "Value"), *codebook.facts.items()] if codebook.facts else []
    for first_column, pairs in ((0, [CODEBOOK_HEADER, *descriptions]), (3, facts)):
        sheet.set_column(first_column, first_column, 24)
        sheet.set_column(first_column + 1, first_column + 1, 70)
        for row, pair in enumerate(pairs):
            for column, text in enumerate(map(str, pair), first_column):
                # XlsxWriter would copy "<r>...</r>" into the file as rich-text XML.
                text = f"{text} " if text.startswith("<r>") else text
                sheet.write_string(row, column, text, None if row else bold)


def _splice_rows(template: ZipFile, rows: IO[bytes], last_cell: str, stream: IO[bytes]) -> None:
    prefix, suffix = template.read(_SHEET_MEMBER).split(b"<sheetData/>")
    prefix = re.sub(rb"<dimension .*?/>", f'<dimension ref="A1:{last_cell}"/>'.encode(), prefix)
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in template.namelist():
            if name != _SHEET_MEMBER:
                archive.writestr(template.getinfo(name), template.read(name))
        with archive.open(_SHEET_MEMBER, "w", force_zip64=rows.tell() > _ZIP64_THRESHOLD) as sheet:
            sheet.write(prefix + b"<sheetData>")
            rows.seek(0)
            shutil.copyfileobj(rows, sheet)
            sheet.write(b"</sheetData>" + suffix)
