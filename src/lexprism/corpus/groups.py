"""The groups of a corpus: a row for each distinct value of the key columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.corpus.corpus import Corpus
from lexprism.corpus.keys import Key, KeyMatching, check_keys, encode_key_rows, normalize_keys
from lexprism.errors import InputError, emit_warning
from lexprism.progress import track_progress
from lexprism.tables import Table
from lexprism.tables.table import Part


@dataclass(frozen=True, eq=False)
class GroupIndex:
    """The groups in order of first occurrence. Memory grows with their number, not with rows.

    `frame` has a row for each group: its keys, and the columns that are constant in every group.
    """

    keys: tuple[str, ...]
    frame: pl.DataFrame
    index_by_key: dict[Key, int]
    ids: KeyMatching | None

    def get_indices(self, rows: pl.DataFrame) -> NDArray[np.int64]:
        """Return the group index of each row."""
        try:
            keys = encode_key_rows(rows[list(self.keys)], self.ids)
            return np.array([self.index_by_key[key] for key in keys], np.int64)
        except KeyError:
            raise InputError("The input changed while it was being scored.") from None


def build_group_index(corpus: Corpus, group_by: Sequence[str]) -> GroupIndex:
    """Read the corpus once and return its groups by the columns `group_by`.

    >>> from lexprism.corpus import open_corpus
    >>> data = {"person": ["ann", "ann "], "arm": [1, 1], "day": [1, 2], "text": ["Tea", "No"]}
    >>> build_group_index(open_corpus(data), ["person"]).frame.rows(named=True)
    [{'person': 'ann', 'arm': 1}]
    """
    keys = list(dict.fromkeys(map(corpus.find_column, group_by)))
    if corpus.roles.text in keys:
        raise InputError(f"--group-by {corpus.roles.text!r} is the text column. Pass another.")
    if corpus.roles.question and corpus.roles.question not in keys:
        emit_warning(
            "The answers to all text columns are pooled. Add --group-by question to separate them."
        )
    index_by_key: dict[Key, int] = {}
    excluded = {corpus.roles.text, corpus.roles.word_count} - {*keys}
    first_rows = corpus.empty_batch.rows[[c for c in corpus.columns if c not in excluded]]
    with track_progress("Finding groups") as advance:
        for batch in corpus.iter_batches():
            previous_count = len(index_by_key)
            encoded = encode_key_rows(batch.rows[keys], corpus.ids)
            indices = pl.Series([index_by_key.setdefault(k, len(index_by_key)) for k in encoded])
            is_new = indices.is_first_distinct() & (indices >= previous_count)
            first_rows = first_rows.vstack(batch.rows[first_rows.columns].filter(is_new))
            constant = [
                column.name
                for column in first_rows[indices]
                if column.name in keys or column.equals(batch.rows[column.name])
            ]
            first_rows = first_rows[constant]
            advance(len(batch))
    for key in keys:
        column = first_rows[key]
        check_keys(column, corpus.ids)
        if (normalized := normalize_keys(column)).has_nulls():
            emit_warning(f"Rows with a blank {key!r} form one group, whose key is blank.")
        if column.dtype == pl.String:
            first_rows = first_rows.replace_column(
                first_rows.columns.index(key), normalized.alias(key)
            )
    return GroupIndex(tuple(keys), first_rows.rechunk(), index_by_key, corpus.ids)


def join_group_texts(corpus: Corpus, groups: GroupIndex) -> Corpus:
    """Return an in-memory corpus with each group's texts joined in order, one on each line."""
    rows = pl.DataFrame(
        {
            "group": groups.get_indices(corpus.frame),
            "text": pl.Series(corpus.texts, dtype=pl.String),
        }
    )
    texts = rows.group_by("group", maintain_order=True).agg(pl.col("text").str.join("\n"))["text"]
    part = Part.whole("the groups", groups.frame.hstack([texts.alias(corpus.text_column)]))
    removed = dict.fromkeys(name for name in corpus.columns if name not in part.schema)
    roles = replace(corpus.roles.rename(removed), group_by=groups.keys, row=None)
    return Corpus(
        Table((part,), part.schema, corpus.paths),
        roles,
        (corpus.text_column,),
        ids=corpus.ids,
        check_language=corpus.check_language,
    )
