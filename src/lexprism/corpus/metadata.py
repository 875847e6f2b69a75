"""`--metadata`: joining a table of participants or files to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from lexprism.corpus.batch import CorpusBatch
from lexprism.corpus.keys import KEY_MATCHINGS, Key, KeyMatching, encode_key_rows, normalize_keys
from lexprism.corpus.steps import PassState, Step
from lexprism.errors import InputError, format_names
from lexprism.tables import AmbiguousInputError
from lexprism.tables.columns import normalize_column_name


@dataclass(frozen=True, eq=False)
class MetadataJoin(Step):
    """Appends the columns of the one metadata row that has each corpus row's key."""

    key_columns: tuple[str, ...]
    metadata_keys: pl.DataFrame
    metadata_values: pl.DataFrame
    index_by_key: dict[Key, int]
    ids: KeyMatching | None

    def apply(self, batch: CorpusBatch, state: PassState) -> CorpusBatch:
        """Return the batch with the metadata columns. A key without metadata raises an error."""
        keys = pl.DataFrame([batch.rows[name] for name in self.key_columns])
        indices = pl.Series(
            [self.index_by_key.get(key) for key in encode_key_rows(keys, self.ids)], dtype=pl.Int64
        )
        if indices.has_nulls():
            index = indices.is_null().arg_true()[0]
            raise self._build_missing_key_error(keys.slice(index, 1), batch.row_numbers[index])
        columns = [
            *batch.rows,
            *(self.metadata_values[indices] if self.metadata_values.width else ()),
        ]
        return CorpusBatch(pl.DataFrame(columns), batch.row_numbers, batch.text_column)

    def _build_missing_key_error(self, key: pl.DataFrame, row_number: int) -> InputError:
        message = f"--metadata has no row with {_format_key(key)} (input row {row_number:,})."
        folded_keys = encode_key_rows(self.metadata_keys, "merge")
        if self.ids is None and (folded := encode_key_rows(key, "merge")[0]) in folded_keys:
            variant = _format_key(self.metadata_keys.slice(folded_keys.index(folded), 1))
            advice = f"It has {variant}. Pass --ids merge if they are the same."
            return AmbiguousInputError(f"{message} {advice}", "ids", KEY_MATCHINGS)
        return InputError(
            f"{message} The key is every column that both tables have. "
            "Add the row, or exclude it with --where COLUMN!=VALUE."
        )


def build_metadata_join(
    columns: Sequence[str], metadata: pl.DataFrame, ids: KeyMatching | None
) -> MetadataJoin:
    """Return the join on all columns that `metadata` shares with the corpus's `columns`."""
    columns_by_name = {normalize_column_name(name): name for name in columns}
    shared = [c for c in metadata if normalize_column_name(c.name) in columns_by_name]
    values = [c for c in metadata if normalize_column_name(c.name) not in columns_by_name]
    if not shared:
        raise InputError(
            f"--metadata shares no column with the input, so it has no key. Input columns: "
            f"{format_names(columns)}. Metadata columns: {format_names(metadata.columns)}."
        )
    keys = pl.DataFrame(shared)
    index_by_key: dict[Key, int] = {}
    for index, key in enumerate(encode_key_rows(keys, ids)):
        if any(key) and index_by_key.setdefault(key, index) != index:
            raise InputError(
                f"--metadata repeats {_format_key(keys.slice(index, 1))} in rows "
                f"{index_by_key[key] + 1:,} and {index + 1:,}. Each key must have one row."
            )
    key_columns = tuple(columns_by_name[normalize_column_name(name)] for name in keys.columns)
    return MetadataJoin(key_columns, keys, pl.DataFrame(values), index_by_key, ids)


def _format_key(key: pl.DataFrame) -> str:
    return ", ".join(f"{c.name}={(normalize_keys(c)[0] or '')[:60]!r}" for c in key)
