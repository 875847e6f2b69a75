import pandas as pd
import pytest

from lexprism.errors import InputError
from lexprism.senses import Glossary
from lexprism.senses.candidates import CandidateFinder


def test_file_frame_and_mapping_agree(tmp_path):
    path = tmp_path / "terms.csv"
    rows = ["Word ;DEFINITION;Examples", "Café;a bar;one | two", ";;", "café;a bar;three"]
    path.write_bytes("\r\n".join([*rows, "café;coffee;"]).encode("cp1252"))
    bar = {"definition": "a bar", "examples": ["one", "two", "three"]}
    frame = pd.DataFrame([{"word": "Café", **bar}, {"word": "café", "definition": "coffee"}])
    for source in (path, {"Café": [bar, "coffee"]}, frame):
        assert [(s.key, s.definition, s.examples) for s in Glossary(source).senses("CAFE")] == [
            ("cafe#1", "a bar", ("one", "two", "three")),
            ("cafe#2", "coffee", ()),
        ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,meaning\nset,a group\n", "needs the columns word and definition"),
        ("word,definition\nset,a group\nrep,\n", "Row 2 of the glossary g.csv: The definition"),
        ("word,definition\n", "no entries in the glossary"),
        ("word,definition,pos\nset,a group,thing\n", "Row 1.*not a part of speech"),
        ("word,definition,sense\nset,a group,s1\nrep,a lift,s1\n", "Row 2.*the id 's1'"),
    ],
)
def test_invalid_glossary_is_rejected(tmp_path, content, message):
    (tmp_path / "g.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        Glossary(tmp_path / "g.csv")


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("caught", ["catch"]),
        ("stanning", ["stan"]),
        ("cooler", ["cool"]),
        ("catcher", []),
        ("worked it out", ["work out"]),
        ("COVID-19", ["COVID-19"]),
    ],
)
def test_inflection_does_not_require_wordnet(no_corpora, text, lemmas):
    entries = dict.fromkeys(["catch", "stan", "work out", "COVID-19"], "a meaning")
    glossary = Glossary({**entries, "cool": {"definition": "calm", "pos": "adj"}})
    candidates = CandidateFinder(glossary, text).find_candidates(0, len(text))
    assert [c.sense.lemma for c in candidates] == lemmas
