from pathlib import Path

import liwc
import pytest
from contentcoder.ContentCoder import ContentCoder
from hypothesis import given, settings
from hypothesis import strategies as st

from lexprism.errors import LexiconError, LexprismWarning
from lexprism.lexicon import Category, Lexicon
from lexprism.lexicon.formats.writing import serialize_lexicon
from lexprism.tables import MemoryFile

FIXTURES = Path(__file__).parents[2] / "fixtures" / "dictionaries"

EDGE_CASES = ["null", "NA", "no", "007", "24 7", "%", "=)", "*ing", "a, b", 'say "hi"', "term", "1"]
names = st.sampled_from([*EDGE_CASES, "terms", "category", "weight"]) | st.text(
    "abÉ开 ,;:#'\"-", min_size=1, max_size=6
).filter(lambda name: name.strip() and not name.strip().startswith("'"))
terms = names | st.text("ab1 *\\%(){}<>&!|/", min_size=1, max_size=6).filter(str.strip)
weights = st.sampled_from([1.0, -1.0, 2009.0]) | st.floats(-9, 9).map(lambda w: round(w, 9) or 1)


def generate_lexicons(weights, **fields):
    entries = st.dictionaries(terms, weights, min_size=1, max_size=5)
    categories = st.builds(Category, names, entries, **fields)
    return st.lists(categories, min_size=1, max_size=4, unique_by=lambda c: c.name.lower()).map(
        Lexicon
    )


def round_trip(lexicon, suffix):
    name = lexicon.name + suffix
    return Lexicon.load(MemoryFile(name, serialize_lexicon(lexicon, name)))


@pytest.mark.filterwarnings("ignore:.*leading apostrophe")
@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".dicx", ".xlsx"])
@settings(max_examples=40)
@given(lexicon=generate_lexicons(weights))
def test_weighted_terms_round_trip(suffix, lexicon):
    assert round_trip(lexicon, suffix) == lexicon


@settings(max_examples=100)
@given(generate_lexicons(st.just(1), label=st.sampled_from(["", "A (b) label"])))
def test_terms_and_labels_round_trip_in_dic(lexicon):
    assert round_trip(lexicon, ".dic") == lexicon


prose = st.lists(st.text(max_size=20), max_size=2).map(tuple)


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
@given(
    lexicon=generate_lexicons(
        weights,
        sentences=prose,
        counterexamples=prose,
        description=st.text(),
        grammatical=st.booleans(),
        opposite=st.none() | st.builds(Category, names, st.dictionaries(terms, weights), prose),
    )
)
def test_all_fields_round_trip(suffix, lexicon):
    assert round_trip(lexicon, suffix) == lexicon


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "suffix"),
    [
        ("hierarchical.dic", ".dic"),
        ("conditional.dic", ".dic"),
        ("conditional.dic", ".yaml"),
        ("format-1.yaml", ".yaml"),
        ("format-1.yaml", ".json"),
        ("nrc_layout.tsv", ".dicx"),
    ],
)
def test_files_round_trip(name, suffix):
    lexicon = Lexicon.load(FIXTURES / name)
    assert round_trip(lexicon, suffix) == lexicon


def test_liwc_package_reads_dic(tmp_path):
    Lexicon({"pets": ["cat", "dog*"], "wild": ["cat"]}).save(tmp_path / "a.dic")
    parse, names = liwc.load_token_parser(tmp_path / "a.dic")
    assert names == list(parse("cat")) == ["pets", "wild"]
    assert list(parse("dogs")) == ["pets"]


def test_lossy_format_warns():
    full = Lexicon.load(FIXTURES / "format-1.yaml")
    with pytest.warns(LexprismWarning, match="weights.*negative weights.*opposite.*sentences"):
        assert round_trip(full, ".dic")["calm"].terms == {"breeze": 1, "still water": 1}
    with pytest.warns(LexprismWarning, match="get negative weights.*conditions.*coded texts"):
        table = round_trip(full, ".csv")
    assert table["calm"].terms["gale*"] == -1
    assert table.unassigned == ("null",)


def test_unwritable_lexicon_creates_no_file(tmp_path):
    with pytest.raises(LexiconError, match=r"Save it as \.yaml"):
        Lexicon({"hope": ["I am hopeful for the best."]}).save(tmp_path / "a.dic")
    with pytest.raises(LexiconError, match="End its name"):
        Lexicon({"a": ["x"]}).save(tmp_path / "a.doc")
    assert not list(tmp_path.iterdir())


def test_dic_keeps_ids_and_other_programs_read_its_conditions(tmp_path):
    lexicon = Lexicon.load(FIXTURES / "conditional.dic").add_category("new", ["novel"])
    round_trip(lexicon, ".yaml").save(path := tmp_path / "a.dic")
    text = path.read_text()
    assert [line.split()[0] for line in text.split("%")[1].strip().splitlines()] == [
        *("1", "2", "10", "11", "12", "13", "3")
    ]
    assert list(liwc.load_token_parser(path)[0]("pretty")) == ["feeling"]
    assert ContentCoder(dictString=text, dictFormat="2007").Analyze("novel")["new"] == 100
