import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError
from lexprism.senses import Definer, Glossary, concordance
from lexprism.senses.concordances import _find_spans

GLOSSARY = Glossary(
    {"bass": ["a kind of fish", "a low guitar"], "catch": "seize", "call off": "cancel"}
)
ROWS = {
    "id": ["007", "008", "009", "010"],
    "text": [
        "She plays bass in a rock band.",
        None,
        "The embassy called the party off.",
        "We caught a BASS in the lake. Two more basses swam by the boat.",
    ],
}


def test_uses_are_grouped_by_sense_with_context_and_input_columns():
    result = concordance("bass", ROWS, width=6, definer=Definer(GLOSSARY))
    assert result.uses["id", "row", "start", "left", "word", "right", "sense"].rows() == [
        ("010", 4, 12, "ght a ", "BASS", " in th", "bass#1"),
        ("010", 4, 39, " more ", "basses", " swam ", "bass#1"),
        ("007", 1, 10, "plays ", "bass", " in a ", "bass#2"),
    ]
    assert result.senses["sense", "uses", "share"].rows() == [
        ("bass#1", 2, 2 / 3),
        ("bass#2", 1, 1 / 3),
    ]
    assert "a low guitar" in result._repr_html_()


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("catches", [("caught", "catch#1")]),
        ("call off", [("called the party off", "call off#1")]),
        ("embassy", [("embassy", None)]),
        ("trout", []),
    ],
)
def test_inflections_phrases_and_unlisted_words(word, expected):
    result = concordance(word, ROWS, definer=Definer(GLOSSARY))
    assert result.uses["word", "sense"].rows() == expected


def test_filter_keeps_input_row_numbers():
    result = concordance("bass", ROWS, definer=Definer(GLOSSARY), where="id=010")
    assert result.uses["row"].to_list() == [4, 4]


@pytest.mark.parametrize("word", ["", " ?! ", None])
def test_invalid_word_is_rejected(word):
    with pytest.raises(InputError, match="word must be"):
        concordance(word, ROWS)


@given(st.lists(st.lists(st.sampled_from(["bass", "Basses", "embassy", "a", ",", "bassoon"]))))
def test_search_agrees_with_regular_expression(token_lists):
    texts = [" ".join(tokens) for tokens in token_lists]
    expected = [
        (index, match.span())
        for index, text in enumerate(texts)
        for match in re.finditer(r"(?i)\bbass(es)?\b", text)
    ]
    assert _find_spans(GLOSSARY, "bass", pl.Series(texts, dtype=pl.String)) == expected
