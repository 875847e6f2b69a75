import csv
import io
import os
import stat
import subprocess
import sys

import pytest

from lexprism import Scorer
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.scoring.batches import ScorerSet

COUNT = ("--lexicon", "mine.csv", "--method", "count")
NOTES = "person,q1,q2\nann,Tea with the dog,No tea\nbob,My dog,Tea\n"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.csv").write_text(NOTES)
    (tmp_path / "texts.csv").write_text("id,text\n1,Tea with the dog\n")
    (tmp_path / "mine.csv").write_text("category,term\ndrinks,tea\npets,dog\n")


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_repeated_text_column_with_filters_and_metadata(run_cli, tmp_path):
    (tmp_path / "people.csv").write_text("person,arm\nann,a\nbob,b\n")
    options = ("--metadata", "people.csv", "--where", "arm=b", "--min-words", "2")
    run = run_cli("score", "notes.csv", *COUNT, "--text-column=q1", "--text-column=q2", *options)
    assert [(r["question"], r["arm"], r["pets"]) for r in parse_csv(run.out)] == [
        ("q1", "b", "50.0")
    ]
    assert "Excluded: 2 by --where arm=b, 1 by --min-words 2." in run.err


def test_saved_scorer_is_a_lexicon_with_its_own_method(run_cli, tiny_model):
    scorer = Scorer({"rest": ["nap"], "work": ["exam"]}, model=tiny_model)
    scorer.save("saved")
    run = run_cli("score", "texts.csv", *COUNT, "--lexicon", "saved", "--exclude", "pets,work")
    (row,) = parse_csv(run.out)
    assert list(row)[2:] == ["word_count", "drinks", "rest"]
    expected = scorer.score_array(row["text"])[0, 0]
    assert (row["drinks"], float(row["rest"])) == ("25.0", pytest.approx(expected, abs=1e-3))
    assert "Omit --method" in run_cli("score", "texts.csv", "--lexicon=saved", "--method=count").err


@pytest.mark.parametrize(
    "arguments",
    [
        "score texts.csv --categories drinks --categories pets",
        "score texts.csv -o a.csv --output b.csv",
        "lexicon show mine.csv --categories drinks --categories pets",
    ],
)
def test_repeated_single_valued_option_is_rejected(run_cli, arguments):
    run = run_cli(*arguments.split())
    assert (run.code, "is given 2 times" in run.err) == (1, True)


@pytest.mark.parametrize(
    ("name", "options"),
    [("people.csv", ()), ("people.parquet", ()), ("people.parquet", ("--method", "count"))],
)
def test_compare_uses_the_scores_of_a_pooled_table(run_cli, tmp_path, monkeypatch, name, options):
    lines = [
        f"p{n},{'AB'[n % 2]},Write about {'tea' if n % 2 else 'it'} today,"
        f"{'tea ' * (1 if n % 2 else 6)}{'for me ' * (1 + n % 3)}\n"
        for n in range(24)
    ]
    (tmp_path / "diary.csv").write_text("person,arm,prompt,text\n" + "".join(lines))
    run_cli("score", "diary.csv", *COUNT, "--group-by", "person", "-o", name)
    monkeypatch.setattr(ScorerSet, "prepare", lambda _: pytest.fail("scored"))
    run = run_cli("compare", name, "--outcome", "arm", "--categories", "drinks", *options)
    row = parse_csv(run.out)[0]
    assert (row["group"], float(row["effect"]) < -1) == ("B", True)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_earlier_output_is_replaced(run_cli, name):
    for options in (("--group-by", "id"), ("--by", "sentence"), (), ()):
        assert run_cli("score", "texts.csv", *COUNT, "-o", name, *options).code == 0


def test_other_data_is_replaced_only_with_overwrite(run_cli, tmp_path):
    arguments = ("score", "-o", "notes.csv", "texts.csv", *COUNT)
    assert "--overwrite" in run_cli(*arguments).err
    assert (tmp_path / "notes.csv").read_text() == NOTES
    assert run_cli(*arguments, "--overwrite").code == 0
    assert "word_count" in (tmp_path / "notes.csv").read_text()


def test_read_only_output_is_never_replaced(run_cli, tmp_path):
    (tmp_path / "notes.csv").chmod(0o444)
    run = run_cli("score", "texts.csv", *COUNT, "-o", "notes.csv", "--overwrite")
    assert "read-only" in run.err


def test_output_in_an_input_directory_of_tables_is_rejected(run_cli, tmp_path):
    (tmp_path / "waves").mkdir()
    (tmp_path / "texts.csv").move_into(tmp_path / "waves")
    assert "input directory" in run_cli("score", "waves", *COUNT, "-o", "waves/out.csv").err


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/fd")
def test_file_on_standard_input_is_never_replaced(tmp_path):
    command = [sys.executable, "-m", "lexprism", "score", "-", *COUNT, "--overwrite"]
    with (tmp_path / "texts.csv").open() as stdin:
        result = subprocess.run([*command, "-o", "texts.csv"], stdin=stdin, capture_output=True)
    assert b"also an input" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_outputs_are_no_more_readable_than_the_input(run_cli, tmp_path, tiny_model):
    (tmp_path / "texts.csv").chmod(0o600)
    options = ("--lexicon", "mine.csv", "--model", tiny_model, "--embeddings", "e.parquet")
    run_cli("score", "texts.csv", *options, "-o", "out.csv")
    for name in ("out.csv", "e.parquet"):
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


def test_explain_names_the_top_sentence(run_cli):
    run = run_cli("explain", "It rained all day. Tea, tea and tea.", *COUNT, "--top", "1")
    assert "sentence +37.50: Tea, tea and tea." in run.out


def test_score_pools_and_converts_stored_scores(run_cli, monkeypatch, tiny_model):
    options = (
        "--lexicon",
        "mine.csv",
        "--model",
        tiny_model,
        "--text-column=q1",
        "--text-column=q2",
    )
    expected = parse_csv(run_cli("score", "notes.csv", *options, "--group-by", "person").out)
    run_cli("score", "notes.csv", *options, "-o", "scores.parquet")
    monkeypatch.setattr(ScorerSet, "score_texts", lambda *_, **__: pytest.fail("scored"))
    assert parse_csv(run_cli("score", "scores.parquet", "--group-by", "person").out) == expected
    rows = parse_csv(run_cli("score", "scores.parquet", "--where", "question=q2").out)
    assert [row["text"] for row in rows] == ["No tea", "Tea"]


def test_pooled_table_is_not_read_as_texts(run_cli, tmp_path):
    (tmp_path / "in.csv").write_text("person,prompt,text\nann,Write about your day,Tea\n")
    run_cli("score", "in.csv", *COUNT, "--group-by", "person", "-o", "people.csv")
    assert "without the texts" in run_cli("score", "people.csv", *COUNT, "--by", "2").err


def test_own_word_count_and_measure_do_not_prevent_scoring(run_cli, tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("text,word_count,mood\nTea time,2,3.5\n")
    monkeypatch.setattr(
        ScoringOptions, "build_scorers", lambda *_: [Scorer("mine.csv", method="count")]
    )
    assert parse_csv(run_cli("score", "in.csv").out)[0]["drinks"] == "50.0"
