import pytest

from lexprism.senses.candidates import CandidateFinder
from lexprism.senses.supplement import parse_marked_sentence


def find_candidates(dictionary, marked, *tags):
    text, start, end = parse_marked_sentence(marked)
    return CandidateFinder(dictionary, text).find_candidates(start, end, *tags)


@pytest.mark.parametrize(
    ("marked", "lemmas"),
    [
        ("I [saw] it", {"see", "saw"}),
        ("The [MICE] ran", {"mouse"}),
        ("The [mouse's] tail", {"mouse"}),
        ("At the [café]", {"cafe"}),
        ("She [turned] off the lamp", {"turn", "turn off"}),
        ("She [turned] the old lamp off", {"turn", "turn off"}),
        ("She turned it [off]", {"turn off"}),
        ("She [turned it off]", {"turn off"}),
        ("She [turned] and ran off", {"turn"}),
        ("She [turned]. Off she went", {"turn"}),
        ("He [put] his hat on today", {"put", "put on"}),
        ("He [put] his hat on the bed", {"put"}),
        ("Two ice [creams]", {"cream", "ice cream"}),
        ("Ice, [cream] and milk", {"cream"}),
        ("She made up her [mind]", {"make up one's mind"}),
        ("A [well known] man", {"well-known"}),
        ("[It] rained", set()),
        ("She works in [IT]", {"IT"}),
        ("A [zorb] rolled", set()),
        ("Up 5[%]", set()),
    ],
)
def test_candidate_headwords(tiny_wordnet, marked, lemmas):
    assert {c.sense.lemma for c in find_candidates(tiny_wordnet, marked)} == lemmas


@pytest.mark.parametrize(
    "marked",
    [
        "She whispered [lest] the baby wake.",
        *(f"[{word}] late" for word in ("It's", "IT'S", "who's", "he’s", "I'd", "we'll", "she'd")),
        *("[It]'s late", "It'[s] late", "I'[m] late", "[let's] go", "[they're] late"),
        *(f"and [{word}] too" for word in ("a", "I", "he", "his", "its", "us", "at", "or", "who")),
    ],
)
def test_function_word_or_contraction_has_no_homograph(real_wordnet, marked):
    assert find_candidates(real_wordnet, marked) == []


@pytest.mark.parametrize(
    ("marked", "lemma"),
    [
        ("the [WHO's] report", "WHO"),
        ("the [dog'll] bark", "dog"),
        ("an [over-all] gain", "overall"),
    ],
)
def test_clitic_or_hyphen_does_not_hide_content_word(real_wordnet, marked, lemma):
    assert {c.sense.lemma for c in find_candidates(real_wordnet, marked)} == {lemma}


def test_lemma_or_pos_restricts_candidates(tiny_wordnet):
    for tags, lemma in [(("see",), "see"), ((None, "noun"), "saw"), (("mouse", "noun"), "mouse")]:
        [candidate] = find_candidates(tiny_wordnet, "I [saw] it", *tags)
        assert candidate.sense.lemma == lemma


def test_separated_phrasal_verb_extends_target(tiny_wordnet):
    [phrase] = find_candidates(tiny_wordnet, "She turned the lamp [off]")
    assert phrase[1:4] == (((4, 10), (20, 23)), True, True)
