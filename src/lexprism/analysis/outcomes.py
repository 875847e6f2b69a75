"""Parsing a column of outcomes or covariates as classes, numbers or dates."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.analysis.dates import parse_dates
from lexprism.analysis.suspect_values import find_suspect_value
from lexprism.errors import InputError, emit_warning, format_names, format_suggestion
from lexprism.tables import AmbiguousInputError
from lexprism.tables.numbers import MISSING_MARKERS, parse_numbers

Kind = Literal["auto", "classes", "numbers"]
Label = str | int | float | bool
Floats = NDArray[np.float64]
type Indices = NDArray[np.int64]
type Mask = NDArray[np.bool_]

# "None" is excluded, because it is a valid class beside "mild" and "severe".
_MISSING_LABELS = {*MISSING_MARKERS, "?"} - {"none"}
_NUMERIC_PATTERN = r"^[+\-−$€£ ]*[.,]?\d[\d.,' ]*%?$"
_SMALL_CLASS_SIZE = 10
_MAX_CODE_COUNT = 6


@dataclass(frozen=True, eq=False)
class Outcome:
    """A column to predict, compare or adjust for, with one value per row.

    Args:
        name: The column name.
        values: The number, or the index in `classes`; NaN for a row that cannot be used.
        classes: The class labels, or none for numbers and dates.
        is_date: Whether `values` are days since 1970-01-01.
    """

    name: str
    values: Floats
    classes: tuple[Label, ...] = ()
    is_date: bool = False

    @property
    def known(self) -> Mask:
        """The mask of rows that have a value."""
        return ~np.isnan(self.values)

    @property
    def kind(self) -> str:
        """How the column was read: "classes", "numbers" or "dates"."""
        return "classes" if self.classes else "dates" if self.is_date else "numbers"

    def take(self, rows: NDArray[np.integer] | Mask) -> Outcome:
        """Return the outcome of the rows that a mask or an index array selects."""
        return replace(self, values=self.values[rows])


def parse_outcome(
    column: object,
    *,
    kind: Kind = "auto",
    name: str | None = None,
    usable: Mask | None = None,
    smallest: int = 3,
    row_numbers: Indices | None = None,
    accept_extremes: bool | None = None,
) -> Outcome:
    """Parse a column as classes, numbers or dates. Each exclusion of rows emits a warning.

    Args:
        column: A series, an array or a list.
        kind: With "auto", words and columns of two values are classes.
        name: The name for messages; the default is the series' name.
        usable: The mask of rows that have a text. Other rows get NaN.
        smallest: The minimum number of rows in a class. Rows of smaller classes get NaN.
        row_numbers: Each row's number in the input, for messages.
        accept_extremes: Whether a probable missing-value code or total gives a warning instead
            of an error, as set by `--keep-extremes`. If None, `kind="numbers"` accepts it.

    >>> outcome = parse_outcome(["well", "ill", "ill", "well", "ill", "well"] * 4)
    >>> outcome.classes, outcome.values[:3].tolist()
    (('ill', 'well'), [1.0, 0.0, 0.0])
    >>> parse_outcome(["1,5", "2,25", "3"]).values.tolist()
    [1.5, 2.25, 3.0]
    """
    if kind not in ("auto", "classes", "numbers"):
        raise InputError(
            f"Unknown kind {kind!r}. {format_suggestion(kind, ['classes', 'numbers'])}"
        )
    name = str(name or getattr(column, "name", None) or "outcome")
    cells = _read_cells(column, name)
    usable = np.ones(len(cells), bool) if usable is None else usable
    if len(cells) != len(usable):
        raise InputError(f"There are {len(usable)} texts, but {len(cells)} values of {name!r}.")
    numbers, is_date = _parse_scale(cells, name, kind)
    is_valid = np.array([cell is not None for cell in cells], bool)
    if numbers is not None:
        is_valid &= ~np.isnan(numbers)
    if not (is_valid & usable).any():
        raise InputError(f"No row has both a text and a value for {name!r}.")
    if not is_valid.all():
        emit_warning(f"Left out {format_row_count((~is_valid).sum())} with no value for {name!r}.")
    if unusable_count := (is_valid & ~usable).sum():
        emit_warning(f"Left out {format_row_count(unusable_count)} with no text or no scores.")
    is_valid &= usable

    if numbers is None:
        labels = {cell: _fold_case(cell) for cell in set(cells)}
        keys = np.array([labels[cell] for cell in cells], np.dtypes.StringDType())
    distinct, indices = np.unique((keys if numbers is None else numbers)[is_valid], False, True)
    if len(distinct) == 1:
        raise InputError(
            f"Every row has the same {name!r} ({cells[is_valid.argmax()]!r}). Choose a column "
            "with at least two values."
        )
    if numbers is None or kind == "classes" or (kind == "auto" and len(distinct) == 2):
        return _build_classes(name, cells, is_valid, indices, smallest)
    outcome = Outcome(name, np.where(is_valid, numbers, np.nan), is_date=is_date)
    if not is_date:
        option = "--kind numbers" if accept_extremes is None else "--keep-extremes"
        is_accepted = kind == "numbers" if accept_extremes is None else accept_extremes
        _check_extremes(outcome, row_numbers, is_accepted, option)
        if kind == "auto" and len(distinct) <= _MAX_CODE_COUNT and not (distinct % 1).any():
            emit_warning(
                f"{name!r} is read as numbers on a scale. If its {len(distinct)} values are codes "
                "for groups, set the kind to classes."
            )
    return outcome


def format_row_count(count: int | np.integer) -> str:
    """Return "1 row" or "N rows"."""
    return "1 row" if count == 1 else f"{count:,} rows"


def _read_cells(column: object, name: str) -> list[Label | None]:
    error = InputError(f"Pass {name!r} as one value a row: a list, an array or a column.")
    if (
        not isinstance(column, Iterable)
        or isinstance(column, str | bytes | Mapping | set)
        or len(getattr(column, "shape", [0])) != 1
    ):
        raise error
    cells = column.to_list() if isinstance(column, pl.Series) else list(column)
    if any(issubclass(kind, list | tuple | dict | np.ndarray) for kind in set(map(type, cells))):
        raise error
    normalized = {cell: _normalize_cell(cell) for cell in set(cells)}
    signs = {cell: cell.strip() for cell in normalized if isinstance(cell, str)}
    if "+" in signs.values():  # beside "+", "-" is a class and not a missing value
        normalized |= {cell: sign for cell, sign in signs.items() if sign == "-"}
    return [normalized[cell] for cell in cells]


def _normalize_cell(cell: object) -> Label | None:
    if isinstance(cell, np.generic) and not isinstance(cell, np.datetime64):
        cell = cell.item()
    if isinstance(cell, float):  # pandas stores integers with a missing value as floats
        return None if math.isnan(cell) else int(cell) if cell.is_integer() else cell
    if cell is None or _fold_case(cell) in _MISSING_LABELS or str(cell) == "NaT":
        return None
    return cell if isinstance(cell, int) else " ".join(str(cell).split())


def _fold_case(cell: object) -> str:
    return " ".join(str(cell).casefold().split())


def _convert_to_strings(cells: Sequence[Label | None], name: str) -> pl.Series:
    return pl.Series(name, [None if cell is None else str(cell) for cell in cells], pl.String)


def _parse_scale(
    cells: Sequence[Label | None], name: str, kind: Kind
) -> tuple[Floats | None, bool]:
    """Return the cells as numbers, or None if they are labels, and whether they are dates."""
    if str not in set(map(type, cells)):
        return parse_numbers(pl.Series(name, np.array(cells, np.float64))).to_numpy(), False
    strings = _convert_to_strings(cells, name)
    if kind != "classes" and (days := parse_dates(strings)) is not None:
        return days.to_numpy(), True
    numeric = strings.filter(strings.str.contains(_NUMERIC_PATTERN))
    is_mostly_numeric = len(numeric) > 0.7 * strings.count() and numeric.n_unique() > 2
    try:
        numbers = parse_numbers(strings).cast(pl.Float64).to_numpy()
    except InputError:
        # One typo in a numeric column must not turn every number into a class.
        if kind == "numbers" or (kind == "auto" and is_mostly_numeric):
            raise
        return None, False
    # "None" is a missing value among numbers, but a class beside one or two codes.
    has_none = np.isnan(numbers).sum() > strings.null_count()
    if has_none and (kind == "classes" or (kind == "auto" and numeric.n_unique() < 2)):
        return None, False
    return numbers, False


def _check_extremes(
    outcome: Outcome, row_numbers: Indices | None, is_accepted: bool, option: str
) -> None:
    if not (suspect := find_suspect_value(outcome.values[outcome.known])):
        return
    value, reason = suspect
    index = int(np.argmax(outcome.values == value))
    row_number = index + 1 if row_numbers is None else row_numbers[index]
    problem = f"In column {outcome.name!r}, {value:.15g} in row {row_number} {reason}."
    if is_accepted:
        emit_warning(f"{problem} It is used as a number.")
        return
    entry = f"{outcome.name}={value:.15g}"
    raise AmbiguousInputError(
        f"{problem} Pass --missing {entry!r} to leave it out, or {option} to use it.",
        "missing",
        [entry],
    )


def _build_classes(
    name: str, cells: Sequence[Label | None], is_valid: Mask, indices: Indices, min_size: int
) -> Outcome:
    """Return the outcome whose valid rows have the class `indices`, without small classes."""
    sizes = np.bincount(indices)
    spellings = [Counter[Label]() for _ in sizes]
    valid_cells = (cell for cell, keep in zip(cells, is_valid.tolist(), strict=True) if keep)
    for (index, cell), count in Counter(zip(indices.tolist(), valid_cells, strict=True)).items():
        if cell is not None:
            spellings[index][cell] = count
    labels = [counts.most_common(1)[0][0] for counts in spellings]

    def format_classes(mask: Mask) -> str:
        return format_names(
            [
                f"{str(labels[i])[:30]!r} ({format_row_count(sizes[i])})"
                for i in np.flatnonzero(mask)
            ],
            5,
        )

    is_kept = sizes >= min_size
    if is_kept.sum() < 2 or 2 * sizes[~is_kept].sum() > sizes.sum():
        raise InputError(
            f"{name!r} has too few rows of {format_classes(~is_kept)}. A class needs at least "
            f"{min_size}: add rows, merge classes or choose another column."
        )
    kept_indices = np.flatnonzero(is_kept)
    if mixed := [spellings[index] for index in kept_indices if len(spellings[index]) > 1]:
        emit_warning(
            f"Spellings such as {' and '.join(map(repr, mixed[0]))} count as one {name!r}."
        )
    if not is_kept.all():
        emit_warning(
            f"Left out {format_classes(~is_kept)}: a class of {name!r} needs at least "
            f"{min_size} rows."
        )
    if (is_small := is_kept & (sizes < _SMALL_CLASS_SIZE)).any():
        emit_warning(
            f"Results for {format_classes(is_small)} rest on few rows, and are unreliable."
        )
    values = np.full(len(cells), np.nan)
    values[is_valid] = np.where(is_kept, np.cumsum(is_kept) - 1, np.nan)[indices]
    return Outcome(name, values, tuple(labels[index] for index in kept_indices))
