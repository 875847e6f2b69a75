"""`ScoredCorpus`: a corpus and its scores, in memory or lazily over a scored table."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.corpus import Corpus, CorpusBatch, ReadReport
from lexprism.corpus.filters import WhereValue, compute_word_counts, evaluate_conditions
from lexprism.corpus.opening import open_source_table
from lexprism.errors import InputError, format_suggestion
from lexprism.scoring.batches import ScoreArrays, ScoredBatch, ScorerSet
from lexprism.scoring.scale import ScoreScale
from lexprism.scoring.scored_metadata import (
    OutputLayout,
    ScoreMetadata,
    ScorerRecord,
    build_records,
)
from lexprism.scoring.scored_output import build_write_options
from lexprism.scoring.scored_tables import build_stored_corpus, find_score_metadata
from lexprism.scoring.scorer import Scorer
from lexprism.tables import check_output, write_batches
from lexprism.tables.writing import WriteOptions


@dataclass(frozen=True, eq=False, repr=False)
class ScoredCorpus:
    """Rows and their scores. Create one with `score_corpus` or `ScoredCorpus.load`.

    A loaded table stays on disk: `filter`, `iter_frames` and `save` stream it, while `scores`,
    `to_frame` and `corpus.frame` load their result.

    Args:
        corpus: The rows and their column roles.
        scorer_set: The scorers, or None for a loaded table.
        arrays: The scores in memory, or None if they are the corpus's `roles.scores` columns.
        stored_records: What a loaded table records of its scorers.
        source_report: How the texts were read, if `corpus` is derived from them.
        notes: The warnings that scoring emitted.
        embedded_by: The scorer that made the retained embeddings.

    >>> from lexprism import score_corpus
    >>> scorer = Scorer({"drinks": ["tea"]}, method="count")
    >>> scored = score_corpus({"text": ["Tea or milk", "Tea, tea", "No milk"]}, scorer)
    >>> scored.filter(pl.col("drinks") > 50).to_frame().rows()
    [('Tea, tea', 2, 100.0)]
    """

    corpus: Corpus
    scorer_set: ScorerSet | None = None
    arrays: ScoreArrays | None = None
    stored_records: tuple[ScorerRecord, ...] = ()
    source_report: ReadReport | None = None
    notes: tuple[str, ...] = ()
    embedded_by: Scorer | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> ScoredCorpus:
        """Open a table that `save` or `lexprism score` wrote, without reading its rows.

        Args:
            path: A Parquet file, which records the scorer, or a CSV, xlsx or JSON Lines file.
        """
        table = open_source_table(path, {})
        if (metadata := find_score_metadata(table)) is None:
            raise InputError(
                f"{path} is not a scored table: expected a column word_count followed by scores. "
                "Use score_corpus to score it."
            )
        corpus = build_stored_corpus(table, metadata)
        return cls(corpus, stored_records=metadata.records, source_report=metadata.report)

    def __len__(self) -> int:
        return len(self.corpus)

    def __repr__(self) -> str:
        return f"<ScoredCorpus: {len(self.categories)} categories>"

    @cached_property
    def records(self) -> tuple[ScorerRecord, ...]:
        """The categories, scale and description of each scorer."""
        if self.stored_records or self.scorer_set is None:
            return self.stored_records
        return build_records(self.scorer_set)

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The category names, in the order of the columns of `scores`."""
        if self.scorer_set is not None and not self.stored_records:
            return self.scorer_set.categories
        return tuple(name for record in self.records for name in record.categories)

    @property
    def report(self) -> ReadReport:
        """How the texts were read when they were scored, or else how the table was read."""
        return self.source_report or self.corpus.report

    @cached_property
    def scores(self) -> NDArray[np.float32]:
        """The scores (rows, categories), with NaN for a missing one."""
        if self.arrays is not None:
            return self.arrays.scores
        return self._read_scores(self.corpus.roles.scores)

    def get_scores(self, category: str) -> NDArray[np.float32]:
        """Return one category's scores, with NaN for a missing one."""
        index = self._get_category_index(category)
        if self.arrays is not None or "scores" in vars(self):
            return self.scores[:, index]
        return self._read_scores([self.corpus.roles.scores[index]])[:, 0]

    def get_scale(self, category: str) -> ScoreScale:
        """Return the scale of a category's scores."""
        self._get_category_index(category)
        if scorer := self.get_scorer(category):
            return scorer.scale
        return next(record.scale for record in self.records if category in record.categories)

    def get_scorer(self, category: str | None = None) -> Scorer | None:
        """Return the scorer of `category`, or the only scorer; None if it is not in memory."""
        if self.scorer_set is None:
            return None
        scorers = self.scorer_set.scorers
        if category is None:
            return scorers[0] if len(scorers) == 1 else None
        pairs = zip(scorers, self.scorer_set.categories_by_scorer, strict=True)
        return next((scorer for scorer, names in pairs if category in names), None)

    def needs_encoding(self, scorer: Scorer) -> bool:
        """Return whether rescoring with `scorer` would run the encoder. No model is loaded."""
        previous = self.embedded_by
        return scorer.uses_embeddings and not (
            previous
            and (previous.model, previous.precision, previous.method)
            == (scorer.model, scorer.precision, scorer.method)
        )

    def filter(self, *predicates: pl.Expr | pl.Series, **constraints: WhereValue) -> ScoredCorpus:
        """Return the rows that satisfy all conditions.

        Args:
            *predicates: Polars expressions over the columns of `to_frame`, or boolean series.
            **constraints: Column values, as in `filter(arm="control")`.
        """
        mask = evaluate_conditions(self.iter_frames, len(self), predicates, constraints)
        arrays = None if self.arrays is None else self.arrays[mask.to_numpy()]
        return replace(self, corpus=self.corpus.select_rows(mask), arrays=arrays)

    def select(self, categories: Iterable[str]) -> ScoredCorpus:
        """Return the same rows with only these categories, in their existing order."""
        indices = sorted(set(map(self._get_category_index, categories)))
        if not indices:
            raise InputError("No category is selected. Select at least one.")
        selected = {self.categories[index] for index in indices}
        records = tuple(
            replace(record, categories=names)
            for record in self.records
            if (names := tuple(name for name in record.categories if name in selected))
        )
        if self.arrays is not None:
            arrays = replace(self.arrays, scores=self.arrays.scores[:, indices])
            return replace(self, arrays=arrays, stored_records=records)
        columns = self.corpus.roles.scores
        corpus = self.corpus.drop_columns(set(columns) - {columns[index] for index in indices})
        return replace(self, corpus=corpus, stored_records=records)

    @cached_property
    def layout(self) -> OutputLayout:
        """The column names of `to_frame`."""
        columns = [name for name in self.corpus.columns if name != self.corpus.roles.word_count]
        return OutputLayout.build(columns, self.categories)

    def iter_batches(self) -> Iterator[ScoredBatch]:
        """Yield the rows and their scores in batches."""
        start, roles = 0, self.corpus.roles
        for batch in self.corpus.iter_batches():
            if self.arrays is None:
                word_counts = compute_word_counts(batch, roles.word_count).to_numpy()
                arrays = ScoreArrays(word_counts, _get_score_matrix(batch, roles.scores))
            else:
                arrays = self.arrays[start : start + len(batch)]
            yield ScoredBatch(batch, arrays, start)
            start += len(batch)

    def iter_frames(self) -> Iterator[pl.DataFrame]:
        """Yield the rows of `to_frame` in batches: at least one frame, which may be empty."""
        start, batches = 0, self.corpus.iter_batches()
        for batch in chain([next(batches, self.corpus.empty_batch)], batches):
            if self.arrays is None:
                yield batch.rows
            else:
                yield self.layout.build_frame(batch.rows, self.arrays[start : start + len(batch)])
            start += len(batch)

    def to_frame(self) -> pl.DataFrame:
        """Return the input columns, `word_count` and the scores, as `score` writes them."""
        return pl.concat(self.iter_frames(), rechunk=True)

    @property
    def metadata(self) -> ScoreMetadata:
        """What a Parquet file of these scores records."""
        roles = self.corpus.roles
        roles = roles if self.arrays is None else self.layout.convert_roles(roles)
        return ScoreMetadata(self.records, roles, self.report)

    @property
    def write_options(self) -> WriteOptions:
        """The metadata and codebook, as keyword arguments of the writers in `lexprism.tables`."""
        return build_write_options(self.metadata, self.corpus, self.scorer_set)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table atomically. Parquet also records the scorer, roles and read report.

        Args:
            path: The output file, whose extension selects the format. It cannot be an input.
        """
        path = Path(path).expanduser()
        check_output(path, self.corpus.paths)
        if self.arrays is not None:
            self.layout.warn_of_collisions()
        write_batches(self.iter_frames(), path, inputs=self.corpus.paths, **self.write_options)

    def _get_category_index(self, category: str) -> int:
        if category not in self.categories:
            suggestion = format_suggestion(category, self.categories)
            raise InputError(f"No category {category!r} was scored. {suggestion}")
        return self.categories.index(category)

    def _read_scores(self, columns: Sequence[str]) -> NDArray[np.float32]:
        scores, start = np.empty((len(self), len(columns)), np.float32), 0
        for batch in self.corpus.iter_batches():
            scores[start : start + len(batch)] = _get_score_matrix(batch, columns)
            start += len(batch)
        return scores


def _get_score_matrix(batch: CorpusBatch, columns: Sequence[str]) -> NDArray[np.float32]:
    return pl.DataFrame([batch.rows[name] for name in columns]).to_numpy().astype(np.float32)
