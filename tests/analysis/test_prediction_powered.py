import runpy
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from lexprism.analysis.prediction_powered import estimate_corrected_slope
from lexprism.errors import InputError


def create_data(row_count=20_000, label_count=500, is_stratified=False):
    rng = np.random.default_rng(1)
    group, age = rng.integers(0, 2, row_count) * 1.0, rng.normal(size=row_count)
    truth = 0.4 * group + 0.3 * age + rng.normal(size=row_count)
    scores = truth + 0.5 * group + rng.normal(0, 0.6, row_count)
    weights = np.where(is_stratified & (scores > 1.5), 3.0, 1.0)
    probabilities = label_count * weights / weights.sum()
    labels = np.where(rng.random(row_count) < probabilities, truth, np.nan)
    return group, age, scores, labels, probabilities


# Recorded from ppi-python 0.2.3, which cannot be installed beside this project's NumPy. With
# X = [1, group, age] and L the labelled rows, the values are element 1 of
#   ppi_ols_pointestimate(X[L], labels[L], scores[L], X, scores, lam=score_weight, w=1 / p[L])
#   ppi_ols_ci(X[L], labels[L], scores[L], X[~L], scores[~L], alpha=0.05, lam=score_weight,
#              w=1 / p[L], w_unlabeled=1 / (1 - p[~L]))
@pytest.mark.parametrize(
    ("is_stratified", "expected_estimate", "expected_interval"),
    [(False, 0.4275905988, (0.3277, 0.5237)), (True, 0.3784691356, (0.2706, 0.4843))],
)
def test_matches_ppi_python(is_stratified, expected_estimate, expected_interval):
    group, age, scores, labels, probabilities = create_data(is_stratified=is_stratified)
    result = estimate_corrected_slope(
        group, scores, labels, probabilities=probabilities, covariates=age[:, None]
    )
    assert result.estimate == pytest.approx(expected_estimate, abs=1e-8)
    tolerance = 0.05 * np.ptp(expected_interval)
    assert (result.low, result.high) == pytest.approx(expected_interval, abs=tolerance)


def test_fully_labelled_corpus_gives_least_squares_with_hc2_errors():
    group, age, scores, labels, _ = create_data(200, 200)
    result = estimate_corrected_slope(group, scores, labels, covariates=age[:, None])
    expected = sm.OLS(labels, sm.add_constant(np.column_stack([group, age]))).fit(cov_type="HC2")
    assert result.estimate == pytest.approx(expected.params[1])
    assert result.standard_error == pytest.approx(expected.bse[1])


@given(st.floats(-50, 50).filter(lambda value: abs(value) > 1e-3), st.floats(-50, 50))
def test_result_does_not_depend_on_the_scale_or_group_bias_of_scores(factor, bias):
    group, _, scores, labels, _ = create_data(400, 80)
    expected = estimate_corrected_slope(group, scores, labels)
    actual = estimate_corrected_slope(group, factor * scores + bias * group + 3, labels)
    assert (actual.low, actual.high) == pytest.approx((expected.low, expected.high), abs=1e-6)


def test_constant_scores_give_the_interval_of_the_labels_alone():
    group, _, _, labels, _ = create_data(400, 80)
    result = estimate_corrected_slope(group, np.full(400, 0.3), labels)
    assert (result.low, result.high) == (result.labels_only_low, result.labels_only_high)


def test_rows_without_scores_are_left_out():
    group, _, scores, labels, _ = create_data(400, 80)
    expected = estimate_corrected_slope(group[50:], scores[50:], labels[50:])
    scores[:50] = np.nan
    assert estimate_corrected_slope(group, scores, labels) == expected


@pytest.mark.parametrize(
    "scenario", [{}, {"threshold": 0.5, "is_stratified": True}, {"cluster_count": 20}]
)
def test_intervals_cover_when_errors_differ_by_group(scenario):
    benchmark = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "constructs_coverage.py")
    corrected, _, uncorrected, width_ratio = benchmark["run_scenario"](150, **scenario)
    assert 0.9 <= corrected < 1
    assert uncorrected < 0.7
    assert width_ratio < 0.95


def test_insufficient_labels_are_rejected():
    group, _, scores, labels, _ = create_data(400, 80)
    with pytest.raises(InputError, match="needs 20"):
        estimate_corrected_slope(group[:50], scores[:50], labels[:50])
    with pytest.raises(InputError, match="same value"):
        estimate_corrected_slope(group, scores, labels * 0)
    with pytest.raises(InputError, match="groups has 0 labelled"):
        estimate_corrected_slope(group, scores, np.where(group, labels, np.nan))
    with pytest.raises(InputError, match="cannot separate"):
        estimate_corrected_slope(group, scores, labels, covariates=2 * group[:, None])
    with pytest.raises(InputError, match="cannot separate"):
        estimate_corrected_slope(group, scores, labels, clusters=group)
