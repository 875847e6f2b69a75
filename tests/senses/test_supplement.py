import re

from lexprism.senses.candidates import CandidateFinder
from lexprism.senses.supplement import (
    SUPPLEMENT_DIRECTORY,
    SUPPLEMENT_NAME,
    load_dictionary,
    read_records,
)


def test_supplement_senses_follow_those_of_wordnet(tiny_dictionary):
    rodent, device = tiny_dictionary.senses("Mouse")
    assert (rodent.dictionary, device.dictionary) == ("WordNet 3.0", SUPPLEMENT_NAME)
    assert (device.key, device.examples) == ("mouse.n", ("Click the left mouse button.",))


def test_supplement_words_are_found_in_any_form(tiny_dictionary):
    for text, key in [("vlogged", "vlog.v"), ("video blogs", "vlog.v"), ("LOL", "lol.i")]:
        [candidate] = CandidateFinder(tiny_dictionary, text).find_candidates(0, len(text))
        assert candidate.sense.key == key


def test_shipped_supplement_is_well_formed(real_wordnet):
    for path in SUPPLEMENT_DIRECTORY.glob("*.txt"):
        for _, pos, definition, *examples in read_records(path):
            assert re.fullmatch(r"[nvari]\d?", pos) and definition and examples
            assert all(re.fullmatch(r"[^][]*\[[^][]+\][^][]*", text) for text in examples)
    senses = load_dictionary().list_supplement_senses()
    assert len({sense.key for sense in senses}) == len(senses) >= 1500
