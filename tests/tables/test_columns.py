import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError
from lexprism.tables import append_columns, find_column, find_text_column
from lexprism.tables.columns import deduplicate_names

PROSE = ["I slept badly again.", "We went for a long walk."]


@pytest.mark.parametrize("name", ["free text", "FREE_TEXT", " Free  Text ", "freetext"])
def test_find_column_ignores_case_and_spacing(name):
    assert find_column(["id", "Free Text"], name) == "Free Text"


def test_exact_name_resolves_a_tie():
    assert find_column(["Mood", "mood"], "mood") == "mood"
    with pytest.raises(InputError, match="any of"):
        find_column(["Mood", "mood"], "MOOD")


def test_unknown_column_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'answer'"):
        find_column(["id", "answer"], "anwser")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"title": PROSE, "TEXT": ["ok", "no"]}, "TEXT"),
        ({"id": ["p1", "p2"], "name": ["Ann Lee", "Bo Wu"], "q7": PROSE}, "q7"),
        ({"link": ["https://example.org/a/b/c", "a.b@example.org"], "q7": PROSE}, "q7"),
        ({"response": ["1", "5"], "q7": PROSE}, "q7"),
        ({"who": ["ann", "bob"], "comment": ["fine", "bad"]}, "comment"),
        ({"who": ["ann", "bob"], "内容": ["我今天很高兴因为天气很好", "昨天睡得不太好"]}, "内容"),
        ({"id": [], "body": []}, "body"),
        ({"q1": ["Neither agree nor disagree"] * 2, "q7": PROSE}, "q7"),
        ({"^x$": ["1", "2"], "*": ["a", "b"], "q7": PROSE}, "q7"),
    ],
)
def test_text_column_is_inferred(columns, expected):
    assert find_text_column(pl.DataFrame(columns)) == expected


@pytest.mark.parametrize(
    ("columns", "candidates"),
    [
        ({"id": [1, 2], "before": PROSE, "after": PROSE}, "before, after"),
        ({"question": PROSE, "answer": ["yes", "no"]}, "question, answer"),
        ({"id": ["1", "2"], "person": ["ann", "bob"]}, "person"),
        ({"text": ["T1", "T2"], "body": PROSE}, "text, body"),
        ({"text": ["a.txt", "b.txt"], "q7": PROSE}, "text, q7"),
        ({"text": [1, 2], "q7": PROSE}, "text, q7"),
    ],
)
def test_ambiguous_text_column_lists_candidates(columns, candidates):
    with pytest.raises(InputError, match=f"--text-column. Candidates: {candidates}.$"):
        find_text_column(pl.DataFrame(columns))


def test_renamed_input_column_does_not_collide():
    joined = append_columns(
        pl.DataFrame({"joy": [1], "joy_input": [2]}), pl.DataFrame({"joy": [3]})
    )
    assert joined.row(0, named=True) == {"joy_input_input": 1, "joy_input": 2, "joy": 3}


@given(st.lists(st.sampled_from(["", "q", "q_2", "q_3", "column_1"])))
def test_distinct_names_keeps_first_occurrences(names):
    result = deduplicate_names(names)
    assert len(set(result)) == len(names)
    assert all(result[names.index(name)] == name for name in names if name.startswith("q"))
