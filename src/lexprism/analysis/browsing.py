"""Sorting, searching and summarizing the rows of a scored corpus in memory."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.corpus import Corpus
from lexprism.errors import InputError
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.tables import find_column
from lexprism.tables.frames import flatten_frame
from lexprism.tables.numbers import parse_numbers

# The last sort order of each corpus, because paging is more frequent than sorting.
_sort_orders = WeakKeyDictionary[ScoredCorpus, tuple[tuple[str, bool], NDArray[np.int64]]]()
_searchable_cells = WeakKeyDictionary[Corpus, pl.DataFrame]()


@dataclass(frozen=True)
class Distribution:
    """One category's histogram, and the row indices at each extreme without repeated texts."""

    edges: list[float]
    counts: list[int]
    mean: float
    deviation: float
    highest: list[int]
    lowest: list[int]


def compute_means(scored: ScoredCorpus) -> dict[str, float]:
    """Return each category's mean score."""
    is_valid = ~np.isnan(scored.scores)
    totals = scored.scores.sum(axis=0, dtype=np.float64, where=is_valid)
    means = totals / np.maximum(is_valid.sum(axis=0), 1)
    return dict(zip(scored.categories, means.tolist(), strict=True))


def count_scored_rows(scored: ScoredCorpus) -> int:
    """Return the number of rows that have at least one score."""
    return int((~np.isnan(scored.scores).all(axis=1)).sum())


def get_top_categories(
    scored: ScoredCorpus, row: int, top: int = 3, category_count: int | None = None
) -> dict[str, float]:
    """Return a row's `top` highest nonzero scores, and any that tie with the last of them.

    Only the first `category_count` categories are ranked, if it is given.
    """
    scores = scored.scores[row, :category_count]
    indices = np.flatnonzero(np.abs(scores) > 0)
    indices = indices[np.argsort(-scores[indices], kind="stable")]
    if len(indices) > top:
        indices = indices[scores[indices] >= scores[indices[top - 1]]]
    return {scored.categories[index]: float(scores[index]) for index in indices}


def find_rows(
    scored: ScoredCorpus, *, search: str = "", sort: str | None = None, descending: bool = False
) -> NDArray[np.int64]:
    """Return the rows that contain `search` in any column, ordered by the output column `sort`."""
    if sort is None:
        rows = np.arange(len(scored))[:: -1 if descending else 1]
    elif (cached := _sort_orders.get(scored)) and cached[0] == (sort, descending):
        rows = cached[1]
    else:
        key = _get_sort_key(scored, sort).alias("key").to_frame().with_row_index()
        ordered = key.sort("key", descending=descending, nulls_last=True, maintain_order=True)
        rows = ordered["index"].cast(pl.Int64).to_numpy()
        _sort_orders[scored] = (sort, descending), rows
    if not search:
        return rows
    if scored.corpus not in _searchable_cells:
        _searchable_cells[scored.corpus] = format_cells(scored.corpus.frame)
    contains = pl.all().str.contains(f"(?i){pl.escape_regex(search)}")
    matches = _searchable_cells[scored.corpus].select(pl.any_horizontal(contains)).to_series()
    return rows.compress(matches.fill_null(False).to_numpy()[rows])


def format_cells(frame: pl.DataFrame) -> pl.DataFrame:
    """Return every cell as the string that a table shows and a search matches.

    >>> format_cells(pl.DataFrame({"id": [1007.0, 2.5]}))["id"].to_list()
    ['1007', '2.5']
    """
    columns = []
    for column in flatten_frame(frame):
        if column.dtype == pl.Duration:
            columns.append(column.dt.to_string("polars"))
        else:
            strings = column.cast(pl.String, strict=False)
            columns.append(strings.str.strip_suffix(".0") if column.dtype.is_float() else strings)
    return pl.DataFrame(columns)


def _get_sort_key(scored: ScoredCorpus, name: str) -> pl.Series:
    if name in scored.categories:
        return pl.Series(scored.get_scores(name), nan_to_null=True)
    if name == "word_count":
        return pl.Series(scored.corpus.word_counts)
    input_names = {new: old for old, new in scored.layout.input_names.items()}
    cells = scored.corpus.frame[input_names[find_column(input_names, name)]]
    if cells.dtype != pl.String:
        return cells
    try:
        parse_numbers(cells.head(100))  # rejects a column of words sooner
        return parse_numbers(cells)
    except InputError:
        return cells.str.head(100).str.to_lowercase()


def find_top_rows(
    scored: ScoredCorpus,
    scores: NDArray[np.float32],
    max_count: int,
    clusters: NDArray[np.int64] | None = None,
) -> list[int]:
    """Return the rows with the highest `scores`, without NaN, repeated texts or clusters."""
    rows = np.flatnonzero(~np.isnan(scores))
    for limit in (50 * max_count, len(rows)):  # the first limit nearly always suffices
        candidates = (
            rows if limit >= len(rows) else rows[np.argpartition(-scores[rows], limit)[:limit]]
        )
        rows_by_text: dict[str | int, int] = {}
        seen_clusters = set()
        for row in candidates[np.lexsort((candidates, -scores[candidates]))].tolist():
            if len(rows_by_text) == max_count:
                return list(rows_by_text.values())
            cluster = row if clusters is None else clusters[row]
            text = scored.corpus.texts[row] or row
            if cluster not in seen_clusters and rows_by_text.setdefault(text, row) == row:
                seen_clusters.add(cluster)
    return list(rows_by_text.values())


def compute_distribution(
    scored: ScoredCorpus, category: str, *, bin_count: int = 40, text_count: int = 5
) -> Distribution:
    """Return the distribution of a category's scores, with its highest and lowest rows.

    If the scores count words, only rows with a match are among the highest.
    """
    scores = scored.get_scores(category)
    values = scores[~np.isnan(scores)].astype(np.float64)
    counts, edges = np.histogram(values, min(bin_count, 5 + int(len(values) ** 0.5)))
    is_unmatched = (scores <= 0) & scored.get_scale(category).counts_words
    return Distribution(
        edges.tolist(),
        counts.tolist(),
        float(values.mean()) if len(values) else 0.0,
        float(values.std(ddof=1)) if len(values) > 1 else 0.0,
        find_top_rows(scored, np.where(is_unmatched, np.nan, scores), text_count),
        find_top_rows(scored, -scores, text_count),
    )
