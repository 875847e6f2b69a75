import io

import docx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from lexprism import LexprismWarning, Scorer, score_corpus
from lexprism.analysis.describing.description import describe
from lexprism.analysis.plot_data import compute_correlations
from lexprism.errors import InputError

LEXICON = {"drinks": ["tea"], "beverages": ["tea", "milk"], "pets": ["cat"], "fish": ["cod"]}
SCORER = Scorer(LEXICON, method="count")


@pytest.fixture(scope="module")
def study():
    """People differ in their rate of "tea"; "cat" occurs at random. Texts have six sentences."""
    rng, rows = np.random.default_rng(0), []
    for person, rate in enumerate(rng.uniform(0, 0.5, 40)):
        for _ in range(3):
            weights = [rate, 0.01, 0.02, 0.97 - rate]
            words = rng.choice(["tea", "milk", "cat", "and"], (6, 6), p=weights)
            sentences = [f"So {' '.join(sentence)}." for sentence in words]
            halves = {"odd": " ".join(sentences[::2]), "even": " ".join(sentences[1::2])}
            rows.append(
                {"person": person, "arm": "ab"[person % 2], "text": " ".join(sentences)} | halves
            )
    return pd.DataFrame(rows)


@pytest.fixture(scope="module")
def result(study):
    return describe(study, scorer=SCORER, group_by="arm", text_column="text")


def get_row(result, category):
    return result.table.filter(category=category).row(0, named=True)


def test_moments_and_prevalence_match_pandas(study, result):
    scores, row = SCORER.score(study["text"])["pets"].astype(float), get_row(result, "pets")
    for suffix, values in (("", scores), ("_b", scores[study["arm"] == "b"])):
        actual = [row[name + suffix] for name in ("mean", "sd", "prevalence", "n")]
        assert actual == pytest.approx(
            [values.mean(), values.std(), (values > 0).mean(), len(values)]
        )
    assert result.groups.filter(category="pets", group="b")["mean"][0] == row["mean_b"]


def test_split_half_matches_spearman_brown(study, result):
    r = stats.pearsonr(*(SCORER.score(study[half])["drinks"] for half in ("odd", "even"))).statistic
    assert get_row(result, "drinks")["reliability"] == pytest.approx(2 * r / (1 + r), rel=1e-5)
    assert get_row(result, "pets")["reliability"] < 0.3
    assert get_row(result, "fish")["reliability"] is None


def test_icc_of_the_detected_writers_matches_the_analysis_of_variance(study, result):
    f = smf.ols("drinks ~ C(person)", study.join(SCORER.score(study["text"]))).fit().fvalue
    assert get_row(result, "drinks")["icc"] == pytest.approx((f - 1) / (f + 2), rel=1e-5)
    assert "40 values of person" in result.summary


def test_near_duplicates_are_marked(study, result):
    assert result.table["near_duplicate"].to_list() == ["beverages", "drinks", None, None]
    expected = SCORER.score(study["text"])[list(LEXICON)].astype(float).corr()
    assert result.correlations[:, 1:].to_numpy() == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_correlations_are_pairwise_over_valid_scores():
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(9000, 4)) + rng.normal(size=(9000, 1))
    scores[:500][rng.random((500, 4)) < 0.5] = np.nan
    assert compute_correlations(scores) == pytest.approx(pd.DataFrame(scores).corr().to_numpy())


def test_stored_scores_give_the_same_table(study, tmp_path):
    scorer = Scorer(method="count", categories=["pet", "cooking"])
    score_corpus(study, scorer, text_column="text").save(tmp_path / "scores.parquet")
    expected = describe(study, scorer=scorer, text_column="text").table
    assert describe(tmp_path / "scores.parquet").table.equals(expected)


def test_unavailable_reliability_is_explained(study, tmp_path):
    score_corpus(study, SCORER, text_column="text").save(tmp_path / "scores.csv")
    with pytest.warns(LexprismWarning, match="Pass the --lexicon"):
        assert describe(tmp_path / "scores.csv").table["reliability"].null_count() == 4
    with pytest.warns(LexprismWarning, match="two or more sentences|Left out 1 row"):
        short = describe(["Tea time", "No cat", None], scorer=SCORER)
    assert get_row(short, "drinks")["n"] == 2
    assert "<svg" in short.report()


def test_outputs_contain_the_rounded_values_and_no_texts(study, result):
    overall, groups = docx.Document(io.BytesIO(result.to_bytes("table.docx"))).tables
    row = get_row(result, "drinks")
    assert [cell.text for cell in overall.rows[1].cells[:2]] == ["drinks", f"{row['mean']:.2f}"]
    assert groups.rows[1].cells[1].text == f"{row['mean_a']:.2f} ({row['sd_a']:.2f})"
    assert result.report().count("<svg") == 2
    assert study["text"][0][:20] not in result.report()


def test_too_many_groups_are_rejected_before_the_model_loads(study):
    with pytest.raises(InputError, match="expected 1 to 50"):
        describe(study, scorer=Scorer(model="./missing"), group_by="odd", text_column="text")


@pytest.mark.filterwarnings("ignore::lexprism.LexprismWarning")
@pytest.mark.parametrize(
    ("scores", "expected"),
    [([0, 0, 1.5, 9.5], 0.5), ([-0.5, 0.1, 1.5, 2.5], 0.25), ([-0.1, 0.1, 0.2, 0.5], None)],
)
def test_prevalence_of_an_unrecorded_scale_follows_its_range(scores, expected):
    table = {"text": ["Tea time"] * 4, "word_count": [2] * 4, "joy": np.array(scores, float)}
    assert describe(table).table["prevalence"].to_list() == [expected]
