"""`Corpus`: a table, its column roles and the steps that filter and reshape it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.corpus.batch import CorpusBatch
from lexprism.corpus.filters import MaskFilter, WhereValue, compute_word_counts, evaluate_conditions
from lexprism.corpus.keys import KeyMatching, index_keys
from lexprism.corpus.report import ReadReport
from lexprism.corpus.roles import ColumnRoles
from lexprism.corpus.steps import DropColumns, PassState, SegmentTexts, Step
from lexprism.errors import InputError
from lexprism.progress import track_progress
from lexprism.tables import Table
from lexprism.tables.columns import normalize_column_name
from lexprism.tables.limits import MAX_CHARACTERS
from lexprism.tables.table import split_frame
from lexprism.text.language import detect_non_english

DEFAULT_BATCH_SIZE = 4096


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Rows of texts, read lazily. Create one with `open_corpus`.

    `iter_batches` and `iter_texts` stream in constant memory. `frame`, `texts`, `has_text`,
    `word_counts` and `row_numbers` load their result on first use and keep it.

    Args:
        table: The input rows.
        roles: The column roles after all steps.
        text_columns: The table's columns that hold the texts.
        steps: The transformations, in order.
        ids: How keys that differ only in spelling are treated.
        extra_paths: Files that were read besides the table's, such as the metadata.
        notes: Sentences for the read report.
        check_language: Whether an English-only scorer leaves rows in other languages unscored.

    >>> from lexprism.corpus import open_corpus
    >>> corpus = open_corpus({"id": [1, 2], "text": ["Tea for two.", None]})
    >>> corpus.text_column, corpus.word_counts.tolist()
    ('text', [3, 0])
    """

    table: Table
    roles: ColumnRoles
    text_columns: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    ids: KeyMatching | None = None
    extra_paths: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    check_language: bool = True

    def __len__(self) -> int:
        return self.report.row_count

    def __repr__(self) -> str:
        return f"<Corpus: {len(self.columns)} columns, text column {self.roles.text!r}>"

    @property
    def paths(self) -> tuple[Path, ...]:
        """The files that are read, which no output may replace."""
        return (*self.table.paths, *self.extra_paths)

    @property
    def text_column(self) -> str:
        """The name of the text column. `roles.text` is None where this raises an error."""
        if self.roles.text is None:
            raise InputError(
                "The input has scores but no texts, and this operation needs texts. "
                "Pass the file that was scored."
            )
        return self.roles.text

    @cached_property
    def empty_batch(self) -> CorpusBatch:
        """A batch with every column and no rows."""
        return self._apply_steps(self.table.schema.to_frame(), 0, PassState())

    @cached_property
    def columns(self) -> list[str]:
        """The column names, without those of stored scores."""
        score_columns = set(self.roles.scores)
        return [name for name in self.empty_batch.rows.columns if name not in score_columns]

    def find_column(self, name: str) -> str:
        """Return the column that `name` denotes, in any case or spacing or by its description."""
        schema = self.empty_batch.rows.schema
        names = list(map(normalize_column_name, schema))
        key = normalize_column_name(name)
        score_names = names[names.index("wordcount") + 1 :] if "wordcount" in names else []
        if f"{key}input" in names and (key in score_names or f"{key}score" in score_names):
            raise InputError(
                f"Column name {name!r} is ambiguous: it is both a category and an input column. "
                f"Pass '{name}_input' for the input column; '{name}_score' is the score."
            )
        return replace(self.table, schema=schema).find_column(name)

    def index_keys(self, column: str) -> NDArray[np.int64]:
        """Return each row's index among the distinct keys of `column`, or -1 for a blank."""
        return index_keys(self.get_column(column), self.ids)

    def add_step(self, step: Step, **roles: str | tuple[str, ...] | None) -> Corpus:
        """Return a corpus with one more step, which introduces the given column roles."""
        corpus = replace(self, steps=(*self.steps, step))
        new_roles = replace(self.roles, text=corpus.empty_batch.text_column, **roles)  # type: ignore[arg-type]
        return replace(corpus, roles=new_roles)

    def segment(self, by: str | int, version: int = 2) -> Corpus:
        """Return a corpus with a row for each "document", "sentence" or of `by` equal segments."""
        if by == "document":
            return self
        step = SegmentTexts(by, has_row_column=len(self.text_columns) > 1, version=version)
        return self.add_step(step, row="row", segment="segment")

    def filter(self, *predicates: pl.Expr | pl.Series, **constraints: WhereValue) -> Corpus:
        """Return the rows that satisfy all conditions, given as to polars' `filter`."""

        def iter_frames() -> Iterator[pl.DataFrame]:
            return (batch.rows for batch in chain([self.empty_batch], self.iter_batches()))

        return self.select_rows(
            evaluate_conditions(iter_frames, len(self), predicates, constraints)
        )

    def select_rows(self, mask: pl.Series) -> Corpus:
        """Return the rows where `mask`, which has a value for each row, is true."""
        return self.add_step(MaskFilter(mask))

    def drop_columns(self, names: Collection[str]) -> Corpus:
        """Return the corpus without the columns `names`."""
        corpus = self.add_step(DropColumns(frozenset(names)))
        return replace(corpus, roles=corpus.roles.rename(dict.fromkeys(names)))

    def iter_batches(
        self, size: int = DEFAULT_BATCH_SIZE, part_indices: Iterable[int] | None = None
    ) -> Iterator[CorpusBatch]:
        """Yield non-empty batches of at most `size` rows. A complete pass also sets `report`.

        Args:
            size: The maximum number of rows in a batch.
            part_indices: The parts of the table to read, for a worker that reads a shard.
        """
        state, needs_report = PassState(), part_indices is None and "report" not in vars(self)
        input_row_count = row_count = missing_count = no_answer_count = 0
        counts = [s.by for s in self.steps if isinstance(s, SegmentTexts) and isinstance(s.by, int)]
        read_size = max(1, size // max(counts, default=1))
        for part_index in range(len(self.table.parts)) if part_indices is None else part_indices:
            part, batch_index = self.table.parts[part_index], 0
            state.absent_columns = part.absent_columns
            for frame in replace(self.table, parts=(part,)).batches(read_size):
                transformed = self._apply_steps(frame, input_row_count, state)
                input_row_count += frame.height
                for rows, row_numbers in _split_batch(transformed, size):
                    key = f"{part_index}-{batch_index}"
                    batch = CorpusBatch(rows, row_numbers, transformed.text_column, key)
                    row_count += len(batch)
                    if needs_report and self.roles.text:
                        missing_count += batch.texts.null_count()
                        no_answer_count += int(batch.is_no_answer.sum())
                    batch_index += 1
                    yield batch
        if needs_report:
            for step in self.steps:
                step.validate(state)
            vars(self)["report"] = ReadReport(
                files=self.table.reports,
                text_columns=self.text_columns,
                input_row_count=input_row_count,
                row_count=row_count,
                excluded=dict(state.excluded),
                blank_count=missing_count - no_answer_count,
                no_answer_count=no_answer_count,
                notes=self.notes,
            )

    def iter_texts(self, description: str) -> Iterator[list[str]]:
        """Yield batches of the texts that are not missing, with progress under `description`."""
        has_texts = False
        with track_progress(description) as advance:
            for batch in self.iter_batches():
                if texts := batch.texts.drop_nulls().to_list():
                    has_texts = True
                    yield texts
                advance(len(batch))
        if not has_texts:
            raise InputError(f"The corpus has no texts in column {self.text_column!r}.")

    @cached_property
    def report(self) -> ReadReport:
        """How the corpus was read. It takes one pass, unless a pass has completed."""
        with track_progress("Checking the input") as advance:
            for batch in self.iter_batches():
                advance(len(batch))
        return self.report  # set by the completed pass

    def find_non_english_rows(
        self, batches: Iterable[CorpusBatch] | None = None
    ) -> NDArray[np.int64]:
        """Return the indices of the rows that are clearly not in English. They are cached.

        Args:
            batches: A complete pass that the caller makes anyway, which saves another one.
        """
        if batches is not None or "_non_english_rows" not in vars(self):
            indices, start = [np.empty(0, np.int64)], 0
            with track_progress("Checking the input") as advance:
                for batch in self.iter_batches() if batches is None else batches:
                    indices.append(start + np.flatnonzero(detect_non_english(batch.texts)))
                    start += len(batch)
                    advance(len(batch))
            vars(self)["_non_english_rows"] = np.concatenate(indices)
        return cast("NDArray[np.int64]", vars(self)["_non_english_rows"])

    @cached_property
    def _loaded(self) -> CorpusBatch:
        frames, row_numbers = [], []
        for batch in chain([self.empty_batch], self.iter_batches(2**20)):
            frames.append(pl.DataFrame([batch.rows[name] for name in self.columns]))
            row_numbers.append(batch.row_numbers)
        return CorpusBatch(pl.concat(frames, rechunk=True), pl.concat(row_numbers), self.roles.text)

    @property
    def frame(self) -> pl.DataFrame:
        """All rows, without stored scores."""
        return self._loaded.rows

    def get_column(self, name: str) -> pl.Series:
        """Return all values of the column that `name` denotes. Stored scores are rejected."""
        if (column := self.find_column(name)) in self.roles.scores:
            raise InputError(
                f"Column {column!r} holds lexprism's scores; expected a column of the input. "
                "If it is one, pass --lexicon to score the texts."
            )
        return self.frame[column]

    @cached_property
    def texts(self) -> list[str | None]:
        """The texts, with None for a missing one. All are None in a table of pooled scores."""
        return self._loaded.texts.to_list()

    @cached_property
    def has_text(self) -> NDArray[np.bool_]:
        """The mask of rows that have a text or, in a scored table, had one."""
        if self.roles.text is None:
            return self.word_counts > 0
        return (~self._loaded.is_missing).to_numpy()

    @cached_property
    def word_counts(self) -> NDArray[np.int64]:
        """The number of words in each row, with 0 for a missing text."""
        return compute_word_counts(self._loaded, self.roles.word_count).to_numpy()

    @property
    def row_numbers(self) -> NDArray[np.int64]:
        """Each row's number in the input, from 1."""
        return self._loaded.row_numbers.to_numpy()

    def _apply_steps(self, frame: pl.DataFrame, offset: int, state: PassState) -> CorpusBatch:
        row_numbers = pl.int_range(offset + 1, offset + frame.height + 1, eager=True)
        batch = CorpusBatch(frame, row_numbers, next(iter(self.text_columns), None))
        for name in self.text_columns:
            _check_text_lengths(CorpusBatch(frame, row_numbers, name))
        for step in self.steps:
            batch = step.apply(batch, state)
        return batch


def _check_text_lengths(batch: CorpusBatch) -> None:
    if (is_too_long := batch.raw_texts.str.len_chars() > MAX_CHARACTERS).any():
        raise InputError(
            f"Row {batch.row_numbers.filter(is_too_long)[0]:,} has a text of more than "
            f"{MAX_CHARACTERS:,} characters, which is the limit. Split it into several rows."
        )


def _split_batch(batch: CorpusBatch, size: int) -> Iterator[tuple[pl.DataFrame, pl.Series]]:
    start = 0
    for rows in split_frame(batch.rows, size):
        yield rows, batch.row_numbers.slice(start, rows.height)
        start += rows.height
