"""Reading a researcher's labels: which columns hold them, and their numeric values."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexprism.analysis.constructs.digests import normalize_text
from lexprism.analysis.constructs.measures import Floats
from lexprism.corpus import Corpus
from lexprism.corpus.opening import list_names
from lexprism.errors import InputError, emit_warning, format_names, format_suggestion
from lexprism.scoring.scored_tables import find_score_metadata
from lexprism.tables import AmbiguousInputError, find_column
from lexprism.tables.columns import normalize_column_name
from lexprism.tables.numbers import MISSING_MARKERS, parse_numbers

type LabelColumns = Mapping[str, str | Sequence[str]]
"""By category, the column of its labels, or a column for each coder."""

type LabelSource = str | Mapping[str, Mapping[int, float]]
"""A column that names each text's categories, or by category, the labels by row index."""

ROW_COLUMN = "row"
QUESTION_COLUMN = "question"
CLUSTER_COLUMN = "cluster"
PROBABILITY_COLUMN = "sampling_probability"

_BINARY_VALUES = dict.fromkeys(["yes", "y", "true", "x", "present"], "1")
_BINARY_VALUES |= dict.fromkeys(["no", "n", "false", "absent"], "0")
_CODER = "(?:coder|rater|annotator)"
_CODER_SUFFIX = re.compile(rf"[\s_.-]*{_CODER}[\s_.-]*[^\W_]+$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class CategoryLabels:
    """The `codings` (rows, coders) of one category, with NaN for a missing one."""

    columns: tuple[str, ...]
    codings: Floats

    @cached_property
    def values(self) -> Floats:
        """Each row's mean over its coders, or NaN."""
        counts = (~np.isnan(self.codings)).sum(axis=1)
        return np.asarray(np.nansum(self.codings, axis=1) / np.where(counts, counts, np.nan))

    @cached_property
    def levels(self) -> Floats:
        """The distinct values that the coders used, in ascending order."""
        return np.unique(self.codings[~np.isnan(self.codings)])


def read_labels(
    corpus: Corpus,
    categories: Sequence[str],
    columns: LabelColumns | None = None,
    labels: LabelSource | None = None,
) -> dict[str, CategoryLabels]:
    """Return the labels of each category that has any. A row without a text has none.

    Args:
        corpus: The labelled rows.
        categories: The valid category names.
        columns: The label columns. With `labels` also None, they are found by their names.
        labels: A column of category names, or labels by row index.
    """
    if isinstance(labels, Mapping):
        results = {
            _find_category(name, categories): _convert_indexed_labels(values, len(corpus))
            for name, values in labels.items()
        }
    else:
        results = _merge_repeated_rows(corpus, _read_columns(corpus, categories, columns, labels))
    results = {
        name: CategoryLabels(own.columns, np.where(corpus.has_text[:, None], own.codings, np.nan))
        for name, own in results.items()
    }
    if not (results := {name: own for name, own in results.items() if len(own.levels)}):
        raise InputError("No text has a label yet. Fill in the label columns: 0 and 1, or ratings.")
    return results


def read_probabilities(corpus: Corpus) -> Floats | None:
    """Return each row's sampling probability, NaN where it was not sampled at random.

    The result is None if the table has no such column.
    """
    if PROBABILITY_COLUMN not in corpus.columns:
        return None
    values = np.asarray(parse_numbers(corpus.frame[PROBABILITY_COLUMN]).to_numpy(), np.float64)
    if (is_invalid := (values <= 0) | (values > 1)).any():
        raise InputError(
            f"Row {corpus.row_numbers[is_invalid][0]} has a {PROBABILITY_COLUMN} of "
            f"{values[is_invalid][0]:g}; expected a value above 0 and at most 1."
        )
    return values


def list_label_columns(columns: LabelColumns | None, labels: LabelSource | None) -> list[str]:
    """Return the column names in the arguments of `read_labels`."""
    names = [name for value in (columns or {}).values() for name in list_names(value)]
    return [*names, labels] if isinstance(labels, str) else names


def _find_category(name: str, categories: Sequence[str]) -> str:
    matches = [c for c in categories if normalize_column_name(c) == normalize_column_name(name)]
    if not matches:
        raise InputError(f"There is no category {name!r}. {format_suggestion(name, categories)}")
    return name if name in matches else matches[0]


def _convert_indexed_labels(values: Mapping[int, float], row_count: int) -> CategoryLabels:
    codings = np.full((row_count, 1), np.nan)
    if invalid := [index for index in values if not 0 <= index < row_count]:
        raise InputError(f"labels has the index {invalid[0]}, but there are {row_count:,} rows.")
    codings[list(values), 0] = list(values.values())
    return CategoryLabels((), codings)


def _read_columns(
    corpus: Corpus, categories: Sequence[str], columns: LabelColumns | None, labels: str | None
) -> dict[str, CategoryLabels]:
    excluded = {corpus.roles.text, corpus.roles.word_count}
    with suppress(AmbiguousInputError):  # scores from another scorer are never labels
        metadata = find_score_metadata(corpus.table, (), list_label_columns(columns, labels))
        excluded.update(metadata.roles.scores if metadata else ())
    frame = pl.DataFrame([column for column in corpus.frame if column.name not in excluded])
    results = {}
    if labels is not None:
        results = _parse_category_names(frame[find_column(frame.columns, labels)], categories)
    elif columns is None and not (columns := _find_label_columns(frame.columns, categories)):
        candidates = (c for c in frame if c.dtype == pl.String and not _is_free_text(c))
        results = max(
            (_parse_category_names(c, categories) for c in candidates), key=len, default={}
        )
    for name, value in (columns or {}).items():
        names = tuple(find_column(frame.columns, column) for column in list_names(value))
        codings = np.column_stack([_parse_label_column(frame[column]) for column in names])
        results[_find_category(name, categories)] = CategoryLabels(names, codings)
    if not results:
        raise InputError(
            f"No labels were found for the categories ({format_names(categories)}) in the columns "
            f"({format_names(frame.columns)}). Name each label column after its category, or pass "
            "--column CATEGORY=COLUMN."
        )
    return results


def _find_label_columns(columns: Collection[str], categories: Sequence[str]) -> LabelColumns:
    """Match NAME, then NAME_input (as `score` renames it), then NAME_coder1, NAME_coder2, ..."""
    names = {normalize_column_name(name): name for name in categories}
    plain: dict[str, str] = {}
    by_coder: dict[str, list[str]] = {}
    for column in sorted(columns, key=lambda name: name.endswith("_input")):
        for stem in (column, column.removesuffix("_input")):
            if name := names.get(normalize_column_name(stem)):
                plain[name] = column
                break
        else:
            if name := names.get(normalize_column_name(_CODER_SUFFIX.sub("", column))):
                by_coder.setdefault(name, []).append(column)
    if both := plain.keys() & by_coder.keys():
        name = min(both)
        raise InputError(
            f"Both {plain[name]!r} and {format_names(by_coder[name])} may hold the labels of "
            f"{name!r}. Pass --column {name}=COLUMN for each column to use."
        )
    return {**plain, **by_coder}


def _parse_label_column(column: pl.Series) -> Floats:
    if column.dtype in (pl.String, pl.Categorical, pl.Enum):
        column = column.cast(pl.String).str.strip_chars().str.to_lowercase().replace(_BINARY_VALUES)
    numbers = parse_numbers(column)
    levels = numbers.drop_nulls().unique().sort().to_list()
    if numbers.null_count() and levels == [1]:
        emit_warning("In a column that holds only marks and blanks, a blank counts as absent.")
        numbers = numbers.fill_null(0)
    for code in {-999, -99, -9, 9, 99, 999} & set(levels):
        others = [abs(level) for level in levels if level != code]
        if len(others) > 1 and 4 * max(others) <= abs(code) and all(v.is_integer() for v in others):
            raise InputError(
                f"Column {column.name!r} has the value {code:g}, far outside its other labels. If "
                f"it marks a missing label, pass --missing={code:g} or leave those cells blank."
            )
    return np.asarray(numbers.to_numpy(), np.float64)


def _is_free_text(column: pl.Series) -> bool:
    """Free text mentions category names too, but its values are long and seldom repeat."""
    values = column.drop_nulls().unique()
    return len(values) > len(column) / 2 and any(len(value.split()) > 3 for value in values)


def _parse_category_names(
    column: pl.Series, categories: Sequence[str]
) -> dict[str, CategoryLabels]:
    """Return one-against-the-rest labels from cells that each name some categories."""
    names = {normalize_column_name(name): name for name in categories}
    strings = column.cast(pl.List(pl.String)).list.join(";") if column.dtype == pl.List else column
    cells = strings.cast(pl.String).to_list()
    parsed: dict[str, set[str]] = {}
    for cell in filter(None, set(cells)):
        keys = [
            normalize_column_name(label)
            for part in re.split(r"[,;|]", cell)
            for label in ([part] if normalize_column_name(part) in names else part.split())
        ]
        matches = {names[key] for key in keys if key in names}
        if matches or (keys and cell.strip().lower() not in set(MISSING_MARKERS) - {"none"}):
            parsed[cell] = matches
    present = set[str]().union(*parsed.values())
    return {
        name: CategoryLabels(
            (column.name,),
            np.array([[name in parsed[c] if c in parsed else np.nan] for c in cells], float),
        )
        for name in categories
        if name in present
    }


def _merge_repeated_rows(
    corpus: Corpus, labels: dict[str, CategoryLabels]
) -> dict[str, CategoryLabels]:
    """Move the labels of a text that has a row for each coder to its first row."""
    has_coders = any(
        re.fullmatch(f"{_CODER}(id)?", normalize_column_name(c)) for c in corpus.columns
    )
    has_rows = ROW_COLUMN in corpus.columns and corpus.roles.row is None
    if corpus.roles.text is None or not (has_coders or has_rows):
        return labels
    key_columns = [c for c in (ROW_COLUMN, QUESTION_COLUMN) if has_rows and c in corpus.columns]
    row_keys = corpus.frame[key_columns].rows() if has_rows else [()] * len(corpus)
    groups: dict[tuple[object, str], list[int]] = {}
    for index, (row_key, text) in enumerate(zip(row_keys, corpus.texts, strict=True)):
        groups.setdefault((row_key, normalize_text(text) or str(index)), []).append(index)
    repeat_count = max(map(len, groups.values()), default=1)
    sources = np.full((len(corpus), repeat_count), -1)  # -1 selects the appended row of NaN
    for indices in groups.values():
        sources[indices[0], : len(indices)] = indices
    return {
        name: CategoryLabels(
            own.columns,
            np.pad(own.codings, ((0, 1), (0, 0)), constant_values=np.nan)[sources].reshape(
                len(corpus), repeat_count * own.codings.shape[1]
            ),
        )
        for name, own in labels.items()
    }
