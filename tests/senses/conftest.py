import pytest

from lexprism.senses import corpora, supplement, wordnet
from lexprism.senses.wordnet import WordNet, find_wordnet

# An invented WordNet: file, field, headwords, gloss, tag count, and the row of the hypernym.
SYNSETS = [
    ("noun", 5, "fish", "an animal that swims in lakes and seas", 9, None),
    ("noun", 5, "bass sea_bass", 'a spiny fish of lakes; "he hooked a bass"', 1, 0),
    ("noun", 6, "bass", 'a guitar that plays low notes; "she plays bass in a band"', 1, None),
    ("noun", 5, "mouse", "a small rodent", 3, None),
    ("noun", 6, "saw", "a toothed tool for cutting wood", 1, None),
    ("noun", 13, "cream", "the fat of milk", 2, None),
    ("noun", 13, "ice_cream", "a frozen dessert", 2, None),
    ("noun", 13, "cafe", "a small restaurant", 1, None),
    ("noun", 15, "Turkey", "a country between Europe and Asia", 1, None),
    ("noun", 5, "turkey", "a large farm bird", 1, None),
    ("noun", 9, "IT", "the technology of computers", 0, None),
    ("verb", 39, "see", 'perceive with the eyes; "I saw a star"', 20, None),
    ("verb", 38, "turn", 'move around an axis; "the wheel turned"', 9, None),
    ("verb", 35, "turn_off switch_off", 'stop a machine; "switch the lamp off"', 3, None),
    ("verb", 35, "put", "set in a place", 9, None),
    ("verb", 29, "put_on", "dress in", 3, None),
    ("verb", 31, "make_up_one's_mind", "decide", 1, None),
    ("verb", 38, "walk", "go on foot", 9, None),
    ("adj", 0, "well-known famous(p)", "known to many", 2, None),
    ("adj", 0, "cool", 'fairly cold; "a cooler day"', 4, None),
    ("adv", 2, "well", "in a good way", 5, None),
]
IRREGULAR = {"noun": "mice mouse\n", "verb": "saw see\nmade make\n", "adj": "", "adv": ""}
SUPPLEMENT = """# A comment.
mouse | n | a handheld pointing device for a computer | Click the left [mouse] button.
vlog, video blog | v | post a diary as online videos | She is [vlogging] her trip.
lol | i | an expression of amusement | that was funny [lol]
"""
SEMCOR = """<contextfile><s snum="1">
<punc>``</punc>
<wf cmd="done" rdf="person" lemma="fish" lexsn="1:05:00::" pn="person">Mr._Pike</wf>
<wf cmd="ignore" pos="POS">'s</wf>
<wf cmd="done" lemma="bass" wnsn="1" lexsn="1:05:00::">bass</wf>
<wf cmd="done" lemma="swim" wnsn="1" lexsn="2:38:00::">swam</wf>
<punc>&amp;</punc>
<wf cmd="done" lemma="turn_off" wnsn="1" lexsn="2:35:00::">turned_off</wf>
<punc>''</punc>
<punc>.</punc>
</s><s snum="2">
<wf cmd="ignore">The</wf>
<wf cmd="done" lemma="bass" wnsn="1;2" lexsn="1:05:00::;1:06:00::">bass</wf>
</s></contextfile>"""


@pytest.fixture
def no_corpora(tmp_path, monkeypatch):
    """A machine without WordNet or SemCor. Returns NLTK's empty corpus directory."""
    monkeypatch.setattr(corpora, "list_nltk_directories", lambda: [tmp_path / "nltk_data"])
    monkeypatch.setattr(wordnet, "SYSTEM_DIRECTORIES", ())
    directory = tmp_path / "nltk_data" / "corpora"
    directory.mkdir(parents=True)
    return directory


@pytest.fixture
def tiny_wordnet(no_corpora):
    """The invented WordNet, installed."""
    directory = no_corpora / "wordnet"
    directory.mkdir()
    data = dict.fromkeys(IRREGULAR, "  1 An invented WordNet 3.0 for tests\n")
    index, seen = [], []
    for offset, (name, field, words, gloss, count, hypernym) in enumerate(SYNSETS):
        pos_index = list(IRREGULAR).index(name)
        headwords = "".join(f" {word} 0" for word in words.split())
        pointers = "000" if hypernym is None else f"001 @ {hypernym:08} n 0000"
        header = f"{offset:08} {field:02} {'nvar'[pos_index]} {len(words.split()):02x}"
        data[name] += f"{header}{headwords} {pointers} | {gloss}  \n"
        for word in words.lower().replace("(p)", "").split():
            seen.append((word, pos_index))
            key = f"{word}%{pos_index + 1}:{field:02}:00::"
            index.append(f"{key} {offset:08} {seen.count((word, pos_index))} {count}\n")
    for name in IRREGULAR:
        (directory / f"data.{name}").write_text(data[name])
        (directory / f"{name}.exc").write_text(IRREGULAR[name])
    (directory / "index.sense").write_text("".join(sorted(index)))
    return wordnet.load_wordnet()


@pytest.fixture
def tiny_dictionary(tiny_wordnet, tmp_path, monkeypatch):
    """The invented WordNet with an invented supplement, installed as the default dictionary."""
    (tmp_path / "supplement").mkdir()
    (tmp_path / "supplement" / "online.txt").write_text(SUPPLEMENT)
    monkeypatch.setattr(supplement, "SUPPLEMENT_DIRECTORY", tmp_path / "supplement")
    return supplement.load_dictionary()


@pytest.fixture
def tiny_semcor(tiny_wordnet, no_corpora):
    """Two invented tagged sentences, installed as SemCor."""
    directory = no_corpora / "semcor"
    (directory / "brown1" / "tagfiles").mkdir(parents=True)
    (directory / "brown1" / "tagfiles" / "br-a01.xml").write_text(SEMCOR)
    return directory


@pytest.fixture(scope="session")
def real_wordnet():
    if (source := find_wordnet()) is None:
        pytest.skip("WordNet is not installed")
    return WordNet(source)
