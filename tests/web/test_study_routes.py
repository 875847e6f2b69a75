import shlex

import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from lexprism import Scorer


def label_students(api, diary_path, count):
    groups, labels = pl.read_csv(diary_path)["group"], {}
    while len(labels) < count:
        row = api.get_json("labels", category="study")["queue"][0]["row"]
        labels[row] = int(groups[row - 1] == "student")
        api.put("labels", json={"category": "study", "row": row, "label": labels[row]})
    return labels


def test_agreement_matches_scikit_learn_and_labels_survive_a_restart(
    connect, diary_path, data_directory
):
    api = connect()
    api.score_example()
    labels = label_students(api, diary_path, 30)
    scores = pl.read_csv(api.get("corpus/scores.csv").content)["study"]
    expected = roc_auc_score(list(labels.values()), [scores[row - 1] for row in labels])
    agreement = api.run_job("labels/agreement", category="study")
    assert agreement["current"]["value"] == pytest.approx(expected)
    assert "counts words" in agreement["training_note"]

    restarted = connect()
    restarted.run_job("corpus/example")
    sheet = pl.read_csv(restarted.get("labels/labels.csv").content)
    assert dict(sheet.select("row", "study").rows()) == labels
    (path,) = data_directory.glob("labels/*.json")
    assert b"library" not in path.read_bytes()


def test_training_and_topics_reuse_the_embeddings(connect, diary_path, tiny_model, monkeypatch):
    api = connect("contrast", model=tiny_model)
    api.score_example()
    before = pl.read_csv(api.get("corpus/scores.csv").content)
    monkeypatch.setattr(Scorer, "embed", lambda *_: pytest.fail("The texts were encoded again."))
    label_students(api, diary_path, 30)
    query = {"lexicon": api.run_job("labels/train")["name"]}
    after = api.get("corpus/scores.csv", params=query).content
    assert (pl.read_csv(after)["joy"] - before["joy"]).abs().max() < 1e-3
    assert (pl.read_csv(after)["study"] - before["study"]).abs().max() > 0.1
    assert api.get("lexicon/scorer.zip", params=query).content.startswith(b"PK")

    topics = api.run_job("findings/discover", count=3)
    lexicon = api.post_json("lexicon/from-topics", result=topics["id"])["name"]
    assert api.get_json("state", lexicon=lexicon)["categories"] == [
        t["name"] for t in topics["topics"]
    ]

    api.run_job("workspaces/save", query, name="trained")
    restarted = connect()
    opened = restarted.run_job("workspaces/open", name="trained")
    query = {"lexicon": opened["lexicons"], "model": opened["model"], "method": opened["method"]}
    assert not restarted.get_json("state", **query)["file"]["has_stored_scores"]
    assert restarted.get("corpus/scores.csv", params=query).content == after


@pytest.mark.parametrize(
    ("route", "body", "table"),
    [
        ("compare", {"outcome": "group", "baseline": "student", "covariates": ["mood"]}, "effects"),
        ("describe", {"group_by": "group"}, "descriptives"),
    ],
)
def test_command_reproduces_the_table_and_every_file_downloads(
    connect, run_cli, diary_path, tmp_path, monkeypatch, route, body, table
):
    api = connect()
    api.score_example()
    result = api.run_job(f"findings/{route}", **body)
    files = {name: api.get(f"results/{result['id']}/{name}") for name in result["files"]}
    assert {name: response.status_code for name, response in files.items()} == dict.fromkeys(
        files, 200
    )
    monkeypatch.chdir(tmp_path)
    diary_path.copy_into(tmp_path)
    (tmp_path / "custom.yaml").write_bytes(api.get("lexicon/lexicon.yaml").content)
    arguments = shlex.split(result["provenance"]["command"])[1:-1]
    assert run_cli(*arguments, "table.csv").code == 0
    assert (tmp_path / "table.csv").read_bytes() == files[f"{table}.csv"].content


@pytest.mark.parametrize("baseline", ["student", "retired"])
def test_model_and_comparison_point_in_the_same_direction(connect, baseline):
    api = connect()
    api.score_example()
    api.run_job("findings/compare", outcome="group", baseline=baseline)
    api.run_job("findings/fit")
    effects, weights = (
        pl.read_csv(api.get(f"findings/{name}.csv").content).filter(category="study")
        for name in ("effects", "weights")
    )
    assert (effects["effect"][0] > 0) == (weights["weight"][0] > 0) == (baseline == "retired")
    assert not api.get_json("findings", lexicon="empath")["current"]


def test_concordance_groups_uses_as_define_does(connect):
    api = connect()
    texts = ["We caught a bass in the lake.", "Nothing here.", "She sings bass in the choir."]
    api.open_files({"a.csv": "\n".join(["text", *texts]).encode()})
    senses = api.run_job("findings/concordance", word="bass")["senses"]
    definitions = {use["row"]: sense["definition"] for sense in senses for use in sense["examples"]}
    expected = {}
    for row in (1, 3):
        start = texts[row - 1].index("bass")
        sense = api.run_job("sense", text=texts[row - 1], start=start, end=start + 4)
        expected[row] = sense["definition"]
    assert definitions == expected
    assert "calibrated" in " ".join(api.run_job("findings/concordance", word="Bass")["notes"])
