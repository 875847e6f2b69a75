import shutil
import stat

import pytest

from lexprism import Scorer


def open_workspace(api, name):
    opened = api.run_job("workspaces/open", name=name)
    query = {key: opened[key] for key in ("corpus", "model", "method")}
    return query | {"lexicon": opened["lexicons"]}, opened["window"]


def test_round_trip_needs_no_encoding(connect, tiny_model, data_directory, monkeypatch):
    api = connect("contrast", model=tiny_model)
    api.run_job("corpus/example")
    api.run_job("corpus/reread", settings={"where": ["group=retired"]})
    api.post_json("lexicon/add-terms", category="joy", terms=["yippee"])
    api.run_job("corpus/score")
    assert not any(b"garden" in path.read_bytes() for path in data_directory.rglob("*.*"))
    api.run_job("workspaces/save", name="Wave 1", window={"tab": "Findings"})
    expected_rows = api.get_json("corpus/rows", category="joy")
    api.post_json("lexicon/remove-category", category="joy")

    monkeypatch.setattr(Scorer, "embed", lambda *_: pytest.fail("The texts were encoded again."))
    restarted = connect()
    query, window = open_workspace(restarted, "Wave 1")
    assert window == {"tab": "Findings"}
    assert (
        restarted.get_json("corpus/rows", category="joy", **query)["rows"] == expected_rows["rows"]
    )
    query["lexicon"] = restarted.post_json("lexicon/remove-category", query, category="study")[
        "name"
    ]
    assert len(restarted.get_json("corpus/categories", **query)["means"]) == 3
    paths = (data_directory / "workspaces").rglob("*")
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600, 0o700}


def test_list_replace_and_delete(connect, data_directory):
    api = connect()
    api.score_example()
    api.run_job("workspaces/save", name="../a")
    assert "exists" in api.wait_for_job(api.post_json("workspaces/save", name="../a"))["error"]
    api.run_job("workspaces/save", name="../a", overwrite=True)
    (summary,) = api.get_json("workspaces")["workspaces"]
    assert (summary["name"], summary["corpus"], summary["row_count"]) == ("../a", "diary.csv", 96)
    api.post_json("workspaces/delete", name="../a")
    assert list((data_directory / "workspaces").iterdir()) == []


def test_damaged_workspace_is_rejected(connect, data_directory):
    api = connect()
    api.score_example()
    api.run_job("workspaces/save", name="a")
    (path,) = data_directory.rglob("corpus.parquet")
    path.write_bytes(path.read_bytes()[:-32] + bytes(32))
    assert "checksum" in api.wait_for_job(api.post_json("workspaces/open", name="a"))["error"]


def test_format_1_opens_with_its_scores_labels_and_row_numbers(connect, data_directory, request):
    fixture = request.config.rootpath / "tests" / "fixtures" / "workspace-format-1"
    shutil.copytree(fixture, data_directory / "workspaces")
    api = connect(lexicon="empath")
    query, window = open_workspace(api, "pilot")
    rows = api.get_json("corpus/rows", category="drinks", **query)["rows"]
    assert [(row["input_row"], row["scores"]) for row in rows] == [
        (2, [25]),
        (3, [None]),
        (4, [50]),
    ]
    workspace = api.server.workspace
    assert workspace.labels.load(workspace.get_corpus().text_digest) == {"drinks": {0: 1}}
    assert window == {"tab": "Corpus"}
