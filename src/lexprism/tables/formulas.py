"""Escaping CSV cells that a spreadsheet would evaluate as formulas, and reversing it."""

import polars as pl

# Leading apostrophes are part of the pattern, so that escaping is reversible.
_FORMULA_PATTERN = r"^'*[\s\x00-\x1f]*([=+-]|@(?s:.*)[(|])"
_NUMBER_PATTERN = r"^'*\s*[+-](\d[\d.,:]*|[.,]\d+)([eE][+-]?\d+)?%?\s*$"


def find_formulas(cells: pl.Series) -> pl.Series:
    """Return the mask of the cells that need a leading apostrophe."""
    mask = cells.str.contains(_FORMULA_PATTERN)
    return mask & ~cells.str.contains(_NUMBER_PATTERN) if mask.any() else mask


def unescape_formulas(cells: pl.Series) -> pl.Series:
    """Remove the apostrophe that CSV output adds.

    >>> unescape_formulas(pl.Series(["'- so happy", "'tis"])).to_list()
    ['- so happy', "'tis"]
    """
    indices = cells.str.starts_with("'").arg_true()
    if indices.is_empty():
        return cells
    indices = indices.filter(find_formulas(cells.gather(indices)))
    return cells.clone().scatter(indices, cells.gather(indices).str.slice(1))
