import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, binary_distance, interval_distance
from scipy.stats import norm, pearsonr
from sklearn.metrics import precision_recall_curve, roc_auc_score
from statsmodels.stats.weightstats import DescrStatsW

from lexprism.analysis.constructs.measures import (
    LabeledSample,
    estimate_agreement,
    estimate_difference,
    estimate_krippendorff_alpha,
    estimate_threshold,
)


def create_sample(labels, weights=None, clusters=None):
    labels = np.asarray(labels, float)
    return LabeledSample(
        labels,
        len(np.unique(labels)) == 2,
        np.ones(len(labels)) if weights is None else weights,
        np.arange(len(labels)) if clusters is None else clusters,
    )


def compute_coverage(estimates, expected):
    return np.mean([low <= expected <= high for _, low, high in estimates])


@given(st.integers(0, 1000))
def test_weighted_statistics_match_libraries(seed):
    rng = np.random.default_rng(seed)
    ratings, weights = rng.normal(size=40), rng.uniform(1, 9, 40)
    scores, labels = (ratings + rng.normal(size=40)).round(), ratings > np.median(ratings)
    auc = estimate_agreement(scores, create_sample(labels, weights))
    assert auc.value == pytest.approx(roc_auc_score(labels, scores, sample_weight=weights))
    r = estimate_agreement(scores, create_sample(ratings, weights))
    assert r.value == pytest.approx(DescrStatsW(np.c_[scores, ratings], weights).corrcoef[0, 1])
    assert auc.low <= auc.value <= auc.high
    assert r.low <= r.value <= r.high


def test_intervals_cover_for_small_and_skewed_samples():
    rng, labels = np.random.default_rng(0), np.arange(60) < 15
    sample = create_sample(labels)
    aucs = [estimate_agreement(rng.normal(size=60) + labels, sample) for _ in range(400)]
    assert 0.93 <= compute_coverage(aucs, norm.cdf(2**-0.5)) <= 0.985

    def draw_counts(size):
        ratings = rng.exponential(size=size)
        return rng.poisson(0.3 * ratings).astype(float), ratings

    expected = pearsonr(*draw_counts(10**6))[0]
    draws = [draw_counts(300) for _ in range(400)]
    estimates = [estimate_agreement(counts, create_sample(y)) for counts, y in draws]
    assert 0.91 <= compute_coverage(estimates, expected) <= 0.985


@pytest.mark.parametrize("is_binary", [True, False])
def test_clustered_intervals_cover_where_independent_ones_do_not(is_binary):
    rng, clusters = np.random.default_rng(0), np.arange(400) % 40
    clustered, independent = [], []
    for _ in range(200):
        signal, noise = 0.8 * rng.normal(size=(2, 40))[:, clusters] + 0.6 * rng.normal(
            size=(2, 400)
        )
        labels = clusters % 2 if is_binary else signal
        clustered.append(estimate_agreement(labels + noise, create_sample(labels, None, clusters)))
        independent.append(estimate_agreement(labels + noise, create_sample(labels)))
    expected = norm.cdf(2**-0.5) if is_binary else 2**-0.5
    assert compute_coverage(clustered, expected) >= 0.9
    assert compute_coverage(independent, expected) < 0.8


def test_perfect_auc_on_few_texts_has_a_wide_interval():
    value, low, high = estimate_agreement(np.arange(6.0), create_sample(np.arange(6) > 2))
    assert (value, high) == (1, 1)
    assert low < 0.6


@pytest.mark.parametrize("is_binary", [True, False])
def test_paired_test_has_its_level_and_detects_a_difference(is_binary):
    rng, null_p, alternative_p = np.random.default_rng(0), [], []
    for _ in range(300):
        signal, shared, first, second = rng.normal(size=(4, 150))
        sample = create_sample(signal > 0.5 if is_binary else signal)
        scores = signal + shared + 0.5 * first
        null_p.append(estimate_difference(scores, signal + shared + 0.5 * second, sample)[1])
        alternative_p.append(estimate_difference(scores, scores - 0.5 * signal, sample)[1])
    assert 0.02 <= np.mean(np.array(null_p) < 0.05) <= 0.08
    assert np.mean(np.array(alternative_p) < 0.05) > 0.9
    assert estimate_difference(scores, 2 * scores, sample) == ((0, 0, 0), 1)


def test_threshold_maximizes_f1_and_its_precision_is_held_out():
    rng = np.random.default_rng(0)
    labels = rng.random(2000) < 0.2
    scores = 2 * labels + rng.normal(size=2000)
    threshold, precision, recall = estimate_threshold(scores, create_sample(labels))
    precisions, recalls, thresholds = precision_recall_curve(labels, scores)
    best = np.argmax(precisions * recalls / (precisions + recalls + 1e-12))
    assert ((scores > threshold) == (scores >= thresholds[best])).all()
    assert (precision, recall) == pytest.approx((precisions[best], recalls[best]), abs=0.05)
    assert (
        precision * recall / (precision + recall)
        < (precisions * recalls / (precisions + recalls))[best]
    )


@pytest.mark.parametrize(("levels", "distance"), [(2, binary_distance), (5, interval_distance)])
def test_krippendorff_alpha_matches_nltk(levels, distance):
    rng = np.random.default_rng(0)
    codings = np.where(
        rng.random((60, 3)) < 0.7,
        rng.integers(levels, size=(60, 1)),
        rng.integers(levels, size=(60, 3)),
    ).astype(float)
    codings[:20, 0] = np.nan
    triples = [(coder, text, v) for (text, coder), v in np.ndenumerate(codings) if not np.isnan(v)]
    alpha = estimate_krippendorff_alpha(codings, np.arange(60))
    assert alpha.value == pytest.approx(AnnotationTask(triples, distance).alpha())
    assert alpha.low < alpha.value < alpha.high
