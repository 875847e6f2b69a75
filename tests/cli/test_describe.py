import io
import sys

import polars as pl
import pytest

OPTIONS = ("--method", "count", "--categories", "school,party,plant", "--group-by", "group")


@pytest.fixture
def diary(request):
    return request.config.rootpath / "examples" / "diary.csv"


def test_piped_output_has_a_row_per_category(run_cli, diary):
    table = pl.read_csv(io.StringIO(run_cli("describe", diary, *OPTIONS).out))
    assert sorted(table["category"]) == ["party", "plant", "school"]
    assert {"mean", "sd", "prevalence", "reliability", "icc", "mean_student"} <= set(table.columns)


def test_terminal_output_has_the_rounded_tables(run_cli, diary, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "Descriptive statistics by group" in run_cli("describe", diary, *OPTIONS).out


def test_one_run_writes_a_table_and_a_figure(run_cli, diary, tmp_path):
    table, figure = tmp_path / "table.md", tmp_path / "figure.svg"
    assert run_cli("describe", diary, *OPTIONS, "-o", table, "-o", figure).code == 0
    assert "| school |" in table.read_text(encoding="utf-8")
    assert "Pearson" in figure.read_text(encoding="utf-8")
