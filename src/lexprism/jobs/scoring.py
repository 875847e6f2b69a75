"""Scoring from files to a file."""

import shutil
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, Unpack

import numpy as np
import polars as pl

from lexprism.corpus import Corpus, CorpusOptions, InputFiles, ReadReport
from lexprism.corpus.corpus import DEFAULT_BATCH_SIZE
from lexprism.corpus.opening import list_names
from lexprism.corpus.prefetch import write_in_background
from lexprism.corpus.roles import TEXT_COUNT
from lexprism.encoders import Embeddings
from lexprism.errors import InputError, StorageError, require_extra
from lexprism.jobs.checkpoints import Checkpoints, open_checkpoints
from lexprism.jobs.digests import CorpusStats, compute_batch_key, compute_corpus_stats
from lexprism.jobs.embeddings import EmbeddingsFile
from lexprism.jobs.engines import LocalEngine, RemoteEngine
from lexprism.jobs.outputs import OutputPath, check_destination, get_row_check, is_scored_table
from lexprism.scoring.batches import (
    BatchScorer,
    ScoreArrays,
    ScoredBatch,
    Scorers,
    ScorerSet,
    iter_scored_batches,
)
from lexprism.scoring.pooling import get_pooled_roles, pool_batches
from lexprism.scoring.scored_input import open_texts, prepare_units
from lexprism.scoring.scored_metadata import (
    OutputLayout,
    ScoreMetadata,
    build_records,
    compute_score_fingerprint,
)
from lexprism.scoring.scored_output import build_write_options
from lexprism.storage import compute_fingerprint, write_atomically
from lexprism.tables import append_columns
from lexprism.tables.reading import Input
from lexprism.tables.writing import write_file, write_pipe

type JobInput = Input | Sequence[Input] | Corpus


class JobOptions(CorpusOptions, total=False):
    """The keyword arguments of `ScoringJob`."""

    group_by: str | Sequence[str] | None
    embeddings: OutputPath | None
    engine: Literal["local", "ray"]
    address: str | None
    batch_size: int


class ScoringJob:
    """Inputs and their scorers. `write` makes a file, and `iter_frames` yields the same rows.

    Args:
        inputs: Files, directories, `-` for standard input, or a `Corpus`.
        scorer: A `Scorer` or a list of them; the default is `Scorer()`.
        group_by: The columns whose values define a group. The output has a row for each group.
        embeddings: A Parquet file that is written if it does not exist, and otherwise replaces
            the encoder.
        engine: "local", or "ray" for the cluster at `address` or a new local Ray instance.
        address: The address of a Ray cluster.
        batch_size: The maximum number of rows in a batch.
        on_read: Receives the read report before scoring starts.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> from lexprism import Scorer
    >>> from lexprism.tables import MemoryFile
    >>> diary = MemoryFile("diary.csv", b"person,text\\nann,Tea again\\nann,No more")
    >>> scorer = Scorer({"drinks": ["tea"]}, method="count")
    >>> next(ScoringJob(diary, scorer, group_by="person").iter_frames()).rows(named=True)
    [{'person': 'ann', 'text_count': 2, 'word_count': 4, 'drinks': 25.0}]
    """

    def __init__(
        self,
        inputs: JobInput,
        scorer: Scorers | None = None,
        *,
        group_by: str | Sequence[str] | None = None,
        embeddings: OutputPath | None = None,
        engine: Literal["local", "ray"] = "local",
        address: str | None = None,
        batch_size: int = DEFAULT_BATCH_SIZE,
        on_read: Callable[[ReadReport], object] | None = None,
        **options: Unpack[CorpusOptions],
    ) -> None:
        self.scorers = ScorerSet.build(scorer)
        _check_options(self.scorers, embeddings, engine, address, batch_size)
        source = InputFiles(inputs) if isinstance(inputs, list | tuple) else inputs
        self._input = open_texts(source, columns=list_names(group_by), **options)
        self._named_inputs = tuple(source) if isinstance(source, InputFiles) else (source,)
        self._file_states = {path: _get_file_state(path) for path in self._input.paths}
        self._corpus, self._groups = prepare_units(self._input, self.scorers, list_names(group_by))
        self._embeddings_path = None if embeddings is None else Path(embeddings).expanduser()
        self._engine, self._address, self._batch_size = engine, address, batch_size
        self._on_read = on_read
        self._empty_rows, roles = self._corpus.empty_batch.rows, self._corpus.roles
        if self._groups is not None:
            text_counts = pl.DataFrame(schema={TEXT_COUNT: pl.Int64})
            self._empty_rows = append_columns(self._groups.frame.clear(), text_counts)
            roles = get_pooled_roles(self._corpus, self._groups)
        self.layout = OutputLayout.build(self._empty_rows.columns, self.scorers.categories)
        self.roles = self.layout.convert_roles(roles)

    def iter_frames(self) -> Iterator[pl.DataFrame]:
        """Yield the scored rows in batches: at least one frame, which may be empty."""
        stats = self._check_input(None)
        with ExitStack() as stack:
            yield from self._iter_frames(stats, self._open_checkpoints(stack, None, stats))

    def write(self, output: OutputPath | None, *, overwrite: bool = False) -> None:
        """Write the scored rows atomically. An interrupted run resumes where it stopped.

        Args:
            output: The output file, or None for CSV on standard output.
            overwrite: Whether to replace an existing file that is not a scored table.
        """
        target = None if output is None else Path(output).expanduser()
        inputs = [*self._named_inputs, *self._file_states, *self.scorers.list_files()]
        if target and self._embeddings_path and target.resolve() == self._embeddings_path.resolve():
            raise InputError(f"{output} is both the output and --embeddings. Pass two file names.")
        check_destination(target, inputs, overwrite=overwrite, signature=is_scored_table)
        stats = self._check_input(target)
        with ExitStack() as stack:
            checkpoints = self._open_checkpoints(stack, target, stats)
            frames = stack.enter_context(closing(self._iter_frames(stats, checkpoints)))
            if target is None or checkpoints is None:
                write = partial(write_pipe, pipe=sys.stdout)
                stack.enter_context(redirect_stdout(sys.stderr))  # Ray logs to standard output
                write_in_background(frames, write)
                return
            path = checkpoints.temporary_directory / f"scores.{target.name}"
            row_count = stats.row_count if self._groups is None else self._groups.frame.height
            metadata = ScoreMetadata(build_records(self.scorers), self.roles, self._build_report())
            options = build_write_options(metadata, self._corpus, self.scorers)
            write_in_background(frames, partial(write_file, path=path, rows=row_count, **options))
            self._publish_file(path, target)

    def _build_report(self) -> ReadReport:
        corpus = self._corpus if self._corpus.table is self._input.table else self._input
        count = len(self.scorers.find_unscorable_rows(self._corpus))
        return replace(corpus.report, non_english_count=count)

    def _check_input(self, target: Path | None) -> CorpusStats:
        if check_rows := get_row_check(target):
            check_rows(self._build_empty_frame(), 0)
            if self._groups is not None:
                check_rows(self._groups.frame, 0)
        stats = compute_corpus_stats(
            self._corpus,
            self._batch_size,
            check_rows if self._groups is None else None,
            detect_language=self._corpus.check_language and any(self.scorers.english_only_columns),
        )
        report = self._build_report()  # rejects a corpus that is mostly not in English
        if self._on_read:
            self._on_read(report)
        self.layout.warn_of_collisions()
        return stats

    def _build_empty_frame(self) -> pl.DataFrame:
        scores = np.empty((0, len(self.scorers.categories)), np.float32)
        return self.layout.build_frame(self._empty_rows, ScoreArrays(np.empty(0, np.int64), scores))

    @property
    def _writes_embeddings(self) -> bool:
        return self._embeddings_path is not None and not self._embeddings_path.exists()

    def _open_checkpoints(
        self, stack: ExitStack, target: Path | None, stats: CorpusStats
    ) -> Checkpoints | None:
        path = target or (self._embeddings_path if self._writes_embeddings else None)
        if path is None:
            return None
        fingerprints = map(compute_score_fingerprint, self.scorers.scorers)
        settings = compute_fingerprint(*fingerprints, self._batch_size, self._writes_embeddings)
        return stack.enter_context(open_checkpoints(path, settings, stats.digest))

    def _iter_frames(
        self, stats: CorpusStats, checkpoints: Checkpoints | None
    ) -> Generator[pl.DataFrame]:
        if not stats.row_count:
            yield self._build_empty_frame()
            return
        with closing(self._iter_scored_batches(stats, checkpoints)) as batches:
            if self._groups is None:
                yield from (self.layout.build_frame(b.batch.rows, b.arrays) for b in batches)
                return
            rows, arrays = pool_batches(batches, self.scorers, self._groups)
        for start in range(0, rows.height, self._batch_size):
            selection = slice(start, start + self._batch_size)
            yield self.layout.build_frame(rows[selection], arrays[selection])

    def _iter_scored_batches(
        self, stats: CorpusStats, checkpoints: Checkpoints | None
    ) -> Generator[ScoredBatch]:
        keep_embeddings, file, keys = self._writes_embeddings, None, []
        if self._embeddings_path and (scorer := self.scorers.embedding_scorer):
            file = EmbeddingsFile(self._embeddings_path, scorer.embedding_identity, stats.digest)
        if stored := None if keep_embeddings else file:
            stored.validate()
        with ExitStack() as stack:
            engine: BatchScorer = LocalEngine(self.scorers, checkpoints, keep_embeddings, stored)
            if self._engine == "ray" and not stored:
                results = self._start_ray(stats, checkpoints, keep_embeddings)
                engine = RemoteEngine(stack.enter_context(closing(results)), checkpoints)
            batches = iter_scored_batches(
                self._corpus, self.scorers, batch_size=self._batch_size, score_batch=engine
            )
            for scored in stack.enter_context(closing(batches)):
                keys += [compute_batch_key(scored.batch)] if keep_embeddings else []
                yield scored
        for path, state in self._file_states.items():
            if _get_file_state(path) != state:
                raise InputError(f"{path} changed while it was being scored.")
        if keep_embeddings and file and checkpoints:
            path = checkpoints.temporary_directory / "embeddings.parquet"
            file.write(lambda: (_load_embeddings(checkpoints, key) for key in keys), path)
            self._publish_file(path, file.path)

    def _start_ray(
        self, stats: CorpusStats, checkpoints: Checkpoints | None, keep_embeddings: bool
    ) -> Generator[tuple[str, bytes]]:
        from lexprism.jobs.ray_engine import RayTask, score_on_ray

        keys = (
            [key for key in checkpoints.list_keys() if checkpoints.load(key)] if checkpoints else []
        )
        task = RayTask(
            self._corpus, self.scorers, self._batch_size, keep_embeddings, frozenset(keys)
        )
        return score_on_ray(task, stats.batch_count, self._address)

    def _publish_file(self, path: Path, target: Path) -> None:
        with write_atomically(target, self._file_states) as temporary_path:
            shutil.move(path, temporary_path)


def score_file(
    inputs: JobInput,
    output: OutputPath | None,
    scorer: Scorers | None = None,
    *,
    overwrite: bool = False,
    **options: Unpack[JobOptions],
) -> None:
    """Score files of any size in constant memory, resuming an interrupted run.

    Args:
        inputs: Files, directories, `-` for standard input, or a `Corpus`.
        output: The output file, or None for CSV on standard output.
        scorer: A `Scorer` or a list of them; the default is `Scorer()`.
        overwrite: Whether to replace an existing file that is not a scored table.
        **options: The keyword arguments of `ScoringJob`.

    >>> from lexprism import Scorer
    >>> from lexprism.tables import MemoryFile
    >>> diary = MemoryFile("diary.csv", b"id,text\\n007,Tea again")
    >>> score_file(diary, None, Scorer({"drinks": ["tea"]}, method="count"))
    id,text,word_count,drinks
    007,Tea again,2,50.0
    """
    ScoringJob(inputs, scorer, **options).write(output, overwrite=overwrite)


def _check_options(
    scorers: ScorerSet,
    embeddings: OutputPath | None,
    engine: str,
    address: str | None,
    batch_size: int,
) -> None:
    if engine not in ("local", "ray"):
        raise InputError(f"engine must be 'local' or 'ray', got {engine!r}.")
    if engine == "ray":
        require_extra("ray", "The Ray engine", "ray", "pyarrow")
    elif address is not None:
        raise InputError("--address names a Ray cluster. Add --engine ray.")
    if batch_size < 1:
        raise InputError(f"batch_size must be at least 1, got {batch_size}.")
    if embeddings is not None and scorers.embedding_scorer is None:
        raise InputError("This method counts words and uses no embeddings. Omit --embeddings.")
    if embeddings is not None and Path(embeddings).suffix.lower() != ".parquet":
        raise InputError(f"--embeddings must end in .parquet, got {embeddings}.")


def _get_file_state(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _load_embeddings(checkpoints: Checkpoints, key: str) -> Embeddings:
    arrays = checkpoints.load(key)
    if arrays is None or arrays.embeddings is None:
        raise StorageError(f"The checkpoint {key} in {checkpoints.batch_directory} is damaged.")
    return arrays.embeddings
