"""Writing tables atomically, in the format of the file's extension."""

import gzip
import io
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, TextIO, TypedDict, Unpack, cast

import polars as pl

from lexprism.errors import InputError, emit_warning
from lexprism.storage import write_atomically
from lexprism.tables.codebook import Codebook
from lexprism.tables.column_types import convert_numeric_columns
from lexprism.tables.formulas import find_formulas
from lexprism.tables.frames import flatten_frame
from lexprism.tables.inputs import is_table_directory
from lexprism.tables.parquet_writing import write_parquet

OUTPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".sav", ".dta")

PathLike = str | os.PathLike[str]


class WriteOptions(TypedDict, total=False):
    """The optional keyword arguments of all writers."""

    codebook: Codebook | None
    """A second sheet in xlsx, and the variable labels in SPSS and Stata files."""
    metadata: Mapping[str, str] | None
    """The key-value metadata of a Parquet file."""
    keep_text: Collection[str]
    """String columns that are not converted to numbers, even if all their cells are numbers."""


def get_output_format(name: PathLike, also: Sequence[str] = ()) -> str:
    """Return the extension that selects the format. `also` lists more valid extensions."""
    suffixes = tuple(dict.fromkeys((*also, *OUTPUT_SUFFIXES)))
    file_name = re.sub(r"(csv|tsv|jsonl|ndjson)\.gz$", r"\1", Path(name).name.lower())
    suffix = Path(file_name).suffix.replace("ndjson", "jsonl")
    if suffix not in suffixes:
        raise InputError(f"Cannot write {name}. End its name in one of {', '.join(suffixes)}.")
    return suffix


def check_output(
    path: PathLike | None, inputs: Iterable[object] = (), *, also: Sequence[str] = ()
) -> None:
    """Reject an output of unknown format, or one that is or would become an input.

    Args:
        path: The output file. None stands for standard output, which is always valid.
        inputs: The run's inputs. Those that are not paths are ignored.
        also: More valid extensions, which the caller writes itself.

    >>> check_output("scores.csv", ["diary.csv"])
    """
    if path is None:
        return
    output = Path(path)
    if output.is_dir():
        raise InputError(f"{path} is a directory. Pass a file name, such as scores.csv.")
    suffix = get_output_format(path, also) if not output.exists() else None
    locations = [location for location in (output, *output.resolve().parents) if location.exists()]
    for item in inputs:
        if not isinstance(item, str | os.PathLike) or not os.path.exists(Path(item).expanduser()):  # noqa: PTH110
            continue
        input_path = Path(item).expanduser()
        if not any(map(input_path.samefile, locations)):
            continue
        if output.exists():
            raise InputError(f"{path} is also an input. Choose another name for the output.")
        if suffix in OUTPUT_SUFFIXES and is_table_directory(input_path):
            raise InputError(
                f"{path} is inside the input directory {item}, so the next run would read it as "
                "an input. Write it to another directory."
            )
    get_output_format(path, also)


def write_table(
    frame: pl.DataFrame,
    path: PathLike | None,
    *,
    inputs: Iterable[object] = (),
    **options: Unpack[WriteOptions],
) -> None:
    """Write a frame in the format of the path's extension.

    Args:
        frame: The table.
        path: The output file, or None for CSV on standard output.
        inputs: The run's inputs, which the output neither replaces nor is more readable than.
        **options: `codebook`, `metadata` and `keep_text`, as in `WriteOptions`.

    >>> write_table(pl.DataFrame({"id": ["007"], "joy": [1.5]}), None)
    id,joy
    007,1.5
    """
    write_batches([frame], path, inputs=inputs, **options)


def write_batches(
    batches: Iterable[pl.DataFrame],
    path: PathLike | None,
    *,
    inputs: Iterable[object] = (),
    **options: Unpack[WriteOptions],
) -> None:
    """Stream frames into one file. Only .sav and .dta output is held in memory.

    Args:
        batches: One or more frames with the same schema.
        path: The output file, or None for CSV on standard output.
        inputs: The run's inputs, which the output neither replaces nor is more readable than.
        **options: `codebook`, `metadata` and `keep_text`, as in `WriteOptions`.

    >>> write_batches([pl.DataFrame({"joy": [1.5]}), pl.DataFrame({"joy": [2.0]})], None)
    joy
    1.5
    2.0
    """
    paths = [Path(item).expanduser() for item in inputs if isinstance(item, str | os.PathLike)]
    check_output(path, paths)
    if path is None:
        write_pipe(batches, sys.stdout)
        return
    with write_atomically(Path(path), filter(os.path.exists, paths)) as temporary_path:
        write_file(batches, temporary_path, **options)


def write_pipe(batches: Iterable[pl.DataFrame], pipe: TextIO) -> None:
    """Write CSV in UTF-8, whatever the encoding of `pipe`."""
    if hasattr(pipe, "buffer"):
        pipe.flush()
        _write_delimited(batches, pipe.buffer, ",")
        pipe.buffer.flush()
    else:  # a notebook's output stream accepts only str
        pipe.write(serialize_table(pl.concat(batches), "output.csv").decode())


def write_file(
    batches: Iterable[pl.DataFrame], path: Path, rows: int = 0, **options: Unpack[WriteOptions]
) -> None:
    """Write directly to `path`, which the caller renames. `rows` is the row count, if known."""
    with path.open("wb") as stream:
        _write_stream(batches, stream, path.name, options, path.parent, rows)


def serialize_table(frame: pl.DataFrame, name: str, **options: Unpack[WriteOptions]) -> bytes:
    """Serialize a frame. Only .sav and .dta pass through a temporary file.

    Args:
        frame: The table.
        name: A file name, whose extension selects the format.
        **options: `codebook`, `metadata` and `keep_text`, as in `WriteOptions`.

    >>> serialize_table(pl.DataFrame({"text": ["Hi"]}), "scores.jsonl")
    b'{"text":"Hi"}\\n'
    """
    stream = io.BytesIO()
    _write_stream([frame], stream, name, options)
    return stream.getvalue()


def _write_stream(
    batches: Iterable[pl.DataFrame],
    stream: IO[bytes],
    name: str,
    options: WriteOptions,
    spool_directory: Path | None = None,
    row_count: int = 0,
) -> None:
    suffix, codebook = get_output_format(name), options.get("codebook")
    typed_batches = convert_numeric_columns(batches, spool_directory, options.get("keep_text", ()))
    if name.lower().endswith(".gz"):
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as compressed:
            _write_stream(batches, cast(IO[bytes], compressed), name[:-3], options)
    elif suffix == ".parquet":
        metadata = dict(options.get("metadata") or {}) or None
        write_parquet(typed_batches, stream, rows=row_count, metadata=metadata)
    elif suffix == ".xlsx":
        from lexprism.tables.workbook import write_workbook

        write_workbook(typed_batches, stream, spool_directory, codebook)
    elif suffix in (".sav", ".dta"):
        from lexprism.tables.statistics_writing import write_statistics

        frame = pl.concat(typed_batches)
        write_statistics(frame, stream, suffix, codebook or Codebook(), spool_directory)
    elif suffix == ".jsonl":
        for batch in batches:
            expressions = (_encode_binary(pl.nth(i), d) for i, d in enumerate(batch.dtypes))
            encoded = batch.with_columns(e for e in expressions if e is not None)
            _write_buffered(encoded.write_ndjson, stream)
    else:
        _write_delimited(batches, stream, "\t" if suffix == ".tsv" else ",")


def _encode_binary(value: pl.Expr, dtype: object) -> pl.Expr | None:
    """Return `value` with binary data at any depth as hexadecimal, or None if it has none."""
    if isinstance(dtype, pl.List | pl.Array):
        element = _encode_binary(pl.element(), dtype.inner)
        items = value.arr.to_list() if isinstance(dtype, pl.Array) else value
        return None if element is None else items.list.eval(element)
    if isinstance(dtype, pl.Struct):
        fields = [_encode_binary(value.struct.field(f.name), f.dtype) for f in dtype.fields]
        encoded = [
            e.alias(f.name) for e, f in zip(fields, dtype.fields, strict=True) if e is not None
        ]
        return value.struct.with_fields(encoded) if encoded else None
    return value.bin.encode("hex") if dtype == pl.Binary else None


def _write_buffered(write: Callable[[IO[bytes]], object], stream: IO[bytes]) -> None:
    """Write through a buffer, since polars would wrap the stream's errors in its own."""
    buffer = io.BytesIO()
    write(buffer)
    remaining = buffer.getbuffer()
    while remaining:  # an unbuffered pipe makes a partial write if the process is suspended
        remaining = remaining[stream.write(remaining) :]


def _write_delimited(batches: Iterable[pl.DataFrame], stream: IO[bytes], separator: str) -> None:
    escaped_count = 0

    def escape_formulas(column: pl.Series) -> pl.Series:
        nonlocal escaped_count
        cells = column.alias("cells")
        mask = find_formulas(cells)
        escaped_count += int(mask.sum())
        return ("'" + cells).zip_with(mask, cells).alias(column.name) if mask.any() else column

    def write_rows(frame: pl.DataFrame) -> None:
        _write_buffered(partial(frame.write_csv, include_header=False, separator=separator), stream)

    for index, batch in enumerate(map(flatten_frame, batches)):
        if index == 0:
            write_rows(escape_formulas(pl.Series(batch.columns)).to_frame().transpose())
        write_rows(pl.DataFrame([escape_formulas(c) if c.dtype == pl.String else c for c in batch]))
    if escaped_count:
        emit_warning(
            f"{escaped_count:,} {'cell' if escaped_count == 1 else 'cells'} that a spreadsheet "
            "would run as a formula got a leading apostrophe, which lexprism removes on reading. "
            "The other formats store them unchanged."
        )
