import json

import pytest


def test_train_evaluate_and_list_dimensions(run_cli, tiny_model, tmp_path):
    table, model = tmp_path / "uses.csv", tmp_path / "model"
    rows = [f"bass,bass number {n},{['a fish', 'a voice'][n % 2]}" for n in range(200)]
    table.write_text("\n".join(["word,sentence,definition", *rows]))
    sizes = ["--steps", 2, "--dimensions", 9, "--words", 60, "--extractor-steps", 2, "--width", 8]
    run = run_cli(
        "xsense", "train", table, "-o", model, "--variant", "tas", "--model", tiny_model, *sizes
    )
    assert (run.code, run.out) == (0, "")
    assert "TAS" in run.err and "validation" in run.err

    scoring = ["xsense", "evaluate", "--from", model, "--judge", tiny_model]
    result, constant = json.loads(run_cli(*scoring, "--json").out)
    assert (result["answers"], constant["answers"]) == ("TAS", "constant")
    assert f"{constant['bleu']:.1f}" in run_cli(*scoring).out.splitlines()[2].split()
    last = json.loads(run_cli("xsense", "dimensions", 8, "--from", model, "--json").out)
    assert last["index"] == 8
    assert run_cli("xsense", "dimensions", 9, "--from", model).code == 1


def test_dimensions_of_word_and_words_of_dimension(run_cli):
    dimensions = json.loads(run_cli("xsense", "dimensions", "Salmon", "--top", 2, "--json").out)
    assert len(dimensions) == 2
    assert {"fish", "trout", "tuna", "cod"} & set(dimensions[0]["words"])
    assert dimensions[0]["words"][0] in run_cli("xsense", "dimensions", dimensions[0]["index"]).out
    assert run_cli("xsense", "dimensions", "salmon").out.split()[0] == str(dimensions[0]["index"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dimensions", "1000"], "0 to 999"),
        (["dimensions", " "], "empty"),
        (["dimensions", "bass", "--from", "nowhere"], "not a saved xsense"),
        (["evaluate", "missing.csv"], "no file missing.csv"),
        (["evaluate", "--most", "0"], "at least 1"),
        (["train", "wordnet", "-o", "x", "--variant", "seqtoseq"], "Did you mean 'seq2seq'?"),
    ],
)
def test_invalid_arguments_give_one_line(run_cli, arguments, message):
    run = run_cli("xsense", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (1, "", 1)
    assert message in run.err
