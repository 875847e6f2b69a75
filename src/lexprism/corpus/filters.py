"""Steps that remove rows: `--where`, `--min-words` and `Corpus.filter`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from polars.io.plugins import register_io_source

from lexprism.corpus.batch import CorpusBatch
from lexprism.corpus.keys import KeyMatching, check_keys, fold_keys, normalize_keys
from lexprism.corpus.steps import PassState, Step
from lexprism.errors import InputError, format_suggestion
from lexprism.text.words import count_words

type WhereValue = str | int | float | bool
type Where = str | Iterable[str] | Mapping[str, WhereValue | Iterable[WhereValue]]

_MAX_SUGGESTED_VALUES = 50


@dataclass(frozen=True)
class Condition:
    """`column=value`, or `column!=value` if `is_negated`. An empty value matches a blank cell."""

    column: str
    value: str
    is_negated: bool = False


def parse_conditions(where: Where) -> list[Condition]:
    """Parse `COLUMN=VALUE` and `COLUMN!=VALUE` strings, or a mapping from columns to values.

    >>> parse_conditions("arm != control")
    [Condition(column='arm', value='control', is_negated=True)]
    """
    if isinstance(where, Mapping):
        return [
            Condition(column, str(value))
            for column, values in where.items()
            for value in ([values] if isinstance(values, str | int | float) else values)
        ]
    conditions = []
    for entry in [where] if isinstance(where, str) else where:
        match = re.fullmatch(r"([^=]*?[^=<>!\s])\s*(!=|==?)(.*)", entry, re.DOTALL)
        if match is None:
            raise InputError(f"--where expects COLUMN=VALUE or COLUMN!=VALUE, got {entry!r}.")
        conditions.append(Condition(match[1].strip(), match[3].strip(), match[2] == "!="))
    return conditions


@dataclass(frozen=True, eq=False)
class WhereFilter(Step):
    """Keeps the rows whose `column` has one of `values`, or none of them if `is_negated`."""

    column: str
    values: tuple[str, ...]
    is_negated: bool
    ids: KeyMatching | None

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the matching rows."""
        cells = batch.rows[self.column].alias("cells")
        mask = self._encode(cells).is_in(self._encode(pl.Series(self.values)).implode())
        seen = state.values[self]
        seen.update(dict.fromkeys(normalize_keys(cells.filter(mask).unique()).fill_null("")))
        if len(seen) < _MAX_SUGGESTED_VALUES:
            sample = cells.unique(maintain_order=True).head(_MAX_SUGGESTED_VALUES)
            seen.update(dict.fromkeys(normalize_keys(sample).fill_null("")))
        operator = "!=" if self.is_negated else "="
        description = f"--where {self.column}{operator}{'|'.join(self.values)}"
        return _exclude_rows(batch, ~mask if self.is_negated else mask, description, state)

    def validate(self, state: PassState) -> None:
        """Reject a value that no row has, which is usually a typing error, or an ambiguous one."""
        seen = pl.Series(list(state.values[self]), dtype=pl.String)
        for value, key in zip(self.values, self._encode(pl.Series(self.values)), strict=True):
            matches = seen.filter(self._encode(seen) == key)
            if matches.is_empty() and value and len(seen):
                suggestion = format_suggestion(value, [cell[:40] for cell in seen if cell])
                raise InputError(f"--where: no row has {self.column}={value!r}. {suggestion}")
            check_keys(matches.alias(self.column), self.ids)

    def _encode(self, cells: pl.Series) -> pl.Series:
        return (normalize_keys(cells) if self.ids == "exact" else fold_keys(cells)).fill_null("")


@dataclass(frozen=True, eq=False)
class MinWordsFilter(Step):
    """Keeps the rows with at least `min_words` words, counted or read from `word_count_column`."""

    min_words: int
    word_count_column: str | None

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the rows that are long enough."""
        mask = compute_word_counts(batch, self.word_count_column) >= self.min_words
        return _exclude_rows(batch, mask, f"--min-words {self.min_words}", state)


@dataclass(frozen=True, eq=False)
class MaskFilter(Step):
    """Keeps the rows where `mask`, which has a value for each row of the corpus, is true."""

    mask: pl.Series

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the selected rows."""
        mask = self.mask.slice(state.offsets[self], len(batch))
        state.offsets[self] += len(batch)
        if len(mask) != len(batch):
            raise InputError("The input changed after it was filtered. Open it again.")
        return _exclude_rows(batch, mask, "filter", state)


def evaluate_conditions(
    iter_frames: Callable[[], Iterator[pl.DataFrame]],
    row_count: int,
    predicates: Sequence[pl.Expr | pl.Series],
    constraints: Mapping[str, WhereValue],
) -> pl.Series:
    """Return the mask of rows that satisfy all conditions. `iter_frames` yields at least one frame.

    A condition can aggregate over rows, so it is evaluated on whole columns, not on batches. Only
    the columns that it uses are held in memory.
    """

    def iter_projections(columns: list[str] | None, *_: object) -> Iterator[pl.DataFrame]:
        return (frame[columns] if columns else frame for frame in iter_frames())

    conditions = [*predicates, *(pl.col(name) == value for name, value in constraints.items())]
    source = register_io_source(iter_projections, schema=next(iter_frames()).schema)
    try:
        mask = source.select(pl.all_horizontal(conditions)).collect().to_series()
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot apply the filter: {str(error).splitlines()[0]}") from error
    if len(mask) != row_count:
        raise InputError(f"The filter yields {len(mask):,} values; expected {row_count:,}.")
    return mask.fill_null(False)


def compute_word_counts(batch: CorpusBatch, word_count_column: str | None) -> pl.Series:
    """Return each row's word count, from the column if one is given, with 0 for a missing text."""
    if word_count_column is None:
        return pl.Series(count_words(batch.texts.fill_null("").to_list()), dtype=pl.Int64)
    return batch.rows[word_count_column].fill_null(0).cast(pl.Int64)


def _exclude_rows(
    batch: CorpusBatch, mask: pl.Series, description: str, state: PassState
) -> CorpusBatch:
    selected = batch.filter(mask)
    state.excluded[description] += len(batch) - len(selected)
    return selected
