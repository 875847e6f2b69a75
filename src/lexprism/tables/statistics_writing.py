"""Writing SPSS and Stata files with variable labels."""

import re
import shutil
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl
import pyreadstat

from lexprism.errors import InputError, emit_warning, format_names
from lexprism.tables.codebook import Codebook
from lexprism.tables.frames import flatten_column

_MAX_SPSS_STRING_BYTES = 32_767
_RESERVED_NAMES = {
    ".sav": re.compile(r"all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", re.IGNORECASE),
    ".dta": re.compile(r"byte|double|float|if|in|int|long|str(\d.*|L)?|using|with"),
}
_MAX_NAME_LENGTHS = {".sav": 64, ".dta": 32}
_MAX_LABEL_BYTES = {".sav": 255, ".dta": 80}


def write_statistics(
    frame: pl.DataFrame,
    stream: IO[bytes],
    suffix: str,
    codebook: Codebook,
    spool_directory: Path | None,
) -> None:
    """Write `frame` as .sav or .dta. A renamed column keeps its original name as its label."""
    names = build_variable_names(frame.columns, suffix)
    if renamed := [f"{a!r} as {b}" for a, b in zip(frame.columns, names, strict=True) if a != b]:
        emit_warning(f"{suffix} restricts variable names. Written: {format_names(renamed, 4)}.")
    labels = [
        _truncate(codebook.descriptions.get(old, old * (old != new)), _MAX_LABEL_BYTES[suffix])
        for old, new in zip(frame.columns, names, strict=True)
    ]
    if suffix == ".sav":
        check_string_lengths(frame)
    data = pl.DataFrame(_convert_column(c.alias(n)) for c, n in zip(frame, names, strict=True))
    facts = [f"{key}: {value}" for key, value in codebook.facts.items()]
    column_labels = [label or None for label in labels]
    # pyreadstat writes only to a path. The directory is private to the user.
    with TemporaryDirectory(dir=spool_directory, prefix=".") as directory:
        path = Path(directory, f"table{suffix}")
        try:
            if suffix == ".sav":
                notes = [_truncate(fact, 80) for fact in facts] or None
                pyreadstat.write_sav(
                    data, path, note=notes, row_compress=True, column_labels=column_labels
                )
            else:
                pyreadstat.write_dta(
                    data, path, _truncate("; ".join(facts), 80), column_labels=column_labels
                )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise InputError(f"Cannot write {suffix}: {error}. Write .csv instead.") from error
        with path.open("rb") as output:
            shutil.copyfileobj(output, stream)


def check_string_lengths(frame: pl.DataFrame) -> None:
    """Raise `InputError` if a cell is too long for an SPSS file."""
    for column in map(flatten_column, frame):
        if column.dtype == pl.String:
            is_too_long = column.alias("cells").str.len_bytes() > _MAX_SPSS_STRING_BYTES
            if is_too_long.any():
                raise InputError(
                    f"An SPSS string holds {_MAX_SPSS_STRING_BYTES:,} bytes, and {column.name!r} "
                    "has a longer one. Write .dta, .csv or .parquet instead."
                )


def build_variable_names(columns: Sequence[str], suffix: str) -> list[str]:
    """Convert column names to valid, unique variable names.

    >>> build_variable_names(["How are you?", "2nd", "by", "Joy", "joy"], ".sav")
    ['How_are_you', 'v2nd', 'by_', 'Joy', 'joy_2']
    """
    max_length = _MAX_NAME_LENGTHS[suffix]
    names: dict[str, str] = {}
    for column in columns:
        ascii_name = unicodedata.normalize("NFKD", column).encode("ascii", "ignore").decode()
        stem = re.sub(r"\W+", "_", ascii_name).strip("_")
        stem = stem if stem[:1].isalpha() else f"v{stem}"
        if _RESERVED_NAMES[suffix].fullmatch(stem):
            stem = f"v_{stem}" if stem.startswith("str") else f"{stem}_"
        name, number = stem[:max_length], 1
        while name.lower() in names:
            number += 1
            name = f"{stem[: max_length - len(str(number)) - 1]}_{number}"
        names[name.lower()] = name
    return list(names.values())


def _truncate(text: str, max_bytes: int) -> str:
    return " ".join(text.split()).encode()[:max_bytes].decode(errors="ignore")


def _convert_column(column: pl.Series) -> pl.Series:
    """Both formats have only doubles, strings, dates and times without a zone."""
    dtype = column.dtype
    if dtype == pl.Duration:
        return column.dt.total_microseconds() / 1e6
    if dtype.is_integer() and not (column.cast(pl.Float64).abs() < 2**53).all():
        return column.cast(pl.String).fill_null("")
    if dtype.is_numeric() or dtype == pl.Boolean:
        # Float32 goes through its decimal form, so that 0.1 is not 0.10000000149.
        values = (column.cast(pl.String) if dtype == pl.Float32 else column).cast(pl.Float64)
        return values.replace([float("inf"), float("-inf")], None).fill_nan(None)
    if dtype in (pl.Date, pl.Time) or (isinstance(dtype, pl.Datetime) and not dtype.time_zone):
        return column
    return flatten_column(column).cast(pl.String).fill_null("").str.replace_all("\0", "")
