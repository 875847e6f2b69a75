import json
from pathlib import Path

import polars as pl
import pytest

DICTIONARIES = Path(__file__).parents[1] / "fixtures" / "dictionaries"


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terms = ["tea", "coffee", "juice", "lemonade", "hammer"]
    Path("mine.csv").write_text("category,term\n" + "".join(f"drinks,{t}\n" for t in terms))
    rows = ["An espresso and a tea,1", "More coffee \x1b[31m,1", "A walk,0", "The bus is late,0"]
    Path("sample.csv").write_text("\n".join(["text,thirsty", *rows]))


def test_show(run_cli):
    assert "194 categories, 7,642 terms" in run_cli("lexicon", "show").out
    out = run_cli("lexicon", "show", DICTIONARIES / "weighted.dicx", "storm").out
    assert "gale* (2), still water (-0.5)" in out
    assert "breeze" not in out
    rows = json.loads(run_cli("lexicon", "show", "--term", "Wife", "--json").out)
    assert {"family", "death"} < {row["category"] for row in rows}
    content = json.loads(run_cli("lexicon", "show", "empath", "joy", "--json").out)
    assert list(content["categories"]) == ["joy"]


def test_show_prints_a_term_as_text(run_cli, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"[bold]a": ["x\x1b[2j"]}))
    out = run_cli("lexicon", "show", tmp_path / "a.json").out
    assert "[bold]a" in out
    assert "\x1b" not in out


@pytest.mark.usefixtures("working_directory")
def test_convert(run_cli):
    assert (
        run_cli(
            "lexicon", "convert", DICTIONARIES / "weighted.dicx", "out.csv", "--exclude", "Calm"
        ).code
        == 0
    )
    assert Path("out.csv").read_text().splitlines() == [
        "category,term,weight",
        "Storm,gale*,2.0",
        "Storm,still water,-0.5",
        'Storm,"well, well",1.0',
    ]
    assert (
        "Note: out.dic cannot store weights"
        in run_cli("lexicon", "convert", "out.csv", "out.dic").err
    )


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("convert mine.csv mine.csv", "also an input"),
        ("convert mine.csv out.doc", "End its name"),
        ("audit mine.csv -o mine.csv", "also an input"),
        ("expand tea --corpus sample.csv -o sample.csv", "also an input"),
        ("validate sample.csv --lexicon mine.csv -o sample.csv", "also an input"),
        ("validate sample.csv --lexicon mine.csv", "No labels were found"),
        ("validate sample.csv --column joy", "CATEGORY=COLUMN"),
        ("validate sample.csv --methods cout", "Did you mean 'count'"),
        ("audit mine.csv --corpus sample.csv --text-column txet", "no column 'txet'"),
        ("show mine.csv drnks", "Did you mean 'drinks'"),
        ("expand", "no seeds"),
    ],
)
def test_invalid_arguments_print_one_line_and_change_no_file(run_cli, command, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = run_cli("lexicon", *command.split())
    assert (run.code, run.err.count("\n") - run.err.startswith("Read ")) == (1, 1)
    assert message in run.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.usefixtures("working_directory")
def test_expand(run_cli, small_model):
    command = "lexicon expand --lexicon mine.csv --category drinks --corpus sample.csv --top 1"
    run = run_cli(*command.split(), "--model", small_model, "--json")
    assert [row["term"] for row in json.loads(run.out)["suggestions"]] == ["espresso"]


@pytest.mark.usefixtures("working_directory")
def test_audit(run_cli, small_model):
    command = f"lexicon audit mine.csv --corpus sample.csv --no-senses --model {small_model}"
    assert "tea 50%, coffee 50%" in run_cli(*command.split()).out
    run_cli(*command.split(), "-o", "audit.csv")
    assert pl.read_csv("audit.csv")["category", "strays", "count"].rows() == [
        ("drinks", "hammer", 2)
    ]


@pytest.mark.usefixtures("working_directory")
def test_validate(run_cli):
    command = (
        "lexicon validate sample.csv --lexicon mine.csv --column drinks=thirsty --method count"
    )
    assert "AUC      1.00 [" in run_cli(*command.split()).out
    run_cli(*command.split(), "-o", "out.csv")
    assert pl.read_csv("out.csv")["method", "value", "n"].rows() == [("count", 1.0, 4)]
