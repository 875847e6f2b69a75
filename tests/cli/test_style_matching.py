import polars as pl
import pytest


def test_transcripts_need_no_options(run_cli, tmp_path):
    (directory := tmp_path / "talks").mkdir()
    for name, reply in (("a.txt", "We saw a gull."), ("b.txt", "Gulls fly.")):
        (directory / name).write_text(f"Ann: I saw the sea.\nBo: {reply}\n" * 20)
    for _ in range(2):  # the second run replaces the first one's output
        run = run_cli("style-matching", directory, "-o", tmp_path / "pairs.csv")
        assert run.code == 0
    table = pl.read_csv(tmp_path / "pairs.csv")
    assert table["style_matching"].to_list() == pytest.approx([1, 7 / 9], abs=1e-4)
    assert "shuffled partners" in run.err


def test_column_options(run_cli, tmp_path):
    (path := tmp_path / "turns.csv").write_text("dyad,who,text\n1,a,I am here\n1,b,We are there\n")
    assert "--speaker" in run_cli("style-matching", path).err
    run = run_cli("style-matching", path, "--conversation", "dyad", "--speaker", "who")
    assert run.out.splitlines()[1].startswith("1,a,b,1")
