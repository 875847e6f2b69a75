import copy
import json
import subprocess
import sys
from pathlib import Path

import pytest

from lexprism.errors import LexiconError
from lexprism.lexicon import Category, CodedSample, Lexicon, category
from lexprism.lexicon.wildcards import expand_wildcards

ALL_FIELDS_FILE = Path(__file__).parents[1] / "fixtures" / "dictionaries" / "format-1.yaml"
DRINKS = Lexicon({"hot": ["tea", "coffee"], "cold": {"juice": 2, "tea": 0.5}})


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        (["Tea", " iced  tea ", "tea"], Category("c", {"tea": 1, "iced tea": 1})),
        ("tea, coffee", Category("c", {"tea": 1, "coffee": 1})),
        ({"terms": 0.5, "label": 2}, Category("c", {"terms": 0.5, "label": 2})),
        (["I feel calm.", "calm"], Category("c", {"calm": 1}, ("I feel calm.",))),
        ("Talk about what people drink", Category("c", description="Talk about what people drink")),
        (
            {"terms": ["up"], "opposite": ["down"]},
            Category("c", {"up": 1}, opposite=Category("not c", {"down": 1})),
        ),
    ],
)
def test_definition_forms(definition, expected):
    assert Lexicon({"c": definition})["c"] == expected


def test_only_duplicate_nested_names_get_paths():
    lexicon = Lexicon({"a": {"pro": ["x"], "mid": ["y"]}, "b": {"pro": ["z"]}})
    assert [(c.name, c.parent) for c in lexicon] == [("a.pro", "a"), ("mid", "a"), ("b.pro", "b")]


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({}, "at least one category"),
        ("empath", "use Lexicon.load"),
        (["tea"], "takes a mapping"),
        ({"a": [1]}, "category 'a'.*only text"),
        ({"a": [" "]}, "term is empty"),
        ({"a": {"tea": float("nan")}}, "must be a number"),
        ({"a": {"terms": ["x"], "sentense": ["y"]}}, "Did you mean 'sentences'"),
        ({" ": ["x"]}, "needs a name"),
        ({"a": ["x"], "a ": ["y"]}, "Two categories"),
        ({str(n): ["x"] for n in range(10_001)}, "at most 10,000 categories"),
    ],
)
def test_invalid_mapping_raises(mapping, message):
    with pytest.raises(LexiconError, match=message):
        Lexicon(mapping)


def test_entry_limit(monkeypatch):
    monkeypatch.setattr(category, "MAX_ENTRIES", 3)
    with pytest.raises(LexiconError, match="3 entries"):
        Lexicon({"a": ["w", "x"], "b": ["y", "z"]})


def test_editing_gives_new_lexicons():
    assert DRINKS.add_terms("HOT", "Cocoa")["hot"].terms == {"tea": 1, "coffee": 1, "cocoa": 1}
    assert DRINKS.remove_terms("hot", ["TEA"])["hot"].terms == {"coffee": 1}
    assert DRINKS.add_category("fizzy", ["cola"]).names == ("hot", "cold", "fizzy")
    assert DRINKS.remove_category("hot") == Lexicon({"cold": {"juice": 2, "tea": 0.5}})
    assert DRINKS.select(["cold", "hot"]).names == ("cold", "hot")
    revised = DRINKS.revise("cold", description="Iced.", opposite=["soup"])["cold"]
    assert (revised.description, revised.signed_terms) == (
        "Iced.",
        {"juice": 2, "tea": 0.5, "soup": -1},
    )
    assert DRINKS.drop("hot").names == ("cold",)
    merged = DRINKS.merge_categories(["hot", "cold"], "all")
    assert merged == Lexicon({"all": {"tea": 1, "coffee": 1, "juice": 2}})
    both = DRINKS.merge({"hot": ["soup"], "new": ["x"]})
    assert (both.names, list(both["hot"].terms)) == (
        ("hot", "cold", "new"),
        ["tea", "coffee", "soup"],
    )
    assert DRINKS["hot"].terms == {"tea": 1, "coffee": 1}


def test_editing_errors_name_cause():
    with pytest.raises(LexiconError, match="Did you mean 'cold'"):
        DRINKS.select(["colld"])
    with pytest.raises(LexiconError, match="Did you mean 'coffee'"):
        DRINKS.remove_terms("hot", "cofee")
    with pytest.raises(LexiconError, match="Two categories"):
        DRINKS.rename("hot", "cold")


def test_editing_updates_coded_texts():
    lexicon = Lexicon.load(ALL_FIELDS_FILE)
    assert lexicon.select("mild").coded[0].codes == {"mild": (0.5, 0)}
    assert lexicon.select("pronoun").coded == ()
    assert lexicon.merge_categories(["mild", "calm"], "nice").coded[0].codes == {"nice": (1, 0)}
    assert lexicon.rename("calm", "still")["mild"].parent == "still"
    with pytest.raises(LexiconError, match="from 0 to 1"):
        CodedSample(("a",), {"calm": (2,)})


def test_dict_and_fingerprint_cover_all_fields():
    full = Lexicon.load(ALL_FIELDS_FILE)
    edits = [
        full,
        full.drop("pronoun"),
        full.remove_category("pronoun"),
        full.select(full.names[::-1]),
        full.add_terms("calm", {"breeze": 2}),
        Lexicon(full.categories, full.name, full.description, unassigned=full.unassigned),
    ]
    assert len({lexicon.fingerprint for lexicon in edits}) == len(edits)
    for lexicon in edits:
        restored = Lexicon.from_dict(json.loads(json.dumps(lexicon.to_dict())))
        assert (restored, restored.fingerprint) == (lexicon, lexicon.fingerprint)


def test_empath():
    empath = Lexicon.load("empath")
    pairs = sum(len(category.terms) for category in empath)
    assert (len(empath), len(empath.terms), pairs) == (194, 7642, 16157)


def test_psych_is_complete():
    psych = Lexicon.load("psych")
    assert all(c.terms and c.sentences and c.description for c in psych)
    assert {"anger", "gratitude", "loneliness"} <= set(psych.names)


def test_built_in_lexicons_import_no_large_library():
    script = (
        "import sys; from lexprism import Lexicon\n"
        "[Lexicon.load(name).fingerprint for name in ('empath', 'psych', 'style')]\n"
        "print({'empath', 'requests', 'polars', 'wordfreq', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_wildcards_expand_to_words_that_they_match():
    terms = ["kill*", "killer", "killin*", "*ness", "broken heart*", "zzqx*", r"f\*ck"]
    expansions = expand_wildcards(Lexicon({"a": {"terms": terms, "opposite": ["sadl*"]}}))
    assert set(expansions["kill*"][:2]) == {"kill", "killed"}
    assert not {"killer", "killing"} & set(expansions["kill*"])
    assert expansions["killin*"][0] == "killing"
    assert expansions["*ness"][0] == "business"
    assert expansions["broken heart*"][:2] == ("broken heart", "broken hearts")
    assert (expansions["zzqx*"], expansions[r"f\*ck"], expansions["sadl*"][0]) == (
        ("zzqx",),
        ("f*ck",),
        "sadly",
    )


def test_wildcards_expand_in_language_of_lexicon():
    expansions = expand_wildcards(
        Lexicon({"amor": ["amor*", "cariñ*", "alegría", "enamorad*", "ternura"]})
    )
    assert (expansions["amor*"][0], expansions["cariñ*"][0]) == ("amor", "cariño")
    assert "amorous" not in expansions["amor*"]


def test_terms_are_immutable():
    with pytest.raises(TypeError, match="add_terms"):
        DRINKS["hot"].terms["soup"] = 1
    assert copy.deepcopy(DRINKS) == DRINKS
