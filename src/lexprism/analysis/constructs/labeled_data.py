"""A labelled table as training and validation use it: texts, labels, weights and clusters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexprism.analysis.clusters import find_cluster_candidates, resolve_clusters
from lexprism.analysis.constructs.digests import Digests, hash_texts
from lexprism.analysis.constructs.labels import (
    CLUSTER_COLUMN,
    PROBABILITY_COLUMN,
    ROW_COLUMN,
    CategoryLabels,
    LabelColumns,
    LabelSource,
    list_label_columns,
    read_labels,
    read_probabilities,
)
from lexprism.analysis.constructs.measures import Floats, Indices, LabeledSample, Mask
from lexprism.corpus import Corpus, CorpusOptions
from lexprism.corpus.opening import list_names
from lexprism.encoders import Vectors
from lexprism.errors import InputError, emit_warning
from lexprism.scoring import Scorer
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import DataSource, get_corpus, open_data, score_corpus
from lexprism.scoring.settings import LexiconSource

type Data = Corpus | ScoredCorpus


@dataclass(frozen=True, eq=False)
class LabeledData:
    """The rows of `data` that have a label. Every array has an entry for each of `indices`.

    Args:
        data: All rows.
        indices: The labelled rows of `data`, in ascending order.
        labels: The labels by category.
        weights: The inverse sampling probabilities.
        clusters: The cluster indices.
        cluster_column: The column that defines `clusters`, or None if rows are independent.
    """

    data: Data
    indices: Indices
    labels: dict[str, CategoryLabels]
    weights: Floats
    clusters: Indices
    cluster_column: str | None

    @cached_property
    def texts(self) -> list[str | None]:
        """The labelled texts."""
        texts = get_corpus(self.data).texts
        return [texts[index] for index in self.indices]

    @cached_property
    def digests(self) -> Digests:
        """The digests of the labelled texts."""
        return hash_texts(self.texts)

    def get_sample(self, category: str) -> LabeledSample:
        """Return the labels of `category`, with NaN in rows that only other categories label."""
        labels = self.labels[category]
        values, is_binary = labels.values, len(labels.levels) == 2
        values = (values - labels.levels[0]) / np.ptp(labels.levels) if is_binary else values
        return LabeledSample(values, is_binary, self.weights, self.clusters)


def open_labeled_table(
    source: DataSource,
    scorer: Scorer | None,
    columns: LabelColumns | None,
    labels: LabelSource | None,
    cluster: str | None,
    options: CorpusOptions,
) -> Data:
    """Open a table without inferring its label columns to be texts or stored scores."""
    names = [*list_label_columns(columns, labels), *list_names(cluster)]
    return open_data(
        source, scorer, columns=[*names, *(scorer.categories if scorer else ())], **options
    )


def read_labeled_data(
    data: Data,
    categories: Sequence[str],
    columns: LabelColumns | None,
    labels: LabelSource | None,
    cluster: str | None,
    independent: bool,
) -> LabeledData:
    """Read the labels and the sampling design. `validate` describes the arguments."""
    corpus = get_corpus(data)
    by_category = read_labels(corpus, categories, columns, labels)
    is_labeled = np.any([~np.isnan(own.values) for own in by_category.values()], axis=0)
    label_columns = [column for own in by_category.values() for column in own.columns]
    if cluster is None and not independent:
        is_sheet = {CLUSTER_COLUMN, PROBABILITY_COLUMN} <= {*corpus.columns}
        cluster = (
            CLUSTER_COLUMN if is_sheet else find_cluster_column(corpus, is_labeled, label_columns)
        )
    clusters = index_clusters(corpus, is_labeled, cluster, independent)
    probabilities = read_probabilities(corpus)
    weights = np.ones(len(corpus)) if probabilities is None else 1 / probabilities
    if np.isnan(weights[is_labeled]).all():
        emit_warning(
            "These texts were selected for training, not at random, so agreement on them differs "
            "from that on the corpus. Validate on a random or stratified sample."
        )
    return LabeledData(
        data,
        np.flatnonzero(is_labeled),
        {
            name: CategoryLabels(own.columns, own.codings[is_labeled])
            for name, own in by_category.items()
        },
        np.nan_to_num(weights[is_labeled], nan=1),  # a selected text represents only itself
        clusters[is_labeled],
        cluster,
    )


def find_cluster_column(corpus: Corpus, is_used: Mask, exclude: Collection[str] = ()) -> str | None:
    """Return the column that groups the used rows by writer, and warn that it is used.

    Of several candidates, the one with the fewest values gives the most conservative results.
    """
    excluded = {*exclude, ROW_COLUMN, PROBABILITY_COLUMN} - {corpus.roles.row}
    candidates = find_cluster_candidates(corpus, _mark_used_rows(is_used), excluded)
    if not candidates:
        return None
    column = min(candidates, key=lambda name: corpus.frame[name].filter(is_used).n_unique())
    emit_warning(
        f"Several texts share a value of {column!r}, so they are clustered by it. Pass --cluster "
        "to choose another column, or --independent to treat every text as independent."
    )
    return column


def index_clusters(corpus: Corpus, is_used: Mask, column: str | None, independent: bool) -> Indices:
    """Return each row's cluster index by `column`, or its own index if that is None."""
    if column is None:
        return np.arange(len(corpus))
    (level,) = resolve_clusters(corpus, _mark_used_rows(is_used), [column], independent)
    if len(np.unique(level.indices[is_used])) < 2:
        raise InputError(
            f"All texts have the same value of {column!r}, and clustering needs several. Add texts "
            "with other values, or pass --independent instead of --cluster."
        )
    return level.indices


def convert_to_scorer(source: Scorer | LexiconSource) -> Scorer:
    """Return a scorer of whole texts for a lexicon or a scorer."""
    return source.replace(by="document") if isinstance(source, Scorer) else Scorer(source)


def select_rows(data: Data, indices: Indices) -> Data:
    """Return the rows of `data` at `indices`, in the order of `data`."""
    mask = pl.Series(np.isin(np.arange(len(data)), indices))
    return data.filter(mask) if isinstance(data, ScoredCorpus) else data.select_rows(mask)


def embed_rows(data: Data, scorer: Scorer, indices: Indices) -> tuple[Vectors, Vectors]:
    """Return the normalized embeddings and scores at ascending `indices`, NaN if unscored."""
    previous = data.embedded_by if isinstance(data, ScoredCorpus) else None
    is_retained = previous is not None and previous.embedding_identity == scorer.embedding_identity
    if isinstance(data, ScoredCorpus) and data.arrays and is_retained:
        arrays = data.arrays[indices]
        scores = scorer.score_batch([data.corpus.texts[i] for i in indices], arrays.embeddings)[1]
    else:
        scored = score_corpus(select_rows(get_corpus(data), indices), scorer, keep_embeddings=True)
        assert scored.arrays is not None
        arrays, scores = scored.arrays, scored.scores
    assert arrays.embeddings is not None
    is_missing = np.isnan(arrays.scores).all(axis=1, keepdims=True)
    vectors = scorer.normalize_embeddings(arrays.embeddings)
    return np.where(is_missing, np.nan, vectors), np.where(is_missing, np.nan, scores)


def _mark_used_rows(is_used: Mask) -> Floats:
    """Return distinct values as the outcome, so that no column is found to be nested in it."""
    return np.where(is_used, np.arange(len(is_used)), np.nan)
