import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from lexprism import Scorer
from lexprism.analysis.models.readable import ReadableModel
from lexprism.errors import LexprismWarning
from lexprism.integrations import memory
from lexprism.integrations.sklearn import LexiconClassifier, LexiconRegressor, LexiconTransformer
from lexprism.scoring import embedder

LEXICON = {"pets": ["cat", "dog", "puppy"], "weather": ["rain", "snow", "wind"]}
TOPICS = ("Our kitten purred", "A storm blew in")
TEXTS = [f"{topic} at {hour} o'clock." for hour in range(15) for topic in TOPICS]
LABELS = np.array(["pet", "sky"] * 15)


@pytest.fixture
def encoded(monkeypatch):
    """Every text that reaches an encoder through a scorer."""
    memory.forget()
    seen, embed = [], embedder.embed_documents

    def record_texts(encoder, texts):
        seen.extend(texts)
        return embed(encoder, texts)

    monkeypatch.setattr(embedder, "embed_documents", record_texts)
    return seen


def test_the_transformer_gives_the_scorers_scores(small_model):
    texts = [*TEXTS[:4], None, TEXTS[0], "It snowed 😭. " * 100]
    transformer = LexiconTransformer(LEXICON, small_model).fit(texts)
    for _ in range(2):
        expected = Scorer(LEXICON, model=small_model).score_array(texts)
        np.testing.assert_allclose(transformer.transform(texts), expected, atol=1e-4)
    assert transformer.transform([]).shape == (0, 2)


def test_a_grid_search_encodes_each_text_once(small_model, encoded):
    pipeline = make_pipeline(LexiconTransformer(LEXICON, small_model), LogisticRegression())
    grid = {
        "lexicontransformer__lexicon": [LEXICON, {"animals": ["cat"], "sky": ["cloud"]}],
        "logisticregression__fit_intercept": [True, False],
    }
    assert (
        GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(TEXTS, LABELS).best_score_ == 1
    )
    scores = cross_val_score(LexiconClassifier(LEXICON, small_model), TEXTS, LABELS, cv=3)
    assert scores.tolist() == [1, 1, 1]
    assert sorted(text for text in encoded if text in TEXTS) == sorted(TEXTS)


@pytest.mark.parametrize("column", ["entry", ["entry"]])
def test_column_transformer_keeps_names_and_the_index(column):
    frame = pd.DataFrame({"entry": ["My cat", "Rain"], "age": [30, 40]}, index=[2, 7])
    parts = [("lex", LexiconTransformer(LEXICON, method="count"), column)]
    joined = ColumnTransformer(parts, remainder="passthrough").set_output(transform="pandas")
    assert joined.fit_transform(frame).to_dict("index") == {
        2: {"lex__pets": 50, "lex__weather": 0, "remainder__age": 30},
        7: {"lex__pets": 0, "lex__weather": 100, "remainder__age": 40},
    }


def test_polars_output():
    transformer = LexiconTransformer(LEXICON, method="count").set_output(transform="polars")
    assert transformer.fit_transform(pl.Series(["cat"])).to_dicts() == [{"pets": 100, "weather": 0}]


@pytest.mark.parametrize(
    ("estimator_class", "method"),
    [
        (LexiconTransformer, "transform"),
        (LexiconClassifier, "predict"),
        (LexiconRegressor, "predict"),
    ],
)
def test_clone_and_pickle(estimator_class, method, small_model):
    fitted = estimator_class(LEXICON, small_model).fit(TEXTS, np.arange(30) % 2)
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        getattr(clone(fitted), method)(TEXTS)
    pickled = pickle.dumps(fitted)
    assert len(pickled) < 100_000
    assert TEXTS[0].encode() not in pickled
    restored_output = getattr(pickle.loads(pickled), method)(TEXTS)
    np.testing.assert_allclose(restored_output, getattr(fitted, method)(TEXTS), atol=1e-5)


def test_the_regressor_is_the_readable_model(small_model):
    values = np.arange(30) % 2 + np.arange(30) / 100
    regressor = LexiconRegressor(LEXICON, small_model).fit(TEXTS, values)
    model = ReadableModel.fit(TEXTS, values, scorer=Scorer(LEXICON, model=small_model), refits=0)
    np.testing.assert_allclose(
        regressor.predict(TEXTS), model.predict(TEXTS)["prediction"], atol=1e-4
    )


def test_every_label_has_a_column_and_missing_values_warn(small_model):
    labels = np.array([*LABELS[:-2], "Pet", None], dtype=object)
    with pytest.warns(LexprismWarning, match="Excluded 1 rows"):
        classifier = LexiconClassifier(LEXICON, small_model).fit(TEXTS, labels)
    assert classifier.classes_.tolist() == ["Pet", "pet", "sky"]
    with pytest.warns(LexprismWarning, match="no text"):
        probabilities = classifier.predict_proba(["A storm is near", None])
    assert probabilities.sum(axis=1) == pytest.approx([1, 1])
    assert probabilities[0].argmax() == 2


def test_other_column_than_in_fit_is_rejected():
    frame = pd.DataFrame({"q1": ["My cat"], "q2": ["Rain"]})
    transformer = LexiconTransformer(LEXICON, method="count").fit(frame[["q1"]])
    assert transformer.feature_names_in_.tolist() == ["q1"]
    with pytest.raises(ValueError, match="feature names"):
        transformer.transform(frame[["q2"]])


@pytest.mark.parametrize("random_state", [np.random.RandomState(0), None])
def test_random_state_follows_the_convention(random_state):
    classifier = LexiconClassifier({"pets": ["kitten"]}, method="count", random_state=random_state)
    assert classifier.fit(TEXTS, LABELS).score(TEXTS, LABELS) == 1


def test_failed_fit_leaves_the_estimator_unfitted():
    classifier = LexiconClassifier({"pets": ["kitten"]}, method="count").fit(TEXTS, LABELS)
    with pytest.raises(ValueError, match="same scores"):
        classifier.fit(["Nothing"] * 30, LABELS)
    with pytest.raises(NotFittedError):
        classifier.predict(TEXTS)


def test_pickle_holds_no_reference_texts_and_can_be_refitted(tiny_model):
    reference = [f"confidential entry {n}" for n in range(60)]
    frame = pd.DataFrame({"entry": TEXTS})
    transformer = LexiconTransformer(LEXICON, tiny_model, reference=reference)
    fitted = ColumnTransformer([("scores", transformer, "entry")]).fit(frame)
    pickled = pickle.dumps(fitted)
    assert b"confidential" not in pickled
    assert transformer.reference == deepcopy(transformer).reference == reference
    memory.forget()
    restored = pickle.loads(pickled)
    for actual in (restored.transform(frame), clone(restored).fit_transform(frame)):
        np.testing.assert_allclose(actual, fitted.transform(frame), atol=1e-4)
    with pytest.raises(ValueError, match="holds no reference"):
        restored.set_params(scores__method="cosine").fit(frame)
