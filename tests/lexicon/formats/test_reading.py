import contextlib
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from lexprism.errors import InputError, LexiconError, LexprismWarning
from lexprism.lexicon import Category, Lexicon
from lexprism.tables import MemoryFile

FIXTURES = Path(__file__).parents[2] / "fixtures" / "dictionaries"
PETS = {"pets": {"cat": 1, "dog*": 1, "guinea pig": 1}, "NA": {"no": 1, "null": 1}}
XML = """<?xml version="1.0" encoding="UTF-8"?>
<dictionary><cnode name="Title"><cnode name="pets"><pnode name="cat"/><pnode name="dog*"/>
<pnode name="guinea pig"/></cnode>
<cnode name="NA"><pnode name="no"/><pnode name="null"/></cnode></cnode></dictionary>"""
LONG = "pets,cat\npets,dog*\npets,guinea pig\nNA,no\nNA,null\n"
EQUIVALENT_FILES = {
    "tabs.dic": "%\n01\tpets\n2\tNA\n%\ncat\t1\ndog*\t\t01\n\nguinea pig\t1\nno\t2\nnull\t02\n",
    "spaces.dic": "% \n1   pets\n2 NA\n%\t\ncat 1\ndog*   1\nguinea  pig 1\nno 2\nnull  2 2\n",
    "a.dicx": "DicTerm,pets,NA\ncat,X,\ndog*,x,0\nguinea pig,1,\nno,,X\nnull,,X\n",
    "a.CAT": "pets\n\tCAT (1)\n\tDOG* (1)\n\tGUINEA_PIG (1)\nNA\n\tNO (1)\n\tNULL (1)\n",
    "bare.cat": "pets\n  cat\n  dog*\n  guinea pig\nNA\n  no\n  null\n",
    "a.ykd": XML,
    "a.lcd": XML,
    "xml.cat": XML,
    "a.lc3": "+pets#FF0000\n cat \n dog*\n guinea pig\n+NA\n no\n null\n",
    "a.yml": "pets: [cat, dog*, guinea pig]\nNA:\n  - no\n  - null\n",
    "a.json": '{"pets": ["cat", "dog*", "guinea pig"], "NA": ["no", "null"]}',
    "long.csv": "category,term\n" + LONG,
    "headless.csv": LONG,
    "semicolons.csv": "sep=;\n Category ; TERM;;\n;;\n" + LONG.replace(",", "; "),
    "notes.tsv": "id\tWord\tcategory\n"
    + "".join(f"7\t{term}\t{name}\n" for name in PETS for term in PETS[name]),
    "lists.csv": 'category,words\npets,"cat, dog*, guinea pig"\nNA,no; null\n',
    "columns.csv": "pets,NA\ncat,no\ndog*,null\nguinea pig,\n",
    "marks.csv": "word,pets,NA\ncat,1,0\ndog*,1,0\nguinea pig,1,0\nno,0,1\nnull,0,1\n",
    "inquirer.csv": "Entry,Source,pets,NA\nCAT#1,H4,pets,\nCAT#_10,H4,,\nDOG*,H4,pets,\n"
    "GUINEA PIG,H4,pets,\nNO,H4,,NA\nNULL,H4,,NA\n",
    "comments.txt": "# Pets, by nobody\n;;;\ncategory,term\n" + LONG,
    "rows.empath": "pets\tcat\tdog*\t\tguinea pig\nNA\tno\tnull\n",
}


def load_text(name, text, **options):
    data = text.encode() if isinstance(text, str) else text
    return Lexicon.load(MemoryFile(name, data), **options)


def get_terms(lexicon):
    return {category.name: category.terms for category in lexicon}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EQUIVALENT_FILES)
@pytest.mark.parametrize(
    ("codec", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")]
)
def test_every_format_gives_the_same_lexicon(name, codec, newline):
    assert (
        get_terms(load_text(name, EQUIVALENT_FILES[name].replace("\n", newline).encode(codec)))
        == PETS
    )


def test_workbook_with_a_title(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Second draft")
        sheet = book.add_worksheet("Words")
        rows = [
            ["My words"],
            [],
            ["Term", "Category", "Weight"],
            [911, "help", 0.5],
            ["NA", "x", 2],
        ]
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
    with pytest.warns(LexprismWarning, match="line 3: the table starts here|only 'Words' is read"):
        assert get_terms(Lexicon.load(tmp_path / "a.xlsx")) == {
            "help": {"911": 0.5},
            "x": {"na": 2},
        }


def test_hierarchy_and_labels():
    lexicon = Lexicon.load(FIXTURES / "hierarchical.dic")
    assert [(c.name, c.label, c.parent) for c in lexicon] == [
        ("mood", "Mood Words", None),
        ("upbeat", "Upbeat Mood", "mood"),
        ("low", "Low Mood", "mood"),
        ("worry", "Worry", "low"),
        ("hedge", "Hedges", "other"),
    ]
    assert len(lexicon.terms) == 9
    assert {"24 7", "(:", "100%"} < set(lexicon.terms)
    outline = load_text("a.cat", "A\n\tB\n\t\tC\n\t\t\tX (1)\n\tD\n\t\tY (2)\n")
    assert [(c.name, c.parent, c.terms) for c in outline] == [
        ("C", "A.B", {"x": 1}),
        ("D", "A", {"y": 2}),
    ]


def test_weights_years_and_flags():
    def get_filled(name):
        lexicon = Lexicon.load(FIXTURES / name)
        assert "null" in lexicon.terms
        return len(lexicon), {name: terms for name, terms in get_terms(lexicon).items() if terms}

    assert get_filled("weighted.dicx")[1] == {
        "Calm": {"breeze": 1, "still water": 1.5, "null": 1},
        "Storm": {"gale*": 2, "still water": -0.5, "well, well": 1},
    }
    assert get_filled("lm_layout.csv") == (
        7,
        {"Negative": {"gloomy": 1}, "Positive": {"sunny": 1}, "Litigious": {"null": 1}},
    )
    good, bad = {"picnic": 1}, {"landslide": 1}
    assert get_filled("nrc_layout.tsv") == (
        10,
        {"fear": bad, "joy": good, "negative": bad, "positive": good},
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("term;category;weight\ntea;a;0,5\nice;a;-2\n", {"a": {"tea": 0.5, "ice": -2}}),
        ("tea\t3\nice\t-1\n", {"mine": {"tea": 3, "ice": -1}}),
        ("tea\ta\t1.0\ntea\tb\t0.0\n", {"a": {"tea": 1}, "b": {}}),
        ("```csv\njoy,fear\nx,y\n```\n", {"joy": {"x": 1}, "fear": {"y": 1}}),
        ("word\ntea\n", {"mine": {"tea": 1}}),
        ("Mine\ntea\n", {"Mine": {"tea": 1}}),
        ("category,term\nJoy,glad\njoy,'=)\n", {"Joy": {"glad": 1, "=)": 1}}),
        ("a\tx\nb\ty\tz\tw\n", {"a": {"x": 1}, "b": {"y": 1, "z": 1, "w": 1}}),
    ],
)
def test_other_tables(text, expected):
    assert get_terms(load_text("mine.csv", text)) == expected


def test_list_of_words_is_one_category():
    assert get_terms(load_text("drinks.txt", "tea\niced tea\n")) == {
        "drinks": {"tea": 1, "iced tea": 1}
    }


def test_categories_defined_by_sentences():
    lexicon = load_text(
        "a.csv", "Facets,Prototype Statements\nHope,I am hopeful\nHope,It will pass.\n"
    )
    assert lexicon.categories == (Category("Hope", sentences=("I am hopeful", "It will pass.")),)


def test_yaml_format_version_1():
    lexicon = Lexicon.load(FIXTURES / "format-1.yaml")
    assert lexicon["calm"] == Category(
        "calm",
        {"breeze": 1, "still water": 1.5, "no": -0.5},
        ("Not a leaf moved.",),
        ("The calm did not last.",),
        "The air is still.",
        Category("stormy", {"gale*": 1}),
        "Calm weather",
    )
    assert lexicon["mild"].conditions["fair"][0].before == ("weather",)
    assert lexicon["pronoun"].grammatical
    assert lexicon.coded[0].codes == {"calm": (1, 0), "mild": (0.5, 0)}


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_accents_in_any_usual_encoding(codec):
    text = (FIXTURES / "latin1.dic").read_bytes().decode("latin-1")
    assert get_terms(load_text("a.dic", text.encode(codec))) == {
        "ánimo": {"alegría": 1, "cariño*": 1}
    }


@pytest.mark.parametrize(
    ("saved", "named"),
    [("shift_jis", "shift_jis"), ("utf-8", "shift_jis"), ("utf-8", "utf-16"), ("utf-16", "cp1251")],
)
@pytest.mark.filterwarnings("ignore:a.cat is valid UTF-8")
def test_named_encoding_does_not_apply_to_unicode_file(saved, named):
    lexicon = load_text("a.cat", "A\n\tあ (1)\n".encode(saved), encoding=named)
    assert get_terms(lexicon) == {"A": {"あ": 1}}


def test_xml_declares_its_encoding():
    text = XML.replace("UTF-8", "ISO-8859-2").replace("cat", "kočka")
    assert "kočka" in load_text("a.ykd", text.encode("iso-8859-2")).terms


def test_liwc_word_classes_are_get_marked():
    def get_marked(*names):
        header = "".join(f"{number}\t{name}\n" for number, name in enumerate(names, 1))
        return [c.name for c in load_text("a.dic", f"%\n{header}%\nx\t1\n") if c.grammatical]

    assert get_marked("function", "ppron", "number", "posemo") == ["function", "ppron", "number"]
    assert get_marked("number", "article", "shapes") == []


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dic", "%\n1\ta\n%\nx\t1\t03\n", "a.dic, line 4: the category id 03 is undefined"),
        ("a.dic", "%\n1\ta\n%\nx\t1\ny\n", "line 5: a term has no category"),
        ("a.cat", "A\n\tX (1)\n\tODD\n", "line 3: a heading has nothing under it"),
        ("a.csv", "term,category,weight\nx,a,1\n_intercept,a,9\n", "line 3: a model's intercept"),
        ("a.csv", "term,category,weight\nx,a,1\nX,a,2\n", "line 3: .* the first is used"),
        ("a.csv", "category,term\na,x\nTotal,\n", "line 3: the term is empty"),
        ("a.csv", "My words,\nword,a\nx,1\n", "line 2: the table starts"),
        ("a.csv", "category,term\na,x\n,x\n", "line 3: .* taken from the row above"),
    ],
)
def test_warnings_name_line(name, text, message):
    with pytest.warns(LexprismWarning, match=message):
        assert list(get_terms(load_text(name, text)).values()) == [{"x": 1}]


ENTITY = '<?xml version="1.0"?>\n<!DOCTYPE d [<!ENTITY e "x">]><d><cnode name="&e;"/></d>'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dic", "tea\t1\n", "encrypted.*empath, psych and style"),
        ("a.dic", bytes(range(256)) * 4, "encrypted.*empath, psych and style"),
        ("a.dic", "%\n1\ta\n1\tb\n%\nx\t1\n", "a.dic, line 3: the id 1 is given to two"),
        ("a.dic", "%\n1\ta\n%\n\nx\tone\n", "line 5: 'one' is not a category id"),
        ("a.dicx", "DicTerm,a\nx,X\n,X\n", "line 3: a term is empty"),
        ("a.dicx", "DicTerm,a\n\nx,X\ny,maybe\n", "line 4: under 'a', 'maybe' is not a number"),
        ("a.dicx", "DicTerm,a\nx,inf\n", "line 2: the weight"),
        ("a.csv", "category,term\na,well, well\n", "line 2: there are more cells"),
        ("a.csv", 'category,term\na,"x\na,y\n', "line 2: a cell opens with a double quote"),
        ("a.csv", "category,term\n", "contains no terms"),
        ("a.csv", "category,weight\na,1\n", "line 1: no column is named term"),
        ("a.csv", "", "is empty"),
        ("a.cat", "X (1)\n", "line 1: a term has no category"),
        ("a.lc3", "\nx\n", "line 2: a term has no category"),
        ("a.ykd", "<d>\n<cnode name='a'>\n</d>", "line 3: this is not well-formed"),
        ("a.ykd", ENTITY, "line 2: XML entities are not expanded"),
        ("a.yaml", "a: !!python/object:decimal.Decimal {}", "line 1: .* needs quotes"),
        ("a.yaml", "a: [x]\nb: [*ing]", "line 2: a term that starts with \\* needs quotes"),
        ("a.yaml", "a: [x]\na: [y]", "line 2: the name 'a' occurs twice"),
        ("a.yaml", "a: [x]\nb: {tea: hot}", "line 2.*must be a number"),
        ("a.yaml", "[" * 10**4, "nesting"),
        ("a.yaml", "lexprism: 2\ncategories: {a: [x]}", "upgrade"),
        ("a.json", '{"a":\n[x]}', "line 2: this is not JSON"),
        ("a.json", "[" * 10**5, "nesting"),
        ("a.xlsx", "text", "not a workbook"),
        ("a.pdf", "text", "reads no .pdf"),
        ("a.csv", "a,x\n" * 2_100_000, "2,000,000 entries"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_cause_and_line(name, text, message):
    with pytest.raises(LexiconError, match=message):
        load_text(name, text)


def test_missing_file(tmp_path):
    with pytest.raises(LexiconError, match="Did you mean 'empath'"):
        Lexicon.load("empth")
    with pytest.raises(LexiconError, match="empath, psych and style"):
        Lexicon.load(tmp_path / "mine.dic")
    with pytest.raises(LexiconError, match="Cannot read"):
        Lexicon.load(tmp_path)


@pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")
@settings(max_examples=200)
@given(
    st.sampled_from(list(EQUIVALENT_FILES)),
    st.integers(0, 80),
    st.integers(0, 5),
    st.text('\n\t ,"%(<:[1*'),
)
def test_damaged_file_gives_valid_lexicon_or_input_error(name, offset, length, junk):
    with contextlib.suppress(InputError):
        lexicon = load_text(
            name, EQUIVALENT_FILES[name][:offset] + junk + EQUIVALENT_FILES[name][offset + length :]
        )
        assert Lexicon.from_dict(lexicon.to_dict()) == lexicon


def test_encoding_hint_does_not_garble_file_in_other_encoding():
    options = {"encoding": "shift_jis", "is_encoding_hint": True}
    assert "cariño*" in Lexicon.load(FIXTURES / "latin1.dic", **options).terms
    assert load_text("a.txt", "うれしい\n".encode("shift_jis"), **options).terms == ("うれしい",)
