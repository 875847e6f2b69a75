import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism import Lexicon, LexprismError, LexprismWarning, Scorer
from lexprism.lexicon import Category, CodedSample
from lexprism.scoring import METHODS

LEXICON = {"drinks": ["tea", "coffee"], "weather": ["rain", "storm*", "cold snap"]}
TEXTS = ["Tea in the rain.", "A storm is coming. Coffee?", "Nothing much"]


@pytest.fixture(params=METHODS)
def scorer(request, small_model):
    return Scorer(LEXICON, model=small_model, method=request.param)


def test_missing_texts_keep_their_rows(scorer):
    frame = scorer.score(["hi there", None, "", float("nan"), "   "])
    assert frame.columns == ["word_count", "drinks", "weather"]
    assert frame["word_count"].to_list() == [2, None, None, None, None]
    assert frame.null_count().row(0) == (4, 4, 4)


def test_pandas_keeps_its_index(scorer):
    frame = scorer.score(pd.Series(TEXTS, index=[0, 2, 7]))
    assert frame.index.tolist() == [0, 2, 7]
    assert frame.to_numpy() == pytest.approx(scorer.score(pl.Series(TEXTS)).to_numpy())


def test_no_texts_and_a_bare_string(scorer):
    assert scorer.score([]).shape == (0, 3)
    assert scorer.score("over the moon")["word_count"].to_list() == [3]


def test_a_score_does_not_depend_on_the_other_texts(scorer):
    together = scorer.score_array(TEXTS[::-1] * 3)
    for row, text in enumerate(TEXTS[::-1]):
        fresh = Scorer(**vars(scorer.settings))
        assert fresh.score_array(text)[0] == pytest.approx(together[row], abs=1e-4)


def test_how_a_text_was_saved_makes_no_difference(scorer):
    plain, saved = scorer.score_array(["Café tea.\nRain", "Cafe\u0301 tea.\r\nRain "])
    assert plain == pytest.approx(saved, abs=1e-5)


def test_by_sentence(scorer):
    frame = scorer.replace(by="sentence").score(pd.Series([TEXTS[1], None], index=["a", "b"]))
    assert frame.index.tolist() == ["a", "a", "b"]
    assert frame[["row", "segment"]].to_numpy().tolist() == [[1, 1], [1, 2], [2, 1]]
    assert frame["drinks"].iloc[1] == pytest.approx(scorer.score_array("Coffee?")[0, 0], abs=1e-4)


def test_picking_categories_changes_no_score(scorer):
    picked = Scorer(**vars(scorer.settings) | {"exclude": "drinks"})
    assert picked.categories == ("weather",)
    assert picked.score_array(TEXTS)[:, 0] == pytest.approx(
        scorer.score_array(TEXTS)[:, 1], abs=1e-4
    )


def test_saving_and_pickling_keep_the_scores(scorer, tmp_path):
    expected = scorer.score_array(TEXTS)
    scorer.save(tmp_path / "scorer")
    pickled = pickle.dumps(scorer)
    assert len(pickled) < 50_000
    for copy in (Scorer.load(tmp_path / "scorer"), pickle.loads(pickled)):
        assert copy.score_array(TEXTS) == pytest.approx(expected, abs=1e-5)
        assert copy.fingerprint == scorer.fingerprint


def test_a_scorer_saved_in_format_1_opens():
    scorer = Scorer.load(Path(__file__).parents[1] / "fixtures" / "scorer-format-1")
    expected = pl.read_csv(Path(__file__).parents[1] / "fixtures" / "scorer-format-1.csv")
    found = scorer.score_array(expected["text"])
    assert found == pytest.approx(expected[list(scorer.categories)].to_numpy(), abs=0.2)


def test_saved_anchors_refuse_another_encoder(small_model, tiny_model, tmp_path):
    Scorer(LEXICON, model=small_model).save(tmp_path / "scorer")
    with pytest.raises(LexprismError, match="not the model"):
        Scorer.load(tmp_path / "scorer", model=tiny_model).score("tea")


@pytest.mark.parametrize("method", ["contrast", "cosine"])
@pytest.mark.parametrize("term", ["cocoa", "storms", "coff*", "the rain"])
def test_an_edit_scores_as_a_fresh_scorer_does(small_model, method, term):
    first = Scorer(LEXICON, model=small_model, method=method)
    first.score("tea")
    edited = first.lexicon.add_terms("drinks", term).add_category("pets", ["dog"])
    fresh = Scorer(edited, model=small_model, method=method)
    found = first.replace(lexicon=edited).score_array(TEXTS)
    assert found == pytest.approx(fresh.score_array(TEXTS), abs=1e-3)


def test_the_fingerprint_covers_every_setting(small_model, tiny_model):
    base = Scorer(LEXICON, model=small_model, method="cosine")
    changes = [
        {"lexicon": {"drinks": ["tea"]}},
        {"model": tiny_model},
        {"method": "contrast"},
        {"reference": TEXTS},
        {"reference": TEXTS[:2]},
        {"centroids": 2},
        {"by": "sentence"},
        {"categories": ["drinks"]},
    ]
    prints = {base.fingerprint, *(base.replace(**change).fingerprint for change in changes)}
    assert len(prints) == len(changes) + 1


def test_repeated_texts_are_encoded_once(tiny_model, monkeypatch):
    scorer = Scorer(LEXICON, model=tiny_model, method="cosine")
    scorer.score("warm up")
    seen, embed = [], scorer.encoder.embed_windows
    monkeypatch.setattr(scorer.encoder, "embed_windows", lambda w: (seen.extend(w), embed(w))[1])
    scorer.score(TEXTS * 3000)
    assert len(seen) == len(TEXTS)


@pytest.mark.parametrize("method", ["contrast", "cosine"])
def test_nothing_of_the_users_texts_reaches_the_cache(tiny_model, method, tmp_path, monkeypatch):
    def entries():
        return {path for path in tmp_path.rglob("*") if path.is_file()}

    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path))
    Scorer(LEXICON, model=tiny_model, method=method).score("warm up")
    before = entries()
    with pytest.warns(LexprismWarning):
        Scorer(LEXICON, model=tiny_model, method=method, reference=TEXTS).score(TEXTS)
    Scorer({"quoted": {"sentences": TEXTS}}, model=tiny_model, method=method).explain(TEXTS[0])
    assert entries() == before


def test_grammatical_categories_are_only_counted(small_model):
    lexicon = Lexicon(
        [Category("article", {"the": 1}, grammatical=True), Category("a", {"tea": 1})]
    )
    assert Scorer(lexicon, method="count").categories == ("article", "a")
    with pytest.warns(LexprismWarning, match="article"):
        assert Scorer(lexicon, model=small_model).categories == ("a",)


@pytest.mark.parametrize("texts", [["Estoy muy feliz con mi trabajo"], ["我今天很高兴"]])
def test_another_language_names_the_multilingual_model(small_model, texts):
    with pytest.warns(LexprismWarning, match="paraphrase-multilingual-MiniLM-L12-v2"):
        Scorer(LEXICON, model=small_model).score(texts)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "cosin"}, "Did you mean 'cosine'"),
        ({"precision": "quick"}, "'fast' or 'exact'"),
        ({"centroids": 0}, "1 or more"),
        ({"centroids": 2}, "no use for centroids"),
        ({"method": "count", "reference": ["a"]}, "no use for reference"),
        ({"by": "page"}, "'sentence'"),
    ],
)
def test_bad_settings_are_refused_at_once(settings, message):
    with pytest.raises(LexprismError, match=message):
        Scorer(**settings)


def test_making_a_scorer_loads_nothing():
    scorer = Scorer("no-such.dic", model="./no-such-model")
    with pytest.raises(LexprismError, match=r"no-such\.dic"):
        scorer.score("tea")


@given(st.lists(st.text(max_size=40), max_size=4))
def test_any_text_gets_finite_scores_or_a_missing_row(tiny_model, texts):
    scores = Scorer(LEXICON, model=tiny_model).score_array(texts)
    assert np.isfinite(scores).all(axis=1).tolist() == [bool(text.strip()) for text in texts]


@pytest.mark.filterwarnings("ignore::lexprism.LexprismWarning")
def test_saved_and_pickled_scorers_hold_no_labelled_or_reference_texts(small_model, tmp_path):
    coded = CodedSample(("Secret tea", "Secret rain"), {"drinks": (1, 0)})
    scorer = Scorer(Lexicon(LEXICON, coded=[coded]), model=small_model, reference=["Secret diary"])
    pickled = pickle.dumps(scorer)
    scorer.save(tmp_path / "scorer")
    saved = b"".join(path.read_bytes() for path in (tmp_path / "scorer").iterdir())
    assert b"Secret" not in saved + pickled
    for copy in (Scorer.load(tmp_path / "scorer"), pickle.loads(pickled)):
        assert copy.score_array(TEXTS) == pytest.approx(scorer.score_array(TEXTS), abs=1e-5)


def test_a_replaced_vectors_file_is_refused(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("tea 1 0\ncoffee 1 1\nthe 0 1\n")
    Scorer(LEXICON, method="soft", vectors=path).save(tmp_path / "scorer")
    path.write_text("tea 0 1\ncoffee 1 1\nthe 1 0\n")
    with pytest.raises(LexprismError, match="not the vectors file"):
        Scorer.load(tmp_path / "scorer").score("tea")
