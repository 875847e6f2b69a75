"""The commands of a study in order: sample, validate, train and discover."""

import json
from pathlib import Path

import polars as pl
import pytest

from lexprism import Lexicon
from lexprism.tables import read_table

DIARY = Path(__file__).parents[2] / "examples" / "diary.csv"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Lexicon({"cheer": ["happy", "laugh*", "lovely"]}).save("mine.yaml")


def fill_sheet(source, target):
    sheet = read_table(source)
    moods = pl.read_csv(DIARY)["mood"].gather(sheet["row"].cast(int) - 1)
    sheet.with_columns(cheer=(moods > 4).cast(int)).write_csv(target)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_only_an_unlabeled_sheet_is_replaced(run_cli, name):
    command = ["sample", DIARY, "--size", 40, "--categories", "cheer", "-o"]
    assert run_cli(*command, name).code == run_cli(*command, name).code == 0
    assert read_table(name).columns == ["row", "text", "cheer", "cluster", "sampling_probability"]
    fill_sheet(name, "labeled.csv")
    assert "--overwrite" in run_cli(*command, "labeled.csv").err
    run = run_cli(
        "lexicon", "validate", "labeled.csv", "--lexicon", "mine.yaml", "--method", "count"
    )
    assert "clustered by 'cluster'" in run.out


def test_train_then_validate_on_a_second_sample(run_cli, small_model):
    lexicon = ["--lexicon", "mine.yaml", "--model", small_model]
    run_cli("sample", DIARY, "--size", 50, *lexicon, "--design", "stratified", "-o", "first.csv")
    run_cli("sample", DIARY, "--size", 40, *lexicon, "--labeled", "first.csv", "-o", "second.csv")
    for name in ("first.csv", "second.csv"):
        fill_sheet(name, name)
    run = run_cli("lexicon", "train", "first.csv", *lexicon, "-o", "trained", "--json")
    assert json.loads(run.out)["rows"][0]["after"] > 0.8
    command = ["lexicon", "validate", "--lexicon", "trained", "--method", "contrast"]
    assert "cannot validate it" in run_cli(*command, "first.csv").err
    result = json.loads(run_cli(*command, "second.csv", "--against", "mine.yaml", "--json").out)
    assert (result["rows"][0]["n"], result["differences"][0]["n"]) == (40, 40)


def test_discover_writes_a_lexicon_and_protects_edits(run_cli, small_model):
    command = ["lexicon", "discover", DIARY, "--count", 3, "--model", small_model, "-o", "t.yaml"]
    assert "3 topics in 96 distinct texts" in run_cli(*command).out
    assert len(Lexicon.load("t.yaml")) == 3
    assert "--overwrite" in run_cli(*command).err
