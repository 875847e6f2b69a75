"""Clustering embeddings into topics, and finding the terms that distinguish each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.metrics import silhouette_score
from sklearn.utils.extmath import randomized_svd

from lexprism.analysis.constructs.measures import Indices
from lexprism.encoders import Vectors, l2_normalize
from lexprism.text.words import words

MIN_TOPIC_SIZE = 5
_COMPONENT_COUNT = 50
_CANDIDATE_COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)
_SELECTION_SIZE = 2000
_MIN_TERM_TEXTS = 2  # a word of one text, such as a name, describes no topic
_MAX_WORD_LENGTH = 40


def reduce_dimensions(embeddings: Vectors, seed: int) -> Vectors:
    """Return unit vectors in the space of the leading principal components."""
    centered = embeddings - embeddings.mean(axis=0)
    rank = min(_COMPONENT_COUNT, *centered.shape)
    return l2_normalize(centered @ randomized_svd(centered, rank, random_state=seed)[2].T)


def cluster_points(
    points: Vectors, count: int, seed: int, restart_count: int = 10
) -> tuple[Indices, NDArray[np.floating]]:
    """Return each point's k-means cluster, and its distances (points, clusters)."""
    distances = KMeans(count, n_init=restart_count, random_state=seed).fit_transform(points)
    return distances.argmin(axis=1), distances


def select_topic_count(points: Vectors, max_count: int, seed: int) -> int:
    """Return the number of clusters, at most `max_count`, with the highest mean silhouette."""
    points = points[np.random.default_rng(seed).permutation(len(points))[:_SELECTION_SIZE]]
    distances = np.maximum(1 - points @ points.T, 0)
    np.fill_diagonal(distances, 0)

    def compute_silhouette(count: int) -> float:
        assignments = cluster_points(points, count, seed, restart_count=3)[0]
        if len(np.unique(assignments)) < 2:
            return -1
        return float(silhouette_score(distances, assignments, metric="precomputed"))

    return max((c for c in _CANDIDATE_COUNTS if c <= max_count), key=compute_silhouette)


def find_topic_terms(
    texts: Sequence[str], assignments: Indices, count: int, max_terms: int
) -> list[list[str]]:
    """Return each topic's terms, by their contribution to its divergence from the other topics.

    A word belongs to at most one topic: the one with the highest share of texts that contain it.
    """
    word_lists = [[word for word in words(text) if _is_content_word(word)] for text in texts]
    if not any(word_lists):
        return [[] for _ in range(count)]
    vectorizer = CountVectorizer(analyzer=list, binary=True)
    matrix = vectorizer.fit_transform(word_lists)
    vocabulary = vectorizer.get_feature_names_out()
    counts = np.array([np.ravel(matrix[assignments == t].sum(axis=0)) for t in range(count)])
    sizes = np.bincount(assignments, minlength=count)[:, None]
    rates = counts / np.maximum(sizes, 1)
    other_rates = (counts.sum(axis=0) - counts + 1) / (len(texts) - sizes + 1)
    log_ratios = np.log(np.maximum(rates, 1e-9) / other_rates)
    is_eligible = (counts >= _MIN_TERM_TEXTS) & (log_ratios > 0)
    is_eligible &= rates.argmax(axis=0) == np.arange(count)[:, None]
    priorities = np.where(is_eligible, rates * log_ratios, 0)
    return [
        [str(vocabulary[i]) for i in np.argsort(-row, kind="stable")[:max_terms] if row[i] > 0]
        for row in priorities
    ]


def _is_content_word(word: str) -> bool:
    return (
        word.replace("-", "").isalpha()
        and (len(word) > 2 or not word.isascii())
        and len(word) <= _MAX_WORD_LENGTH
        and word not in ENGLISH_STOP_WORDS
    )
