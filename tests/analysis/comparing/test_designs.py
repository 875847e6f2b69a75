"""Each design's estimates against statsmodels, on simulated stored scores."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.multitest import multipletests

from lexprism import ScoredCorpus, compare
from lexprism.corpus import open_corpus
from lexprism.scoring.batches import ScoreArrays
from lexprism.scoring.scale import STANDARD_SCALE
from lexprism.scoring.scored_metadata import ScorerRecord

pytestmark = pytest.mark.filterwarnings("ignore::lexprism.LexprismWarning")

CATEGORIES = ("joy", "fear", "calm")


def build_scored(frame, categories=CATEGORIES):
    corpus = open_corpus(frame.drop(columns=list(categories)).assign(text="one two three"))
    arrays = ScoreArrays(corpus.word_counts, frame[list(categories)].to_numpy(np.float32))
    record = ScorerRecord(tuple(categories), STANDARD_SCALE)
    return ScoredCorpus(corpus, arrays=arrays, stored_records=(record,))


def get_row(result, category, **labels):
    (row,) = result.table.filter(category=category, **labels).to_dicts()
    return row


def compute_partial_r(fit, term):
    return fit.tvalues[term] / np.sqrt(fit.tvalues[term] ** 2 + fit.df_resid)


def approx(expected):
    return pytest.approx(expected, rel=1e-4)


@pytest.fixture(scope="module")
def diary():
    """Joy falls with stress within people and rises between them; calm rises in arm b."""
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(40), rng.integers(4, 10, 40))
    level, change = rng.normal(size=40)[person] * 2, rng.normal(size=len(person))
    frame = pd.DataFrame({"person": person, "school": person // 4, "stress": level + change})
    frame["day"] = frame.groupby("person").cumcount()
    frame["arm"] = np.where(person % 2, "b", "a")
    frame["sleep"] = 0.6 * frame["stress"] + rng.normal(size=len(person))
    noise = rng.normal(size=(len(person), 3)) + rng.normal(size=(40, 3))[person]
    return frame.assign(
        joy=2 + level - change + noise[:, 0],
        fear=2 + 0.3 * frame["sleep"] + noise[:, 1],
        calm=2 + 0.4 * frame["day"] * (person % 2) + noise[:, 2],
    )


def test_within_and_between_effects_are_separated(diary):
    result = compare(build_scored(diary), "stress", cluster="person")
    row, within = get_row(result, "joy"), smf.ols("joy ~ stress + C(person)", diary).fit()
    means = diary.groupby("person")[["joy", "stress"]].mean()
    assert (row["level"], row["cluster_count"]) == ("within", 40)
    assert row["slope"] == approx(within.params["stress"])
    assert row["effect"] == approx(compute_partial_r(within, "stress"))
    assert row["between_effect"] == approx(stats.pearsonr(means["joy"], means["stress"]).statistic)
    assert row["high"] < 0 < row["between_low"]
    assert "within each person" in result.summary


def test_icc_matches_the_analysis_of_variance(diary):
    row = get_row(compare(build_scored(diary), "arm", cluster="person"), "fear")
    fit, sizes = smf.ols("fear ~ C(person)", diary).fit(), diary.groupby("person").size()
    size = (sizes.sum() - (sizes**2).sum() / sizes.sum()) / 39
    assert row["icc"] == approx((fit.fvalue - 1) / (fit.fvalue - 1 + size))


def test_covariates_give_partial_r_and_delta_r2(diary):
    result = compare(build_scored(diary), "stress", covariates="sleep", independent=True)
    row, fit = get_row(result, "joy"), smf.ols("joy ~ stress + sleep", diary).fit()

    def compute_r2(formula):
        return smf.ols(formula, diary).fit().rsquared

    assert row["effect"] == approx(compute_partial_r(fit, "stress"))
    assert row["slope_se"] == approx(max(fit.bse["stress"], fit.HC2_se["stress"]))
    assert row["delta_r2"] == approx(
        compute_r2("stress ~ sleep + joy") - compute_r2("stress ~ sleep")
    )
    assert row["score_delta_r2"] == approx(fit.rsquared - compute_r2("joy ~ sleep"))
    section = result.to_dict()["sections"][0]
    for text in (result.summary, section["axis"], section["caption"]):
        assert "adjusted for sleep" in text
    assert section["panels"]["panels"]["joy"][0]["fit"][1] == approx(row["slope"])


@pytest.mark.parametrize("name", ["fear", "Fear_score"])
def test_covariate_can_be_a_category(diary, name):
    result = compare(build_scored(diary), "stress", covariates=name, independent=True)
    fit = smf.ols("joy ~ stress + fear", diary).fit()
    assert get_row(result, "joy")["effect"] == approx(compute_partial_r(fit, "stress"))
    assert get_row(result, "fear")["status"] == "not tested"


def test_several_outcomes_share_one_correction(diary):
    scored = build_scored(diary)
    result = compare(scored, ["stress", "arm", "sleep"], cluster="person")
    expected = multipletests(result.table["p"].to_list(), method="fdr_bh")[1]
    assert result.table["q"].to_list() == approx(expected)
    assert len(expected) == 9
    single = get_row(compare(scored, "arm", cluster="person"), "calm")
    assert get_row(result, "calm", outcome="arm")["p"] == single["p"]
    assert result.report().count("<h2>") == 5


@pytest.mark.parametrize(("outcome", "moderator"), [("day", "arm"), ("arm", "day")])
def test_moderator_tests_different_change_over_time(diary, outcome, moderator):
    result = compare(build_scored(diary), outcome, moderator=moderator, cluster="person")
    row = get_row(result, "calm")
    data = diary.assign(is_b=(diary["arm"] == "b") * 1.0)
    fit = smf.ols("calm ~ day + day:is_b + C(person)", data).fit()
    assert result.findings["category"].to_list() == ["calm"]
    if outcome == "day":
        assert row["slope"] == approx(fit.params["day:is_b"])
        assert row["effect"] == approx(compute_partial_r(fit, "day:is_b"))
        assert row["simple_slope_against"] == approx(fit.params["day"])
        assert row["simple_slope"] == approx(fit.params["day"] + fit.params["day:is_b"])
    else:
        assert row["difference"] == approx(fit.params["day:is_b"] * diary["day"].std())
    panels = result.to_dict()["sections"][0]["panels"]
    assert [series["label"] for series in panels["panels"]["calm"]] == ["arm: a", "arm: b"]
    assert panels["x_title"] == "day"


def test_numeric_moderator_is_standardized(diary):
    result = compare(build_scored(diary), "stress", moderator="sleep", independent=True)
    data = diary.assign(z=stats.zscore(diary["sleep"], ddof=1))
    row, fit = get_row(result, "joy"), smf.ols("joy ~ stress * z", data).fit()
    assert row["slope_se"] == approx(max(fit.bse["stress:z"], fit.HC2_se["stress:z"]))
    assert row["simple_slope_against"] == approx(fit.params["stress"] - fit.params["stress:z"])


def test_position_runs_from_zero_to_one_in_interleaved_clusters(diary):
    interleaved = diary.sort_values("day", kind="stable")
    result = compare(build_scored(interleaved), "position", cluster="person")
    data = diary.assign(position=diary["day"] / diary.groupby("person")["day"].transform("max"))
    fit = smf.ols("calm ~ position + C(person)", data).fit()
    assert get_row(result, "calm")["slope"] == approx(fit.params["position"])


def test_second_level_clusters_errors_by_the_outer_column():
    rng = np.random.default_rng(1)
    school, person = np.repeat(np.arange(10), 12), np.repeat(np.arange(40), 3)
    frame = pd.DataFrame({"school": school, "person": person, "arm": school % 2})
    frame["joy"] = 3 * rng.normal(size=10)[school] + rng.normal(size=120)
    row = get_row(compare(build_scored(frame, ["joy"]), "arm", cluster=["school", "person"]), "joy")
    means = frame.groupby("school")["joy"].mean()
    assert row["p"] == approx(stats.ttest_ind(means[1::2], means[::2]).pvalue)
    assert (row["cluster_count"], row["outer_cluster_count"]) == (40, 10)


def test_missing_scores_are_excluded_per_category(diary):
    incomplete = diary.assign(fear=diary["fear"].mask(diary.index % 3 == 0), calm=np.nan)
    result = compare(build_scored(incomplete), "stress", cluster="person")
    for category, rows in (("joy", diary), ("fear", diary[diary.index % 3 > 0])):
        expected = get_row(compare(build_scored(rows), "stress", cluster="person"), category)
        for name in ("effect", "p", "n", "prevalence", "icc", "between_effect"):
            assert get_row(result, category)[name] == approx(expected[name])
    assert get_row(result, "calm")["status"] == "not tested"
    assert "calm" in result.report()


def test_category_that_no_text_expresses_is_not_a_finding(diary):
    result = compare(build_scored(diary.assign(joy=diary["joy"] / 20)), "stress", cluster="person")
    row = get_row(result, "joy")
    assert row["q"] < 0.001
    assert (row["prevalence"], row["status"], row["finding"]) == (0, "not expressed", False)


@pytest.mark.parametrize(("is_related", "status"), [(True, "finding"), (False, "not expressed")])
def test_rare_category_needs_an_effect_in_the_texts_that_express_it(is_related, status):
    index = np.arange(2000)
    x = index % 2
    is_expressed = (index < 60) & ((x == 1) | (not is_related))
    joy = np.random.default_rng(3).uniform(-1, 1, 2000) + 0.4 * x + 4 * is_expressed
    scored = build_scored(pd.DataFrame({"x": x, "joy": joy}), ["joy"])
    assert get_row(compare(scored, "x"), "joy")["status"] == status


@pytest.mark.parametrize("is_numeric", [False, True], ids=["d = 2", "r = .89"])
def test_intervals_of_large_effects_cover_at_their_level(is_numeric):
    rng = np.random.default_rng(2)
    names, covered = [f"c{index}" for index in range(100)], []
    truth = 2 / np.sqrt(5) if is_numeric else 2
    for _ in range(30):
        x = rng.normal(size=60) if is_numeric else np.arange(60) % 2
        frame = pd.DataFrame(2 * x[:, None] + rng.normal(size=(60, 100)), columns=names)
        table = compare(build_scored(frame.assign(x=x), names), "x").table
        covered.extend((table["low"] < truth) & (table["high"] > truth))
        assert not is_numeric or table["high"].max() < 1
    assert 0.93 < np.mean(covered) < 0.98
