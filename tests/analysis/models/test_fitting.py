import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, log_loss, r2_score
from statsmodels.api import OLS

from lexprism.analysis.models.fitting import fit_scores
from lexprism.analysis.models.heldout import assign_folds, choose_groups
from lexprism.analysis.models.linear import compute_log_probabilities
from lexprism.analysis.models.metrics import compute_gain, compute_metrics
from lexprism.analysis.outcomes import Outcome
from lexprism.errors import InputError, LexprismWarning

pytestmark = pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")


def test_classification_metrics_match_scikit_learn():
    random = np.random.default_rng(0)
    logits, labels = random.normal(size=(50, 3)), random.integers(3, size=50)
    metrics = compute_metrics(logits, Outcome("y", labels * 1.0, ("a", "b", "c")))
    assert metrics == pytest.approx(
        {
            "accuracy": (logits.argmax(1) == labels).mean(),
            "balanced accuracy": balanced_accuracy_score(labels, logits.argmax(1)),
            "log loss": log_loss(labels, np.exp(compute_log_probabilities(logits))),
        }
    )
    binary = compute_metrics(logits[:, :1], Outcome("y", labels % 2.0, ("a", "b")))
    assert binary["log loss"] == pytest.approx(
        log_loss(labels % 2, 1 / (1 + np.exp(-logits[:, 0])))
    )


@pytest.mark.parametrize("max_categories", [None, 5])
def test_selection_does_not_inflate_accuracy_on_noise(max_categories):
    accuracies = []
    for seed in range(5):
        scores = np.random.default_rng(seed).normal(size=(80, 200))
        outcome = Outcome("y", np.arange(80) % 2.0, ("a", "b"))
        fit = fit_scores(scores, outcome, np.arange(80), max_categories=max_categories, refits=0)
        accuracies.append(fit.held_out.metrics[0].model)
    assert np.mean(accuracies) < 0.58


def test_held_out_r2_matches_r2_on_new_rows():
    random = np.random.default_rng(0)
    scores = random.normal(size=(6000, 40))
    values = scores[:, :4].sum(axis=1) + random.normal(size=6000) * 2
    fit = fit_scores(scores[:1000], Outcome("y", values[:1000]), np.arange(1000), refits=0)
    on_new_rows = r2_score(values[1000:], fit.linear.outputs(scores[1000:]))
    assert fit.held_out.metrics[0].model == pytest.approx(on_new_rows, abs=0.06)
    assert fit.held_out.metrics[0].baseline == pytest.approx(0, abs=0.01)


def test_grouping_prevents_leakage_between_rows_of_one_person():
    random = np.random.default_rng(1)
    people = np.repeat(np.arange(30), 10)
    scores = random.normal(size=(30, 60))[people] + random.normal(size=(300, 60)) * 0.3
    outcome = Outcome("y", random.normal(size=30)[people])
    assert fit_scores(scores, outcome, np.arange(300), refits=0).held_out.metrics[0].model > 0.8
    assert fit_scores(scores, outcome, people, refits=0).held_out.metrics[0].model < 0.2


def test_uninformative_scores_emit_a_warning():
    scores = np.tile([[0.0], [0.0], [1.0], [1.0]], (10, 1))
    with pytest.warns(LexprismWarning, match="no better than a guess"):
        fit_scores(scores, Outcome("y", np.arange(40) % 2.0), np.arange(40), refits=0)


@pytest.mark.parametrize("max_categories", [None, 3])
def test_stability_separates_signal_from_noise(max_categories):
    random = np.random.default_rng(0)
    scores = random.normal(size=(400, 30))
    values = scores[:, 0] - scores[:, 1] + random.normal(size=400)
    fit = fit_scores(scores, Outcome("y", values), np.arange(400), max_categories=max_categories)
    weights, statistics = (
        fit.linear.weights[:, 0],
        {k: v[:, 0] for k, v in fit.weight_statistics.items()},
    )
    assert np.count_nonzero(weights) == (max_categories or 30)
    assert statistics["stability"][:2].tolist() == [1, 1]
    assert statistics["stability"][2:][weights[2:] != 0].mean() < 0.9
    assert 0.8 < statistics["low"][0] < weights[0] < statistics["high"][0] < 1.2
    assert statistics["alone"] == pytest.approx(np.corrcoef(scores.T, values)[-1, :-1])


def test_class_in_a_single_group_is_fitted():
    people = np.repeat(np.arange(6), 10)
    labels = np.where(people == 0, 2, np.arange(60) % 2)
    scores = np.eye(3)[labels] + np.random.default_rng(0).normal(size=(60, 3)) * 0.1
    fit = fit_scores(scores, Outcome("y", labels * 1.0, ("a", "b", "c")), people, refits=3)
    assert np.isfinite([metric.model for metric in fit.held_out.metrics]).all()
    assert (fit.linear.outputs(scores).argmax(axis=1) == labels).mean() > 0.8


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 2)), min_size=10, max_size=80))
def test_a_group_stays_in_one_fold_and_no_fold_is_empty(rows):
    groups, labels = np.array(rows).T
    outcome = Outcome("y", labels * 1.0, ("a", "b", "c"))
    if len(set(groups)) < 3:
        with pytest.raises(InputError, match="at least 3"):
            assign_folds(outcome, groups, 5, 0)
        return
    folds = assign_folds(outcome, groups, 5, 0)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(min(5, len(set(groups)))))


def test_rare_class_is_stratified():
    outcome = Outcome("y", np.r_[np.zeros(95), np.ones(5)], ("a", "b"))
    assert sorted(assign_folds(outcome, np.arange(100), 5, 0)[95:]) == [0, 1, 2, 3, 4]


def test_duplicate_texts_share_a_group():
    groups, description = choose_groups(None, list("abcdefgh") * 3, Outcome("y", np.arange(24.0)))
    assert groups.tolist() == list(range(8)) * 3
    assert "copies" in description


def test_constant_scores_are_rejected():
    with pytest.raises(InputError, match="same scores"):
        fit_scores(np.zeros((20, 3)), Outcome("y", np.arange(20.0)), np.arange(20))


@pytest.mark.parametrize("group_count", [4, 6, 14])
def test_majority_baseline_of_two_equal_grouped_classes_is_one_half(group_count):
    groups = np.repeat(np.arange(group_count), 20)
    scores = np.random.default_rng(0).normal(size=(len(groups), 2))
    fit = fit_scores(scores, Outcome("y", groups % 2.0, ("a", "b")), groups, refits=0)
    baselines = [metric.baseline for metric in fit.held_out.metrics]
    assert baselines == pytest.approx([0.5, 0.5, np.log(2)])


def test_gain_interval_matches_cluster_robust_regression():
    random = np.random.default_rng(0)
    values, outputs, reference = random.normal(size=(3, 90, 1))
    groups = random.integers(12, size=90)
    gain = compute_gain(outputs, reference, Outcome("y", values[:, 0]), groups)
    assert gain.estimate == pytest.approx(r2_score(values, outputs) - r2_score(values, reference))
    differences = ((values - reference) ** 2 - (values - outputs) ** 2) / values.var()
    oracle = OLS(differences, np.ones(90)).fit("pinv", "cluster", {"groups": groups}, use_t=True)
    assert [gain.low, gain.high] == pytest.approx(oracle.conf_int()[0])


@pytest.mark.parametrize("language_effect", [0, 1])
def test_gain_is_the_variance_that_only_language_explains(language_effect):
    random = np.random.default_rng(0)
    age, noise = random.normal(size=(2, 3000))
    scores = random.normal(size=(3000, 20))
    scores[:, 0] = age + 0.3 * scores[:, 0]  # a proxy of the covariate, which adds nothing
    values = 2 * age + language_effect * scores[:, 1] + noise
    covariates = [Outcome("age", age)]
    fit = fit_scores(scores, Outcome("y", values), np.arange(3000), covariates=covariates, refits=0)
    r2, total_variance = fit.held_out.metrics[0], 5 + language_effect
    assert r2.covariates == pytest.approx(4 / total_variance, abs=0.02)
    assert fit.held_out.gain.estimate == pytest.approx(r2.model - r2.covariates)
    assert fit.held_out.gain.estimate == pytest.approx(language_effect / total_variance, abs=0.02)
    assert fit.held_out.beats_baseline == bool(language_effect)
    assert abs(fit.linear.weights[0, 0]) < 0.1


def test_blank_or_ambiguous_group_ids_are_rejected():
    outcome, texts = Outcome("y", np.arange(12.0)), range(12)
    with pytest.raises(InputError, match="blank in 8 rows"):
        choose_groups([cell for name in "abcd" for cell in (name, None, "")], texts, outcome)
    ids = ["001", "1", "2", "3"] * 3
    with pytest.raises(InputError, match="--ids merge"):
        choose_groups(ids, texts, outcome)
    assert choose_groups(ids, texts, outcome, "merge")[0].tolist() == [0, 0, 1, 2] * 3
