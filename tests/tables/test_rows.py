import polars as pl
import pytest

from lexprism.tables import MemoryFile, read_rows, serialize_table


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.txt",
            '$:\t-1.5\t[-1, -2]\n"x\t2\t[1, 2]',
            [["$:", "-1.5", "[-1, -2]"], ['"x', "2", "[1, 2]"]],
        ),
        (
            "a.txt",
            "Tag|NN\t0.1\tTage,Tags\nNot|NN\t-1",
            [["Tag|NN", "0.1", "Tage,Tags"], ["Not|NN", "-1"]],
        ),
        ("a.txt", ";)\nhappy\nglad\n", [[";)"], ["happy"], ["glad"]]),
        ("a.csv", "joy;happy;glad\nfear;scared\n", [["joy", "happy", "glad"], ["fear", "scared"]]),
        ("a.csv", "sep=|\njoy|a,b\n", [["joy", "a,b"]]),
    ],
)
def test_rows_are_returned_without_header_inference(name, content, expected):
    assert [row.cells for row in read_rows(MemoryFile(name, content.encode())).rows] == expected


def test_workbook_rows_have_their_row_numbers():
    data = serialize_table(pl.DataFrame({"joy": [None, 1.5]}), "a.xlsx")
    assert read_rows(MemoryFile("a.xlsx", data)).rows == [(1, ["joy"]), (3, ["1.5"])]
