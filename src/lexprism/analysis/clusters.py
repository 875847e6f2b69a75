"""Finding and validating the columns that identify repeated writers or conversations."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from lexprism.analysis.dates import looks_like_dates
from lexprism.analysis.outcomes import Floats, Indices, Mask, format_row_count
from lexprism.corpus import Corpus, index_keys
from lexprism.corpus.keys import normalize_keys
from lexprism.errors import InputError, emit_warning, format_names
from lexprism.tables import AmbiguousInputError
from lexprism.tables.columns import normalize_column_name

MAX_LEVEL_COUNT = 2

_ID_NAME = re.compile(
    r"(person|participant|subject|subj|speaker|user|author|patient|client|respondent|writer|worker"
    r"|student|child|conversation|dialogue|interview|transcript|dyad|couple|pp?)"
    r"(id|no|nr|num|number|name|code)?|\w{0,8}pid|[sur]?id"
)
_ID_VALUE = r"^[\w.@-]*(\p{L}[\w.@-]*\d|\d[\w.@-]*\p{L}[\w.@-]*\d)[\w.@-]*$"
_MIN_NAMED_COUNT = 3  # a `speaker` with two values is a role, such as therapist and client
_MIN_ID_VALUE_COUNT = 6  # fewer values such as t1, t2 and t3 are waves or conditions
_MIN_LABEL_COUNT = 12
_MAX_ID_LENGTH = 64
_MAX_CHANCE = 1e-3
_MISSING_IDS = ("na", "n/a", "#n/a", "nan", "null", ".", "-", "?")


@dataclass(frozen=True, eq=False)
class ClusterLevel:
    """One level of nesting.

    Args:
        name: The column of ids.
        indices: Each row's cluster index; -1 only in rows that are not analysed.
    """

    name: str
    indices: Indices


def resolve_clusters(
    corpus: Corpus,
    outcome_values: Floats | None,
    names: Sequence[str] = (),
    independent: bool = False,
    exclude: Collection[str] = (),
    option: str = "cluster",
) -> tuple[ClusterLevel, ...]:
    """Return the cluster levels, innermost first, and detect one if `names` is empty.

    Args:
        corpus: The rows.
        outcome_values: The outcomes (rows,) or (rows, outcomes), with NaN in unused rows.
        names: The columns that the user selected: at most two, one nested in the other.
        independent: Whether the user declared all rows independent.
        exclude: Columns that have another role.
        option: The name of the option that sets `names`, for messages.

    >>> from lexprism.corpus import open_corpus
    >>> corpus = open_corpus({"text": ["Hello"] * 4, "who": ["a", "a", "b", "b"]})
    >>> resolve_clusters(corpus, None, ["who"])[0].indices.tolist()
    [0, 0, 1, 1]
    """
    if independent and names:
        raise InputError(f"--independent contradicts --{option} {names[0]!r}. Pass one of them.")
    if independent:
        return ()
    is_used = _get_used_mask(corpus, outcome_values)
    columns = list(dict.fromkeys(corpus.get_column(name).name for name in names))
    if len(columns) > MAX_LEVEL_COUNT:
        raise InputError(f"--{option} takes at most two columns, got {format_names(columns)}.")
    if not columns and (columns := find_cluster_candidates(corpus, outcome_values, exclude)):
        keys = _index_leniently(corpus.frame[columns[0]])[is_used]
        is_certain = _is_id_column(corpus, corpus.frame[columns[0]], keys) or _is_nested_in_outcome(
            corpus.frame[columns[0]], keys, outcome_values, is_used
        )
        if len(columns) > 1 or not is_certain:
            raise AmbiguousInputError(
                f"Several texts share a value of {format_names([repr(c) for c in columns])}, so "
                f"they may not be independent. Pass --{option} with the column that identifies the "
                "writer or conversation, or --independent if each text has a different writer.",
                option,
                columns,
            )
        level = _read_level(corpus, columns[0], is_used)
        emit_warning(
            f"Several texts share a {level.name!r}, so they are clustered by it "
            f"({count_clusters(level.indices[is_used]):,} clusters). Pass --{option} to choose "
            "another column, or --independent to treat every text as independent."
        )
        return (level,)
    levels = [_read_level(corpus, name, is_used) for name in columns]
    levels.sort(key=lambda level: -count_clusters(level.indices[is_used]))
    if len(levels) == 2 and not is_constant_within(*(v.indices[is_used] for v in levels[::-1])):
        raise InputError(
            f"{levels[0].name!r} is not nested in {levels[1].name!r}: one value of it occurs with "
            "several of the other. Give each cluster a unique id, or if the columns are crossed, "
            f"pass only one to --{option}."
        )
    return tuple(levels)


def find_cluster_candidates(
    corpus: Corpus, outcome_values: Floats | None = None, exclude: Collection[str] = ()
) -> list[str]:
    """Return the columns that may identify repeated writers, with equivalent columns merged.

    A column qualifies if an outcome is constant within its repeated values, or if its name or
    values look like ids. If none does, so does a column of many repeated labels.

    Args:
        corpus: The rows.
        outcome_values: The outcomes (rows,) or (rows, outcomes), with NaN in unused rows.
        exclude: Columns that have another role.

    >>> from lexprism.corpus import open_corpus
    >>> find_cluster_candidates(open_corpus({"text": ["Hi"] * 6, "Subject ID": [1, 2, 3] * 2}))
    ['Subject ID']
    """
    roles, is_used = corpus.roles, _get_used_mask(corpus, outcome_values)
    reserved = {*exclude, roles.text, roles.word_count, roles.question, roles.segment, roles.row}
    id_keys, nested_keys, label_names = {}, {}, []
    for column in corpus.frame:
        if column.name in reserved or not _can_hold_ids(column):
            continue
        keys = _index_leniently(column)[is_used]
        filled_count, key_count = int((keys >= 0).sum()), count_clusters(keys[keys >= 0])
        is_id = _is_id_column(corpus, column, keys)
        if filled_count == key_count:
            if is_id and keys[0] >= 0 and 3 * filled_count <= 2 * len(keys):
                id_keys[column.name] = keys  # ids that are written on each first row only
        elif is_id:
            id_keys[column.name] = keys
        elif _is_nested_in_outcome(column, keys, outcome_values, is_used):
            nested_keys[column.name] = keys
        elif _MIN_LABEL_COUNT < key_count <= filled_count / 2 and not _is_numeric(column):
            label_names.append(column.name)
    row_keys = corpus.index_keys(roles.row)[is_used] if roles.row else np.arange(is_used.sum())
    candidates: dict[str, Indices] = {}
    for name, keys in (id_keys | nested_keys).items():
        if not any(
            is_constant_within(keys, other) and is_constant_within(other, keys)
            for other in (row_keys, *candidates.values())
        ):
            candidates[name] = keys
    if not candidates and not label_names and roles.row:
        return [roles.row] if count_clusters(row_keys) < len(row_keys) else []
    return list(candidates) or label_names


def count_clusters(clusters: Indices) -> int:
    """Return the number of distinct cluster indices."""
    return len(np.unique(clusters))


def is_constant_within(values: Floats | Indices, clusters: Indices) -> bool:
    """Return whether all rows of each cluster have the same value."""
    _, first_rows, indices = np.unique(clusters, return_index=True, return_inverse=True)
    return bool((values == values[first_rows][indices]).all())


def build_membership(clusters: Indices) -> tuple[sparse.csr_array, Indices, Indices]:
    """Return the indicator matrix (clusters, rows), each row's index in it, and the sizes."""
    _, indices, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    rows = np.arange(len(indices))
    return sparse.csr_array((np.ones(len(rows)), (indices, rows))), indices, sizes


def compute_icc(scores: NDArray[np.floating], clusters: Indices) -> Floats:
    """Return each column's one-way intraclass correlation, ICC(1), ignoring NaN scores.

    >>> compute_icc(np.array([[1.0], [1.0], [3.0], [3.0]]), np.array([0, 0, 1, 1])).tolist()
    [1.0]
    """
    membership, _, cluster_sizes = build_membership(clusters)
    icc = np.empty(scores.shape[1])
    for start in range(0, scores.shape[1], 32):
        block = scores[:, start : start + 32].astype(np.float64)
        block -= np.fmax.reduce(block, axis=0)  # makes a constant column exactly zero
        sizes = cluster_sizes[:, None]
        if (is_missing := np.isnan(block)).any():
            block[is_missing], sizes = 0, membership @ ~is_missing
        sums = membership @ block
        row_count, cluster_count = sizes.sum(axis=0), (sizes > 0).sum(axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            explained = (sums**2 / np.maximum(sizes, 1)).sum(axis=0)
            between = (explained - sums.sum(axis=0) ** 2 / row_count) / (cluster_count - 1)
            within = (np.einsum("ij,ij->j", block, block) - explained) / (row_count - cluster_count)
            size = (row_count - (sizes**2).sum(axis=0) / row_count) / (cluster_count - 1)
            icc[start : start + 32] = (between - within) / (between + (size - 1) * within)
    return np.where(np.isfinite(icc), icc, np.nan)


def _get_used_mask(corpus: Corpus, outcome_values: Floats | None) -> Mask:
    if outcome_values is None:
        return corpus.has_text
    return np.asarray(~np.isnan(outcome_values.reshape(len(corpus), -1)).all(axis=1))


def _blank_missing_ids(column: pl.Series) -> pl.Series:
    keys = normalize_keys(column)
    is_missing = keys.str.to_lowercase().is_in(_MISSING_IDS)
    return keys.clone().scatter(is_missing.arg_true(), None).alias(column.name)


def _index_leniently(column: pl.Series) -> Indices:
    return index_keys(_blank_missing_ids(column), "merge")


def _read_level(corpus: Corpus, name: str, is_used: Mask) -> ClusterLevel:
    column = corpus.frame[name]
    indices = index_keys(_blank_missing_ids(column), corpus.ids)
    if len(blanks := np.flatnonzero((indices < 0) & is_used)):
        rows = format_names([str(number) for number in corpus.row_numbers[blanks]], 5)
        condition = f"{name}!={normalize_keys(column)[int(blanks[0])] or ''}"
        raise InputError(
            f"Column {name!r} is blank in {format_row_count(len(blanks))} ({rows}), so their "
            f"cluster is unknown. Fill in the id on every row, or pass --where {condition!r} to "
            "leave those rows out."
        )
    return ClusterLevel(name, indices)


def _can_hold_ids(column: pl.Series) -> bool:
    """Return False for dates, fractions, long texts and nested values."""
    dtype = column.dtype
    if not (dtype.is_numeric() or dtype in (pl.String, pl.Categorical, pl.Enum)):
        return False
    keys = normalize_keys(column.head(1000) if dtype.is_float() else column.unique())
    return not (
        keys.str.contains(r"^-?\d+[.,]\d*[1-9]").any()
        or (keys.str.len_chars() > _MAX_ID_LENGTH).sum() > keys.count() / 2
        or looks_like_dates(keys)
    )


def _is_numeric(column: pl.Series) -> bool:
    return _blank_missing_ids(column).drop_nulls().str.contains(r"^-?\d+$").all()


def _has_id_values(column: pl.Series) -> bool:
    return _blank_missing_ids(column.unique()).drop_nulls().str.contains(_ID_VALUE).all()


def _is_id_column(corpus: Corpus, column: pl.Series, keys: Indices) -> bool:
    roles, key_count = corpus.roles, count_clusters(keys[keys >= 0])
    if column.name == roles.row:
        return True
    if column.name in (roles.participant, roles.conversation) or _ID_NAME.fullmatch(
        normalize_column_name(column.name)
    ):
        return key_count >= _MIN_NAMED_COUNT
    return key_count >= _MIN_ID_VALUE_COUNT and _has_id_values(column)


def _is_nested_in_outcome(
    column: pl.Series, keys: Indices, outcome_values: Floats | None, is_used: Mask
) -> bool:
    """Return whether an outcome is constant within the keys, beyond chance and recoding."""
    if outcome_values is None:
        return False
    for values in outcome_values.reshape(len(is_used), -1)[is_used].T:
        is_valid = (keys >= 0) & ~np.isnan(values)
        if 2 * is_valid.sum() < (~np.isnan(values)).sum():
            continue
        _, sizes = np.unique(values[is_valid], return_counts=True)
        key_count = count_clusters(keys[is_valid])
        chance = np.sum((sizes / sizes.sum()) ** 2) ** (is_valid.sum() - key_count)
        is_recoding = key_count <= len(sizes) and (
            _is_numeric(column) or key_count <= _MIN_LABEL_COUNT
        )
        if (
            chance < _MAX_CHANCE
            and not is_recoding
            and is_constant_within(values[is_valid], keys[is_valid])
        ):
            return True
    return False
