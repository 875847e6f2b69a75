"""Parsing a target column as classes, numbers or several labels per text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, get_args

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from lexprism.analysis.outcomes import (
    Floats,
    Indices,
    Label,
    Mask,
    Outcome,
    format_row_count,
    parse_outcome,
)
from lexprism.errors import InputError, emit_warning, format_names, format_suggestion
from lexprism.tables.numbers import MISSING_MARKERS

TargetKind = Literal["auto", "classes", "numbers", "labels"]
type Column = Iterable[object] | ArrayLike
"""A list, array or series with one value per row."""

NO_LABEL = "none"
_SEPARATORS = (";", "|", ",")
_SEQUENCE_TYPES = (list, tuple, set, frozenset, np.ndarray, pl.Series)
_MIN_LABEL_COUNT = 3
_MAX_OUTPUT_COUNT = 500


@dataclass(frozen=True, eq=False)
class MultilabelOutcome(Outcome):
    """Several labels per row: `values` (rows, classes) is 0 or 1, or NaN in an unused row."""

    @property
    def known(self) -> Mask:
        """The mask of rows that have a value."""
        return np.asarray(~np.isnan(self.values[:, 0]))


def has_softmax(outcome: Outcome) -> bool:
    """Return whether the outputs are the logits of more than two exclusive classes."""
    return len(outcome.classes) > 2 and not isinstance(outcome, MultilabelOutcome)


def encode_targets(outcome: Outcome) -> Floats:
    """Return the targets (rows, outputs): the number, or an indicator for each output's class."""
    if has_softmax(outcome):
        return np.eye(len(outcome.classes))[outcome.values.astype(np.int64)]
    return outcome.values.reshape(len(outcome.values), -1)


def parse_target(
    column: Column, kind: TargetKind, usable: Mask, row_numbers: Indices | None = None
) -> Outcome:
    """Parse a target column. Rows outside the mask `usable` get NaN.

    >>> codes = ["family", "work", "family;work", "work; family"] * 3
    >>> outcome = parse_target(codes, "auto", np.ones(12, bool))
    >>> outcome.classes, outcome.values[3].tolist()
    (('family', 'work'), [1.0, 1.0])
    """
    if kind not in get_args(TargetKind):
        raise InputError(f"Unknown kind {kind!r}. {format_suggestion(kind, get_args(TargetKind))}")
    name = str(getattr(column, "name", None) or "outcome")
    is_column = len(getattr(column, "shape", [0])) == 1 and not isinstance(column, str | dict | set)
    if kind in ("auto", "labels") and is_column and isinstance(column, Iterable):
        column = column.to_list() if isinstance(column, pl.Series) else list(column)
        if (label_sets := _split_cells(column, name, kind == "labels")) is not None:
            return _build_multilabel_outcome(name, label_sets, usable)
    outcome = parse_outcome(
        column,
        kind="auto" if kind == "labels" else kind,
        name=name,
        usable=usable,
        row_numbers=row_numbers,
    )
    if outcome.is_date:
        emit_warning(f"{name!r} holds dates, so predictions are in days since 1970-01-01.")
    return outcome


def set_baseline(outcome: Outcome, baseline: Label | None) -> Outcome:
    """Return `outcome` with `baseline` as the first of two classes, which weights point from."""
    if baseline is None:
        return outcome
    labels = [str(label) for label in outcome.classes]
    if len(labels) != 2 or isinstance(outcome, MultilabelOutcome):
        emit_warning(f"The model ignores the baseline, since {outcome.name!r} is not two classes.")
        return outcome
    keys, key = [label.casefold() for label in labels], str(baseline).strip().casefold()
    if key not in keys:
        suggestion = format_suggestion(str(baseline), labels)
        raise InputError(f"{outcome.name!r} has no class {baseline!r}. {suggestion}")
    if key == keys[0]:
        return outcome
    return replace(outcome, values=1 - outcome.values, classes=outcome.classes[::-1])


def _split_cells(
    cells: Sequence[object], name: str, is_required: bool
) -> list[list[str] | None] | None:
    """Return each row's labels, with None for a missing row, or None for a single-label column."""
    if any(isinstance(cell, _SEQUENCE_TYPES) for cell in cells):
        return [
            [str(item) for item in cell] if isinstance(cell, _SEQUENCE_TYPES) else _split(cell, ";")
            for cell in cells
        ]
    strings = sorted({cell for cell in cells if isinstance(cell, str)})
    for separator in _SEPARATORS:
        if any(separator in cell for cell in strings) and (
            is_required or _is_label_separator(strings, separator, name)
        ):
            return [_split(cell, separator) for cell in cells]
    return [_split(cell, ";") for cell in cells] if is_required else None


def _split(cell: object, separator: str) -> list[str] | None:
    text = " ".join(str(cell).split())
    if cell is None or text.casefold() in {*MISSING_MARKERS, "?"} - {NO_LABEL}:
        return None
    if text.startswith("[") and text.endswith("]"):  # a list that pandas wrote to CSV
        return [part.strip(" '\"") for part in text[1:-1].split(separator)]
    return [part.strip() for part in text.split(separator)]


def _is_label_separator(cells: Sequence[str], separator: str, name: str) -> bool:
    """Return whether the parts of the distinct `cells` recombine as labels do."""
    rows = {tuple(filter(None, _split(cell.casefold(), separator) or ())) for cell in cells}
    counts = Counter(chain.from_iterable(map(set, rows)))
    combinations = [row for row in rows if len(row) > 1]
    if not any(counts[part] > 1 for row in combinations for part in row):
        return False
    if separator != ",":
        return True
    # A comma also occurs in one class ("Yes, often") and in a number ("1,5").
    has_free_parts = any(
        all((part,) in rows for part in row) or (row[::-1] in rows and row[::-1] != row)
        for row in combinations
    )
    is_numeric = all(part.lstrip("-").replace(".", "").isdigit() for part in counts)
    could_be_numbers = is_numeric and all(
        len(row) == 2 or all(len(part.partition(".")[0]) == 3 for part in row[1:])
        for row in combinations
    )
    if not could_be_numbers and (has_free_parts or is_numeric):
        return True
    if has_free_parts or not is_numeric:
        example = next(cell for cell in cells if separator in cell)
        emit_warning(
            f"In {name!r}, {example!r} is read as one value. If commas separate several labels, "
            "pass --kind labels."
        )
    return False


def _build_multilabel_outcome(
    name: str, label_sets: Sequence[list[str] | None], usable: Mask
) -> MultilabelOutcome:
    if len(label_sets) != len(usable):
        raise InputError(
            f"There are {len(usable)} texts, but {len(label_sets)} values of {name!r}."
        )
    has_value = np.array([labels is not None for labels in label_sets], bool)
    if not has_value.all():
        emit_warning(
            f"Left out {format_row_count((~has_value).sum())} with no value for {name!r}. "
            f"Write {NO_LABEL!r} for a text to which no label applies."
        )
    if unusable_count := (has_value & ~usable).sum():
        emit_warning(f"Left out {format_row_count(unusable_count)} with no text or no scores.")
    is_valid = has_value & usable
    spellings: dict[str, str] = {}
    rows_by_label: dict[str, set[int]] = {}
    for row in np.flatnonzero(is_valid).tolist():
        for label in label_sets[row] or ():
            if (key := label.casefold()) not in ("", NO_LABEL):
                rows_by_label.setdefault(spellings.setdefault(key, label), set()).add(row)
    max_count = is_valid.sum() - _MIN_LABEL_COUNT
    labels = [
        label
        for label in sorted(rows_by_label, key=str.casefold)
        if _MIN_LABEL_COUNT <= len(rows_by_label[label]) <= max_count
    ]
    requirement = f"at least {_MIN_LABEL_COUNT} rows with it and {_MIN_LABEL_COUNT} without it"
    if not 0 < len(labels) <= _MAX_OUTPUT_COUNT:
        raise InputError(
            f"{name!r} has {len(labels):,} usable labels; expected 1 to {_MAX_OUTPUT_COUNT}. "
            f"A label needs {requirement}."
        )
    emit_warning(
        f"{name!r} is read as several labels per text: {format_names(labels)}. "
        "Pass --kind classes to make each distinct cell a class."
    )
    if omitted := sorted(rows_by_label.keys() - {*labels}):
        emit_warning(f"Left out the labels {format_names(omitted)}: a label needs {requirement}.")
    values = np.zeros((len(usable), len(labels)))
    for index, label in enumerate(labels):
        values[list(rows_by_label[label]), index] = 1
    values[~is_valid] = np.nan
    return MultilabelOutcome(name, values, tuple(labels))
