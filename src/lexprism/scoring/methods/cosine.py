"""The method `cosine`: SenteCon and SenteCon+ (Lin and Morency 2023, Algorithm 1, appendix A.1)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors, l2_normalize
from lexprism.errors import emit_warning, format_names
from lexprism.lexicon import Category, Lexicon, Matcher
from lexprism.scoring.anchors import Anchors
from lexprism.scoring.embedder import Embedder
from lexprism.scoring.methods.embedding import EmbeddingMethod, load_saved_encoder
from lexprism.scoring.phrases import (
    Spellings,
    get_readable_name,
    get_term_phrases,
    iter_category_groups,
    load_spellings,
)
from lexprism.scoring.reference import Reference, iter_reference_batches, sample_reference
from lexprism.scoring.scale import ScoreScale

MIN_REFERENCE_TEXTS = 5  # a mean of fewer texts reflects those texts more than the category
MAX_CLUSTERED_TEXTS = 10_000  # k-means holds its points in memory

type Weights = NDArray[np.floating[Any]]


class CosineMethod(EmbeddingMethod):
    """The cosine between a whole text's embedding and a category's centroids."""

    name = "cosine"
    version = 2
    options = frozenset({"reference", "centroids"})
    scale = ScoreScale(
        unit="cosine similarity",
        description="Scores are cosine similarities, from −1 to 1. They compare the categories "
        "of one text better than they compare texts.",
        methods_phrase="as cosine similarity to the category's centroid "
        "(SenteCon; Lin and Morency, 2023)",
        value_template="a cosine similarity of {}",
    )

    def _create_embedder(self) -> Embedder:
        return Embedder(load_saved_encoder(self._settings, self._saved), verbatim=True)

    def _build_anchors(self, lexicon: Lexicon) -> Anchors:
        """SenteCon: the centroids of the embeddings of a category's terms."""
        spellings = load_spellings(lexicon)
        centroids = []
        for group in iter_category_groups(lexicon.categories):
            group_members = [_get_members(category, spellings) for category in group]
            phrases = list(dict.fromkeys(phrase for members in group_members for phrase in members))
            rows = {phrase: row for row, phrase in enumerate(phrases)}
            vectors = self.embedder.embed_with_progress(phrases, "Embedding the lexicon")
            centroids += [
                compute_centroids(
                    vectors[[rows[phrase] for phrase in members]],
                    np.array([*members.values()]),
                    self._settings.centroids,
                )
                for members in group_members
            ]
        return _create_anchors(centroids)

    def _adapt_anchors(self, anchors: Anchors, reference: Reference) -> Anchors:
        """SenteCon+: the centroids of the reference texts that contain a category's terms."""
        lexicon, matcher = self.lexicon, Matcher(self.lexicon)

        def embed_matching_texts(texts: Sequence[str]) -> tuple[Vectors, Weights]:
            signs = np.sign(matcher.count(texts)[1])
            rows = np.flatnonzero(signs.any(axis=1)).tolist()
            vectors = self.embedder.embed_with_progress(
                [texts[row] for row in rows], "Embedding the reference corpus"
            )
            return vectors, signs[rows]

        if anchors.centroids == 1:
            sums, text_counts = np.zeros(anchors.vectors.shape), np.zeros(len(lexicon))
            for vectors, signs in map(embed_matching_texts, iter_reference_batches(reference)):
                sums += signs.T @ vectors
                text_counts += np.abs(signs).sum(axis=0)
            columns = np.flatnonzero(text_counts >= MIN_REFERENCE_TEXTS).tolist()
            centroids = {column: sums[column][None] for column in columns}
        else:
            vectors, signs = embed_matching_texts(sample_reference(reference, MAX_CLUSTERED_TEXTS))
            centroids = {
                column: compute_centroids(
                    vectors[weights != 0], weights[weights != 0], anchors.centroids
                )
                for column, weights in enumerate(signs.T)
                if np.count_nonzero(weights) >= MIN_REFERENCE_TEXTS
            }
        if names := [name for column, name in enumerate(lexicon.names) if column not in centroids]:
            emit_warning(
                f"Fewer than {MIN_REFERENCE_TEXTS} reference texts contain a term of "
                f"{format_names(names)}, so these categories use their terms."
            )
        return _create_anchors(
            centroids.get(column, anchors.select([column]).vectors)
            for column in range(len(lexicon))
        )


class CosineV1Method(CosineMethod):
    """`cosine` with the segment boundaries of version 1, for saved scorers."""

    version = 1


def compute_centroids(vectors: Vectors, weights: Weights, count: int) -> Vectors:
    """Return `count` centroids (count, d): the weighted mean, or the centres of k-means.

    Members with negative weights are not clustered; they shift every centre away from themselves.

    >>> compute_centroids(np.eye(2, dtype="f"), np.array([3.0, 1.0]), 1).tolist()
    [[0.75, 0.25]]
    """
    positive = weights > 0
    cluster_count = min(count, len(np.unique(vectors[positive], axis=0))) if count > 1 else 1
    if cluster_count < 2:
        centres = (weights @ vectors)[None] / np.abs(weights).sum()
    else:
        from sklearn.cluster import KMeans

        kmeans = KMeans(cluster_count, n_init=3, random_state=0)
        centres = kmeans.fit(vectors[positive], sample_weight=weights[positive]).cluster_centers_
        centres = centres + weights[~positive] @ vectors[~positive] / weights[positive].sum()
    return np.resize(centres, (count, vectors.shape[1])).astype(np.float32)  # repeats if too few


def _create_anchors(centroids: Iterable[NDArray[Any]]) -> Anchors:
    per_category = list(centroids)
    vectors = l2_normalize(np.concatenate(per_category))
    return Anchors(vectors, np.zeros(len(per_category), np.float32))


def _get_members(category: Category, spellings: Spellings) -> dict[str, float]:
    """Return the weighted terms, as in the paper, or else what otherwise defines `category`."""
    members = (
        get_term_phrases(category.terms, spellings)
        or dict.fromkeys(category.statements, 1.0)
        or {get_readable_name(category): 1.0}
    )
    if category.opposite is None:
        return members
    opposite = _get_members(category.opposite, spellings)
    balance = sum(map(abs, members.values())) / sum(map(abs, opposite.values()))
    for phrase, weight in opposite.items():
        members[phrase] = members.get(phrase, 0.0) - balance * weight
    return members
