import csv
import io
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pandas as pd
import polars as pl
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError, LexprismWarning, StorageError
from lexprism.tables import (
    Codebook,
    MemoryFile,
    check_output,
    read_table,
    serialize_table,
    write_batches,
    write_table,
)

FORMATS = ["csv", "tsv", "xlsx", "parquet", "jsonl", "csv.gz", "jsonl.gz"]
FORMULAS = ["=1+1", "+A1", "- a dash", "-2+3", "@SUM(A1)", "@a|b", "@ann hi\n(bye)"]
FORMULAS += ["\t=1+1", "\r\n+A1", "'=1"]
NON_FORMULAS = ["-1", "+2.5", "-1,5", "-1e-3", "@ann hello", "a=b", "007"]


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_formulas_are_escaped_and_counted(name, separator):
    frame = pl.DataFrame({"=head": FORMULAS + NON_FORMULAS, "score": -1.5})
    with pytest.warns(LexprismWarning, match=f"^{len(FORMULAS) + 1} cells"):
        text = serialize_table(frame, name).decode()
    cells, scores = zip(
        *csv.reader(io.StringIO(text, newline=""), delimiter=separator), strict=True
    )
    assert list(cells) == ["'=head", *(f"'{cell}" for cell in FORMULAS), *NON_FORMULAS]
    assert set(scores[1:]) == {"-1.5"}


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "jsonl"])
def test_other_formats_store_text_exactly(tmp_path, suffix):
    special = ["{=A1}", "https://example.org", "<r><t>x</t></r>", " a\r\nb ", "_x0041_", "\x1b[0m"]
    frame = pl.DataFrame({"text": FORMULAS + NON_FORMULAS + special})
    write_table(frame, tmp_path / f"a.{suffix}")
    assert read_table(tmp_path / f"a.{suffix}")["text"].to_list() == frame["text"].to_list()


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("a.csv.gz", pd.read_csv),
        ("a.parquet", pd.read_parquet),
        ("a.jsonl", lambda path: pd.read_json(path, lines=True)),
    ],
)
def test_pandas_reads_streamed_output(tmp_path, name, read):
    batches = (pl.DataFrame({"n": [n], "text": ['a,"b"\nc'], "joy": [0.5]}) for n in range(3))
    write_batches(batches, tmp_path / name)
    assert read(tmp_path / name).values.tolist() == [[n, 'a,"b"\nc', 0.5] for n in range(3)]


@pytest.mark.parametrize("suffix", [*FORMATS, "sav", "dta"])
def test_all_column_types_can_be_written(suffix):
    row = {"day": date(2024, 1, 31), "at": datetime(2024, 1, 31, tzinfo=UTC), "tags": ["a"]}
    row |= {"gap": timedelta(1), "raw": b"\xff", "none": None, "price": Decimal("1.10")}
    frame = pl.DataFrame([row]).with_columns(kind=pl.lit("x", pl.Categorical), ratio=float("inf"))
    restored = read_table(MemoryFile(f"a.{suffix}", serialize_table(frame, f"a.{suffix}")))
    assert restored.columns == frame.columns
    assert str(restored["day"][0]) == "2024-01-31"
    assert suffix == "parquet" or json.loads(restored["tags"][0]) == ["a"]


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("failure", [InputError("bad row"), KeyboardInterrupt()])
def test_failure_keeps_the_existing_file(tmp_path, suffix, failure):
    def iter_batches():
        yield pl.DataFrame({"text": ["a"]})
        raise failure

    (path := tmp_path / f"a.{suffix}").write_text("old")
    with pytest.raises(type(failure)):
        write_batches(iter_batches(), path)
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


def test_input_is_not_replaced_through_a_link(tmp_path):
    (source := tmp_path / "a.csv").write_text("old")
    (tmp_path / "link.csv").symlink_to(source)
    for name in ("a.csv", "link.csv"):
        with pytest.raises(InputError, match="also an input"):
            write_table(pl.DataFrame({"a": [1]}), tmp_path / name, inputs=[source, None, "-"])
    assert source.read_text() == "old"


@pytest.mark.parametrize(
    ("frame", "name", "message"),
    [
        (pl.DataFrame({"a": [1]}), "a.doc", "End its name in"),
        (pl.DataFrame({"a": [1]}), "csv", "End its name in"),
        (pl.DataFrame({"a": ["", "x" * 32_768]}), "a.xlsx", "'a' has more in row 2"),
        (pl.DataFrame({"a": ["😊" * 20_000]}), "a.xlsx", "'a' has more in row 1"),
        (pl.DataFrame({"a": ["é" * 20_000]}), "a.sav", "32,767 bytes"),
        (pl.DataFrame({"a": range(1_048_576)}), "a.xlsx", "1,048,575 rows"),
        (pl.DataFrame({str(n): [1] for n in range(16_385)}), "a.xlsx", "16,384 columns"),
    ],
)
def test_table_over_format_limits_raises(tmp_path, frame, name, message):
    with pytest.raises(InputError, match=message):
        write_table(frame, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_unwritable_path_raises(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="write"):
        write_table(pl.DataFrame({"a": [1]}), tmp_path / "file" / "a.csv")


@pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")
@given(
    st.lists(
        st.text(st.sampled_from("ab é,;\t\"\n<&_😊=-'"), min_size=1).filter(str.strip), min_size=1
    ),
    st.sampled_from(FORMATS),
)
def test_texts_round_trip_in_all_formats(texts, suffix):
    frame = pl.DataFrame({"id": "007", "text": texts})
    restored = read_table(MemoryFile(f"a.{suffix}", serialize_table(frame, f"a.{suffix}")))
    assert restored.rows() == frame.rows()


def test_partial_pipe_writes_are_continued(monkeypatch):
    class PartialWriter(io.BytesIO):
        def write(self, data):
            return super().write(data[:3])

    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(pipe := PartialWriter(), encoding="ascii"))
    write_table(pl.DataFrame({"text": ["A café"]}), None)
    assert pipe.getvalue().decode() == "text\nA café\n"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", None, "-20"], [1, None, -20]),
        (["4", "3.5", "4.0", "1e-10"], [4.0, 3.5, 4.0, 1e-10]),
        (["3.50", "2.25"], [3.5, 2.25]),
        (["1", "007"], None),
        (["1", "NA"], None),
        (["1", "3,5"], None),
        (["1.1", "1.10"], None),
        (["950", "1.200"], None),
        (["1.200", "2.500"], None),
        (["3.50", "4"], None),
        (["1", "+49301234"], None),
        (["1", "12345678901234567"], None),
        (["1", "1e5"], None),
    ],
)
@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_numeric_strings_become_numbers_if_all_round_trip(tmp_path, name, cells, expected):
    frames = [
        pl.DataFrame({"n": [cell], "id": ["1"]}, {"n": pl.String, "id": pl.String})
        for cell in cells
    ]
    write_batches(frames, tmp_path / name, keep_text=["id"])
    assert read_table(tmp_path / name).rows() == [(value, "1") for value in expected or cells]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@given(st.lists(st.text("019.-e", min_size=1, max_size=5), min_size=2, max_size=2, unique=True))
def test_number_conversion_preserves_values(cells):
    data = serialize_table(pl.DataFrame({"n": cells}), "a.parquet")
    values = pd.read_parquet(io.BytesIO(data))["n"].tolist()
    assert values == cells or values == list(map(float, cells))


def test_nested_binary_is_written_as_hex():
    frame = pl.DataFrame({"^x$": [[{"a": b"\xff", "b": 1}]]})
    assert json.loads(serialize_table(frame, "a.jsonl")) == {"^x$": [{"a": "ff", "b": 1}]}


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_statistics_output_has_valid_names_and_labels(tmp_path, suffix):
    frame = pl.DataFrame({"id": ["007"], "How are you?": ["é" * 3000], "with": ["2"]})
    frame = frame.with_columns(joy=pl.lit(0.1, pl.Float32))
    path, codebook = tmp_path / f"a.{suffix}", Codebook({"joy": "Joy score"}, {"Lexicon": "psych"})
    with pytest.warns(LexprismWarning, match="'How are you\\?' as How_are_you"):
        write_table(frame, path, codebook=codebook)
    if suffix == "dta":
        with pd.read_stata(path, iterator=True) as reader:
            result, labels, facts = reader.read(), reader.variable_labels(), reader.data_label
    else:
        result, metadata = pyreadstat.read_sav(path)
        labels, facts = metadata.column_names_to_labels, metadata.notes[0]
    assert list(result.columns) == ["id", "How_are_you", "with_", "joy"]
    assert result.values.tolist() == [["007", "é" * 3000, 2, 0.1]]
    assert (labels["joy"], labels["How_are_you"]) == ("Joy score", "How are you?")
    assert facts == "Lexicon: psych"
    assert list(tmp_path.iterdir()) == [path]


def test_output_cannot_join_a_directory_of_input_tables(tmp_path):
    (tmp_path / "a.csv").write_text("text\nHi")
    with pytest.raises(InputError, match="inside the input directory"):
        check_output(tmp_path / "scores.csv", [tmp_path])


def test_output_is_no_more_readable_than_its_input(tmp_path):
    (source := tmp_path / "a.csv").touch(0o600)
    write_table(pl.DataFrame({"a": [1]}), tmp_path / "b.csv", inputs=[source, "-"])
    assert (tmp_path / "b.csv").stat().st_mode & 0o077 == 0
