from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexprism.errors import InputError
from lexprism.text.segments import split_text
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.windows import compute_window_bounds
from lexprism.text.words import words

TEXTS = st.text(st.sampled_from(list("ab I.!?…\"')\n。1,")), max_size=60)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. J. Smith paid $3.50 at 9 a.m. on Monday.", "He left."],
        ["i was late.", "it rained!", "so what?"],
        ['"Why?" she asked.', '"No."', "He left."],
        ["Well... maybe.", "So did I.", "See No. 7, e.g. the U.S. Senate."],
        ["We bought tea, jam, etc.", "Then we ate."],
        ["1. Wash up.", "See example.org/a.b now."],
        ["今天下雨。", "我很累！"],
    ],
)
def test_sentences(sentences):
    assert split_text(" ".join(sentences), "sentence") == sentences


def test_line_break_ends_sentence_unless_line_is_wrapped():
    text = "Title\nA line that is\nwrapped.<br /><br />More\r\n\r\nand more"
    assert split_text(text, "sentence") == ["Title", "A line that is\nwrapped.", "More", "and more"]


@given(TEXTS)
def test_sentences_keep_every_character_in_order(text):
    joined = "".join(text[start:end] for start, end in find_sentence_spans(text))
    assert "".join(joined.split()) == "".join(text.split())


@given(st.lists(st.sampled_from(["tea", "don't", "go.", "now,"]), max_size=30), st.integers(1, 7))
def test_segments_have_equal_word_counts_and_cover_text(parts, count):
    segments = [words(segment) for segment in split_text(" ".join(parts), count)]
    assert len(segments) == count
    assert [word for segment in segments for word in segment] == words(" ".join(parts))
    assert max(map(len, segments)) - min(map(len, segments)) <= 1


@pytest.mark.parametrize("by", [0, -1, "paragraph", 2.5, 10**6])
def test_invalid_unit_raises(by):
    with pytest.raises(InputError, match="number of segments"):
        split_text("Text.", by)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=30), st.integers(1, 40))
def test_windows_cover_input_and_split_only_overlong_sentences(lengths, limit):
    ends = [sum(lengths[: index + 1]) for index in range(len(lengths))]
    bounds = compute_window_bounds(ends[-1], ends, limit)
    assert (bounds[0][0], bounds[-1][1]) == (0, ends[-1])
    assert all(first[1] == second[0] for first, second in pairwise(bounds))
    assert all(0 < end - start <= limit for start, end in bounds)
    if max(lengths) <= limit:
        assert {end for _, end in bounds} <= set(ends)


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rained.", "We stayed in.", "Was it fun?", "No."],
        ["So did I.", "I was sad...", "A dog barked!", "why?", "who knows"],
        ["It ended in 2020.", "Él llegó.", "Я рад."],
        ["We left (at last.)", "Then it rained."],
    ],
)
def test_sentences_without_spaces(sentences):
    assert split_text("".join(sentences), "sentence") == sentences
    assert split_text("".join(sentences), "sentence", version=1) == ["".join(sentences)]


@pytest.mark.parametrize(
    "text",
    [
        "Dr.Lee and J.K.Rowling have a Ph.D in ASP.NET from the U.S.A today",
        "Mail ann.Lee@example.org or see www.Example.org/a?b and Example.Com",
        "Open https://example.org/Find?query and notes.txt or call text.Split()",
        "1.Wash up",
    ],
)
def test_abbreviations_and_addresses_are_not_split(text):
    assert split_text(text, "sentence") == [text]


FRAGMENTS = [*" \n.!?…\")'。1@(_", "We", "it", "I", "A", "Dr", "no", "etc", "U.S", "<br>", "com"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_splitting_is_idempotent(text):
    for sentence in split_text(text, "sentence"):
        assert split_text(sentence, "sentence") == [sentence]
