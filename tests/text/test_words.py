import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.text.words import count_words, find_word_spans, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wedding wedding. WEDDING", ["wedding"] * 3),
        ("don't don’t DON`T", ["don't"] * 3),
        ("a well-known #tag costs $3.5", ["a", "well-known", "#tag", "costs", "3.5"]),
        ("'quoted' words--joined—twice", ["quoted", "words", "joined", "twice"]),
        ("The U.S. at 3:30, e.g. today", ["the", "u.s", "at", "3:30", "e.g", "today"]),
        ("see https://a.example/b?c=1.", ["see", "https://a.example/b?c=1"]),
        ("great:) (: <3 Re:Death", ["great", ":)", "(:", "<3", "re", "death"]),
        ("ok👍🏽❤️ 🇫🇷", ["ok", "👍", "❤", "🇫🇷"]),
        (unicodedata.normalize("NFD", "Alegría"), ["alegría"]),
        ("ﬁne hap\u00adpy ＯＫ a\u00a0b", ["fine", "happy", "ok", "a", "b"]),
        ("Я рад, मैं खुश हूँ", ["я", "рад", "मैं", "खुश", "हूँ"]),
        ("我很开心ok。", ["我", "很", "开", "心", "ok"]),
        ("我 很 开心 。", ["我", "很", "开心"]),
        ("... !? —", []),
        ("night :* ;-* **Note:** *so:*", ["night", ":*", ";-*", "note", "so"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected
    assert count_words([text]).tolist() == [len(expected)]


def test_spans_point_into_the_original_text():
    text = "İyi  Cafe\u0301, isn’t it"
    assert [text[a:b] for a, b in find_word_spans(text)] == ["İyi", "Cafe\u0301", "isn’t", "it"]


@given(st.text() | st.text("aB1 .*;’'-_:)(#\n\u0301\u200d\u00a0\x1c开心ー😊\u0600"))
def test_counts_words_and_spans_agree(text):
    assert count_words([text])[0] == len(words(text)) == len(find_word_spans(text))


@pytest.mark.parametrize(
    ("unit", "count"), [("a", 1), ("1", 1), ("a-", 1), ("_", 0), ("🇫", 50_000), ("a,", 10**5)]
)
def test_long_line_without_spaces(unit, count):
    assert count_words([unit * 10**5]).tolist() == [count]
