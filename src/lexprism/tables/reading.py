"""Opening any input as one table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

import polars as pl

from lexprism.errors import InputError
from lexprism.tables import inputs as input_files
from lexprism.tables.alignment import align_parts
from lexprism.tables.frames import FrameLike, to_polars
from lexprism.tables.inputs import (
    DOCUMENT_SUFFIXES,
    INPUT_SUFFIXES,
    ExpandedInputs,
    expand_inputs,
    get_subdirectories,
)
from lexprism.tables.inputs import RESUME_SUFFIX as RESUME_SUFFIX
from lexprism.tables.inputs import Input as Input
from lexprism.tables.inputs import is_file as is_file
from lexprism.tables.missing import apply_missing_values
from lexprism.tables.options import ReadOptions
from lexprism.tables.sources import Source
from lexprism.tables.table import Part
from lexprism.tables.table import Table as Table

# Each reader is imported on first use, with its library.
_READERS = {
    ".txt": "documents.read_text_file",
    **dict.fromkeys(input_files.DELIMITED_SUFFIXES, "delimited.read_delimited"),
    **dict.fromkeys(input_files.WORKBOOK_SUFFIXES, "spreadsheet.read_workbook"),
    **dict.fromkeys(input_files.PARQUET_SUFFIXES, "parquet.read_parquet"),
    **dict.fromkeys(input_files.JSON_SUFFIXES, "records.read_json"),
    **dict.fromkeys(input_files.STATISTICS_SUFFIXES, "statistics.read_statistics"),
}
_SUFFIXES_BY_SIGNATURE = {
    rb"PAR1": ".parquet",
    rb"PK\x03\x04": ".xlsx",
    rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[{"\]])': ".json",
}


def open_table(
    inputs: Input | Sequence[Input],
    options: ReadOptions | None = None,
    *,
    encoding: str | None = None,
) -> Table:
    """Open inputs as one table, whose rows are read on demand.

    Args:
        inputs: Files, directories, zip archives, wildcard patterns, or `-` for standard input.
        options: How to read them. By default everything is inferred.
        encoding: Shorthand for `ReadOptions(encoding=...)`.

    >>> from lexprism.tables import MemoryFile
    >>> table = open_table(MemoryFile("notes.txt", b"One text.\\nAnother."))
    >>> table.columns, table.rows
    (['text'], 2)
    """
    options = options or ReadOptions()
    options = replace(options, encoding=encoding) if encoding else options
    expanded = expand_inputs([inputs] if is_file(inputs) else list(inputs), options)  # type: ignore[arg-type]
    parts = _read_parts(expanded, options)
    for note in expanded.notes:
        parts[0].logs[0].add_note(note)
    if options.missing:
        parts = [apply_missing_values(part, options.missing) for part in parts]
    parts = align_parts(parts) if len(parts) > 1 else parts
    return Table(tuple(parts), parts[0].schema, tuple(expanded.paths))


def read_table(
    inputs: Input | Sequence[Input],
    options: ReadOptions | None = None,
    *,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Read a whole table. The cells of a CSV file are strings, and empty ones are null.

    Args:
        inputs: Files, directories, zip archives, wildcard patterns, or `-` for standard input.
        options: How to read them. By default everything is inferred.
        encoding: Shorthand for `ReadOptions(encoding=...)`.

    >>> from lexprism.tables import MemoryFile
    >>> read_table(MemoryFile("notes.csv", b"id,text\\n007,NA\\n008,")).rows()
    [('007', 'NA'), ('008', None)]
    """
    return open_table(inputs, options, encoding=encoding).read()


def load_frame(source: Input | FrameLike, encoding: str | None = None) -> pl.DataFrame:
    """Convert a file, a directory or any data frame to a polars frame.

    >>> load_frame({"text": ["Hi"]}).shape
    (1, 1)
    """
    return read_table(source, encoding=encoding) if is_file(source) else to_polars(source)


def _read_parts(expanded: ExpandedInputs, options: ReadOptions) -> list[Part]:
    sources = expanded.sources
    suffixes = {source.suffix for source in sources}
    is_delimited = options.layout == "table" or (not options.layout and options.separator)
    are_tables = not suffixes <= set(DOCUMENT_SUFFIXES) or (is_delimited and suffixes == {".txt"})
    if expanded.is_collection and not are_tables:
        return [_read_documents(sources)]
    directories = get_subdirectories(sources)
    return [
        part.add_constant("directory", directories[index]) if directories else part
        for index, source in enumerate(sources)
        for part in _read_source(source)
    ]


def _read_documents(sources: Sequence[Source]) -> Part:
    from lexprism.tables.formats.documents import read_documents

    if sources[0].options.layout == "table":
        raise InputError(f"--layout table applies to .txt files, not to {sources[0].name}.")
    return read_documents(sources)


def _read_source(source: Source) -> list[Part]:
    suffix = source.suffix
    if not suffix:
        start = source.read(256)
        matches = (s for pattern, s in _SUFFIXES_BY_SIGNATURE.items() if re.match(pattern, start))
        suffix = next(matches, ".txt")
    if suffix not in INPUT_SUFFIXES:
        advice = " Save it as .docx." if suffix == ".doc" else ""
        raise InputError(
            f"Cannot read {source.name}: {suffix} is not a supported format.{advice} Supported: "
            f"{', '.join(INPUT_SUFFIXES)}."
        )
    if suffix not in _READERS:
        return [_read_documents([source])]
    module, function = _READERS[suffix].split(".")
    read = getattr(import_module(f"lexprism.tables.formats.{module}"), function)
    result: Part | list[Part] = read(source)
    return result if isinstance(result, list) else [result]
