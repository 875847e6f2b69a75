import pytest

from lexprism.errors import InputError, LexprismWarning
from lexprism.senses.xsense.triples import Triple, read_triples

CAFE = Triple("café", "Two Cafés shut; one opened.", 4, 9, "a small restaurant; a bar")


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", "café ; {0} ; {1}\n", "utf-8"),
        ("a.txt", "\r\nCafé  ; {0}  ; {1} \r\n\r\n", "utf-16"),
        ("a.txt", "cafe\u0301 ; {0} ; {1};\n", "utf-8"),
        ("a.csv", "word,sentence,definition\ncafé,{0},{1}\n,,\n", "utf-8-sig"),
        ("a.tsv", "Definition\tid\tContext\tWord\n{1}\t7\t{0}\tcafé\n", "cp1252"),
    ],
)
def test_file_variants_give_same_triple(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.format(CAFE.sentence, CAFE.definition).encode(encoding))
    assert read_triples([tmp_path / name, tmp_path / name]) == [CAFE]


def test_invalid_lines_are_counted_and_located(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("bass;a bass;a fish\nbass ; a ; bass ; a fish\nbass ; a bassoon ; a fish\n")
    with pytest.warns(LexprismWarning, match=r"1 with not exactly .* line 2.*not in its .* line 3"):
        assert read_triples([path]) == [Triple("bass", "a bass", 2, 6, "a fish")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "no usable lines"),
        ("a.txt", "just prose\n", "first is line 1"),
        ("a.csv", "word,sentence\nbass,a bass\n", "a.csv: There is no column 'definition'"),
    ],
)
def test_file_without_triples_is_rejected(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_triples([tmp_path / name])


def test_unknown_source_lists_built_in_names():
    with pytest.raises(InputError, match="wordnet, semcor"):
        read_triples(["wordnt"])


def test_built_in_sources_cover_definitions_and_supplement(tiny_dictionary):
    entries = read_triples(["definitions"])
    assert all(triple.is_entry for triple in entries)
    senses = tiny_dictionary.wordnet.list_senses() + tiny_dictionary.list_supplement_senses()
    assert {triple.definition for triple in entries} == {sense.definition for sense in senses}
    assert read_triples(["supplement"])[1][:4] == ("vlog", "She is vlogging her trip.", 7, 15)
