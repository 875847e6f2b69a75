import io
import shlex

import polars as pl
import pytest

from lexprism import Scorer, score_corpus
from lexprism.tables import serialize_table


def download_scores(api, **query):
    return pl.read_csv(api.get("corpus/scores.csv", params=query).content, infer_schema=False)


@pytest.mark.parametrize(
    "names",
    [
        ["one.txt"],
        ["a.md", "b.md", "photo.jpg", ".DS_Store"],
        ["wave1-followup/a.txt", "wave1 extra/a.txt", "wave1/a.txt"],
    ],
)
def test_uploaded_directory_is_read_as_on_disk(connect, tmp_path, names):
    api, directory = connect(), tmp_path / "texts"
    for name in names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(f"A happy text from {name}.\nIts second line.")
    api.open_files({f"texts/{name}": (directory / name).read_bytes() for name in names})
    api.run_job("corpus/score")
    expected = score_corpus(directory, api.server.workspace.select().scorer).to_frame()
    assert api.get("corpus/scores.csv").content == serialize_table(expected, "scores.csv")


def test_command_reproduces_the_download(connect, run_cli, diary_path, tmp_path, monkeypatch):
    api = connect(lexicon="empath")
    api.post_json("lexicon/add-terms", category="school", terms=["deadlines"])
    api.run_job("corpus/example")
    api.run_job("corpus/reread", settings={"where": ["group=student"], "min_words": 15})
    command = api.run_job("corpus/score")["provenance"]["command"]
    monkeypatch.chdir(tmp_path)
    diary_path.copy_into(tmp_path)
    assert run_cli(*shlex.split(command)[1:]).code == 0
    assert (tmp_path / "scores.csv").read_bytes() == api.get("corpus/scores.csv").content


def test_requests_act_on_the_corpus_and_lexicon_that_they_name(connect):
    api = connect()
    first = {"corpus": api.open_files({"a.csv": b"text\nso happy\n"})["id"]}
    second = {"corpus": api.open_files({"b.csv": b"text\nmy wedding\n"})["id"], "lexicon": "empath"}
    for query in (first, second):
        api.run_job("corpus/score", query)
    assert download_scores(api, **first)["joy"].cast(float).to_list() == [50]
    assert download_scores(api, **second)["wedding"].cast(float).to_list() == [50]
    api.delete("corpus", params=first)
    assert api.get("corpus/rows", params=first).status_code == 409


def test_lexicon_edit_and_filter_reuse_the_embeddings(connect, tiny_model, monkeypatch):
    api = connect("cosine", model=tiny_model)
    api.score_example()
    monkeypatch.setattr(Scorer, "embed", lambda *_: pytest.fail("The texts were encoded again."))
    before = download_scores(api)
    api.post_json("lexicon/add-terms", category="joy", terms=["zzz"])
    after = download_scores(api)
    assert after["study"].equals(before["study"])
    assert not after["joy"].equals(before["joy"])
    api.run_job("corpus/reread", settings={"where": ["group=retired"]})
    assert download_scores(api).equals(after.filter(group="retired"))
    api.post("corpus/files?name=ages.csv&upload=a", content=b"group,age\nretired,70\nstudent,20")
    api.run_job("corpus/reread", settings={"where": ["group=retired"]}, metadata_upload="a")
    assert download_scores(api).drop("age").equals(after.filter(group="retired"))
    assert api.get("corpus/rows", params={"method": "contrast"}).status_code == 400


def test_missing_texts_are_not_counted_and_numeric_ids_are_searchable(connect):
    api = connect()
    frame = pl.DataFrame({"id": [1007.0, 2.5, 3.0], "text": ["I am happy today", None, "N/A"]})
    api.open_files({"a.xlsx": serialize_table(frame, "a.xlsx")})
    assert api.run_job("corpus/score")["scored_count"] == 1
    assert [row["row"] for row in api.get_json("corpus/rows", search="1007")["rows"]] == [1]


def test_counts_list_only_matches_and_keep_ties(connect):
    api = connect(lexicon={name: ["tea"] for name in "abcde"})
    api.open_files({"a.csv": b"text\nsome tea\nno match\n"})
    api.run_job("corpus/score")
    highest = api.get_json("corpus/distribution", category="a")["highest"]
    assert [(text["source"], text["score"]) for text in highest] == [("a.csv · row 1", 50)]
    assert len(api.get_json("corpus/rows")["rows"][0]["strongest"]) == 5


def test_long_text_is_explained_whole_and_by_sentence(connect):
    api, text = connect(), "I am happy now. " + "It was a plain day. " * 1500
    api.open_files({"a.csv": f"text\n{text}\n".encode()})
    result = api.run_job("explain", text=api.get_json("corpus/rows/1")["text"], categories=["joy"])
    assert result["explanation"]["categories"][0]["score"] == pytest.approx(100 / 7504)
    assert result["sentence_scores"] == [25] + [0] * 1500
    first = api.run_job("explain", text=text, categories=["joy"], part=0)
    parts = [api.run_job("explain", text=text, part=i) for i in range(first["part_count"])]
    assert "".join(part["explanation"]["text"] for part in parts) == text
    assert sum(len(part["explanation"]["sentence_spans"]) for part in parts) == 1501


def test_scored_table_uses_its_stored_scores_until_asked_to_rescore(connect):
    api, content = connect(), io.BytesIO()
    pl.DataFrame({"text": ["so happy"], "word_count": [2], "drinks": [12.5]}).write_csv(content)
    assert api.open_files({"scores.csv": content.getvalue()})["has_stored_scores"]
    assert api.run_job("corpus/score")["means"] == [["drinks", 12.5]]
    api.run_job("corpus/reread", settings={"stored_scores": False})
    assert dict(api.run_job("corpus/score")["means"])["joy"] == 50
