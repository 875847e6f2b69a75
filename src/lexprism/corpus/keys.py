"""The one definition of an id or group key.

Surrounding whitespace and Unicode normalization never distinguish two keys. Keys that differ only
in case, inner whitespace or zero padding (`ann` and `Ann`, `001` and `1`) are ambiguous, and raise
an error unless `ids` is "exact" (they are distinct) or "merge" (they are equal).
"""

from typing import Literal, get_args

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.errors import InputError
from lexprism.tables import AmbiguousInputError

type Key = tuple[str | None, ...]
KeyMatching = Literal["exact", "merge"]
KEY_MATCHINGS: tuple[KeyMatching, ...] = get_args(KeyMatching)


def normalize_keys(column: pl.Series) -> pl.Series:
    """Return the keys as stripped NFC strings, with null for a blank.

    >>> normalize_keys(pl.Series([" ann ", "", None])).to_list()
    ['ann', None, None]
    """
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        raise InputError(f"Column {column.name!r} has type {column.dtype}, so it cannot be a key.")
    keys = column.alias("key")  # polars reads a name such as ^x$ as a pattern
    if keys.dtype.is_float():  # pandas stores integer ids with a missing value as floats
        return keys.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if isinstance(keys.dtype, pl.Duration):
        return keys.dt.to_string("iso")
    return keys.cast(pl.String).str.strip_chars().str.normalize("NFC").replace("", None)


def fold_keys(column: pl.Series) -> pl.Series:
    """Return the keys without differences of case, inner whitespace and zero padding.

    >>> fold_keys(pl.Series(["P 007", "1.0", "1.05", "000"])).to_list()
    ['p 7', '1', '1.05', '0']
    """
    return (
        normalize_keys(column)
        .str.to_lowercase()
        .str.replace_all(r"\s+", " ")
        .str.replace(r"^(-?\d+)\.0+$", "${1}")
        .str.replace_all(r"(^|[^\d.,])0+(\d)", "${1}${2}")
    )


def encode_keys(column: pl.Series, ids: KeyMatching | None) -> pl.Series:
    """Return strings that are equal exactly where the keys are equal under `ids`."""
    return fold_keys(column) if ids == "merge" else normalize_keys(column)


def encode_key_rows(keys: pl.DataFrame, ids: KeyMatching | None) -> list[Key]:
    """Return each row of the key columns as a tuple of encoded keys."""
    return list(zip(*(encode_keys(column, ids).to_list() for column in keys), strict=True))


def check_keys(column: pl.Series, ids: KeyMatching | None) -> None:
    """Raise `AmbiguousInputError` if `ids` is None and two keys differ only in their spelling."""
    if ids is not None:
        return
    keys = normalize_keys(column).unique(maintain_order=True)
    folded = fold_keys(keys)
    if (duplicates := folded.filter(folded.is_duplicated())).len():
        first, second = keys.filter(folded == duplicates[0]).head(2)
        raise AmbiguousInputError(
            f"Column {column.name!r} has the values {first!r} and {second!r}, which differ only in "
            "case, spacing or leading zeros. Pass --ids merge if they are the same, or "
            "--ids exact if they are different.",
            "ids",
            KEY_MATCHINGS,
        )


def index_keys(column: pl.Series, ids: KeyMatching | None = None) -> NDArray[np.int64]:
    """Return each row's key index in order of first occurrence, or -1 for a blank.

    Args:
        column: The ids or group names.
        ids: How to treat keys that differ only in spelling; None raises an error for them.

    >>> index_keys(pl.Series(["p01", "p2", None, "P1"]), "merge").tolist()
    [0, 1, -1, 0]
    """
    check_keys(column, ids)
    keys = encode_keys(column, ids)
    distinct = keys.drop_nulls().unique(maintain_order=True)
    return keys.cast(pl.Enum(distinct)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
