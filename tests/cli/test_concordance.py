import polars as pl
import pytest


@pytest.fixture
def run_concordance(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.csv").write_text("word,definition\nbass,a low guitar\nbass,a lake fish\n")
    rows = [
        "id,text",
        "007,We caught two bass in the lake.\x1b[2J",
        "008,She plays bass in a band.",
    ]
    (tmp_path / "texts.csv").write_text("\n".join(rows))
    return lambda *arguments: run_cli("concordance", *arguments, "--glossary", "terms.csv")


def test_uses_are_printed_under_their_senses(run_concordance):
    run = run_concordance("bass", "texts.csv")
    guitar, fish = run.out.strip().split("\n\n")
    assert guitar.startswith("bass#1: a low guitar (1 of 2)") and "plays [bass] in" in guitar
    assert fish.startswith("bass#2") and "two [bass] in" in fish
    assert "\x1b" not in run.out


def test_output_table_has_one_row_per_use(run_concordance):
    for _ in range(2):  # The second run replaces the output of the first.
        assert run_concordance("bass", "texts.csv", "-o", "uses.csv").code == 0
    table = pl.read_csv("uses.csv", infer_schema=False)
    assert table["id", "sense"].rows() == [("008", "bass#1"), ("007", "bass#2")]
    assert run_concordance("bass", "texts.csv", "-o", "terms.csv").code == 1


def test_absent_word_reports_zero_uses(run_concordance):
    run = run_concordance("trout", "texts.csv")
    assert (run.code, run.out) == (0, "") and "'trout': 0" in run.err
