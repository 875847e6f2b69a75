import sys

import pytest

from lexprism.tables import read_table

NOTES = 'id,person,text\n007,ann,"Tea, then my dog"\n008,ann,\n009,bob,Nothing\n'
REPORT = (
    "Read notes.csv: CSV, utf-8, header in row 1, 3 rows. Text column: 'text'. "
    "Not scored: 1 blank.\n"
)
SCORES = (
    "id,person,text,word_count,drinks,pets\n"
    '007,ann,"Tea, then my dog",4,25.0,25.0\n008,ann,,,,\n009,bob,Nothing,1,0.0,0.0\n'
)


@pytest.fixture
def run_score(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.csv").write_text(NOTES)
    (tmp_path / "mine.csv").write_text("category,term\ndrinks,tea\npets,dog\n")
    options = ("--lexicon", "mine.csv", "--method", "count")
    return lambda *arguments, **keywords: run_cli("score", *options, *arguments, **keywords)


def test_pipe_receives_csv(run_score):
    assert run_score("notes.csv") == (0, SCORES, REPORT)
    assert run_score("-", stdin=NOTES)[:2] == (0, SCORES)


def test_output_file_has_the_csv_and_stdout_is_empty(run_score, tmp_path):
    assert run_score("notes.csv", "-o", "new/out.csv") == (0, "", REPORT)
    assert (tmp_path / "new" / "out.csv").read_text() == SCORES


def test_sentence_is_read_from_stdin(run_score):
    run = run_score("-", "--categories", "pets", stdin="Well, my dog left.\n")
    assert run.out == 'text,word_count,pets\n"Well, my dog left.",4,25.0\n'


def test_terminal_shows_the_highest_categories(run_score, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    run = run_score("-", stdin="dog dog tea \x1b[2J\n\nNothing\n")
    assert run.out.splitlines() == [
        "dog dog tea [2J",
        "    pets 66.7%, drinks 33.3%",
        "",
        "    not scored",
        "Nothing",
        "    no matches",
    ]


def test_groups_and_segments(run_score):
    assert run_score("notes.csv", "--group-by", "person").out.splitlines()[1] == "ann,1,4,25.0,25.0"
    assert run_score("notes.csv", "--by", "2").out.splitlines()[1].endswith("2,50.0,0.0")


def test_excel_export_has_the_scores_of_a_clean_file(run_cli, small_model, tmp_path):
    texts = ["My dog died and I can't stop crying.", "The café was lovely; we laughed."]
    (tmp_path / "clean.csv").write_text("id,text\n1,{}\n2,{}\n".format(*texts), encoding="utf-8")
    messy = 'Diary;\r\n;\r\nID; Text \r\n1;{}\r\n;\r\n2;"{}"\r\n'.format(*texts)
    (tmp_path / "messy.csv").write_text(messy.replace("é", "e\u0301"), "utf-16", newline="")
    scores = []
    for name in ("clean", "messy"):
        options = ("--model", small_model, "--categories", "joy,sadness")
        run_cli("score", tmp_path / f"{name}.csv", "-o", tmp_path / f"{name}.parquet", *options)
        scores.append(read_table(tmp_path / f"{name}.parquet")["word_count", "joy", "sadness"])
    assert scores[0].equals(scores[1])
    assert scores[0]["sadness"][0] > scores[0]["sadness"][1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "no file or directory absent.csv"),
        (["notes.csv", "--text-column", "txt"], "Did you mean 'text'"),
        (["notes.csv", "--by", "0"], "number of segments"),
        (["notes.csv", "--by", "paragraph"], "number of segments"),
        (["notes.csv", "--encoding", "klingon"], "klingon"),
        (["notes.csv", "-o", "notes.csv"], "also an input"),
        (["notes.csv", "-o", "mine.csv", "--encoding", "utf-8"], "also an input"),
        (["notes.csv", "-o", "."], "is a directory"),
        (["notes.csv", "-o", "notes.csv/out.csv"], "write"),
        (["notes.csv", "-o", "out.csv", "--method", "cosine"], "given 2 times"),
    ],
)
def test_error_is_one_line_and_changes_no_file(run_score, tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    run = run_score(*arguments)
    assert (run.code, run.out, run.err.removeprefix(REPORT).count("\n")) == (1, "", 1)
    assert message in run.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("texts_in", "lexicon_in"), [("utf-8", "cp1251"), ("cp1251", "utf-8"), ("cp1251", "cp1251")]
)
def test_texts_and_dictionary_may_differ_in_encoding(run_cli, tmp_path, texts_in, lexicon_in):
    (texts := tmp_path / "in.csv").write_text("text\nпью чай\n", texts_in)
    (lexicon := tmp_path / "a.dic").write_text("%\n1\tdrinks\n%\nчай\t1\n", lexicon_in)
    run = run_cli("score", texts, "--lexicon", lexicon, "--method", "count", "--encoding", "cp1251")
    assert run.out.splitlines() == ["text,word_count,drinks", "пью чай,2,50.0"]
