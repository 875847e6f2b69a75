import io
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError, LexprismWarning
from lexprism.tables import AmbiguousInputError, read_table

HEADER = ["id", "n", "mood", "rating", "day", "at", "text"]
ROWS = [
    ("007", 123456789012345, 3.5, "NA", date(2024, 1, 31), datetime(2024, 1, 31, 9, 30), "None"),
    ("008", 2, 4.0, "null", date(2024, 2, 1), datetime(2024, 2, 1), "Two\nlines"),
]


def build_xlsx(*sheets, top=0, left=0):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for index, row in enumerate(rows):
                sheet.write_row(top + index, left, row)
    return data.getvalue()


def build_with_openpyxl(rows, edit=lambda sheet: None):
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    edit(workbook.active)
    workbook.save(data)
    return data.getvalue()


@pytest.mark.parametrize(("top", "left"), [(0, 0), (3, 2)])
def test_cells_keep_values_and_types(open_file, top, left):
    table = open_file(build_xlsx([HEADER, ROWS[0], [], ROWS[1]], top=top, left=left), "a.xlsx")
    frame = table.read()
    assert (frame.columns, frame.rows()) == (HEADER, ROWS)
    assert isinstance(frame["n"][0], int)
    assert (table.reports[0].sheet, table.reports[0].header_row) == ("Sheet1", top + 1)


def test_mixed_column_becomes_unrounded_strings(open_file):
    rows = [["mood", "text"], [3, "a"], ["NA", 42], [1e-10, date(2024, 1, 31)], [1 / 3, True]]
    assert open_file(build_xlsx(rows), "a.xlsx").read().rows() == [
        ("3", "a"),
        ("NA", "42"),
        ("1e-10", "2024-01-31"),
        ("0.3333333333333333", "true"),
    ]


def test_durations_times_and_padded_ids_are_as_entered(open_file):
    def pad_id(sheet):
        sheet["A2"].number_format = "000"

    rows = [["id", "slept", "woke", "text"], [7, timedelta(hours=30), time(6, 30), "a"]]
    frame = open_file(build_with_openpyxl(rows, pad_id), "a.xlsx").read()
    assert frame.rows() == [("007", timedelta(hours=30), time(6, 30), "a")]


def test_merged_id_is_repeated_and_merged_text_is_not(open_file):
    def merge(sheet):
        sheet.merge_cells("A2:A3")
        sheet.merge_cells("C2:C3")

    rows = [["who", "day", "text"], ["ann", 1, "It was a long day"], [None, 2]]
    frame = open_file(build_with_openpyxl(rows, merge), "a.xlsx").read()
    assert frame.rows() == [("ann", 1, "It was a long day"), ("ann", 2, None)]


def test_hidden_columns_are_read_only_if_named(open_file):
    def hide(sheet):
        sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True

    data = build_with_openpyxl([["id", "Real name", "text"], [1, "Ann", "a"], [2, "Bo", "b"]], hide)
    table = open_file(data, "a.xlsx")
    assert table.read().rows() == [(1, "a"), (2, "b")]
    assert "rows, which are included: 1." in str(table.reports[0])
    assert "Real name" in open_file(data, "a.xlsx", columns=["real_name"]).columns


def test_error_cells_are_missing_and_their_rows_are_named(fixture_directory):
    with pytest.warns(LexprismWarning, match=r"\(#NAME\?\) in row 3"):
        assert read_table(fixture_directory / "name_error.xlsx")["score"].to_list() == [2, None]


def test_formulas_without_results_are_reported(open_file):
    data = build_with_openpyxl([["id", "text"], [1, "a"], [2, "=B2&B2"]])
    with pytest.warns(LexprismWarning, match="without a stored result in row 3"):
        assert open_file(data, "a.xlsx").read().rows() == [(1, "a"), (2, None)]


def test_cover_sheet_is_skipped(open_file):
    with pytest.warns(LexprismWarning, match="Only the sheet 'Sheet2' is read"):
        table = open_file(build_xlsx([["About this study"]], [["W2"], [], HEADER, *ROWS]), "a.xlsx")
    assert table.read().rows() == ROWS


@pytest.mark.parametrize("name", ["text", "Q1"])
def test_two_sheets_of_texts_need_the_sheet_option(open_file, name):
    data = build_xlsx([[name], ["It went well"]], [[name], ["It went badly"]])
    with pytest.raises(AmbiguousInputError, match="--sheet") as error:
        open_file(data, "a.xlsx")
    assert error.value.choices == ("Sheet1", "Sheet2", "*")
    for sheet in ("sheet2", "2"):
        assert open_file(data, "a.xlsx", sheet=sheet).read().item() == "It went badly"
    expected = [("Sheet1", "It went well"), ("Sheet2", "It went badly")]
    assert open_file(data, "a.xlsx", sheet="*").read().rows() == expected
    with pytest.raises(InputError, match="has no sheet 'x'"):
        open_file(data, "a.xlsx", sheet="x")


def test_header_without_rows_is_an_empty_table(open_file):
    assert open_file(build_xlsx([HEADER]), "a.xlsx").read().shape == (0, len(HEADER))


@pytest.mark.parametrize("data", [build_xlsx([]), b"id,text\n1,a", b"PK\3\4"], ids=range(3))
def test_empty_or_damaged_workbook_raises(open_file, data):
    with pytest.raises(InputError, match=r"notes\.xlsx"):
        open_file(data, "notes.xlsx")


@pytest.mark.parametrize(
    ("name", "corner"),
    [("stray_far.xlsx", "XFD1048576"), ("stray_mid.xlsx", "Z1048576"), ("repeat.ods", "CL1000001")],
)
def test_oversized_range_raises_with_its_corner(fixture_directory, name, corner):
    with pytest.raises(InputError, match=f"extends to {corner}.*limit"):
        read_table(fixture_directory / name)


def test_shared_strings_count_toward_the_limit(open_file):
    with pytest.raises(InputError, match="bytes of text; the limit"):
        open_file(build_xlsx([["a" * 32_000] * 100] * 160), "a.xlsx")


def test_ods_layout_is_read(open_file, build_zip):
    def cell(text, attributes='office:value-type="string"'):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    padded = 'office:value-type="float" office:value="7" table:number-rows-spanned="2"'
    rows = [
        cell("id") + cell("name") + cell("text"),
        cell("007", padded) + cell("Ann") + cell("a"),
        "<table:covered-table-cell/>" + cell("Ann") + cell("b"),
    ]
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body>'
        '<office:spreadsheet><table:table table:name="S"><table:table-column/>'
        '<table:table-column table:visibility="collapse"/>'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    members = {"mimetype": mimetype, "META-INF/manifest.xml": "<m/>", "content.xml": content}
    assert open_file(build_zip(members), "a.ods").read().rows() == [("007", "a"), ("007", "b")]


@given(st.lists(st.none() | st.integers(-(10**14), 10**14) | st.floats(-9, 9), min_size=1))
def test_numbers_match_openpyxl(open_file, values):
    data = build_xlsx([["n", "text"], *([value, "a"] for value in values)])
    expected = list(openpyxl.load_workbook(io.BytesIO(data)).active.values)[1:]
    assert open_file(data, "a.xlsx").read().rows() == expected
