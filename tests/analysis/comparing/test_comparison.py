import html
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.multitest import multipletests

from lexprism import LexprismWarning, Scorer
from lexprism.analysis.comparing.comparison import compare
from lexprism.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexprism.LexprismWarning")

SCORER = Scorer({"drinks": ["tea"], "pets": ["cat"], "weather": ["rain"]}, method="count")


@pytest.fixture(scope="module")
def study():
    """Patients say "tea" more often, and "cat" rises with age. Every text has 20 words."""
    rng = np.random.default_rng(0)
    people = pd.DataFrame(
        {
            "writer_of": range(30),
            "group": ["control", "patient"] * 15,
            "site": ["north", "south", "west"] * 10,
            "age": rng.integers(20, 70, 30),
        }
    )
    rows = people.loc[people.index.repeat(4)].reset_index(drop=True)
    weights = [[1 + 3 * (r.group == "patient"), r.age / 15, 2, 10] for r in rows.itertuples()]
    words = ["tea", "cat", "rain", "and"]
    return rows.assign(text=[" ".join(rng.choice(words, 20, p=o / np.sum(o))) for o in weights])


def add_scores(study):
    return study.join(SCORER.score(study["text"]))


def get_row(result, category, **labels):
    return result.table.filter(category=category, **labels).to_dicts()[0]


def test_two_groups_give_cohens_d_the_t_test_and_benjamini_hochberg(study):
    result, frame = compare(study, "group", scorer=SCORER, independent=True), add_scores(study)
    for name in SCORER.categories:
        patient, control = (frame[name][frame.group == g] for g in ("patient", "control"))
        test, actual = stats.ttest_ind(patient, control), get_row(result, name)
        pooled = np.sqrt((patient.var() + control.var()) / 2)
        assert (actual["group"], actual["against"], actual["n"]) == ("patient", "control", 60)
        assert actual["effect"] == pytest.approx((patient.mean() - control.mean()) / pooled, 1e-4)
        assert actual["p"] == pytest.approx(test.pvalue, 1e-3)
        assert actual["difference"] / actual["difference_se"] == pytest.approx(test.statistic, 1e-4)
        assert (actual["low"] * actual["high"] > 0) == (test.pvalue < 0.05)
        assert actual["prevalence"] == pytest.approx((frame[name] > 0).mean())
    assert result.table["q"].to_list() == pytest.approx(
        multipletests(result.table["p"].to_list(), method="fdr_bh")[1]
    )
    assert result.findings["category"][0] == "drinks"


def test_a_numeric_outcome_gives_pearsons_r(study):
    actual, frame = (
        get_row(compare(study, "age", scorer=SCORER, independent=True), "pets"),
        add_scores(study),
    )
    expected = stats.pearsonr(frame["age"], frame["pets"].astype(float))
    assert actual["effect"] == pytest.approx(expected.statistic)
    assert actual["p"] >= expected.pvalue * 0.999


def test_covariates_are_held_constant_as_in_statsmodels(study):
    coded = study.assign(code=np.arange(120) % 7)
    result = compare(
        coded, "group", scorer=SCORER, covariates=["AGE", "site"], factors="code", independent=True
    )
    fit = smf.ols("pets ~ group + age + site + C(code)", add_scores(coded)).fit()
    assert get_row(result, "pets")["difference"] == pytest.approx(fit.params["group[T.patient]"])
    assert "adjusting for age, site (as classes) and code (as classes)" in result.methods


def test_clustering_tests_people_and_not_texts(study):
    result = compare(study, "group", scorer=SCORER, cluster="writer_of")
    means = add_scores(study).groupby(["group", "writer_of"])["pets"].mean()
    expected = stats.ttest_ind(means["patient"], means["control"])
    assert get_row(result, "pets")["p"] == pytest.approx(expected.pvalue, 1e-4)
    assert "clustered by writer_of (30 clusters)" in result.methods


def test_several_groups_are_compared_with_the_rest_or_a_baseline(study):
    means = add_scores(study).groupby("site")["pets"].mean()
    rest = get_row(compare(study, "site", scorer=SCORER, independent=True), "pets", group="west")
    assert rest["difference"] == pytest.approx(means["west"] - means[:2].mean(), 1e-4)
    paired = compare(study, "site", scorer=SCORER, baseline="South", independent=True)
    assert set(paired.table["group"]) == {"north", "west"}
    west = get_row(paired, "pets", group="west")
    assert west["difference"] == pytest.approx(means["west"] - means["south"], 1e-4)


def test_difference_explained_by_length_is_not_a_finding():
    rng = np.random.default_rng(1)
    words = np.concatenate([rng.integers(8, 16, 150), rng.integers(11, 19, 150)])
    texts = [" ".join(["tea"] + ["cat"] * rng.integers(3) + ["and"] * n) for n in words]
    texts = [" ".join(text.split()[:n]) for text, n in zip(texts, words, strict=True)]
    data = {"text": texts, "group": ["short"] * 150 + ["wordy"] * 150}
    with pytest.warns(LexprismWarning, match=f"length: {words[150:].mean():.1f} words"):
        actual = get_row(compare(data, "group", scorer=SCORER), "drinks")
    assert actual["q"] < 0.001
    assert (actual["finding"], actual["status"]) == (False, "explained by length")
    adjusted = compare(data, "group", scorer=SCORER, adjust_length=True)
    assert abs(get_row(adjusted, "drinks")["effect"]) < 0.1
    assert "adjusted for length" in adjusted.notes[0]


def test_equal_lengths_emit_no_warning(study):
    assert compare(study, "group", scorer=SCORER, independent=True).notes == ()


def test_incomplete_rows_are_excluded_and_counted(study):
    incomplete = study.astype({"age": str})
    incomplete.loc[0, "text"], incomplete.loc[1, "group"], incomplete.loc[2, "age"] = (
        " ",
        None,
        "NA",
    )
    result = compare(incomplete, "group", scorer=SCORER, covariates="age", independent=True)
    complete = compare(study[3:], "group", scorer=SCORER, covariates="age", independent=True)
    assert result.table.equals(complete.table)
    assert "117 texts (of 120 rows)" in result.methods
    assert sum("Left out 1 row" in note for note in result.notes) == 3


def test_text_without_words_leaves_all_categories_tested(study):
    data = study.assign(text=["?!", *study["text"][1:]])
    assert compare(data, "group", scorer=SCORER, independent=True).table["p"].null_count() == 0


def test_a_category_that_never_occurs_is_not_counted_as_a_test(study):
    scorer = Scorer({"drinks": ["tea"], "fish": ["cod"]}, method="count")
    result = compare(study, "group", scorer=scorer, independent=True)
    assert get_row(result, "fish")["q"] is None
    assert get_row(result, "drinks")["q"] == get_row(result, "drinks")["p"]
    assert "fish" in result.notes[0]
    assert "fish" in result.report()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"outcome": "grop"}, "Did you mean 'group'"),
        ({"outcome": "text"}, "holds the texts"),
        ({"outcome": "group", "covariates": "group"}, "is the outcome"),
        ({"outcome": "group", "factors": "writer_of"}, "covariates determine it"),
        ({"outcome": "group", "cluster": "copy"}, "too few values of 'copy'"),
        ({"outcome": "group", "baseline": "ill"}, "no group 'ill'"),
        ({"outcome": "age", "baseline": "20"}, "no baseline"),
        ({"outcome": "group", "factors": "number"}, "120 different values"),
        ({"outcome": "group", "cluster": "site", "independent": True}, "contradicts"),
        ({"outcome": "age", "cluster": ["site", "group"]}, "not nested"),
        ({"outcome": "group", "moderator": "group"}, "is the outcome"),
        ({"outcome": "position"}, "pass that column to --cluster"),
        ({"outcome": []}, "No outcome"),
        ({"outcome": "group", "alpha": 5}, "between 0 and 1"),
    ],
)
def test_invalid_design_is_rejected_before_the_model_loads(study, options, message):
    data = study.assign(copy=study["group"], number=range(120))
    options = options if "cluster" in options else {"independent": True, **options}
    with pytest.raises(InputError, match=message):
        compare(data, scorer=Scorer(model="./missing-directory"), **options)


def test_examples_are_top_scores_of_the_higher_group_one_per_cluster(study):
    result = compare(study, "group", scorer=SCORER, cluster="writer_of")
    examples = result.to_dict(examples=4)["sections"][0]["rows"][0]["examples"]
    frame = add_scores(study).query("group == 'patient'")
    best = frame.groupby("writer_of")["drinks"].max().nlargest(4)
    assert [example["score"] for example in examples] == best.tolist()
    for example in examples:
        assert example["text"] == study["text"][example["row"] - 1]
        assert sum(example["contributions"]) == pytest.approx(example["score"])


def test_long_example_is_truncated_to_top_span():
    counts = [n % 3 + 3 * (n > 9) for n in range(20)]
    texts = [f"{'and ' * 200}{'tea ' * count}{'so ' * (200 - count)}" for count in counts]
    result = compare({"text": texts, "late": [n > 9 for n in range(20)]}, "late", scorer=SCORER)
    example = result.to_dict()["sections"][0]["rows"][0]["examples"][0]
    pairs = zip(example["words"], example["contributions"], strict=True)
    assert [example["text"][w["start"] : w["end"]] for w, part in pairs if part] == ["tea"] * 5
    assert len(example["text"]) < 300


def test_report_is_self_contained_escaped_and_quotes_only_on_request(study, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    data = study.assign(text=markup + study["text"], group=markup + study["group"])
    scorer = Scorer({markup: ["tea"], "constructor": ["cat"]}, method="count")
    result = compare(
        data.rename(columns={"group": markup}), markup, scorer=scorer, independent=True
    )
    result.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"<(img|script|link)|url\(|@import", page)
    assert "<svg" in page
    assert markup in html.unescape(page)
    assert result.methods in html.unescape(page)
    assert "<blockquote>" not in page
    assert "<blockquote>" not in result.report()
    assert "<blockquote>" in result.report(examples=1)
    assert not re.search(r"<(img|script|link)", result.report(examples=1))


def test_real_encoder_finds_mood_correlates_and_reports_its_revision(small_model, request):
    scorer = Scorer(
        {"joy": ["happy", "delighted"], "sadness": ["sad", "miserable"], "tools": ["hammer"]},
        model=small_model,
    )
    diary = request.config.rootpath / "examples" / "diary.csv"
    result = compare(diary, "mood", scorer=scorer, cluster="person")
    assert get_row(result, "joy")["low"] > 0 > get_row(result, "sadness")["high"]
    counted = compare(diary, "mood", scorer=scorer.replace(method="count"), cluster="person")
    assert get_row(result, "joy")["count_effect"] == pytest.approx(
        get_row(counted, "joy")["effect"]
    )
    assert scorer.encoder.revision in result.methods
    assert "lp-marked" in result._repr_html_().partition("</style>")[2]


def test_saving_never_replaces_the_input(study, tmp_path):
    study.to_csv(tmp_path / "study.csv", index=False)
    result = compare(tmp_path / "study.csv", "group", scorer=SCORER, independent=True)
    with pytest.raises(InputError, match="also an input"):
        result.save(tmp_path / "study.csv")
    assert "study.csv" in result.report()
    assert tmp_path.name not in result.report()
    result.save(tmp_path / "effects.parquet")
    assert pl.read_parquet(tmp_path / "effects.parquet").equals(result.table)
