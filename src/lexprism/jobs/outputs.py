"""Checks that an output replaces no input and no file that lexprism did not write."""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

import polars as pl

from lexprism.errors import InputError, LexprismError, collect_warnings
from lexprism.scoring.scored_tables import find_score_metadata
from lexprism.tables import Table, check_output, open_table
from lexprism.tables.writing import get_output_format

type OutputPath = str | os.PathLike[str]


def check_destination(
    path: OutputPath | None,
    inputs: Iterable[object] = (),
    *,
    overwrite: bool = False,
    signature: Collection[str] | Callable[[Table], bool] | None = None,
    also: Sequence[str] = (),
) -> None:
    """Reject an output that would destroy data. Call it before any long computation.

    An input or a read-only file is never replaced. Any other existing file is replaced only with
    `overwrite`, or if it is an earlier output of the same kind.

    Args:
        path: The output file, or None for standard output.
        inputs: The files and directories that are read. Items that are not paths are ignored.
        overwrite: Whether to replace a file that lexprism did not write.
        signature: The columns that every table of this kind has, or a predicate on the table.
            An HTML page is recognized by the word "lexprism".
        also: Extensions that the caller writes, besides those of tables.
    """
    if path is None:
        return
    path = Path(path).expanduser()
    check_output(path, inputs, also=also)
    if not path.is_file():
        return
    if not path.stat().st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only. Pass another output name, or make it writable.")
    if not overwrite and path.stat().st_size and not _is_earlier_output(path, signature):
        raise InputError(
            f"{path} exists and is not an earlier output of this command. Pass another output "
            "name, or --overwrite to replace it."
        )


def get_row_check(path: Path | None) -> Callable[[pl.DataFrame, int], None] | None:
    """Return the check of rows, given the count before them, against the format's size limits."""
    suffix = None if path is None else get_output_format(path)
    if suffix == ".xlsx":
        from lexprism.tables.workbook import check_sheet_limits

        return check_sheet_limits
    if suffix == ".sav":
        from lexprism.tables.statistics_writing import check_string_lengths

        return lambda rows, _: check_string_lengths(rows)
    return None


def is_scored_table(table: Table) -> bool:
    """Return whether `score` wrote the table, and no column has been appended since."""
    metadata = find_score_metadata(table)
    return metadata is not None and metadata.roles.scores[-1] == table.columns[-1]


def _is_earlier_output(
    path: Path, signature: Collection[str] | Callable[[Table], bool] | None
) -> bool:
    if path.suffix.lower() in (".html", ".htm"):
        return b"lexprism" in path.read_bytes()
    if not signature:
        return False
    try:
        with collect_warnings():
            table = open_table(path)
            return signature(table) if callable(signature) else {*signature} <= {*table.columns}
    except LexprismError:
        return False
