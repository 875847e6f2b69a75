import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import pearsonr
from sklearn.metrics import roc_auc_score

from lexprism import Scorer, score_corpus
from lexprism.analysis import validate
from lexprism.errors import InputError, LexprismWarning

pytestmark = pytest.mark.filterwarnings("ignore:Under 10 texts")

LEXICON = {"joy": ["happy", "glad", "delight*"], "sad mood": ["sad", "cry", "grief"]}
TEXTS = [
    "I am so happy today",
    "What a delightful party 😊",
    "We laughed all night",
    "I cry and feel sad",
    "The funeral was today",
    "The bus leaves at nine",
]
JOY, SAD = [1, 1, 1, 0, 0, 0], [0.0, 1.0, 0.5, 4.0, 3.0, 1.0]


def validate_counts(sample, lexicon=LEXICON, **options):
    return validate(sample, lexicon, methods="count", **options)


def summarize_agreement(sample, **options):
    rows = validate_counts(sample, **options).rows
    return {row.category: (row.measure, round(row.value, 3), row.n) for row in rows}


def test_all_methods_are_compared(small_model):
    sample = pd.DataFrame({"text": TEXTS, "Joy": JOY, "sad_mood": SAD})
    result = validate(sample, Scorer(LEXICON, model=small_model))
    assert len(result.rows) == 8
    for row in result.rows:
        scores = Scorer(LEXICON, model=small_model, method=row.method).score(TEXTS)[row.category]
        expected = roc_auc_score(JOY, scores) if row.measure == "auc" else pearsonr(SAD, scores)[0]
        assert row.value == pytest.approx(expected, abs=1e-4)
    assert list(result.to_sections()[0].rows[0])[3:] == ["contrast", "cosine", "count", "soft"]
    assert (
        json.loads(json.dumps(result.to_dict(), allow_nan=False))["scorers"][0]["method"]
        == "contrast"
    )
    assert "Discriminant" in result._repr_html_()


@pytest.mark.filterwarnings("ignore:.*a blank counts as absent")
@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"joy": ["Yes", "yes ", "Y", "no", "NO", "n"]}, {}),
        ({"joy": [True, True, True, False, False, False]}, {}),
        ({"joy": ["x", "X", "x", None, "", None]}, {}),
        ({"joy": ["2,0", "2", "2", "1", "1", "1"]}, {}),
        ({"joy_input": JOY, "joy": [9, 8, 7, 6, 5, 4]}, {}),
        ({"joy": JOY, "sad mood": [None] * 6}, {}),
        ({"q1": JOY, "joy": SAD}, {"columns": {"Joy": "Q1"}}),
        ({"label": ["joy", "Joy other", "other;joy", "other", "other", "none"]}, {}),
        ({"tags": [["joy"], ["joy"], ["joy", "a"], ["a"], ["b"], ["a"]]}, {"labels": "tags"}),
        ({}, {"labels": {"joy": dict(enumerate(JOY))}}),
    ],
)
def test_label_formats(columns, options):
    assert summarize_agreement({"text": TEXTS, **columns}, **options) == {"joy": ("auc", 0.833, 6)}


@pytest.mark.parametrize(
    "columns",
    [{"joy": [*map(str, JOY), "1", "NA"]}, {"label": [*["joy"] * 3, *["other"] * 3, "joy", "n/a"]}],
)
def test_missing_texts_and_labels_are_left_out(columns):
    sample = {"text": [*TEXTS, None, "happy"], **columns}
    assert summarize_agreement(sample) == {"joy": ("auc", 0.833, 6)}


def test_constant_labels_of_one_category_are_left_out():
    with pytest.warns(LexprismWarning, match="sad mood never vary"):
        assert list(summarize_agreement({"text": TEXTS, "joy": JOY, "sad mood": [0] * 6})) == [
            "joy"
        ]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"joy": [0] * 6}, "never vary"),
        ({"joy": [None] * 6}, "No text has a label"),
        ({"q1": JOY}, r"No labels were found.*--column"),
        ({"joy": ["1", "maybe", "1", "0", "0", "0"]}, "row 2: 'maybe'"),
        ({"joy": [1, -99, 1, 0, 0, 0]}, "--missing=-99"),
        ({"joy": JOY, "joy_coder2": JOY}, "--column joy=COLUMN"),
        ({"joy": JOY, "sampling_probability": [20] * 6}, "at most 1"),
    ],
)
def test_unusable_labels_are_rejected(columns, message):
    with pytest.raises(InputError, match=message):
        validate_counts({"text": TEXTS, **columns})


def test_constant_scores_have_no_correlation():
    (row,) = validate_counts({"text": TEXTS, "tea": SAD}, {"tea": ["tea"]}).rows
    assert (row.measure, row.value, row.low) == ("r", None, None)


def test_texts_that_define_a_category_are_left_out():
    lexicon = {"joy": {"terms": ["happy"], "sentences": ["i am so happy today!"]}}
    with pytest.warns(LexprismWarning, match="1 of the labelled texts trained or define joy"):
        (row,) = validate_counts({"text": TEXTS, "joy": JOY}, lexicon).rows
    assert (row.n, row.value) == (5, 0.5)


def test_coders_in_columns_or_in_rows_give_the_same_result():
    second = [1, 1, 0, 0, 0, 0]
    samples = [
        {"text": TEXTS, "joy_coder1": JOY, "Joy rater B": second},
        {"text": TEXTS * 2, "coder": ["a"] * 6 + ["b"] * 6, "joy": JOY + second},
        {"row": [*range(6)] * 2, "text": TEXTS * 2, "joy": JOY + second},
    ]
    pooled_auc = roc_auc_score(JOY + second, [20, 25, 0, 0, 0, 0] * 2)
    for sample in samples:
        result = validate_counts(sample)
        assert (result.rows[0].n, result.rows[0].value) == (6, pytest.approx(pooled_auc))
        assert result.coders[0].alpha == pytest.approx(1 - 11 / (5 * 7))
        assert result.to_frame()["coder_alpha"][0] == result.coders[0].alpha


def test_sampling_probabilities_weight_the_agreement():
    probabilities = np.array([0.5, 0.5, 0.05, 0.1, 0.1, 0.1])
    (row,) = validate_counts(
        {"text": TEXTS, "joy": JOY, "sampling_probability": probabilities}
    ).rows
    expected = roc_auc_score(JOY, [1, 1, 0, 0, 0, 0], sample_weight=1 / probabilities)
    assert row.value == pytest.approx(expected)


def test_errors_and_discriminant_correlations():
    texts = ["happy", "glad now", "a dull day", "not happy", "sad", "cry", "bus <b>", "tram"]
    joy, sad = [1, 1, 1, 0, 0, 0, 0, 0], [0, 0, 0, 1, 1, 1, 0, 0]
    result = validate_counts({"text": texts, "joy": joy, "sad mood": sad})
    errors = [(e.row, e.text) for e in result.errors if e.category == "joy"]
    assert errors[0] == (4, "not happy")
    assert (3, "a dull day") in errors
    assert (1, "happy") not in errors
    scores, discrimination = [100, 50, 0, 50, 0, 0, 0, 0], result.discriminant[0]
    assert discrimination.own_labels_r == pytest.approx(pearsonr(scores, joy)[0])
    assert discrimination.other_labels_r == pytest.approx(pearsonr(scores, sad)[0])
    assert "<b>" not in result._repr_html_()


def test_paired_test_against_another_lexicon():
    sample = {
        "text": ["happy", "laughed", "glad", "bus", "tram", "happy not"] * 10,
        "joy": JOY * 10,
    }
    result = validate_counts(sample, {"joy": ["happy", "glad", "laughed"]}, against=LEXICON)
    (difference,) = result.differences
    expected = roc_auc_score(JOY, [100, 0, 100, 0, 0, 50])
    assert (difference.against_value, difference.difference) == pytest.approx(
        (expected, 1 - expected)
    )
    assert difference.p < 0.01
    with pytest.raises(InputError, match="none of the labelled categories"):
        validate_counts(sample, against={"tea": ["tea"]})


def test_repeated_writers_widen_the_interval():
    sample = {
        "text": [f"{TEXTS[i % 6]} {i}" for i in range(120)],
        "joy": JOY * 20,
        "participant": [f"p{i % 12}" for i in range(120)],
    }
    with pytest.warns(LexprismWarning, match="clustered by it"):
        clustered = validate_counts(sample)
    (independent,) = validate_counts(sample, independent=True).rows
    assert clustered.cluster == "participant"
    assert clustered.rows[0].low < independent.low - 0.1


@pytest.mark.filterwarnings("ignore:.*joy_input", "ignore:The table does not record")
@pytest.mark.parametrize("suffix", [".parquet", ".csv"])
def test_stored_scores_are_used_and_never_read_as_labels(tmp_path, suffix):
    path = tmp_path / f"scores{suffix}"
    score_corpus(pl.DataFrame({"text": TEXTS, "joy": JOY}), Scorer(LEXICON, method="count")).save(
        path
    )
    assert summarize_agreement(path) == {"joy": ("auc", 0.833, 6)}
    assert [(row.category, round(row.value, 3)) for row in validate(path).rows] == [("joy", 0.833)]
