"""A batch of a corpus's rows."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from lexprism.errors import InputError
from lexprism.tables import clean_texts

# Codes that survey tools, statistics packages and spreadsheets write for a missing answer.
# "None" is absent because it is a real answer.
_NO_ANSWER_PATTERN = (
    r"^\s*(?:NA|(?i:n/a|n\.a\.|<na>|nan|null|#n/a|#(?:null|value|ref|div/0|num)!|#name\?)"
    r"|[.\-–—_]+|[-−](?:9+|8+|7+|66|9+[78])(?:[.,]0+)?)\s*$"
)


@dataclass(frozen=True, eq=False)
class CorpusBatch:
    """Consecutive rows of a corpus.

    Args:
        rows: The cells, as they are written to an output.
        row_numbers: Each row's number in the input, from 1.
        text_column: The name of the text column, if there is one.
        key: The batch's part index and its index within the part, as "PART-INDEX".

    >>> rows = pl.DataFrame({"text": ["Tea.", "N/A", " "]})
    >>> CorpusBatch(rows, pl.Series([1, 2, 3]), "text").texts.to_list()
    ['Tea.', None, None]
    """

    rows: pl.DataFrame
    row_numbers: pl.Series
    text_column: str | None = None
    key: str = ""

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def raw_texts(self) -> pl.Series:
        """The text column as strings, unchanged."""
        if self.text_column is None:
            return pl.repeat(None, len(self), dtype=pl.String, eager=True)
        return cast_to_strings(self.rows[self.text_column])

    @cached_property
    def is_no_answer(self) -> pl.Series:
        """The mask of cells that hold a missing-answer code such as `N/A` or `-99`."""
        return self.raw_texts.str.contains(_NO_ANSWER_PATTERN).fill_null(False)

    @cached_property
    def is_missing(self) -> pl.Series:
        """The mask of cells that are blank or hold a missing-answer code."""
        return self.texts.is_null()

    @cached_property
    def texts(self) -> pl.Series:
        """The texts to score, without markup or mojibake, and with null for a missing one."""
        texts = clean_texts(self.raw_texts)
        is_missing = self.is_no_answer | ~texts.str.contains(r"\S").fill_null(True)
        return texts.set(is_missing, None) if is_missing.any() else texts

    def filter(self, mask: pl.Series) -> CorpusBatch:
        """Return the rows where `mask` is true."""
        return CorpusBatch(self.rows.filter(mask), self.row_numbers.filter(mask), self.text_column)


def cast_to_strings(column: pl.Series) -> pl.Series:
    """Return a column of any scalar type as strings, under the name "text"."""
    cells = column.alias("text")  # polars reads a name such as ^x$ as a pattern
    if not cells.dtype.is_nested():
        with suppress(pl.exceptions.PolarsError):
            return (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String)
    raise InputError(f"Column {column.name!r} has type {column.dtype}; expected texts.")
