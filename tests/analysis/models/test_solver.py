from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import scale

from lexprism.analysis.models.linear import compute_log_probabilities
from lexprism.analysis.models.solver import RegressionProblem, select_columns
from lexprism.analysis.models.targets import MultilabelOutcome
from lexprism.analysis.outcomes import Outcome


def generate_scores(row_count, column_count, seed=0):
    random = np.random.default_rng(seed)
    shared = random.normal(size=(row_count, 3)) @ random.normal(size=(3, column_count))
    return shared + random.normal(size=(row_count, column_count)) + 5, random


@pytest.mark.parametrize("shape", [(200, 12), (20, 50)])
def test_ridge_matches_scikit_learn(shape):
    scores, random = generate_scores(*shape)
    values = scores[:, 0] + random.normal(size=len(scores))
    row_weights = random.exponential(size=len(scores))
    model = RegressionProblem(scores, Outcome("y", values)).fit([3.0], row_weights)
    oracle = Ridge(3.0).fit(scale(scores), values, row_weights)
    np.testing.assert_allclose(model.weights[:, 0], oracle.coef_, atol=1e-9)
    np.testing.assert_allclose(model.outputs(scores)[:, 0], oracle.predict(scale(scores)))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("shape", [(300, 12), (30, 50)])
def test_logistic_regression_matches_scikit_learn(classes, shape):
    scores, random = generate_scores(*shape)
    labels = (scores[:, :classes] + random.gumbel(size=(len(scores), classes))).argmax(axis=1)
    row_weights = random.exponential(size=len(scores))
    outcome = Outcome("y", labels.astype(float), tuple(range(classes)))
    model = RegressionProblem(scores, outcome).fit([2.0], row_weights)
    oracle = LogisticRegression(C=0.5, tol=1e-10, max_iter=5000)
    oracle.fit(scale(scores), labels, row_weights)
    np.testing.assert_allclose(model.weights.T, oracle.coef_, atol=5e-3)
    probabilities = np.exp(compute_log_probabilities(model.outputs(scores)))
    np.testing.assert_allclose(probabilities, oracle.predict_proba(scale(scores)), atol=5e-3)


@pytest.mark.parametrize("classes", [(), (0, 1), (0, 1, 2)])
@pytest.mark.parametrize("weighted", [False, True])
def test_single_precision_scores_give_the_same_model(classes, weighted):
    """Uses nearly collinear columns, the weakest penalty and a target with a large mean."""
    scores, random = generate_scores(20_000, 3)
    scores = (scores @ random.normal(size=(3, 40)) + random.normal(0, 0.05, (20_000, 40))).astype(
        "f"
    )
    noisy = scale(scores[:, :3].astype(float)) + random.gumbel(size=(len(scores), 3))
    values = noisy[:, : len(classes)].argmax(axis=1) * 1.0 if classes else noisy[:, 0] + 1e7
    row_weights = random.exponential(size=len(scores)) if weighted else None
    single, double = (
        RegressionProblem(matrix, Outcome("y", values, classes)).fit([2.0], row_weights)
        for matrix in (scores, scores.astype(float))
    )
    np.testing.assert_allclose(single.weights, double.weights, atol=5e-3)
    np.testing.assert_allclose(single.outputs(scores), double.outputs(scores), rtol=0, atol=2e-3)


def test_a_constant_category_gets_no_weight():
    scores, _ = generate_scores(50, 3)
    scores[:, 1], scores[:, 2] = 0.1, 0.0
    model = RegressionProblem(scores, Outcome("y", scores[:, 0])).fit([1.0])
    assert model.weights[1:, 0].tolist() == [0, 0]


@pytest.mark.parametrize("seed", range(5))
def test_selection_matches_exhaustive_search(seed):
    scores, random = generate_scores(2000, 9, seed)
    values = scores @ random.normal(size=9) + random.normal(size=2000)

    def compute_r2(columns):
        return LinearRegression().fit(scores[:, columns], values).score(scores[:, columns], values)

    selected = select_columns(scale(scores), values[:, None], np.ones(2000), 3)
    assert compute_r2(selected) > max(compute_r2(list(c)) for c in combinations(range(9), 3)) - 0.02


def test_selection_replaces_a_proxy_with_its_components():
    random = np.random.default_rng(0)
    first, second, noise = random.normal(size=(3, 1000))
    scores = np.c_[first + second + noise * 0.7, first, second]
    assert select_columns(scale(scores), (first + second)[:, None], np.ones(1000), 2) == [1, 2]


def test_multilabel_fit_matches_one_logistic_regression_per_label():
    scores, random = generate_scores(300, 12)
    labels = scale(scores[:, :3]) + random.logistic(size=(300, 3)) > 0.5
    model = RegressionProblem(scores, MultilabelOutcome("y", labels * 1.0, (0, 1, 2))).fit([2.0])
    for weights, column in zip(model.weights.T, labels.T, strict=True):
        oracle = LogisticRegression(C=0.5, tol=1e-10, max_iter=5000).fit(scale(scores), column)
        np.testing.assert_allclose(weights, oracle.coef_[0], atol=5e-3)


def test_covariates_have_a_penalty_of_one():
    features, random = generate_scores(200, 6)
    values = features.sum(axis=1) + random.normal(size=200)
    model = RegressionProblem(features, Outcome("y", values), covariate_count=2).fit([400.0])
    factors = np.array([1, 1, 1, 1, 20, 20])  # a column scaled by 20 has 1/400 of the penalty
    oracle = Ridge(400.0).fit(scale(features) * factors, values)
    np.testing.assert_allclose(model.weights[:, 0], oracle.coef_ * factors, atol=1e-9)


def test_selection_is_conditional_on_the_covariates():
    covariate, signal, noise = np.random.default_rng(0).normal(size=(3, 500))
    features = np.c_[covariate + 0.1 * noise, signal, covariate]
    problem = RegressionProblem(features, Outcome("y", 3 * covariate + signal), 1, 1)
    assert np.flatnonzero(problem.fit([1.0]).weights).tolist() == [1, 2]
