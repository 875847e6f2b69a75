import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.scoring.adapted.sentences import (
    MAX_SENTENCE_WORDS,
    count_sentences,
    find_unit_spans,
    mask_addresses,
    split_sentences,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to ann.lee@example.org today", "Write to today"),
        ("See www.example.org/a?b=1, or bit.ly/x7", "See , or"),
        ("Meet @ 5, and/or later", "Meet @ 5, and/or later"),
        ("so gooood, sooo happyyyy", "so good, so happy"),
        ("Henry VIII had 1000 horses", "Henry VIII had 1000 horses"),
        ("x<3.5 and n<30", "x<3.5 and n<30"),
        ("miss you <3", "miss you love heart"),
        ("it is over 💔", "it is over broken heart"),
    ],
)
def test_normalization(text, expected):
    assert split_sentences(text, lambda _: False) == [expected]


@given(
    st.lists(st.sampled_from(["word ", "Stop. ", "\n\n", "and so on " * 25, "@ann "])).map("".join)
)
def test_units_are_bounded_and_cover_every_word(text):
    units = [text[start:end] for start, end in find_unit_spans(text)]
    assert [word for unit in units for word in unit.split()] == text.split()
    assert all(len(unit.split()) <= MAX_SENTENCE_WORDS for unit in units)


@given(st.text("ab @/.:w😭\n", max_size=40))
def test_masking_keeps_offsets_and_counting_agrees_with_splitting(text):
    assert len(mask_addresses(text)) == len(text)
    assert count_sentences(text) == len(split_sentences(text, lambda _: False))
