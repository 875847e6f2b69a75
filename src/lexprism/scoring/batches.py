"""The one loop that scores a corpus, for the command line, Python, the explorer and Ray."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.corpus import Corpus, CorpusBatch
from lexprism.corpus.corpus import DEFAULT_BATCH_SIZE
from lexprism.corpus.prefetch import prefetch
from lexprism.corpus.roles import WORD_COUNT
from lexprism.encoders import Embeddings
from lexprism.errors import InputError, emit_warning
from lexprism.progress import Advance, track_progress, use_progress_listener
from lexprism.scoring.scored_language import check_mostly_english, is_english_only
from lexprism.scoring.scorer import Scorer

type Scorers = Scorer | Sequence[Scorer] | ScorerSet


@dataclass(frozen=True, eq=False)
class ScoreArrays:
    """`word_counts` (texts,), `scores` (texts, categories) with NaN if missing, and embeddings."""

    word_counts: NDArray[np.int64]
    scores: NDArray[np.float32]
    embeddings: Embeddings | None = None

    def __getitem__(self, rows: slice | NDArray[np.bool_] | NDArray[np.int64]) -> ScoreArrays:
        embeddings = None if self.embeddings is None else self.embeddings[rows]
        return ScoreArrays(self.word_counts[rows], self.scores[rows], embeddings)

    def to_frame(self, names: Sequence[str]) -> pl.DataFrame:
        """Return `word_count` and a column for each of `names`, with null for NaN."""
        is_missing = np.isnan(self.scores)
        has_missing = bool(is_missing.any())
        counts = pl.Series(WORD_COUNT, self.word_counts, pl.Int64)
        if has_missing:
            counts.scatter(np.flatnonzero(is_missing.all(axis=1) & (self.word_counts == 0)), None)
        columns = zip(names, np.asarray(self.scores.T, np.float32, order="C"), strict=True)
        return pl.DataFrame(
            [counts, *(pl.Series(n, values, nan_to_null=has_missing) for n, values in columns)]
        )


@dataclass(frozen=True, eq=False)
class ScorerSet:
    """Scorers that are applied together. Those with the same encoder share one pass of it."""

    scorers: tuple[Scorer, ...]

    @classmethod
    def build(cls, scorers: Scorers | None) -> ScorerSet:
        """Return one or several scorers as a set; None gives the default scorer."""
        if isinstance(scorers, ScorerSet):
            return scorers
        scorers = Scorer() if scorers is None else scorers
        listed = tuple(scorers) if isinstance(scorers, list | tuple) else (scorers,)
        if not listed or not all(isinstance(scorer, Scorer) for scorer in listed):
            raise InputError(f"Expected a Scorer or a list of them, got {scorers!r:.80}.")
        if len({scorer.by for scorer in listed}) > 1:
            raise InputError("All scorers must have the same value of by.")
        return cls(listed)

    @property
    def by(self) -> str | int:
        """The unit of one output row."""
        return self.scorers[0].by

    @property
    def segment_version(self) -> int:
        """The version of the rules for segment boundaries: that of the oldest method."""
        return min(scorer.method_version for scorer in self.scorers)

    @cached_property
    def categories_by_scorer(self) -> tuple[tuple[str, ...], ...]:
        """Each scorer's category names; a name that several have is prefixed with `LEXICON_`."""
        counts = Counter(name for scorer in self.scorers for name in scorer.categories)
        names = tuple(
            tuple(f"{s.lexicon.name}_{name}" if counts[name] > 1 else name for name in s.categories)
            for s in self.scorers
        )
        for name, count in Counter(name for group in names for name in group).items():
            if count > 1:
                raise InputError(
                    f"Two lexicons yield the column {name!r}. Pass each lexicon once, under "
                    "a distinct name."
                )
        return names

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """All category names, in column order."""
        return tuple(name for names in self.categories_by_scorer for name in names)

    @property
    def embedding_scorer(self) -> Scorer | None:
        """The first scorer that uses embeddings. Only its embeddings are stored or returned."""
        return next((scorer for scorer in self.scorers if scorer.uses_embeddings), None)

    @cached_property
    def english_only_columns(self) -> NDArray[np.bool_]:
        """The mask of categories whose scorer reads only English."""
        counts = [len(scorer.categories) for scorer in self.scorers]
        return np.repeat([is_english_only(scorer) for scorer in self.scorers], counts)

    def find_unscorable_rows(self, corpus: Corpus) -> NDArray[np.int64]:
        """Return the indices of non-English rows if a scorer needs English. A majority raises."""
        if not (corpus.check_language and self.english_only_columns.any()):
            return np.empty(0, np.int64)
        check_mostly_english(corpus, next(filter(is_english_only, self.scorers)))
        return corpus.find_non_english_rows()

    def list_files(self) -> list[object]:
        """Return the settings that may name files, which no output may replace."""
        return [
            getattr(value, "path", value)
            for s in self.scorers
            for value in (s.settings.lexicon, s.settings.reference, s.settings.vectors)
        ]

    def prepare(self) -> None:
        """Load the models and build the anchors."""
        for scorer in self.scorers:
            scorer.prepare()

    def score_texts(
        self,
        texts: Sequence[str | None],
        embeddings: Embeddings | None = None,
        *,
        keep_embeddings: bool = False,
    ) -> ScoreArrays:
        """Score one batch. `embeddings`, from `embedding_scorer`, replace the encoder pass."""
        first = self.embedding_scorer
        shared = {first.embedding_identity: embeddings} if first and embeddings is not None else {}
        results = []
        for scorer in self.scorers:
            if scorer.uses_embeddings and scorer.embedding_identity not in shared:
                shared[scorer.embedding_identity] = scorer.embed(texts)
            inputs = shared[scorer.embedding_identity] if scorer.uses_embeddings else None
            results.append(scorer.score_batch(texts, inputs))
        scores = results[0][1] if len(results) == 1 else np.hstack([r[1] for r in results])
        kept = shared[first.embedding_identity] if first and keep_embeddings else None
        return ScoreArrays(results[0][0], scores, kept)


@dataclass(frozen=True, eq=False)
class ScoredBatch:
    """A batch of rows and its scores. `start` is the index of its first row in the corpus."""

    batch: CorpusBatch
    arrays: ScoreArrays
    start: int


type BatchScorer = Callable[[CorpusBatch, int], ScoreArrays]
"""Takes a batch and the index of its first row."""


def iter_scored_batches(
    corpus: Corpus,
    scorers: Scorers,
    *,
    batch_size: int = DEFAULT_BATCH_SIZE,
    score_batch: BatchScorer | None = None,
) -> Generator[ScoredBatch]:
    """Yield each batch of `corpus` with its scores, in order and in constant memory.

    Args:
        corpus: The rows, already segmented. It is checked completely before any scoring.
        scorers: One or several scorers.
        batch_size: The maximum number of rows in a batch.
        score_batch: Replaces the direct call of `ScorerSet.score_texts`, to add checkpoints,
            stored embeddings or remote workers.

    >>> from lexprism.corpus import open_corpus
    >>> scorer = Scorer({"drinks": ["tea"]}, method="count")
    >>> next(iter_scored_batches(open_corpus(["Tea time", None]), scorer)).arrays.scores.tolist()
    [[50.0], [nan]]
    """
    scorer_set, start = ScorerSet.build(scorers), 0
    non_english_rows = scorer_set.find_unscorable_rows(corpus)
    if not (row_count := len(corpus)):
        return
    if count := len(non_english_rows):
        emit_warning(
            f"{count:,} of {row_count:,} rows are not in English and have missing scores. To score "
            "them, pass --model multilingual or a --lexicon in their language."
        )
    scorer_set.prepare()  # first, so that a download is reported as a task of its own
    with (
        track_progress("Scoring texts", row_count) as advance,
        closing(prefetch(corpus.iter_batches(batch_size))) as batches,
    ):
        for batch in batches:
            with _scale_progress(len(batch), advance):
                if score_batch is None:
                    arrays = scorer_set.score_texts(batch.texts.to_list())
                else:
                    arrays = score_batch(batch, start)
            first, last = np.searchsorted(non_english_rows, [start, start + len(batch)])
            if first < last:
                scores, rows = arrays.scores.copy(), non_english_rows[first:last] - start
                scores[rows[:, None], np.flatnonzero(scorer_set.english_only_columns)] = np.nan
                arrays = replace(arrays, scores=scores)
            yield ScoredBatch(batch, _mask_missing_rows(arrays, batch), start)
            start += len(batch)


def concatenate_arrays(
    batches: Iterable[ScoredBatch], row_count: int, category_count: int
) -> ScoreArrays:
    """Return the arrays of all batches, copied into one allocation."""
    word_counts = np.zeros(row_count, np.int64)
    scores = np.full((row_count, category_count), np.nan, np.float32)
    embeddings: dict[str, NDArray[np.generic]] = {}
    for scored in batches:
        rows, arrays = slice(scored.start, scored.start + len(scored.batch)), scored.arrays
        word_counts[rows], scores[rows] = arrays.word_counts, arrays.scores
        for name, values in ({} if arrays.embeddings is None else vars(arrays.embeddings)).items():
            if name not in embeddings:
                embeddings[name] = np.empty((row_count, *values.shape[1:]), values.dtype)
            embeddings[name][rows] = values
    return ScoreArrays(word_counts, scores, Embeddings(**embeddings) if embeddings else None)  # type: ignore[arg-type]


def _mask_missing_rows(arrays: ScoreArrays, batch: CorpusBatch) -> ScoreArrays:
    """Version 1 checkpoints and embeddings hold scores for missing-answer codes."""
    if not batch.is_missing.any():
        return arrays
    is_missing = batch.is_missing.to_numpy()
    scores = np.where(is_missing[:, None], np.float32("nan"), arrays.scores)
    return ScoreArrays(np.where(is_missing, 0, arrays.word_counts), scores, arrays.embeddings)


@contextmanager
def _scale_progress(row_count: int, advance: Advance) -> Iterator[None]:
    """Report nested tasks, whose units are windows or words, as `row_count` rows of `advance`."""
    completed, reported = 0.0, 0

    def listen(description: str, total: int | None) -> AbstractContextManager[Advance]:
        def advance_nested(units: int) -> None:
            nonlocal completed, reported
            completed = min(completed + row_count * units / (total or np.inf), row_count)
            advance(int(completed) - reported)
            reported = int(completed)

        return nullcontext(advance_nested)

    with use_progress_listener(listen):
        yield
    advance(row_count - reported)
