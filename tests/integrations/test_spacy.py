import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

import lexprism.integrations.spacy  # noqa: F401
from lexprism import Scorer

LEXICON = {"pets": ["cat", "dog"], "weather": ["rain", "snow"]}


def test_documents_and_sentences_get_the_scorers_scores(small_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("lexprism", config={"lexicon": LEXICON, "model": small_model, "sentences": True})
    doc, blank, empty = nlp.pipe(["Our kitten purred. A storm blew in.", " ", ""])
    parts = [doc, *doc.sents]
    expected = Scorer(LEXICON, model=small_model).score_array([part.text for part in parts])
    np.testing.assert_allclose([list(p._.lexprism.values()) for p in parts], expected, atol=1e-4)
    assert (len(parts), blank._.lexprism, empty._.lexprism) == (3, None, None)
    [again] = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    assert again._.lexprism == doc._.lexprism


def test_a_saved_pipeline_needs_no_lexicon_file(tmp_path):
    (tmp_path / "words.csv").write_text("category,term\npets,cat\n")
    nlp = spacy.blank("en")
    config = {"lexicon": str(tmp_path / "words.csv"), "method": "count"}
    nlp.add_pipe("lexprism", name="topics", config=config)
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "words.csv").unlink()
    assert spacy.load(tmp_path / "pipeline")("My cat")._.topics == {"pets": 50}


def test_the_entry_point_works_without_an_import_and_loads_nothing():
    code = (
        "import sys; sys.modules['torch'] = None; import spacy;"
        "spacy.blank('en').add_pipe('lexprism');"
        "print(sorted(m for m in sys.modules if m.startswith(('lexprism.', 'polars', 'onnx'))))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == "['lexprism.integrations', 'lexprism.integrations.spacy']"


def test_saved_or_pickled_pipeline_holds_no_reference_texts(tiny_model, tmp_path):
    reference = [f"confidential entry {n}" for n in range(60)]
    nlp = spacy.blank("en")
    config = {"lexicon": LEXICON, "model": tiny_model, "reference": reference}
    nlp.add_pipe("lexprism", config=config)
    nlp.to_disk(tmp_path)
    pickled = pickle.dumps(nlp)
    contents = [pickled, *(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())]
    assert not any(b"confidential" in content for content in contents)
    for restored in (pickle.loads(pickled), spacy.load(tmp_path)):
        assert restored("My cat")._.lexprism == pytest.approx(nlp("My cat")._.lexprism, abs=1e-4)


def test_overrides_on_load_are_applied_or_rejected(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("lexprism", config={"lexicon": LEXICON, "method": "count"})
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.lexprism.categories": ["pets"]})
    assert loaded("My cat")._.lexprism == {"pets": 50}
    with pytest.raises(ValueError, match="Cannot override method"):
        spacy.load(tmp_path, config={"components.lexprism.method": "cosine"})
