import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lexprism.analysis.comparing.regression import Model, NotEstimableError, fit_slopes


def fit_model(predictor, scores, covariates, clusters, **options):
    return fit_slopes(Model(predictor, covariates, clusters, **options), scores)


def build_empty_covariates(rows):
    return np.empty((rows, 0))


def simulate_clusters(seed, sizes, columns=3):
    rng = np.random.default_rng(seed)
    clusters = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    x = rng.normal(size=len(sizes))[clusters] + 0.3 * rng.normal(size=len(clusters))
    covariates = rng.normal(size=(len(clusters), 2))
    y = rng.normal(size=(len(sizes), columns))[clusters] + rng.normal(size=(len(x), columns))
    return x, y + 0.3 * x[:, None] + covariates[:, :1], covariates, clusters


def test_slopes_and_both_errors_match_statsmodels():
    x, y, covariates, clusters = simulate_clusters(0, [1] * 80, columns=40)
    slopes = fit_model(x, y, covariates, clusters)
    for column in range(40):
        fit = sm.OLS(y[:, column], sm.add_constant(np.column_stack([x, covariates]))).fit()
        assert slopes.estimate[column] == pytest.approx(fit.params[1])
        assert slopes.errors[:, column] == pytest.approx([fit.HC2_se[1], fit.bse[1]])
        assert slopes.dfs[1, column] == fit.df_resid


def test_two_equal_groups_get_students_t_test():
    x, y = np.repeat([0.0, 1.0], 12), np.random.default_rng(1).normal(size=(24, 5))
    slopes = fit_model(x, y, build_empty_covariates(24), np.arange(24))
    expected = stats.ttest_ind(y[12:], y[:12])
    assert np.array(slopes.compute_test()) == pytest.approx(
        np.array([expected.statistic, expected.df, expected.pvalue])
    )


def test_equal_clusters_get_the_t_test_of_their_means():
    rng = np.random.default_rng(2)
    clusters = np.repeat(np.arange(8), 5)
    y = 3 * rng.normal(size=(8, 4))[clusters] + rng.normal(size=(40, 4))
    means = y.reshape(8, 5, 4).mean(axis=1)
    slopes = fit_model((clusters >= 4) * 1.0, y, build_empty_covariates(40), clusters)
    assert slopes.compute_test()[2] == pytest.approx(stats.ttest_ind(means[4:], means[:4]).pvalue)


def test_with_many_clusters_the_error_is_statsmodels_clustered_one():
    x, y, covariates, clusters = simulate_clusters(3, [2, 3, 4, 7] * 200, columns=1)
    model = sm.OLS(y[:, 0], sm.add_constant(np.column_stack([x, covariates])))
    expected = model.fit(cov_type="cluster", cov_kwds={"groups": clusters}).bse[1]
    assert fit_model(x, y, covariates, clusters).errors[0, 0] == pytest.approx(expected, rel=0.01)


@given(st.integers(0, 1000), st.lists(st.integers(2, 9), min_size=5, max_size=8))
def test_cr2_and_its_degrees_of_freedom_match_the_dense_formulas(seed, sizes):
    x, y, covariates, clusters = simulate_clusters(seed, sizes, columns=1)
    design = sm.add_constant(np.column_stack([x, covariates]))
    annihilator = np.eye(len(x)) - design @ np.linalg.pinv(design)
    residual, influence = annihilator @ y[:, 0], np.linalg.pinv(design)[1]
    terms = []
    for cluster in range(len(sizes)):
        rows = np.flatnonzero(clusters == cluster)
        values, vectors = np.linalg.eigh(annihilator[np.ix_(rows, rows)])
        terms.append(
            annihilator[:, rows] @ vectors @ (values**-0.5 * (vectors.T @ influence[rows]))
        )
    terms = np.array(terms)
    means = np.bincount(clusters, residual) / sizes
    within = np.sum((residual - means[clusters]) ** 2) / (len(x) - len(sizes))
    between = max(means @ means / (len(sizes) - 2) - within * np.mean(1 / np.array(sizes)), 0)
    covariance = within * np.eye(len(x)) + between * (clusters[:, None] == clusters)
    spectrum = np.linalg.eigvalsh(terms @ covariance @ terms.T)

    slopes = fit_model(x, y, covariates, clusters)
    expected = [np.linalg.norm(terms @ y[:, 0]), np.sqrt(influence @ covariance @ influence)]
    assert slopes.errors[:, 0] == pytest.approx(expected)
    assert slopes.dfs[0, 0] == pytest.approx(spectrum.sum() ** 2 / (spectrum @ spectrum))


@pytest.mark.parametrize("rare", [False, True], ids=["normal", "mostly zero"])
@pytest.mark.parametrize(
    ("sizes", "treated"),
    [
        ([1] * 200, 100),
        ([1] * 300, 12),
        ([20] * 6, 3),
        ([100, 40, 20, 10, 5, 5, 3, 3, 2, 2, 1, 1], 6),
        ([60, 30] + [3] * 30, 5),
    ],
    ids=["balanced", "small group", "few clusters", "unequal clusters", "both"],
)
def test_a_shuffled_outcome_is_rejected_no_more_often_than_stated(sizes, treated, rare):
    rng = np.random.default_rng(4)
    clusters = np.repeat(np.arange(len(sizes)), sizes)
    y = 0.7 * rng.normal(size=(len(sizes), 100))[clusters] + rng.normal(size=(len(clusters), 100))
    y = np.maximum(y - 2, 0) if rare else y
    p = []
    for _ in range(60):
        x = (rng.permutation(len(sizes)) < treated)[clusters] * 1.0
        p.append(
            np.nan_to_num(
                fit_model(x, y, build_empty_covariates(len(x)), clusters).compute_test()[2], nan=1
            )
        )
    assert np.mean(np.array(p) < 0.05) < 0.06
    assert np.mean(stats.false_discovery_control(p, axis=1).min(axis=1) < 0.05) <= 0.1


def test_redundant_and_huge_covariates_change_nothing():
    x, y, covariates, clusters = simulate_clusters(5, [4] * 10)
    padded = np.column_stack([covariates * 1e9 + 1e12, covariates[:, 0], np.full(40, 0.1)])
    expected, actual = (
        fit_model(x, y, c, clusters).compute_test()[2] for c in (covariates, padded)
    )
    assert actual == pytest.approx(expected)


def test_a_constant_column_is_not_tested():
    y = np.full((10, 1), 0.1, np.float32)
    assert np.isnan(
        fit_model(np.arange(10.0), y, build_empty_covariates(10), np.arange(10)).compute_test()[2][
            0
        ]
    )


@pytest.mark.parametrize("sizes", [[30, 2, 2, 2], [2, 30, 30, 30]])
def test_a_group_of_one_cluster_is_refused(sizes):
    clusters = np.repeat(np.arange(4), sizes)
    y = np.random.default_rng(6).normal(size=(len(clusters), 1))
    with pytest.raises(NotEstimableError):
        fit_model((clusters == 0) * 1.0, y, build_empty_covariates(len(y)), clusters)


def test_fixed_effects_match_dummy_variables():
    x, y, covariates, clusters = simulate_clusters(7, [1, 2, 5, 9] * 100)
    covariates[:, 1] = clusters * 0.1  # constant within clusters, so the intercepts absorb it
    slopes = fit_model(x, y, covariates, clusters, fixed_effects=clusters)
    design = np.column_stack([x, covariates[:, 0], clusters[:, None] == np.arange(400)])
    for column in range(3):
        assert slopes.estimate[column] == pytest.approx(
            sm.OLS(y[:, column], design).fit().params[0]
        )


def test_balanced_within_design_gives_the_paired_t_test():
    rng = np.random.default_rng(8)
    clusters, x = np.repeat(np.arange(15), 2), np.tile([0.0, 1.0], 15)
    y = rng.normal(size=(30, 4)) + 5 * rng.normal(size=(15, 4))[clusters]
    slopes = fit_model(x, y, build_empty_covariates(30), clusters, fixed_effects=clusters)
    assert slopes.compute_test()[2] == pytest.approx(stats.ttest_rel(y[1::2], y[::2]).pvalue)


def test_varying_slopes_give_the_t_test_of_the_clusters_slopes():
    rng = np.random.default_rng(9)
    clusters, x = np.repeat(np.arange(12), 6), np.tile(np.arange(6.0), 12)
    y = rng.normal(size=(72, 4)) + 2 * rng.normal(size=(12, 4))[clusters] * x[:, None]
    cluster_slopes = [np.polyfit(x[:6], block, 1)[0] for block in y.reshape(12, 6, 4)]
    slopes = fit_model(x, y, build_empty_covariates(72), clusters, fixed_effects=clusters)
    assert slopes.compute_test()[2] == pytest.approx(stats.ttest_1samp(cluster_slopes, 0).pvalue)
