"""The paper's Algorithm 1, against its formula on sentence-transformers' embeddings."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from lexprism import Lexicon, LexprismError, LexprismWarning, Scorer
from lexprism.encoders import load_encoder

TEXTS = ["I could murder a cup of tea.", "The storm took the roof off 😭", "What?"]
REFERENCE = [
    f"{who} drank {what}." for who in ("We", "She", "Nobody") for what in ("tea", "coffee")
]
REFERENCE += ["It looks like rain.", "The bus was late."]


@pytest.fixture(scope="module")
def encode(small_model):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(load_encoder(small_model).folder), device="cpu").encode


@pytest.fixture
def score(small_model):
    def run(lexicon, **settings):
        scorer = Scorer(lexicon, model=small_model, method="cosine", precision="exact", **settings)
        return scorer.score_array(TEXTS)

    return run


def formula(encode, *members):
    return cosine_similarity(encode(TEXTS), [encode(list(own)).mean(axis=0) for own in members])


def test_sentecon(encode, score):
    empath, names = Lexicon.load("empath"), ["weather", "alcohol"]
    expected = formula(encode, *(empath[name].terms for name in names))
    assert score("empath", categories=names) == pytest.approx(expected, abs=1e-5)


def test_sentecon_plus_falls_back_on_terms_and_says_so(encode, score, tmp_path):
    (tmp_path / "reference.txt").write_text("\n".join(REFERENCE))
    lexicon = {"drinks": ["tea", "coffee"], "weather": ["rain", "storm"]}
    expected = formula(encode, REFERENCE[:6], lexicon["weather"])
    for reference in (REFERENCE, tmp_path / "reference.txt", iter(REFERENCE)):
        with pytest.warns(LexprismWarning, match="term of weather,"):
            assert score(lexicon, reference=reference) == pytest.approx(expected, abs=1e-5)


def test_the_best_of_several_centroids_counts(encode, score):
    drinks, weather = ["tea", "teas", "teapot"], ["storm", "storms", "stormy"]
    found = score({"both": drinks + weather, "lone": ["rain"]}, centroids=2)
    assert found[:, 0] == pytest.approx(formula(encode, drinks, weather).max(axis=1), abs=1e-5)
    assert found[:, 1:] == pytest.approx(formula(encode, ["rain"]), abs=1e-5)


def test_centroids_of_a_reference(encode, score):
    groups = [["tea", "tea!", "tea!!"], ["storm.", "storm?"]]
    found = score({"both": ["tea", "storm"]}, centroids=2, reference=groups[0] + groups[1])
    assert found[:, 0] == pytest.approx(formula(encode, *groups).max(axis=1), abs=1e-5)


def test_weights_shape_the_anchor(encode, score):
    anchor = np.array([2, -1]) @ encode(["tea", "storm"])
    expected = cosine_similarity(encode(TEXTS), [anchor])
    assert score({"cosy": {"tea": 2, "storm": -1}}) == pytest.approx(expected, abs=1e-5)


def test_an_empty_reference_is_refused(score):
    with pytest.raises(LexprismError, match="no texts"):
        score({"drinks": ["tea"]}, reference=[None, " "])
