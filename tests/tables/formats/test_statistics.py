from datetime import date, datetime, timedelta

import pandas as pd
import pyreadstat
import pytest

from lexprism.errors import InputError, LexprismWarning
from lexprism.tables import MemoryFile, ReadOptions, open_table, read_table

FRAME = pd.DataFrame({"id": ["007", "008"], "n": [1.0, None], "text": ["Café " * 80 + "!", "NA"]})


@pytest.mark.parametrize("name", ["notes.sav", "notes.dta"])
def test_values_are_preserved(tmp_path, name):
    path = tmp_path / name
    if name.endswith(".sav"):
        pyreadstat.write_sav(FRAME, path)
    else:
        FRAME.to_stata(path, write_index=False, version=118)
    frame = read_table(MemoryFile(name, path.read_bytes()))
    assert frame.write_csv().splitlines()[1:] == [f"007,1,{FRAME.text[0]}", "008,,NA"]


def test_damaged_file_raises():
    with pytest.raises(InputError, match="not SPSS or Stata"):
        read_table(MemoryFile("notes.sav", b"id,text"))


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_name_groups_and_ratings_stay_numeric(tmp_path, write):
    path = tmp_path / f"a.{write.__name__[-3:]}"
    labels = {
        "arm": {1: "control", 2: "therapy", 3: "drug", 9: "unknown"},
        "mood": {1: "never", 2: "sometimes", 3: "often"},
        "age": {99: "refused"},
    }
    frame = pd.DataFrame({"arm": [1, 2, 9], "mood": [1, 2, 3], "age": [30, 40, 99]})
    write(frame, path, variable_value_labels=labels, column_labels={"mood": "How often?"})
    table = open_table(path)
    assert table.read().rows() == [("control", 1, 30), ("therapy", 2, 40), ("unknown", 3, 99)]
    assert table.descriptions == {"mood": "How often?"}
    options = ReadOptions(columns=["arm_code", "mood_label"], missing=["arm=9"])
    assert read_table(path, options).rows()[1:] == [
        ("therapy", 2, 2, "sometimes", 40),
        (None, None, 3, "often", 99),
    ]


@pytest.mark.parametrize(
    ("suffix", "display_format", "value", "expected"),
    [
        ("sav", "TIME8", 108_000, timedelta(hours=30)),
        ("sav", "DTIME11", 108_000, timedelta(hours=30)),
        ("sav", "MOYR8", 86_400 * 18, date(1582, 11, 1)),
        ("sav", "DATETIME20", 3600, datetime(1582, 10, 14, 1)),
        ("dta", "%tm", 770, date(2024, 3, 1)),
        ("dta", "%tq", -1, date(1959, 10, 1)),
        ("dta", "%tw", 53, date(1961, 1, 8)),
        ("dta", "%tdDD/NN/CCYY", 31, date(1960, 2, 1)),
        ("dta", "%tc", 1500, datetime(1960, 1, 1, 0, 0, 1, 500_000)),
    ],
)
def test_temporal_formats_are_converted(tmp_path, suffix, display_format, value, expected):
    write, path = getattr(pyreadstat, f"write_{suffix}"), tmp_path / f"a.{suffix}"
    write(pd.DataFrame({"t": [value, None]}), path, variable_format={"t": display_format})
    assert read_table(path)["t"].to_list() == [expected, None]


def test_date_out_of_range_is_missing_with_a_warning(tmp_path):
    frame = pd.DataFrame({"t": [0, 1e18]})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_format={"t": "DATE11"})
    with pytest.warns(LexprismWarning, match="'t', row 2"):
        assert read_table(tmp_path / "a.sav")["t"].to_list() == [date(1582, 10, 14), None]


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_encoding_option_does_not_override_declared_utf8(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(pd.DataFrame({"text": ["Café"]}), path)
    assert read_table(path, encoding="cp1252").item() == "Café"
