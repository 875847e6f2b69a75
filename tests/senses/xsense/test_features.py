import numpy as np
import pytest
from sklearn.decomposition import PCA

from lexprism.encoders import l2_normalize
from lexprism.encoders.vectors import FileVectors
from lexprism.senses.xsense.features import SEQUENCE_LENGTH, Embedder, Featurizer, Projection

EMBEDDER = Embedder(None, FileVectors(["the", "bass", "sang"], np.eye(3, dtype="f4"), "three"))
IDENTITY = Projection(np.zeros(3, "f4"), np.eye(3, dtype="f4"))


def encode_context(kind, sentence, start=0, **options):
    uses = [("bass", "bass", 0, 4), ("bass", sentence, start, start + 4)]
    return (
        Featurizer(kind, IDENTITY, **options).encode_contexts(EMBEDDER, uses).take(slice(None))[1]
    )


def test_sif_matches_equation_1():
    actual = encode_context(
        "sif", "The bass, the zzz sang", probabilities={"the": 0.05, "bass": 0.001}
    )
    expected = np.array([2 * 0.001 / 0.051, 0.001 / 0.002, 1]) / 5
    assert l2_normalize(actual) == pytest.approx(l2_normalize(expected))


def test_mean_is_unweighted_and_zero_for_unknown_words():
    assert l2_normalize(encode_context("mean", "the bass the")) == pytest.approx(
        l2_normalize(np.array([2.0, 1, 0]))
    )
    assert not encode_context("mean", "zzz").any()
    assert not encode_context("sif", "....").any()


def test_sequence_is_left_padded_or_cropped_around_word():
    assert encode_context("sequence", "the bass", 4).any(1).tolist() == [0] * (
        SEQUENCE_LENGTH - 2
    ) + [1, 1]
    long = encode_context("sequence", "the " * 50 + "bass" + " sang" * 50, 200)
    assert long.argmax(1).tolist() == [0] * 10 + [1] + [2] * 9


def test_projection_matches_pca():
    vectors = np.random.default_rng(0).normal(3, [5, 1, 3, 2], (500, 4)).astype("f4")
    mean, axes = Projection.fit(vectors)
    expected = l2_normalize(PCA(2).fit_transform(vectors))
    assert abs(l2_normalize(Projection(mean, axes[:, :2])(vectors))) == pytest.approx(
        abs(expected), abs=1e-3
    )
