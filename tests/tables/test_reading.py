import gzip
import pickle

import pandas as pd
import polars as pl
import pytest

from lexprism.errors import InputError, LexprismWarning
from lexprism.tables import AmbiguousInputError, MemoryFile, ReadOptions, open_table, read_table


def test_batches_are_ordered_and_repeatable(tmp_path):
    ids = [str(number) for number in range(9000)]
    (tmp_path / "a.csv").write_text("\n".join(["text", *ids]))
    table = open_table(tmp_path / "a.csv")
    for size in (1000, 5000):
        batches = list(table.batches(size))
        assert max(map(len, batches)) <= size
        assert pl.concat(batches)["text"].to_list() == ids
    assert table.rows == 9000


def test_long_texts_give_smaller_batches():
    table = open_table(MemoryFile("a.txt", b"\n".join([b"word " * 150_000] * 5)))
    assert [len(batch) for batch in table.batches(1000)] == [2, 2, 1]


def test_files_are_aligned_by_column_name():
    first = MemoryFile("a.csv", b"id,text\n007,One")
    second = MemoryFile("b.jsonl", b'{"Text": "Two", "ID": 8, "mood": 3}')
    with pytest.warns(LexprismWarning, match=r"a\.csv: It lacks .*mood"):
        frame = read_table([first, second])
    assert frame.to_dict(as_series=False) == {
        "id": ["007", "8"],
        "text": ["One", "Two"],
        "mood": [None, 3],
    }


def test_directory_of_shards_is_one_table(tmp_path):
    for number in range(2):
        pd.DataFrame({"id": [number], "text": ["a"]}).to_parquet(tmp_path / f"[{number}].parquet")
    (tmp_path / "_SUCCESS").touch()
    table = open_table(tmp_path)
    assert table.read().rows() == [(0, "a"), (1, "a")]
    assert [path.name for path in table.paths] == ["[0].parquet", "[1].parquet"]


@pytest.mark.parametrize("name", ["a.parquet", "a.parquet.gz", "standard input"])
def test_parquet_is_read_from_memory(name):
    data = pd.DataFrame({"text": ["a"]}).to_parquet()
    data = gzip.compress(data) if name.endswith(".gz") else data
    assert read_table(MemoryFile(name, data)).item() == "a"


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ("absent.csv", "no file or directory absent.csv.$"),
        ("I am so happy today.", "pipe it to"),
        ("a text " * 100, "pipe it to"),
        (MemoryFile("a.doc", b""), "Save it as .docx"),
        (MemoryFile("a.parquet", b"id,text\n1,a longer line"), "not Parquet"),
        ([], "no input"),
    ],
)
def test_unreadable_input_raises(inputs, message):
    with pytest.raises(InputError, match=message):
        read_table(inputs)


def test_empty_directory_raises(tmp_path):
    with pytest.raises(InputError, match="has no"):
        read_table(tmp_path)


def test_text_column_that_one_file_lacks_raises():
    files = [MemoryFile("w1.csv", b"id,text\n1,happy"), MemoryFile("w2.csv", b"id,answer\n2,sad")]
    with pytest.warns(LexprismWarning):
        table = open_table(files)
    with pytest.raises(AmbiguousInputError, match=r"w2\.csv has no column 'text'") as error:
        table.find_text_column()
    assert pickle.loads(pickle.dumps(error.value)).choices == ("text", "answer")


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_subdirectories_become_a_column(tmp_path, build_zip, suffix):
    members = {f"study/{group}/a.{suffix}": "text\nHi" for group in ("control", "patient")}
    for name, content in members.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(content)
    archive = MemoryFile("a.zip", build_zip(members | {"__MACOSX/study/._a.txt": "x"}))
    pattern = tmp_path / "study" / "*" / f"*.{suffix}"
    for inputs in (tmp_path, archive, pattern, sorted((tmp_path / "study").iterdir())):
        assert read_table(inputs)["directory"].to_list() == ["control", "patient"]


def test_readme_beside_tables_is_skipped(tmp_path):
    (tmp_path / "README.md").write_text("About")
    (tmp_path / "a.csv").write_text("text\nHi")
    with pytest.warns(LexprismWarning, match="README.md"):
        assert read_table(tmp_path).item() == "Hi"


def test_compression_ratio_over_the_limit_raises(open_file, build_zip):
    content = b'["' + b"a" * 25_000_000 + b'"]'
    for name, data in [
        ("a.zip", build_zip({"a.json": content})),
        ("a.json.gz", gzip.compress(content)),
    ]:
        with pytest.raises(InputError, match="unpacks to more than"):
            open_file(data, name)


def test_missing_values_are_null_and_counted(open_file):
    content = "id,mood,text\n99,-99.0,-99\n099,99,a\n"
    table = open_file(content, missing=["-99", "Mood=99"])
    assert table.read().rows() == [("99", None, None), ("099", None, "a")]
    assert "2 in 'mood', 1 in 'text'" in str(table.reports[0])
    assert open_file('[{"n": -99}, {"n": 1}]', "a.json", missing=[-99]).read().rows() == [
        (None,),
        (1,),
    ]


def test_named_struct_field_of_parquet_is_a_column(open_file):
    data = pd.DataFrame({"post": [{"body": "Hi"}]}).to_parquet()
    assert open_file(data, "a.parquet", columns=["post.body"]).read()["post.body"].item() == "Hi"


def test_column_names_are_not_patterns():
    file = MemoryFile("a.csv", b"^x$,*,text\n1,2,Hi")
    frame = read_table([file, file], ReadOptions(missing=["2"]))
    assert frame.rows(named=True) == [{"^x$": "1", "*": None, "text": "Hi"}] * 2


@pytest.mark.parametrize(
    "options",
    [{"header_row": 0}, {"header_row": 1, "no_header": True}, {"separator": "ab"}, {"layout": "x"}],
)
def test_invalid_option_raises_with_its_name(options):
    with pytest.raises(InputError, match=next(iter(options)).replace("_", "-")):
        ReadOptions(**options)
