import io
import json
import os
import stat
import sys
from pathlib import Path

import polars as pl
import pytest

ROWS = [
    (f"{day:03}", f"p{day % 8}", f"{'Glad' if day % 3 else 'Afraid'} on day {day} of it", day % 3)
    for day in range(48)
]


@pytest.fixture
def run_fit(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.csv").write_text("category,term\njoy,glad\nfear,afraid\ntime,day\n")
    lines = [f"{n};{who};{text};{'4,5' if up else '1,5'}{up};{up > 0}" for n, who, text, up in ROWS]
    (tmp_path / "diary.csv").write_text("\n".join(["id;person;entry;Mood;prediction", *lines]))
    scoring_options = ("--lexicon", "words.csv", "--method", "count")
    return lambda *arguments: run_cli("fit", "diary.csv", *scoring_options, *arguments)


def test_numbers_with_decimal_commas_are_fitted_and_predicted(run_fit, run_cli):
    run = run_fit(
        "--target", "mood", "--group", "person", "--max-categories", 1, "-o", "m", "--json"
    )
    model = json.loads(run.out)
    assert (model["kind"], model["rows"], len(model["weights"])) == ("numbers", 48, 1)
    assert "keeping each person together" in model["held_out"]["method"]
    run = run_cli("predict", "m", "diary.csv", "--contributions")
    table = pl.read_csv(io.StringIO(run.out), schema_overrides={"id": pl.String})
    assert table["id"].to_list() == [row[0] for row in ROWS]
    assert table.columns[4:7] == ["prediction_input", "prediction", "drivers"]
    assert table["prediction"][:3].to_list() == pytest.approx([1.5, 4.515, 4.515], abs=0.01)
    total = table.select(pl.sum_horizontal("^contribution_.*$")).to_series()
    assert total.to_list() == pytest.approx(table["prediction"].to_list(), abs=1e-12)


def test_classes_are_predicted_as_they_were_written(run_fit, run_cli, tmp_path):
    run = run_fit("--target", "prediction", "-o", "m")
    assert "guessing the commonest class" in run.out
    assert "keeping each person together" in run.out
    assert pl.read_csv("m/weights.csv")["category"].sort().to_list() == ["fear", "joy"]
    (tmp_path / "words.csv").unlink()
    lines = run_cli("predict", "m", "-", stdin="So glad\nAfraid").out.splitlines()
    assert lines[0] == "text,prediction,probability_False,probability_True,drivers"
    assert [line.split(",")[1] for line in lines[1:]] == ["True", "False"]
    (tmp_path / "empty.csv").write_text("text\n")
    assert run_cli("predict", "m", "empty.csv").out.splitlines() == lines[:1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "Moood"], "Did you mean 'Mood'"),
        (["--target", "id", "--kind", "classes"], "too few rows"),
        (["--target", "entry", "--text-column", "entry"], "both the texts and the target"),
        (["--target", "mood", "--covariate", "MOOD"], "both the target and a covariate"),
        (["--outcome", "mood"], "Pass --target 'mood'"),
        (["--target", "mood", "--cluster", "person"], "Pass --group 'person'"),
        (["--target", "mood", "--group", "person", "--independent"], "contradicts"),
        (["--target", "mood", "--group", "prediction"], "only 2 groups"),
        (["--target", "mood", "--plain"], "Add --finetune"),
        (["--target", "mood", "--finetune"], "cannot be fine-tuned"),
    ],
)
def test_invalid_arguments_give_one_error_and_no_model(run_fit, tmp_path, arguments, message):
    run = run_fit(*arguments, "-o", "m")
    assert run.code == 1
    assert message in run.err.splitlines()[-1]
    assert not (tmp_path / "m").exists()


def test_output_never_replaces_an_input(run_fit, run_cli, tmp_path):
    before = (tmp_path / "diary.csv").read_bytes()
    for path in ("diary.csv", "."):
        assert "is not a saved model" in run_fit("--target", "mood", "-o", path).err
    run_fit("--target", "mood", "-o", "m")
    for path in ("diary.csv", "m/weights.csv"):
        assert "also an input" in run_cli("predict", "m", "diary.csv", "-o", path).err
    assert (tmp_path / "diary.csv").read_bytes() == before
    assert "not a saved model" in run_cli("predict", "diary.csv", "m").err


def write_nested_table(ids):
    lines = [
        f"{person},{'ab'[index % 2]},{'glad ' * ((row + index // 2) % 3)}day {index} {row}"
        for index, person in enumerate(ids)
        for row in range(20)
    ]
    Path("diary.csv").write_text("\n".join(["PROLIFIC_PID,arm,text", *lines]))


def test_nested_column_is_detected_and_weak_model_warns_in_predict(run_fit, run_cli):
    write_nested_table([f"p{index}" for index in range(6)])
    run = run_fit("--target", "arm", "-o", "m", "--json")
    held_out = json.loads(run.out)["held_out"]
    assert "clustered by it" in run.err
    assert "each PROLIFIC_PID together" in held_out["method"]
    assert held_out["metrics"][0]["baseline"] == 0.5
    assert "no better than a guess" in run_cli("predict", "m", "diary.csv").err
    assert "together" not in run_fit("--target", "arm", "--independent", "-o", "m").out


def test_ambiguous_and_blank_ids_are_rejected(run_fit):
    write_nested_table(["001", "2", "1", "3", "4", "5"])
    arguments = ("--target", "arm", "--group", "PROLIFIC_PID", "-o", "m")
    assert "--ids merge" in run_fit(*arguments).err
    assert run_fit(*arguments, "--ids", "merge").code == 0
    write_nested_table(["1", "2", "", "3", "4", "5"])
    assert "is blank in 20 rows" in run_fit(*arguments).err


def test_covariates_and_factors_are_read_again_by_predict(run_fit, run_cli):
    lines = [
        f"{'glad ' * (row % 2)}{'day ' * (2 - row % 2)}{row},{row % 3 + 1},{row % 11 + 20},"
        f"{row % 2 + 4 * (row % 3 == 1) + row % 11}"
        for row in range(132)
    ]
    Path("diary.csv").write_text("\n".join(["text,site,age,mood", *lines]))
    run = run_fit("--target", "mood", "--covariate", "age", "--factor", "site", "-o", "m")
    assert "covariates alone" in run.out
    table = pl.read_csv(io.StringIO(run_cli("predict", "m", "diary.csv").out))
    assert (table["prediction"] - table["mood"]).abs().max() < 0.1
    assert "columns of its covariates" in run_cli("predict", "m", "-", stdin="So glad").err


def test_control_characters_do_not_reach_a_terminal(run_fit, run_cli, monkeypatch):
    lines = [f"{['sad', 'glad'][row % 2]} \x1b[2J{row},{row % 2}\x1b[0mx" for row in range(30)]
    Path("diary.csv").write_text("\n".join(["text,arm\x1b[1m", *lines]))
    Path("words.csv").write_text("category,term\njoy\x1b[5m,glad\n")
    fitted = run_fit("--target", "arm\x1b[1m", "--independent", "-o", "m")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for run in (fitted, run_cli("predict", "m", "diary.csv", "--contributions")):
        assert run.code == 0
        assert "\x1b" not in run.out + run.err


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_outputs_are_no_more_readable_than_a_private_input(run_fit, run_cli):
    Path("diary.csv").chmod(0o600)
    run_fit("--target", "mood", "-o", "m")
    run_cli("predict", "m", "diary.csv", "-o", "out.csv")
    assert [stat.S_IMODE(Path(name).stat().st_mode) for name in ("m", "out.csv")] == [0o700, 0o600]
