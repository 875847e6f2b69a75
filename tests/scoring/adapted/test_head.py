import numpy as np
import pytest
from scipy.special import expit

from lexprism.scoring.adapted.head import Moments, Projection


def test_the_projection_gives_sigmoid_concepts_and_a_unit_topic_vector():
    rng = np.random.default_rng(0)
    pooled, weights = rng.normal(size=(4, 6)), rng.normal(size=(6, 5))
    projection = Projection(np.full(6, 0.5), np.full(6, 2.0), weights, np.array([1.0, -1.0]))
    outputs = (pooled - 0.5) * 2 @ weights
    topics = outputs[:, 2:] / np.linalg.norm(outputs[:, 2:], axis=1, keepdims=True)
    expected = np.hstack([expit(outputs[:, :2] + np.array([1, -1])), topics])
    assert projection.apply(pooled) == pytest.approx(expected, abs=1e-6)


def test_mixed_moments_equal_those_of_the_concatenated_samples():
    rng = np.random.default_rng(0)
    first, second, directions = (
        rng.normal(mean, size=(n, 5)) for mean, n in ((0, 3), (2, 9), (0, 4))
    )
    mixed = Moments.from_embeddings(first).mix(Moments.from_embeddings(second), 0.75)
    scores = np.vstack([first, second]) @ directions.T
    assert directions @ mixed.mean == pytest.approx(scores.mean(axis=0))
    assert mixed.compute_deviations(directions) == pytest.approx(scores.std(axis=0), rel=1e-5)
