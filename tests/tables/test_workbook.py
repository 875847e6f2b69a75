"""The xlsx writer, checked with openpyxl as an independent reader."""

import io
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from lexprism.tables import (
    Codebook,
    MemoryFile,
    open_table,
    serialize_table,
    sheet_rows,
    workbook,
    write_batches,
)

TIMESTAMP = datetime(1969, 7, 20, 20, 17, 40)


def load_sheet(frame):
    return openpyxl.load_workbook(io.BytesIO(serialize_table(frame, "a.xlsx"))).active


@pytest.mark.parametrize(
    ("value", "dtype", "expected", "kind"),
    [
        ("=1+1", pl.String, "=1+1", "s"),
        ("#N/A", pl.String, "#N/A", "s"),
        ("007", pl.Categorical, "007", "s"),
        (True, pl.Boolean, True, "b"),
        (10**15 - 1, pl.Int64, 10**15 - 1, "n"),
        (-(2**63), pl.Int64, str(-(2**63)), "s"),
        (2**60 + 1, pl.UInt64, str(2**60 + 1), "s"),
        (0.1, pl.Float32, 0.1, "n"),
        (-1.5e-9, pl.Float32, -1.5e-9, "n"),
        (1e300, pl.Float64, 1e300, "n"),
        (float("-inf"), pl.Float64, "-inf", "s"),
        (float("nan"), pl.Float64, None, "n"),
        (Decimal("1.10"), pl.Decimal(5, 2), "1.10", "s"),
        (date(2024, 2, 29), pl.Date, datetime(2024, 2, 29), "d"),
        (date(1900, 3, 1), pl.Date, datetime(1900, 3, 1), "d"),
        (date(1863, 11, 19), pl.Date, "1863-11-19", "s"),
        (TIMESTAMP, pl.Datetime("ns"), TIMESTAMP, "d"),
        (datetime(1863, 11, 19, 14), pl.Datetime("ms"), "1863-11-19 14:00:00.000", "s"),
        (TIMESTAMP, pl.Datetime("ms", "UTC"), "1969-07-20 20:17:40.000+00:00", "s"),
        (timedelta(hours=30), pl.Duration, timedelta(hours=30), "d"),
        (time(23, 59, 58), pl.Time, time(23, 59, 58), "d"),
    ],
)
def test_cell_keeps_its_value_or_becomes_text(value, dtype, expected, kind):
    sheet = load_sheet(pl.DataFrame({"a": pl.Series([value, None], dtype=dtype), "b": [1, 2]}))
    assert (sheet["A2"].value, sheet["A2"].data_type) == (expected, kind)
    assert [cell.value for cell in sheet[3]] == [None, 2]


def test_temporal_columns_have_format_and_width():
    row = {"clock": time(1), "day": date(2024, 1, 1), "at": datetime(2024, 1, 1), "again": time(2)}
    sheet = load_sheet(pl.DataFrame([row]))
    number_formats = ["hh:mm:ss", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"]
    assert [cell.number_format for cell in sheet[2]] == number_formats
    assert sheet.column_dimensions["C"].width > len(number_formats[2])
    assert sheet.freeze_panes == "A2"


FRAGMENTS = [
    "_x0041_",
    "_x005F",
    "x0042",
    "_",
    "\x1b",
    "\0",
    "\uffff",
    "\r",
    "\n",
    " ",
    "]]>",
    "<&",
    "😊",
]


@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1).map("".join))
def test_any_text_round_trips(text):
    (name,), (cell,) = load_sheet(pl.DataFrame({text: [text]})).values
    assert unescape(name) == unescape(cell) == text


VALUES = {pl.Int32: st.integers(-9, 9), pl.Float64: st.floats(-9, 9), pl.String: st.just("a")}


@given(st.data())
def test_cells_are_at_their_addresses(tmp_path_factory, data):
    dtypes = data.draw(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=30))
    rows = data.draw(st.lists(st.tuples(*(st.none() | VALUES[dtype] for dtype in dtypes))))
    frame = pl.DataFrame(rows, {f"c{n}": dtype for n, dtype in enumerate(dtypes)}, orient="row")
    split_index, path = (
        data.draw(st.integers(0, len(rows))),
        tmp_path_factory.mktemp("out") / "a.xlsx",
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet_rows, "_CHUNK_CELLS", 20)
        write_batches([frame[:split_index], frame[split_index:]], path)
    # In this mode openpyxl trusts the size that the sheet states, and the order of its cells.
    result = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True)
    assert list(result.active.values) == [tuple(frame.columns), *rows]


def test_frame_without_columns_is_an_empty_sheet():
    assert list(load_sheet(pl.DataFrame()).values) == []


@pytest.mark.parametrize(("limit", "version"), [(workbook._ZIP64_THRESHOLD, 20), (10, 45)])
def test_zip64_is_used_only_above_the_threshold(monkeypatch, limit, version):
    monkeypatch.setattr(workbook, "_ZIP64_THRESHOLD", limit)
    data = io.BytesIO(serialize_table(pl.DataFrame({"a": [1]}), "a.xlsx"))
    assert max(part.extract_version for part in zipfile.ZipFile(data).infolist()) == version
    assert list(openpyxl.load_workbook(data).active.values) == [("a",), (1,)]


@pytest.mark.filterwarnings("error")
def test_codebook_sheet_is_written_and_read_back():
    descriptions = {"joy": "=Mean of the joy items", "text": "How was your day?"}
    frame = pl.DataFrame({"id": [1], "text": ["It went well"], "joy": [1.5]})
    data = serialize_table(frame, "a.xlsx", codebook=Codebook(descriptions, {"Lexicon": "psych"}))
    sheet = openpyxl.load_workbook(io.BytesIO(data))["Codebook"]
    assert [cell.value for cell in sheet[2]] == ["id", "", None, "Lexicon", "psych"]
    assert (sheet["B4"].value, sheet["B4"].data_type) == (descriptions["joy"], "s")
    table = open_table(MemoryFile("a.xlsx", data))
    assert (table.read().rows(), table.descriptions) == (frame.rows(), descriptions)
