import stat

import pytest

from lexprism import Lexicon


def get_terms(api, category, **query):
    return dict(api.get_json("lexicon/category", name=category, **query)["terms"])


def test_edit_is_stored_privately_before_the_response(connect, data_directory):
    edit = connect().post_json("lexicon/add-terms", category="joy", terms=["yippee"])
    (path,) = (data_directory / "lexicons").glob("*.json")
    assert "yippee" in Lexicon.load(path)["joy"].terms
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
    restarted = connect()
    assert "yippee" in get_terms(restarted, "joy", lexicon=edit["name"])
    assert "yippee" not in get_terms(restarted, "joy", lexicon="custom")


def test_two_servers_do_not_overwrite_each_others_edits(connect):
    first, second = connect(), connect()
    query = {"lexicon": first.post_json("lexicon/add-terms", category="joy", terms=["a"])["name"]}
    second.post_json("lexicon/add-terms", query, category="joy", terms=["b"])
    first.post_json("lexicon/add-terms", query, category="joy", terms=["c"])
    assert {"a", "b", "c"} <= get_terms(second, "joy", **query).keys()


def test_undo_and_redo_report_the_change_and_survive_a_rename(connect):
    api = connect()
    api.post_json("lexicon/remove-terms", category="joy", terms=["happy"])
    api.post_json("lexicon/rename", name="mine")
    assert api.post_json("lexicon/undo")["change"] == "remove “happy” from joy"
    assert "happy" in get_terms(connect(), "joy", lexicon="mine")
    assert api.post_json("lexicon/redo")["change"] == "remove “happy” from joy"
    assert "happy" not in get_terms(api, "joy")
    assert api.post("lexicon/redo").json() == {"error": "There is no edit to redo."}
    api.post_json("lexicon/remove")
    assert not {"mine", "custom (edited)"} & {*connect().get_json("state")["lexicons"]}


def test_superseded_revision_can_be_read_but_not_edited(connect):
    api = connect()
    query = {"lexicon": api.post_json("lexicon/add-terms", category="joy", terms=["a"])["revision"]}
    api.post_json("lexicon/add-terms", category="joy", terms=["b"])
    assert api.run_job("score", query, text="a b")["scores"] == [["joy", 50.0]]
    assert api.post("lexicon/undo", params=query).status_code == 409


def test_existing_term_keeps_its_weight_and_weight_zero_needs_confirmation(connect):
    api = connect(lexicon={"joy": {"happy": 2, "glad": 1}})
    api.post_json("lexicon/add-terms", category="joy", terms=["Happy", "merry"])
    edit = api.post_json("lexicon/add-terms", category="joy", terms=["glad"], weight=0, check=True)
    assert "no longer count" in edit["side_effects"][0]
    assert get_terms(api, "joy") == {"happy": 2, "glad": 1, "merry": 1}


@pytest.mark.parametrize(
    ("keep_shadowed", "expected"), [(False, {"study"}), (True, {"study", "worry"})]
)
def test_term_that_overrides_a_wildcard_is_reported(connect, keep_shadowed, expected):
    api, body = connect(), {"category": "study", "terms": ["worry"]}
    assert (
        "worry will stop"
        in api.post_json("lexicon/add-terms", check=True, **body)["side_effects"][0]
    )
    api.post_json("lexicon/add-terms", keep_shadowed=keep_shadowed, **body)
    assert dict(api.run_job("score", text="worry")["scores"]).keys() == expected


def test_removing_a_category_that_a_condition_names_needs_confirmation(connect, request):
    api = connect(lexicon=request.config.rootpath / "tests/fixtures/dictionaries/conditional.dic")
    lexicon = api.server.workspace.select().scorer.lexicon
    name = next(
        n for c in lexicon for rules in c.conditions.values() for r in rules for n in r.after
    )
    edit = api.post_json("lexicon/remove-category", category=name, check=True)
    assert f"refer to {name}" in edit["side_effects"][0]
    assert api.get_json("state")["lexicon"] == lexicon.name


def test_damaged_draft_is_reported_and_others_still_open(connect, data_directory):
    connect().post_json("lexicon/add-terms", category="joy", terms=["a"])
    (data_directory / "lexicons" / "broken.json").write_text("{")
    state = connect().get_json("state")
    assert "broken.json" in state["notes"][0]
    assert "custom (edited)" in state["lexicons"]


def test_dictionary_upload_uses_the_given_encoding(connect):
    api, content = connect(), "%\n1\tsmutek\n%\nżal\t1\n".encode("cp1250")
    api.post("lexicon/file", params={"name": "pl.dic", "encoding": "cp1250"}, content=content)
    assert get_terms(api, "smutek") == {"żal": 1}


def test_suggestions_and_audit_use_the_corpus_and_name_their_revision(connect):
    api = connect(lexicon={"fishing": ["bass", "trout", "rod"]})
    api.open_files({"a.csv": b"text\nWe caught a bass and a salmon.\nIt was a long meeting.\n"})
    suggestions = api.run_job("lexicon/suggest", category="fishing", corpus=True)
    audit = api.run_job("lexicon/audit", category="fishing", corpus=True, senses=True)
    assert suggestions["suggestions"][0]["term"] == "salmon"
    assert audit["categories"][0]["usage"]["texts_share"] == 0.5
    assert suggestions["revision"] == audit["revision"] == api.get_json("lexicon")["revision"]
