import shutil
import warnings
import zipfile

import pytest

from lexprism.errors import InputError, LexprismWarning
from lexprism.senses.wordnet import WordNet


def write_archive(directory, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w") as archive:
        for file in directory.iterdir():
            archive.write(file, f"wordnet/{file.name}")
    return target


def test_entry_has_all_fields(tiny_wordnet):
    fish, guitar = tiny_wordnet.senses("Bass")
    assert (fish.key, fish.pos, fish.number, fish.count) == ("bass%1:05:00::", "noun", 1, 1)
    assert (fish.definition, fish.examples) == ("a spiny fish of lakes", ("he hooked a bass",))
    assert fish.synonyms == ("bass", "sea bass")
    assert tiny_wordnet.get_sense("bass%1:06:00::") == guitar
    [(symbol, hypernym)] = tiny_wordnet.get_pointers(fish.synset)
    assert (symbol, tiny_wordnet.get_headwords(hypernym)) == ("@", ("fish",))
    assert [sense.lemma for sense in tiny_wordnet.senses("turkey")] == ["Turkey", "turkey"]
    assert tiny_wordnet.senses("famous")[0].lemma == "famous"


def test_examples_become_tagged_uses(tiny_wordnet):
    uses = {(use.sense.lemma, use.word) for use in tiny_wordnet.iter_tagged_uses()}
    assert uses == {
        ("bass", "bass"),
        ("see", "saw"),
        ("turn", "turned"),
        ("switch off", "switch the lamp off"),
        ("cool", "cooler"),
    }


def test_zip_archive_gives_same_senses(tiny_wordnet, tmp_path):
    archive = write_archive(tiny_wordnet.source, tmp_path / "wordnet.zip")
    assert WordNet(archive).list_senses() == tiny_wordnet.list_senses()


def test_modified_copy_is_reindexed(tiny_wordnet):
    nouns = tiny_wordnet.source / "data.noun"
    nouns.write_text(nouns.read_text().replace("small rodent", "pointer"))
    assert WordNet(tiny_wordnet.source).senses("mouse")[0].definition == "a pointer"


def test_corrupt_index_is_rebuilt(tiny_wordnet, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path / "cache"))
    WordNet(tiny_wordnet.source)
    [index] = (tmp_path / "cache").rglob("*.sqlite")
    for damaged in (index.read_bytes()[:9000], b""):
        index.write_bytes(damaged)
        with pytest.warns(LexprismWarning, match=r"damaged|corrupt"):
            assert WordNet(tiny_wordnet.source).senses("mouse")


def test_truncated_archive_and_other_version_are_rejected(tiny_wordnet, tmp_path):
    (tmp_path / "wordnet.zip").write_bytes(b"PK half a download")
    with pytest.raises(InputError, match=r"wordnet\.zip is not a complete copy"):
        WordNet(tmp_path / "wordnet.zip")
    nouns = tiny_wordnet.source / "data.noun"
    nouns.write_text(nouns.read_text().replace("3.0", "3.1"))
    with pytest.raises(InputError, match=r"not version 3\.0"):
        WordNet(tiny_wordnet.source)


def test_parser_agrees_with_nltk(real_wordnet, tmp_path, monkeypatch):
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    directory = tmp_path / "wordnet"
    if real_wordnet.source.is_dir():
        shutil.copytree(real_wordnet.source, directory)
    else:
        shutil.unpack_archive(real_wordnet.source, tmp_path)
    # Debian's copy lacks this file, whose names the test does not use.
    (directory / "lexnames").write_text("".join(f"{n:02}\tfile{n}\t1\n" for n in range(45)))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda *_: None)
    with warnings.catch_warnings(action="ignore"):
        oracle = WordNetCorpusReader(str(directory), None)

    senses = real_wordnet.list_senses()
    assert len(senses) > 206_900
    for sense in senses[::499]:
        synset = oracle.synset_from_pos_and_offset(
            "nvar"[sense.synset // 10**8], sense.synset % 10**8
        )
        assert sense.key in [lemma.key() for lemma in synset.lemmas()]
        assert sense.synonyms == tuple(name.replace("_", " ") for name in synset.lemma_names())
        assert sense.definition.split()[0] in synset.definition()
        assert sense.examples == tuple(map(str.strip, synset.examples()))
    for word in ("caught", "geese", "leaves", "better", "axes", "running", "churches", "saw"):
        forms = real_wordnet.get_base_forms(word)
        offsets = {sense.synset % 10**8 for form in forms for sense in real_wordnet.senses(*form)}
        assert offsets == {synset.offset() for synset in oracle.synsets(word)}
