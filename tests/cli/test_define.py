import json
import os
import subprocess
import sys

import polars as pl
import pytest

LAKE = "We caught two bass in the lake."


@pytest.fixture
def define(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text("word,definition\nbass,a low guitar\nbass,a lake fish\n")
    (tmp_path / "words.csv").write_text(f"id,word,sentence\n007,bass,{LAKE}\n008,lake,{LAKE}\n")

    def run(*arguments, **options):
        return run_cli("define", "--glossary", "terms.csv", *arguments, **options)

    return run


def test_single_word(define):
    lines = define("bass", LAKE).out.splitlines()
    assert lines[0] == "bass: a lake fish"
    assert any(line.endswith("bass: a low guitar") for line in lines)
    assert "xSense" in lines[-1]
    assert define("lake", LAKE).out.startswith("lake: no definition\n")


def test_json_output(define):
    result = json.loads(define("bass", LAKE, "--json").out)
    assert (result["sense"], result["start"], result["source"]) == ("bass#2", 14, "dictionary")
    assert [other["sense"] for other in result["alternatives"]] == ["bass#1"]
    assert set(result["dimensions"][0]) == {"index", "weight", "words"}
    assert json.loads(define("bass", LAKE, "--json", "--no-xsense").out)["dimensions"] == []


def test_table_output(define):
    run = define("--input", "words.csv", "-o", "out.csv")
    assert "Defined 1 of 2 rows" in run.err and run.out == ""
    table = pl.read_csv("out.csv", infer_schema=False)
    assert table.columns[3:] == ["sense", "definition", "confidence", "source", "dictionary"]
    assert table["id", "sense", "source"].rows() == [
        ("007", "bass#2", "dictionary"),
        ("008", None, "none"),
    ]
    piped = define("--input", "-", "--json", stdin=f"word,sentence\nbass,{LAKE}\n")
    assert json.loads(piped.out)["sense"] == "bass#2"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Pass a word and its sentence"),
        (("trout", LAKE), "'trout' is not in the sentence"),
        (("bass", LAKE, "-o", "out.csv"), "-o requires --input"),
        (("bass", "--input", "words.csv"), "the table provides the word"),
        (("--input", "terms.csv"), "no column 'sentence'"),
        (("--input", "words.csv", "-o", "words.csv"), "also an input"),
        (("--input", "words.csv", "-o", "terms.csv"), "also an input"),
    ],
)
def test_invalid_arguments_give_one_line(define, arguments, message):
    run = define(*arguments)
    assert (run.code, run.out, run.err.count("\n")) == (1, "", 1)
    assert message in run.err


def test_output_is_utf8_on_ascii_terminal(tmp_path):
    (tmp_path / "terms.csv").write_text("word,definition\ncafé,a bar\n", encoding="utf-8")
    command = [sys.executable, "-m", "lexprism", "define", "cafe", "A cafe.", "--no-xsense"]
    output = subprocess.check_output(
        [*command, "--glossary", tmp_path / "terms.csv"],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert output.decode().startswith("café: a bar")


def test_existing_file_requires_overwrite(define, tmp_path):
    (tmp_path / "raw.csv").write_text("id,text\n1,precious\n")
    assert "--overwrite" in define("--input", "words.csv", "-o", "raw.csv").err
    assert define("--input", "words.csv", "-o", "raw.csv", "--overwrite").code == 0
    assert define("--input", "words.csv", "-o", "raw.csv").code == 0


def test_escape_codes_do_not_reach_terminal(define, tmp_path):
    (tmp_path / "terms.csv").write_text("word,definition\nbass,a \x1b[31mfish\n")
    (tmp_path / "words.csv").write_text(f"word,sentence\nbass,{LAKE}\x1b[2J\nx\x1b[2J,{LAKE}\n")
    run = define("bass", LAKE, "--no-xsense")
    assert "fish" in run.out and "\x1b" not in run.out
    assert "\x1b" not in define("--input", "words.csv", "-o", "out.csv").err
