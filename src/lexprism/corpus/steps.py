"""The protocol of a streaming transformation of a corpus, and those that reshape its rows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Protocol

import polars as pl

from lexprism.corpus.batch import CorpusBatch, cast_to_strings
from lexprism.tables import append_columns
from lexprism.text.segments import split_text


@dataclass
class PassState:
    """The mutable state of one pass over a corpus. The steps themselves are immutable."""

    absent_columns: frozenset[str] = frozenset()
    """The columns that the current file lacks."""
    excluded: Counter[str] = field(default_factory=Counter)
    """The number of rows removed, by filter description."""
    offsets: Counter[Step] = field(default_factory=Counter)
    """The number of rows that each step has received."""
    values: defaultdict[Step, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    """The distinct cell values that each step has recorded for `validate`."""


class Step(Protocol):
    """A transformation of one batch at a time. It must accept an empty batch."""

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the transformed batch."""

    def validate(self, state: PassState) -> None:
        """Raise an error that only a complete pass can detect."""
        return


@dataclass(frozen=True, eq=False)
class DropColumns(Step):
    """Removes the columns `names`."""

    names: frozenset[str]

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the other columns."""
        return replace(
            batch, rows=pl.DataFrame([c for c in batch.rows if c.name not in self.names])
        )


@dataclass(frozen=True, eq=False)
class StackQuestions(Step):
    """Yields a row for each of several text columns, with `row`, `question` and `text`."""

    columns: tuple[str, ...]

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the answers in row order, without the columns that the file lacks."""
        questions = [name for name in self.columns if name not in state.absent_columns]
        positions = pl.int_range(len(batch) * len(questions), eager=True)
        row_indices = positions // max(len(questions), 1)
        question_indices = positions % max(len(questions), 1)
        answers = pl.concat(
            [cast_to_strings(batch.rows[name]) for name in questions]
            or [pl.Series([], dtype=pl.String)]
        )
        row_numbers = batch.row_numbers.gather(row_indices)
        stacked = pl.DataFrame(
            {
                "row": row_numbers,
                "question": pl.Series(questions, dtype=pl.String).gather(question_indices),
                "text": answers.gather(question_indices * len(batch) + row_indices),
            }
        )
        others = [c for c in batch.rows[row_indices] if c.name not in self.columns]
        return CorpusBatch(append_columns(pl.DataFrame(others), stacked), row_numbers, "text")


@dataclass(frozen=True, eq=False)
class SegmentTexts(Step):
    """Yields a row for each sentence or segment, with the columns `row` and `segment`."""

    by: str | int
    has_row_column: bool
    version: int

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the segments, each in the place of its whole text."""
        segments = [split_text(text or "", self.by, self.version) for text in batch.texts]
        counts = pl.Series([len(row_segments) for row_segments in segments], dtype=pl.Int64)
        indices = pl.Series(
            [index for index, count in enumerate(counts) for _ in range(count)], dtype=pl.Int64
        )
        texts = pl.Series([text or None for row in segments for text in row], dtype=pl.String)
        numbers = pl.Series([n + 1 for count in counts for n in range(count)], dtype=pl.Int64)
        # A missing-answer code stays as written, in the first segment.
        is_code = batch.is_no_answer.gather(indices) & (numbers == 1)
        texts = batch.raw_texts.gather(indices).zip_with(is_code, texts)
        name = batch.text_column or ""
        rows = pl.DataFrame(
            [texts.alias(name) if c.name == name else c for c in batch.rows[indices]]
        )
        row_numbers = batch.row_numbers.gather(indices)
        positions = pl.DataFrame({"row": row_numbers, "segment": numbers})
        output = append_columns(rows, positions.drop("row") if self.has_row_column else positions)
        text_column = output.columns[rows.columns.index(name)]
        return CorpusBatch(output, row_numbers, text_column)
