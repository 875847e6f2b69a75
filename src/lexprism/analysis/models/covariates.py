"""Covariates: parsing their columns, and encoding them as features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from lexprism.analysis.dates import parse_dates
from lexprism.analysis.outcomes import (
    Floats,
    Indices,
    Mask,
    Outcome,
    format_row_count,
    parse_outcome,
)
from lexprism.corpus.keys import fold_keys
from lexprism.errors import InputError, emit_warning
from lexprism.tables.numbers import parse_numbers

_MAX_CLASS_COUNT = 50


@dataclass(frozen=True)
class Covariate:
    """How a column becomes features: a number, or an indicator for each class but the first."""

    name: str
    classes: Sequence[str] = ()
    is_date: bool = False
    bounds: Sequence[float] = (0.0, 0.0)

    @classmethod
    def from_outcome(cls, outcome: Outcome) -> Covariate:
        """Return the encoding of a parsed column that has no missing values."""
        if not np.ptp(outcome.values):
            raise InputError(f"The covariate {outcome.name!r} is constant in the used rows.")
        low, high = float(outcome.values.min()), float(outcome.values.max())
        return cls(outcome.name, [*map(str, outcome.classes)], outcome.is_date, [low, high])

    @property
    def feature_names(self) -> list[str]:
        """The name of each feature."""
        return [f"{self.name}={label}" for label in self.classes[1:]] or [self.name]

    def encode_values(self, values: Floats) -> Floats:
        """Return the features (rows, features) of numbers or class indices. NaN stays NaN."""
        column = values[:, None]
        if not self.classes:
            return column
        return np.where(np.isnan(column), np.nan, column == np.arange(1, len(self.classes)))

    def encode_column(self, column: pl.Series) -> Floats:
        """Return the features of new rows, with NaN for a missing value or an unknown class."""
        if self.classes:
            indices = {key: index for index, key in enumerate(fold_keys(pl.Series(self.classes)))}
            values = np.array([indices.get(key, np.nan) for key in fold_keys(column)], float)
        elif not self.is_date:
            values = parse_numbers(column).cast(pl.Float64).to_numpy()
        elif (days := parse_dates(column.cast(pl.String))) is not None:
            values = days.cast(pl.Float64).to_numpy()
        else:
            raise InputError(f"Expected dates in the covariate {self.name!r}.")
        if missing_count := np.isnan(values).sum():
            emit_warning(
                f"No prediction for {format_row_count(missing_count)} where {self.name!r} is "
                "missing, or has a class that the model was not fitted on."
            )
        low, high = self.bounds
        is_extreme = (values < 2 * low - high) | (values > 2 * high - low)
        if not self.classes and is_extreme.any():
            emit_warning(
                f"{self.name!r} has the value {values[is_extreme][0]:g}, far outside the fitted "
                f"range of {low:g} to {high:g}. If it is a missing-value code, pass --missing."
            )
        return self.encode_values(values)


def parse_covariate(
    column: pl.Series,
    usable: Mask,
    is_factor: bool = False,
    row_numbers: Indices | None = None,
    accept_extremes: bool = False,
) -> Outcome:
    """Parse a column as numbers or dates if possible, and otherwise as classes."""
    parse = partial(
        parse_outcome,
        column,
        usable=usable,
        smallest=1,
        row_numbers=row_numbers,
        accept_extremes=accept_extremes,
    )
    try:
        outcome = parse(kind="classes" if is_factor else "numbers")
    except InputError:  # an invalid numeric column is rejected again
        outcome = parse(kind="auto")
    if len(outcome.classes) > _MAX_CLASS_COUNT:
        raise InputError(
            f"The covariate {outcome.name!r} has {len(outcome.classes):,} classes, and the limit "
            f"is {_MAX_CLASS_COUNT}. Merge some, or if they are people, pass it to --group."
        )
    return outcome
