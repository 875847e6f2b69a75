import itertools
import json
import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import Ridge

from lexprism import ScoredCorpus, Scorer, score_corpus
from lexprism.analysis import sample, train, validate
from lexprism.analysis.constructs.corpus_labels import read_validation_labels
from lexprism.analysis.constructs.ridge import _PENALTY, fit_ridge, select_informative_rows
from lexprism.encoders import l2_normalize
from lexprism.errors import InputError, LexprismWarning
from lexprism.scoring.background import load_background_texts

ACTIONS = ["call the bank", "see a doctor", "sell the car", "clean the flat", "read the letter"]
ACTIONS += ["walk to work", "skip lunch", "visit the farm", "paint the fence", "join the choir"]
TEMPLATES = {
    "Maybe you should {} {}.": 1,
    "Why not {} {}?": 1,
    "I will {} {}.": 0,
    "They {} {}.": 0,
}
FRAME = pl.DataFrame(
    [
        (template.format(action, time), label)
        for action, time, (template, label) in itertools.product(
            ACTIONS, ["soon", "on Friday", "again"], TEMPLATES.items()
        )
    ],
    ["text", "advice"],
    orient="row",
)
LEXICON = {"advice": ["guidance", "counsel"], "money": ["cash", "bank"]}


@pytest.fixture(scope="module")
def scorer(small_model):
    return Scorer(LEXICON, model=small_model)


@pytest.fixture(scope="module")
def training(scorer):
    return train(FRAME[:60], scorer)


@pytest.fixture(scope="module")
def scored(scorer):
    return score_corpus(FRAME["text"].to_list(), scorer, keep_embeddings=True)


def test_training_generalizes_and_leaves_other_categories_unchanged(scorer, training):
    result = validate(FRAME[60:], training.scorer, methods="contrast", against=scorer)
    assert result.rows[0].value > 0.95
    assert result.differences[0].difference > 0
    (row,) = training.rows
    before = validate(FRAME[:60], scorer, methods="contrast").rows[0].value
    assert (row.n, row.before) == (60, pytest.approx(before))
    assert row.gain == pytest.approx(row.after - row.before)
    texts = FRAME["text"][:5]
    assert training.scorer.score(texts)["money"].to_numpy() == pytest.approx(
        scorer.score(texts)["money"].to_numpy(), abs=1e-5
    )
    assert json.loads(json.dumps(training.to_dict(), allow_nan=False))["rows"][0]["n"] == 60
    assert "cross-validated" in training._repr_html_()


@pytest.mark.parametrize("settings", [{}, {"method": "cosine", "centroids": 2}])
def test_trained_scores_equal_the_ridge_predictions(scorer, settings):
    scorer, frame = scorer.replace(**settings), FRAME.rename({"advice": "money"})
    before, embeddings = scorer.score_array(FRAME["text"])[:, 1], scorer.embed(FRAME["text"])
    vectors = l2_normalize(embeddings.vectors)
    expected = fit_ridge(before, vectors, frame["money"].to_numpy()).predict(before, vectors)
    actual = train(frame, scorer).scorer.score_array(FRAME["text"])[:, 1]  # "bank" is a term hit
    assert np.corrcoef(actual, expected)[0, 1] > 0.99999


@pytest.mark.parametrize("text_count", [20, 200])
def test_ridge_matches_scikit_learn(text_count):
    rng = np.random.default_rng(0)
    embeddings, scores = rng.normal(size=(text_count, 50)), rng.normal(size=text_count)
    labels = scores + embeddings[:, 0] + rng.normal(size=text_count)
    fit = fit_ridge(scores, embeddings, labels)
    expected = Ridge(_PENALTY * embeddings.var(axis=0).sum())
    expected.fit(embeddings, labels / labels.std() - fit.factor * scores)
    assert fit.vector == pytest.approx(expected.coef_)


def test_informative_rows_match_an_exhaustive_greedy_search():
    inputs = np.random.default_rng(0).normal(size=(30, 8))
    inputs, expected = inputs - inputs.mean(axis=0), []
    prior = _PENALTY * inputs.var(axis=0).sum() * np.eye(8)

    def compute_variance(row):
        design = inputs[[*expected, row]]
        return np.trace(inputs @ np.linalg.inv(prior + design.T @ design) @ inputs.T)

    for _ in range(12):
        expected.append(min(set(range(30)) - set(expected), key=compute_variance))
    assert select_informative_rows(inputs, 12).tolist() == expected


def test_trained_scores_keep_the_scale_of_the_background(training):
    scores = training.scorer.score(load_background_texts()[::8])["advice"]
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1), abs=0.3)


def test_saved_scorer_holds_no_texts_and_refuses_its_training_texts(training, tmp_path):
    training.scorer.save(tmp_path / "first")
    Scorer.load(tmp_path / "first").save(tmp_path / "second")
    assert all(b"doctor" not in path.read_bytes() for path in (tmp_path / "second").iterdir())
    loaded = Scorer.load(tmp_path / "second")
    assert loaded.score(FRAME["text"][:5]).equals(training.scorer.score(FRAME["text"][:5]))
    with pytest.warns(LexprismWarning, match="advice_input"):
        score_corpus(FRAME[:60], loaded).save(tmp_path / "scores.parquet")
    for arguments in [
        (FRAME[:60], pickle.loads(pickle.dumps(loaded))),
        (tmp_path / "scores.parquet",),
    ]:
        with pytest.raises(InputError, match="60 of the labelled texts trained"):
            validate(*arguments)
    with pytest.warns(LexprismWarning, match="60 of the labelled texts trained"):
        assert validate(FRAME, loaded, methods="contrast").rows[0].n == 60


def test_random_labels_stay_at_chance_with_repeated_texts(scorer):
    rng = np.random.default_rng(0)
    aucs = []
    for _ in range(5):
        frame = FRAME.with_columns(advice=rng.integers(2, size=len(FRAME)))
        aucs.append(train(pl.concat([frame] * 3), scorer).rows[0].after)
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.1)


def test_folds_keep_a_writer_together(scorer):
    rng, writers, gaps = np.random.default_rng(0), np.arange(120) // 12, []
    for _ in range(4):  # each writer has one subject, and an arbitrary label
        frame = FRAME.with_columns(advice=rng.permutation(10)[writers] % 2, writer=writers)
        leaked = train(frame, scorer, independent=True).rows[0].after
        gaps.append(leaked - train(frame, scorer, cluster="writer").rows[0].after)
    assert np.mean(gaps) > 0.25


def test_retained_embeddings_are_not_encoded_again(scorer, scored, training, monkeypatch):
    monkeypatch.setattr(scorer.embedder, "embed", None)
    result = train(scored, labels={"advice": dict(enumerate(FRAME["advice"][:60]))})
    assert result.rows[0].after == pytest.approx(training.rows[0].after)


def test_correction_needs_labels_that_did_not_train_the_scorer(scored, tmp_path):
    def fill_sheet(result):
        return result.to_frame().with_columns(advice=FRAME["advice"].gather(list(result.indices)))

    first = fill_sheet(sample(scored, 40))
    score_corpus(scored, train(first, scored.get_scorer()).scorer).save(tmp_path / "scores.parquet")
    rescored = ScoredCorpus.load(tmp_path / "scores.parquet")
    with pytest.raises(InputError, match="trained on the texts of this sheet"):
        read_validation_labels(first, rescored)
    both = pl.concat([first, fill_sheet(sample(scored, 20, labeled=first))])
    probabilities = read_validation_labels(both, rescored)["advice"].probabilities
    assert probabilities[both["row"] - 1] == pytest.approx([1] * 40 + [20 / 80] * 20)


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (FRAME[:8], {}, "has 8 labels, and training needs 10"),
        (FRAME.with_columns(advice=0), {}, "the same label on all but 0"),
        (FRAME, {"method": "count"}, "cannot be trained"),
    ],
)
def test_untrainable_input_is_rejected(scorer, frame, settings, message):
    with pytest.raises(InputError, match=message):
        train(frame, scorer.replace(**settings))
