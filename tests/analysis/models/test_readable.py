import json
import shutil
import subprocess
import sys
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.special import expit, logit, softmax

from lexprism import Scorer, score_corpus
from lexprism.analysis.models.readable import ReadableModel
from lexprism.encoders.hub import PRIVATE_CACHE
from lexprism.errors import InputError, LexprismWarning, StorageError
from lexprism.views.model import render_model

FIXTURES = Path(__file__).parents[2] / "fixtures"
LEXICON = {"joy": ["glad"], "fear": ["afraid"], "pets": ["cat"], "unused": ["zeppelin"]}
COUNTER = Scorer(LEXICON, method="count")

random = np.random.default_rng(0)
COUNTS = random.integers(0, 4, size=(120, 3))
TEXTS = [
    f"day{row} "
    + "glad " * joy
    + "afraid " * fear
    + "cat " * pets
    + "so " * (9 - joy - fear - pets)
    for row, (joy, fear, pets) in enumerate(COUNTS)
]
MOOD = 2.0 * COUNTS[:, 0] - COUNTS[:, 1] + random.normal(size=120) * 0.3
TWO = np.where(MOOD > 1.5, "up", "down")
THREE = np.array(["glad", "afraid", "cat"])[(COUNTS + random.normal(size=(120, 3)) / 2).argmax(1)]


def fit_model(target, **options):
    return ReadableModel.fit(TEXTS, target, scorer=COUNTER, refits=5, **options)


def test_weights_recover_standardized_coefficients():
    weights = fit_model(MOOD).weights
    assert weights["category"].to_list() == ["joy", "fear", "pets"]
    expected = np.array([2, -1, 0]) * COUNTS.std(axis=0)
    assert weights["weight"].to_numpy() == pytest.approx(expected, abs=0.1)


def test_contributions_add_up_to_the_number():
    model = fit_model(MOOD)
    total = model.contributions(TEXTS).sum_horizontal().to_numpy()
    np.testing.assert_allclose(total, model.predict(TEXTS)["prediction"], atol=1e-12)


def test_contributions_add_up_to_the_log_odds_of_the_predicted_class():
    model = fit_model(TWO)
    probabilities = model.predict(TEXTS).select(pl.max_horizontal("^probability_.*$")).to_series()
    total = model.contributions(TEXTS).sum_horizontal().to_numpy()
    np.testing.assert_allclose(
        total[total < 15], logit(probabilities.to_numpy()[total < 15]), atol=1e-6
    )


def test_contributions_of_every_class_give_the_probabilities():
    model = fit_model(THREE)
    logits = [model.contributions(TEXTS, of=label).sum_horizontal() for label in model.classes]
    predicted = model.predict(TEXTS)
    assert predicted.columns[1:4] == ["probability_afraid", "probability_cat", "probability_glad"]
    np.testing.assert_allclose(softmax(np.array(logits).T, axis=1), predicted[:, 1:4], atol=1e-12)
    assert predicted["prediction"].to_list() == [model.classes[k] for k in np.argmax(logits, 0)]
    with pytest.raises(InputError, match="Did you mean 'glad'"):
        model.contributions(TEXTS, of="gladd")


def test_drivers_state_the_direction_of_a_score():
    rows = fit_model(TWO).predict(["glad glad glad so so so so so so", "so so so so"], top=1)
    assert rows["prediction"].to_list() == ["up", "down"]
    assert [driver.split(" +")[0] for driver in rows["drivers"]] == ["high joy", "low joy"]


@pytest.mark.parametrize("target", [MOOD, TWO, THREE])
def test_missing_texts_and_empty_input_keep_the_schema(target):
    model = fit_model(target)
    predicted = model.predict(["glad", None, " "])
    assert predicted[1:].null_count().row(0) == (2,) * predicted.width
    assert model.contributions([None]).row(0) == (None,) * 4
    assert model.predict([]).schema == predicted.schema


def test_pandas_keeps_its_index_and_labels_their_type():
    predicted = fit_model((TWO == "up") * 1).predict(
        pd.Series(["glad glad", "afraid"], index=[2, 7])
    )
    assert predicted["prediction"].to_dict() == {2: 1, 7: 0}


def test_rows_without_a_text_or_a_label_change_nothing():
    with pytest.warns(LexprismWarning, match="Left out 1 row"):
        model = ReadableModel.fit([None, "cat", *TEXTS], [9, None, *MOOD], scorer=COUNTER, refits=5)
    assert_frame_equal(model.weights, fit_model(MOOD).weights)


def test_precomputed_scores_give_the_same_model():
    for scores in (COUNTER.score(TEXTS), COUNTER.score_array(TEXTS)):
        model = ReadableModel.from_scores(scores, THREE, scorer=COUNTER, refits=5)
        assert_frame_equal(model.weights, fit_model(THREE).weights, abs_tol=1e-3)
    with pytest.raises(InputError, match="a row of 4 scores"):
        ReadableModel.from_scores(COUNTS, THREE, scorer=COUNTER)


def test_max_categories_applies_across_classes():
    assert fit_model(THREE, max_categories=2).weights["category"].n_unique() == 2
    with pytest.raises(InputError, match="1 or more"):
        fit_model(THREE, max_categories=0)


def test_the_summary_shows_the_baseline_and_escapes_labels():
    model = fit_model(
        np.where(TWO == "up", "<b>up", "down"), groups=pl.Series("person", COUNTS.sum(1))
    )
    assert "keeping each person together" in model.summary()
    assert "guessing the commonest class" in model.summary()
    assert "<b>up" not in model._repr_html_()
    assert json.loads(json.dumps(model.to_dict(), allow_nan=False))["classes"] == ["<b>up", "down"]


def test_a_moved_model_predicts_the_same_in_a_new_process(tmp_path, tiny_model):
    scorer = Scorer(LEXICON, model=tiny_model, reference=TEXTS)
    model = ReadableModel.fit(TEXTS, THREE, scorer=scorer, refits=2)
    model.save(tmp_path / "first")
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    code = (
        "import sys; from lexprism.analysis.models.readable import ReadableModel as M;"
        "print(M.load(sys.argv[1]).predict(sys.argv[2:]).write_json())"
    )
    output = subprocess.check_output([sys.executable, "-c", code, moved, *TEXTS[:5]], text=True)
    assert json.loads(output) == model.predict(TEXTS[:5]).to_dicts()
    assert ReadableModel.load(moved).to_dict() == model.to_dict()


def test_refitting_into_the_directory_of_the_tuned_encoder_keeps_it(tmp_path, tiny_model):
    encoder = shutil.copytree(tiny_model, tmp_path / "tuned")
    (encoder / PRIVATE_CACHE).mkdir()
    for target in (TWO, MOOD):
        scorer = Scorer(LEXICON, model=encoder, method="cosine")
        ReadableModel.fit(TEXTS, target, scorer=scorer, refits=0).save(tmp_path / "model")
        encoder = tmp_path / "model" / "encoder"
    shutil.rmtree(tmp_path / "tuned")
    assert ReadableModel.load(tmp_path / "model").predict("glad")["prediction"].is_finite().all()


def test_format_1_gives_the_released_predictions():
    model = ReadableModel.load(FIXTURES / "model-format-1")
    predicted = model.predict(["glad glad", "afraid", "glad so so so afraid so so so cat"])
    assert predicted["prediction"].to_list()[:2] == ["up", "down"]
    assert predicted["probability_up"][2] == pytest.approx(0.17087996794413807, rel=1e-9)
    assert "held-out rows" in model.summary()
    assert model.held_out.rows == 120


def test_damaged_model_is_rejected(tmp_path):
    fit_model(TWO).save(tmp_path / "model")
    manifest = tmp_path / "model" / "model.json"
    manifest.write_text(manifest.read_text().replace('"penalty"', '"x"'))
    with pytest.raises(StorageError, match="damaged"):
        ReadableModel.load(tmp_path / "model")


def test_excluded_row_changes_no_result():
    scorer = Scorer({"joy": ["glad"], "pets": ["cat"]}, method="count")
    texts = [f"{'glad ' * (row % 3)}{'cat ' * (row % 4)}day {row}" for row in range(30)]
    moods, people = [row % 3 + row % 7 / 4 for row in range(30)], [row // 3 for row in range(30)]
    clean = ReadableModel.fit(texts, moods, groups=people, scorer=scorer)
    with pytest.warns(LexprismWarning, match="Left out 1 row"):
        padded = ReadableModel.fit(
            ["(text)", *texts], [None, *moods], groups=["(id)", *people], scorer=scorer
        )
    assert padded.to_dict() == clean.to_dict()


def test_baseline_reverses_the_weights_and_keeps_the_predictions():
    default, reversed_model = fit_model(TWO), fit_model(TWO, baseline="UP")
    assert reversed_model.weights["class"][0] == "down"
    assert reversed_model.weights["weight"][0] < 0 < default.weights["weight"][0]
    assert_frame_equal(*(m.predict(TEXTS).select("prediction") for m in (default, reversed_model)))


def test_multilabel_model_predicts_each_label_independently(tmp_path):
    names = ["joyful", "scared"]
    with pytest.warns(LexprismWarning, match="several labels"):
        model = fit_model([list(compress(names, row)) for row in COUNTS[:, :2] > 1])
    model.save(tmp_path / "model")
    model = ReadableModel.load(tmp_path / "model")
    predicted = model.predict([*TEXTS, None])
    expected = [";".join(compress(names, row)) or "none" for row in COUNTS[:, :2] > 1]
    assert predicted["prediction"].to_list() == [*expected, None]
    logits = model.contributions(TEXTS, of="scared").sum_horizontal().to_numpy()
    np.testing.assert_allclose(expit(logits), predicted["probability_scared"][:-1], atol=1e-12)
    drivers = predicted["drivers"][expected.index("joyful;scared")].split(" | ")
    assert [text.split(" +")[0] for text in drivers] == ["joyful: high joy", "scared: high fear"]


def test_covariates_are_saved_and_required_for_prediction(tmp_path):
    covariates = {"age": np.arange(120) % 7 + 20, "site": ["north", "south", "west"] * 40}
    target = MOOD + covariates["age"] + 5 * (np.arange(120) % 3 == 1)
    fit_model(target, covariates=covariates).save(tmp_path / "model")
    model = ReadableModel.load(tmp_path / "model")
    predicted = model.predict(TEXTS, covariates=covariates)["prediction"].to_numpy()
    assert np.abs(predicted - target).mean() < 0.3
    parts = model.contributions(TEXTS, covariates=covariates)
    assert parts.columns[-3:] == ["age", "site=south", "site=west"]
    np.testing.assert_allclose(parts.sum_horizontal(), predicted, atol=1e-12)
    assert "What language adds beyond the covariates" in model.summary()
    assert "from the covariates alone" in render_model(model.to_dict(), "")
    with pytest.raises(InputError, match="needs 'age', 'site'"):
        model.predict(TEXTS)
    new_values = {"age": ["20", "NA", "20"], "site": [" NORTH", "north", "east"]}
    with pytest.warns(LexprismWarning, match="No prediction for 1 row"):
        new = model.predict(TEXTS[:1] * 3, covariates=new_values)
    assert new["prediction"].to_list() == [pytest.approx(predicted[0]), None, None]


@pytest.mark.parametrize(
    "values",
    [[True, False, False], ["2024-01-05", "2024-02-20", "2024-03-25"], ["1,5", "2,25", "4"]],
)
def test_covariate_has_the_same_encoding_in_fit_and_predict(values):
    covariates = pl.DataFrame({"x": values * 40})
    model = fit_model(MOOD + np.arange(120) % 3, covariates=covariates)
    column = model.contributions(TEXTS, covariates=covariates)["x"]
    weight = model.to_dict()["covariate_weights"][0]["weight"]
    assert (column.mean(), column.std(ddof=0)) == pytest.approx((0, abs(weight)), abs=1e-6)


def test_missing_score_cells_drop_no_row():
    scores = COUNTER.score_array(TEXTS)
    scores[:, 3], scores[::4, 2], scores[1] = np.nan, np.nan, np.nan
    with pytest.warns(LexprismWarning, match="mean is used|Left out 1 row"):
        model = ReadableModel.from_scores(scores, MOOD, scorer=COUNTER, refits=0)
    assert model.fitted.rows == 119
    assert model.held_out.metrics[0].model > 0.95
    assert model.predict_scores(scores)["prediction"].is_null().arg_true().to_list() == [1]


def test_model_that_is_no_better_than_its_baseline_warns_after_loading(tmp_path):
    with pytest.warns(LexprismWarning, match="no better than a guess"):
        fit_model(np.random.default_rng(1).normal(size=120)).save(tmp_path / "model")
    with pytest.warns(LexprismWarning, match="no better than a guess"):
        ReadableModel.load(tmp_path / "model").predict("glad")


@pytest.mark.parametrize("is_pooled", [False, True])
def test_scored_table_is_used_without_scoring(tiny_model, tmp_path, monkeypatch, is_pooled):
    scorer = Scorer(LEXICON, model=tiny_model, method="cosine")
    frame = pl.DataFrame({"key": range(120), "text": TEXTS, "mood": MOOD})
    scored = score_corpus(frame, scorer, group_by="key" if is_pooled else None)
    scored.save(tmp_path / "scores.parquet")
    reference = ReadableModel.fit(TEXTS, MOOD, scorer=scorer, refits=0)
    expected = reference.predict(TEXTS)["prediction"]
    monkeypatch.setattr(Scorer, "score_batch", lambda *_: pytest.fail("The texts were scored."))
    for data in (tmp_path / "scores.parquet", scored):
        ReadableModel.from_corpus(data, "mood", scorer=scorer, refits=0).save(tmp_path / "model")
        predicted = pl.concat(ReadableModel.load(tmp_path / "model").predict_table(data))
        np.testing.assert_allclose(predicted["prediction"], expected, atol=1e-2)


def test_covariate_named_like_a_category_is_found_in_raw_and_scored_tables(tmp_path):
    frame = pl.DataFrame({"text": TEXTS, "joy": np.arange(120) % 9})
    frame = frame.with_columns(mood=frame["joy"] + pl.Series(MOOD))
    with pytest.warns(LexprismWarning, match="joy_input"):
        score_corpus(frame, COUNTER).save(tmp_path / "scores.parquet")
    sources = {"joy": frame, "joy_input": tmp_path / "scores.parquet"}
    for name, source in sources.items():
        model = ReadableModel.from_corpus(source, "mood", scorer=COUNTER, covariates=name, refits=0)
        for table in sources.values():
            predicted = pl.concat(model.predict_table(table, contributions=True))
            assert (predicted["prediction"] - predicted["mood"]).abs().mean() < 0.3
            assert {"contribution_joy", "contribution_joy_input"} <= {*predicted.columns}


@pytest.mark.parametrize("row_count", [0, 5000])
def test_predict_table_keeps_every_row_aligned_across_batches(tmp_path, row_count):
    ages = np.arange(120) % 7
    model = fit_model(MOOD + ages, covariates={"age": ages})
    rows = np.arange(row_count) % 120
    frame = pl.DataFrame({"text": TEXTS, "age": ages})[rows]
    expected = model.predict(TEXTS, covariates={"age": ages})["prediction"].to_numpy()[rows]
    scored = score_corpus(frame, COUNTER)
    scored.save(tmp_path / "scores.parquet")
    for table in (frame, scored, tmp_path / "scores.parquet"):
        predicted = pl.concat(model.predict_table(table))
        np.testing.assert_allclose(predicted["prediction"].to_numpy(), expected)
