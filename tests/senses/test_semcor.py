import zipfile
from xml.etree import ElementTree

from lexprism.senses.corpora import find_nltk_corpus
from lexprism.senses.semcor import FUNCTION_WORD, NAME, find_semcor, load_semcor
from lexprism.senses.wordnet import load_wordnet


def test_sentences_are_detokenized_and_names_have_no_sense(tiny_wordnet, tiny_semcor):
    uses = list(load_semcor().iter_tagged_uses(tiny_wordnet))
    assert uses[0].sentence == '"Mr. Pike\'s bass swam & turned off".'
    assert [(use.word, use.sense.key) for use in uses] == [
        ("bass", "bass%1:05:00::"),
        ("turned off", "turn_off%2:35:00::"),
        ("bass", "bass%1:05:00::"),
        ("bass", "bass%1:06:00::"),
    ]
    tags = {text[a:b]: tag for tag, text, a, b in load_semcor().read_tags("brown1/br-a01")}
    assert (tags["Mr. Pike"], tags["The"]) == (NAME, FUNCTION_WORD)


def test_parser_agrees_with_xml_parser(request):
    """Uses the real SemCor where it is installed, and otherwise the invented one."""
    source = find_nltk_corpus("semcor") or request.getfixturevalue("tiny_semcor")
    directory = source if source.is_dir() else zipfile.Path(source, "semcor/")
    markup = (directory / "brown1/tagfiles/br-a01.xml").read_text()
    wordnet = load_wordnet()
    expected = [
        (word.text.replace("_", " "), key)
        for word in ElementTree.fromstring(markup).iter("wf")
        for suffix in word.get("lexsn", "").replace("(a)", "").replace("(p)", "").split(";")
        if not word.get("rdf") and wordnet.get_sense(key := f"{word.get('lemma')}%{suffix}")
    ]
    tags = load_semcor().read_tags("brown1/br-a01")
    actual = [(text[start:end], tag) for tag, text, start, end in tags if wordnet.get_sense(tag)]
    assert actual == expected != []


def test_sample_alternates_between_senses(tiny_semcor):
    sample = load_semcor().sample_uses(["bass%1:05:00::", "bass%1:06:00::"], 2)
    assert [location.sentence for location in sample] == [1, 2]


def test_semcor_is_optional(no_corpora):
    assert find_semcor() is None
