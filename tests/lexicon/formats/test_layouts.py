"""Published layouts, ambiguous tables and the column options. All entries are invented."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexprism.errors import LexiconError
from lexprism.lexicon import Lexicon
from lexprism.tables import MemoryFile

pytestmark = pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")

NORMS = "Word\tBigram\tConc.M\tConc.SD\tPos\nfern\t0\t4.9\t0.5\t0\ngrim\t0\t--\t0.4\tAdjective\n"
VAD = "fern\t0.6\t0.2\t0.3\ngrim\t0.1\t0.4\t0.5\n"
PAIRS = "joy,happy\nsad,sad\n"
BY_WORD = '{"glad": ["joy", "good"], "merry": ["joy"], "fine": "good"}'
LISTS = 'category,term\njoy,"happy, glad"\n'


def load_terms(name, text, **options):
    lexicon = Lexicon.load(MemoryFile(name, text.encode()), **options)
    return {category.name: category.terms for category in lexicon}


VALID_FILES = [
    (
        "v.txt",
        "glad\t1.9\t0.7\t[2, 2, 1]\n:-(\t-1\t0.6\t[-1, -2]\n",
        {"v": {"glad": 1.9, ":-(": -1}},
    ),
    (
        "s.txt",
        "Glück|NN\t0.5\tGlücks,Glückes\nfroh|ADJX\t0.25\n",
        {"s": {"glück": 0.5, "glücks": 0.5, "glückes": 0.5, "froh": 0.25}},
    ),
    (
        "NRC-VAD-Lexicon.txt",
        "fern\t0.6\t0.2\t0.3\n",
        {"valence": {"fern": 0.6}, "arousal": {"fern": 0.2}, "dominance": {"fern": 0.3}},
    ),
    (
        "v.txt",
        "term\tvalence\tarousal\nfern\t1\t-0.2\n",
        {"valence": {"fern": 1}, "arousal": {"fern": -0.2}},
    ),
    (
        "labMT.txt",
        "A title\n\nword\thappiness_rank\thappiness_average\tnyt_rank\nfern\t1\t6.5\t--\n",
        {"happiness": {"fern": 6.5}},
    ),
    (
        "c.tff",
        "type=weaksubj len=1 len=1 word1=grim pos1=adj m priorpolarity=negative\n",
        {"negative": {"grim": 1}},
    ),
    ("w.txt", ";;;;\n; \n; Words, by nobody\n;\n\n;)\nglad\n", {"w": {";)": 1, "glad": 1}}),
    ("w.txt", ";)\n;-)\n#tag\n", {"w": {";)": 1, ";-)": 1, "#tag": 1}}),
    ("w.txt", "happy, glad, merry\n", {"w": {"happy": 1, "glad": 1, "merry": 1}}),
    ("w.txt", "glad\0\n\x1b[32mmerry\x1b[0m\n", {"w": {"glad": 1, "merry": 1}}),
    ("i.csv", "Good,Entry\nGood,GLAD#1\n,FERN\n", {"Good": {"glad": 1}}),
    ("w.json", '{"glad": 2, "grim": -1.5}', {"w": {"glad": 2, "grim": -1.5}}),
    ("t.csv", "word,a,b\nx,1,\ny,1,\nz,,1\nTotal,2,1\n", {"a": {"x": 1, "y": 1}, "b": {"z": 1}}),
    ("t.csv", "word,a,b\nx,1,\nz,,1\ntotal,1,\n", {"a": {"x": 1, "total": 1}, "b": {"z": 1}}),
    ("t.csv", "term,weight\nx,1\ny,2\nSum,3\n", {"t": {"x": 1, "y": 2}}),
    ("t.csv", "term,weight\nx,1\ny,2\ntotal,4\n", {"t": {"x": 1, "y": 2, "total": 4}}),
    ("g.yml", "a:\n  b: [wom?n, '?']\n", {"b": {r"wom\?n": 1, "?": 1}}),
    ("g.yml", "lexprism: 1\ncategories: {a: ['why?']}\n", {"a": {"why?": 1}}),
]


@pytest.mark.parametrize(("name", "text", "expected"), VALID_FILES)
def test_layout_is_inferred(name, text, expected):
    assert load_terms(name, text) == expected


@pytest.mark.parametrize(
    ("name", "text", "message", "options", "expected"),
    [
        (
            "n.txt",
            NORMS,
            "'Conc.M'.*--weight-column",
            {"weight_column": "conc.m"},
            {"Conc.M": {"fern": 4.9}},
        ),
        (
            "n.txt",
            VAD,
            r"2 \('0.6'\).*--weight-column",
            {"weight_column": [2, 4]},
            {"column_2": {"fern": 0.6, "grim": 0.1}, "column_4": {"fern": 0.3, "grim": 0.5}},
        ),
        (
            "n.csv",
            "Wort,Gruppe,Wert,SD\nfroh,gut,2,0.1\n",
            "--weight-column",
            {"term_column": "Wort", "category_column": "Gruppe", "weight_column": "Wert"},
            {"gut": {"froh": 2}},
        ),
        (
            "p.csv",
            PAIRS,
            "--category-column",
            {"category_column": 1},
            {"joy": {"happy": 1}, "sad": {"sad": 1}},
        ),
        (
            "p.csv",
            PAIRS,
            "header",
            {"category_column": "header"},
            {"joy": {"sad": 1}, "happy": {"sad": 1}},
        ),
        (
            "j.csv",
            "happy\nglad\n",
            "--term-column",
            {"term_column": 1},
            {"j": {"happy": 1, "glad": 1}},
        ),
        ("l.csv", LISTS, "line 2.*`terms`", {"term_column": "term"}, {"joy": {"happy, glad": 1}}),
        (
            "w.json",
            BY_WORD,
            "--term-column keys",
            {"term_column": "keys"},
            {"joy": {"glad": 1, "merry": 1}, "good": {"glad": 1, "fine": 1}},
        ),
    ],
)
def test_ambiguous_file_names_option_that_resolves_it(name, text, message, options, expected):
    with pytest.raises(LexiconError, match=message):
        load_terms(name, text)
    assert load_terms(name, text, **options) == expected


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.csv", "category,term,weight\na,x,1\na,y,n/a\n", {}, "line 3: .*'n/a' is not a number"),
        ("a.csv", "id,text\n1,I was glad\n2,So tired\n", {}, "table of texts"),
        (
            "a.csv",
            "who,q1,age\nann,It was a long day.,31\nbo,We all went out.,40\n",
            {},
            "table of texts",
        ),
        (
            "a.csv",
            "sentence,label\nIt was a long day.,0\nWe all went out.,1\n",
            {},
            "table of texts",
        ),
        ("a.csv", "froh,0.5,frohe,froher\ngut,0.3\nnett,0.2,nette\n", {}, "--weight-column"),
        ("a.tff", "type=weaksubj word1=grim\n", {}, "line 1: .*priorpolarity"),
        ("a.txt", NORMS, {"weight_column": "Mean"}, "matches no columns.*'Conc.M'"),
        ("a.txt", NORMS, {"weight_column": 1, "term_column": 1}, "must all differ"),
        ("a.txt", VAD, {"term_column": 1}, "--weight-column"),
        ("a.dic", "%\n1\ta\n%\nx\t1\n", {"term_column": 1}, "not a table"),
    ],
)
def test_invalid_file_or_option_raises(name, text, options, message):
    with pytest.raises(LexiconError, match=message):
        load_terms(name, text, **options)


columns = st.none() | st.sampled_from([0, 1, 2, 3, "word", "header", "keys"])


@settings(max_examples=100)
@given(
    st.sampled_from(VALID_FILES),
    st.integers(0, 60),
    st.text('\n\t ,;"|#[1.-', max_size=4),
    st.just({}) | st.fixed_dictionaries({"term_column": columns, "weight_column": columns}),
)
def test_damaged_file_gives_lexicon_or_lexicon_error(file, offset, insertion, options):
    name, text, _ = file
    with contextlib.suppress(LexiconError):
        assert load_terms(name, text[:offset] + insertion + text[offset + 1 :], **options)
