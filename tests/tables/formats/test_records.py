import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError, LexprismWarning
from lexprism.tables import MemoryFile, read_table

RECORDS = [{"id": "007", "n": 2**60 + 1, "text": "NA"}, {"id": "008", "n": 2, "text": "Olé"}]


def read_json(text, name="notes.json"):
    return read_table(MemoryFile(name, text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 2, "results": RECORDS}, indent=1),
        json.dumps({"participants": [{"name": "A"}] * 3, "messages": RECORDS}, indent=1),
        json.dumps({"kind": "Listing", "data": {"children": RECORDS}}, indent=1),
        "\r\n\r\n".join(map(json.dumps, RECORDS)),
        json.dumps(pd.DataFrame(RECORDS).to_dict("list"), indent=1),
        *(pd.DataFrame(RECORDS).to_json(orient=o, indent=1) for o in ("columns", "split", "table")),
    ],
)
@pytest.mark.parametrize("name", ["notes.json", "notes.jsonl", "standard input"])
def test_common_shapes_give_the_same_table(text, name):
    assert read_json(text, name).drop("index", strict=False).rows(named=True) == RECORDS


def test_list_of_strings_is_a_text_column():
    assert read_json('["a", null, "b"]')["text"].to_list() == ["a", None, "b"]


def test_late_keys_mixed_types_and_long_ids_are_preserved():
    lines = ['{"id": 1, "w": 1}'] * 5000
    lines += ['{"id": 123456789012345678901234, "w": 0.5, "tags": ["é"], "text": "cut \\ud83d"}']
    frame = read_json("\n".join(lines), "notes.jsonl")
    assert frame.row(0) == ("1", 1, None, None)
    assert frame.row(-1) == ("123456789012345678901234", 0.5, '["é"]', "cut \ufffd")


@pytest.mark.parametrize("text", ['{"text": "a"}\n{"text": \n', '[\n{"text": "a"},]'])
def test_invalid_json_raises_with_its_line(text):
    with pytest.raises(InputError, match="line 2: invalid JSON"):
        read_json(text, "notes.jsonl")


def test_nested_fields_have_dotted_names():
    frame = read_json('[{"a": {"b": {"c": "x"}, "n": 1}}, {"a": null}, {"a": {"n": 2}}]')
    assert frame.to_dict(as_series=False) == {"a.b.c": ["x", None, None], "a.n": [1, None, 2]}


def test_object_keyed_by_ids_stays_one_column():
    records = [{"text": "a", "likes": {f"user{number}": 1}} for number in range(200)]
    assert read_json(json.dumps(records)).row(0) == ("a", '{"user0": 1}')


def test_full_text_of_truncated_tweets_is_the_default(open_file):
    records = [
        {"text": "Cut…", "truncated": True, "extended_tweet": {"full_text": "Cut short"}},
        {"text": "Brief", "truncated": False},
    ]
    with pytest.warns(LexprismWarning, match="'text' is truncated: 1"):
        table = open_file("\n".join(map(json.dumps, records)), "a.jsonl")
    assert table.read()[table.find_text_column()].to_list() == ["Cut short", "Brief"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(f'{{"k{number}": 1}}' for number in range(5000)), "2,000 distinct fields"),
        ('{"text": "a", "b": ' + "[" * 300 + "]" * 300 + "}", "deeper than 200"),
        ('{"text": "a", "b": ' + "[" * 500_000 + "]" * 500_000 + "}", "deeper than 200"),
    ],
    ids=range(3),
)
def test_json_over_a_limit_raises(text, message):
    with pytest.raises(InputError, match=message):
        read_json(text, "notes.jsonl")


LEAVES = st.fixed_dictionaries({}, optional={"s": st.text("ab é"), "n": st.integers(-9, 9)})


@given(st.lists(st.fixed_dictionaries({"text": st.just("a"), "x": LEAVES.filter(len)}), min_size=1))
def test_flattening_matches_pandas(records):
    expected = pd.json_normalize(records).astype(object)
    expected = expected.where(expected.notna(), None).to_dict("records")
    assert read_json(json.dumps(records)).rows(named=True) == expected
