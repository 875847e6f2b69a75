"""Pooling the scores of sentences, segments or texts into weighted group means."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.corpus import ColumnRoles, Corpus
from lexprism.corpus.groups import GroupIndex
from lexprism.corpus.roles import TEXT_COUNT, WORD_COUNT
from lexprism.scoring.batches import ScoreArrays, ScoredBatch, ScorerSet
from lexprism.tables import Table, append_columns
from lexprism.tables.table import Part


class ScorePool:
    """Weighted means of scores by group, accumulated batch by batch. NaN scores have no weight.

    >>> pool = ScorePool(group_count=3, category_count=1)
    >>> pool.add(np.array([0, 0, 1]), np.array([[1.0], [4.0], [np.nan]]), np.array([2, 1, 1]))
    >>> pool.compute_means().tolist()
    [[2.0], [nan], [nan]]
    """

    def __init__(self, group_count: int, category_count: int) -> None:
        self._sums = np.zeros((group_count, category_count), np.float64)
        self._weights = np.zeros((group_count, category_count), np.float64)

    def add(
        self,
        group_indices: NDArray[np.int64],
        scores: NDArray[np.floating],
        weights: NDArray[np.number],
    ) -> None:
        """Add `scores` (rows, categories) with `weights` of shape (rows,) or (rows, categories)."""
        if not len(scores):
            return
        order = np.argsort(group_indices, kind="stable")
        groups, starts = np.unique(group_indices[order], return_index=True)
        scores = scores[order]
        is_missing = np.isnan(scores)
        cell_weights = np.where(is_missing, 0.0, weights.reshape(len(scores), -1)[order])
        weighted = np.where(is_missing, 0.0, scores) * cell_weights.astype(np.float64)
        self._sums[groups] += np.add.reduceat(weighted, starts)
        self._weights[groups] += np.add.reduceat(cell_weights, starts)

    def compute_means(self) -> NDArray[np.float32]:
        """Return the means (groups, categories), with NaN where the total weight is 0."""
        means = np.full(self._sums.shape, np.nan, np.float32)
        np.divide(self._sums, self._weights, out=means, where=self._weights > 0, casting="unsafe")
        return means


def pool_batches(
    batches: Iterable[ScoredBatch], scorers: ScorerSet, groups: GroupIndex
) -> tuple[pl.DataFrame, ScoreArrays]:
    """Return a row for each group, ending in `text_count`, and the groups' pooled scores.

    Each scorer supplies its weights. Under `count` they are word counts, so that a group's score
    equals the score of its texts joined. `text_count` and `word_count` cover the scored texts.
    """
    group_count = groups.frame.height
    pool = ScorePool(group_count, len(scorers.categories))
    text_counts, word_counts = np.zeros((2, group_count), np.int64)
    for scored in batches:
        arrays, texts = scored.arrays, scored.batch.texts.to_list()
        indices = groups.get_indices(scored.batch.rows)
        weights = [
            np.broadcast_to(
                scorer.compute_pooling_weights(texts, arrays.word_counts).reshape(len(texts), -1),
                (len(texts), len(scorer.categories)),
            )
            for scorer in scorers.scorers
        ]
        pool.add(indices, arrays.scores, np.hstack(weights))
        is_scored = ~np.isnan(arrays.scores).all(axis=1)
        np.add.at(text_counts, indices, is_scored)
        np.add.at(word_counts, indices, arrays.word_counts * is_scored)
    rows = append_columns(groups.frame, pl.DataFrame({TEXT_COUNT: text_counts}))
    return rows, ScoreArrays(word_counts, pool.compute_means())


def build_pooled_corpus(
    corpus: Corpus, groups: GroupIndex, rows: pl.DataFrame, arrays: ScoreArrays
) -> Corpus:
    """Return the result of `pool_batches` as a corpus without texts."""
    frame = append_columns(rows, pl.DataFrame({WORD_COUNT: arrays.word_counts}))
    part = Part.whole("the groups", frame)
    roles = get_pooled_roles(corpus, groups).rename(
        dict(zip(groups.frame.columns, frame.columns, strict=False))
    )
    table = Table((part,), part.schema, corpus.paths)
    return Corpus(table, replace(roles, word_count=WORD_COUNT), ids=corpus.ids)


def get_pooled_roles(corpus: Corpus, groups: GroupIndex) -> ColumnRoles:
    """Return the roles of the columns that remain after pooling."""
    removed = dict.fromkeys(name for name in corpus.columns if name not in groups.frame)
    return replace(corpus.roles.rename(removed), group_by=groups.keys, scores=())
