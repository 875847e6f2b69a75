import io
import sys

import polars as pl
import pytest


@pytest.fixture
def diary(request):
    return request.config.rootpath / "examples" / "diary.csv"


OPTIONS = ("--method", "count", "--categories", "school,party,plant,weather")


def test_piped_output_equals_the_python_table(run_cli, diary):
    from lexprism import Scorer
    from lexprism.analysis.comparing.comparison import compare

    arguments = (
        "--cluster",
        "person",
        "--covariate",
        "mood",
        "--adjust-length",
        "--baseline",
        "student",
    )
    run = run_cli(
        "compare", "-", "--outcome", "group", *OPTIONS, *arguments, stdin=diary.read_bytes()
    )
    scorer = Scorer(method="count", categories=OPTIONS[-1].split(","))
    options = {"cluster": "person", "covariates": "mood", "adjust_length": True}
    expected = compare(diary, "group", scorer=scorer, baseline="student", **options).table
    assert run.code == 0
    assert pl.read_csv(io.StringIO(run.out)).equals(expected)


def test_terminal_output_lists_the_findings(run_cli, diary, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    run = run_cli("compare", diary, "--outcome", "group", *OPTIONS)
    assert "school" in run.out
    assert "Cohen’s d" in run.out
    assert "share a 'person'" in run.err


def test_extension_selects_a_report(run_cli, diary, tmp_path):
    run = run_cli("compare", diary, "--outcome", "group", *OPTIONS, "-o", tmp_path / "r.HTML")
    assert (run.code, run.out) == (0, "")
    assert "<svg" in (tmp_path / "r.HTML").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "message"), [("r.gif", ".html"), ("in.csv", "also an input")])
def test_invalid_output_is_rejected_before_the_model_loads(run_cli, diary, tmp_path, name, message):
    (source := tmp_path / "in.csv").write_bytes(diary.read_bytes())
    run = run_cli("compare", source, "--outcome", "group", "--model", "./x", "-o", tmp_path / name)
    assert run.code == 1
    assert message in run.err
    assert source.read_bytes() == diary.read_bytes()


def test_one_run_writes_several_formats_and_replaces_only_its_own(run_cli, diary, tmp_path):
    paths = [tmp_path / f"out.{s}" for s in ("csv", "docx", "tex", "md", "svg", "png", "pdf")]
    outputs = [argument for path in paths for argument in ("-o", path)]
    arguments = ("compare", diary, "--outcome", "group", "--outcome", "mood", *OPTIONS)
    assert run_cli(*arguments, *outputs).code == 0
    assert set(pl.read_csv(paths[0])["outcome"]) == {"group", "mood"}
    assert run_cli(*arguments, *outputs).code == 0
    (draft := tmp_path / "paper.md").write_text("We used lexprism.")
    assert "--overwrite" in run_cli(*arguments, "-o", draft).err
    assert draft.read_text() == "We used lexprism."


def test_escape_codes_reach_neither_the_terminal_nor_the_report(run_cli, tmp_path):
    rows = [f"{group},{'school ' * (n % 5)}day" for n in range(12) for group in ("a", "b\x1b[0m")]
    (source := tmp_path / "in.csv").write_text("\n".join(["group,text", *rows]))
    run = run_cli("compare", source, "--outcome", "group", *OPTIONS, "-o", tmp_path / "r.html")
    assert run.code == 0
    assert "\x1b" not in run.err + (tmp_path / "r.html").read_text(encoding="utf-8")
