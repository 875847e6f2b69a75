import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError
from lexprism.senses import Glossary
from lexprism.senses.occurrences import locate_word


@pytest.mark.parametrize(
    ("word", "sentence", "marked"),
    [
        ("bass", "The embassy served BASS.", "The embassy served [BASS]."),
        ("mouse", "Two mice ran.", "Two [mice] ran."),
        ("turned", "It turns.", "It [turns]."),
        ("turn off", "She turned the lamp off.", "She [turned the lamp off]."),
        ("turned off", "She turned it off.", "She [turned it off]."),
        ("ice_cream", "Two ice-creams.", "Two [ice-creams]."),
        ("won", "I won’t say who won.", "I won’t say who [won]."),
        ("turkey", "Turkey has no turkey.", "Turkey has no [turkey]."),
        (" bass, ", "A bass swam.", "A [bass] swam."),
        ("cafe", "İ like the cafe\u0301.", "İ like the [cafe\u0301]."),
        ("don't", "I don’t.", "I [don’t]."),
        ("猫", "我的猫很好", "我的[猫]很好"),
        ("%", "Up 5% today", "Up 5[%] today"),
    ],
)
def test_word_is_located_in_any_form(tiny_wordnet, word, sentence, marked):
    (start, end), _ = locate_word(tiny_wordnet, word, sentence)
    assert f"{sentence[:start]}[{sentence[start:end]}]{sentence[end:]}" == marked


@pytest.mark.parametrize(
    ("word", "sentence"),
    [
        ("bass", "The embassy."),
        ("walk", "A walker."),
        ("turn off", "Turn, then go off."),
        ("?", ""),
    ],
)
def test_absent_word_is_rejected(tiny_wordnet, word, sentence):
    with pytest.raises(InputError, match="is not in the sentence"):
        locate_word(tiny_wordnet, word, sentence)


def test_start_selects_occurrence(tiny_wordnet):
    sentence = "A bass ate two basses."
    assert locate_word(tiny_wordnet, "bass", sentence) == ((2, 6), [(15, 21)])
    assert locate_word(tiny_wordnet, "bass", sentence, 15) == ((15, 21), [])
    assert locate_word(tiny_wordnet, "bass", sentence, 16)[0] == (15, 21)  # counted from 1, as in R
    for start in (8, -1, 99):
        with pytest.raises(InputError, match="starts at 2, 15"):
            locate_word(tiny_wordnet, "bass", sentence, start)


@given(st.text(max_size=20), st.text(max_size=20))
def test_word_is_located_in_arbitrary_text(before, after):
    sentence = f"{before} Xylem {after}"
    (start, end), _ = locate_word(Glossary({"xylem": "wood"}), "xylem", sentence)
    assert sentence[start:end].lower() == "xylem"
