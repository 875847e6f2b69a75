"""Opening files, data frames and lists of texts as a `Corpus`."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import TypedDict, Unpack, cast

import polars as pl

from lexprism.corpus.corpus import Corpus
from lexprism.corpus.filters import Condition, MinWordsFilter, Where, WhereFilter, parse_conditions
from lexprism.corpus.keys import KEY_MATCHINGS, KeyMatching
from lexprism.corpus.metadata import build_metadata_join
from lexprism.corpus.roles import ColumnRoles
from lexprism.corpus.steps import StackQuestions
from lexprism.errors import InputError, LexprismError
from lexprism.tables import (
    AmbiguousInputError,
    MemoryDirectory,
    MemoryFile,
    ReadOptions,
    Table,
    open_table,
)
from lexprism.tables.columns import normalize_column_name
from lexprism.tables.frames import convert_to_texts, to_polars
from lexprism.tables.missing import apply_missing_values
from lexprism.tables.options import Layout
from lexprism.tables.reading import Input, is_file
from lexprism.tables.table import Part

type TableSource = Input | Table | pl.DataFrame | pl.LazyFrame | Iterable[object]
"""A path or a list of paths, a data frame, a dict of columns, or a list of records or of texts."""

type CorpusSource = Corpus | TableSource


class InputFiles(tuple[Input, ...]):
    """Marks strings as paths (or `-` for standard input), where a list would be taken for texts."""

    __slots__ = ()


class CorpusOptions(TypedDict, total=False):
    """The keyword arguments of every function that reads texts. `open_corpus` describes them."""

    text_column: str | Sequence[str] | None
    where: Where | None
    metadata: TableSource | None
    min_words: int | None
    ids: KeyMatching | None
    check_language: bool
    encoding: str | None
    header_row: int | None
    no_header: bool
    sheet: str | None
    separator: str | None
    missing: Sequence[str]
    layout: Layout | None


def open_corpus(
    source: CorpusSource, *, columns: Iterable[str] = (), **options: Unpack[CorpusOptions]
) -> Corpus:
    """Open texts as a corpus, without reading all rows.

    Args:
        source: A file or directory, a list of files, a data frame, a list of texts or a corpus.
        columns: Other columns that the caller will use, such as an outcome. They are not
            inferred to be the text column, and are read even if a workbook hides them.
        **options: `text_column` names one or more text columns. `where` keeps the rows that match
            "COLUMN=VALUE" or "COLUMN!=VALUE" strings, or a mapping. `metadata` is a table to join
            on the shared columns. `min_words` removes shorter texts. `ids` is "exact" or "merge",
            for keys that differ only in spelling. `check_language=False` scores texts in any
            language. The others are those of `lexprism.tables.ReadOptions`.

    >>> data = {"arm": ["a", "b"], "q1": ["Tea.", "Milk."], "q2": ["No.", "Yes."]}
    >>> open_corpus(data, text_column=["q1", "q2"], where="arm=b").frame.rows()
    [('b', 2, 'q1', 'Milk.'), ('b', 2, 'q2', 'Yes.')]
    """
    if isinstance(source, Corpus):
        if (names := list_names(options.get("text_column"))) and source.text_columns != tuple(
            map(source.table.find_column, names)
        ):
            raise InputError(f"text_column is {names}, but the corpus has {source.text_columns}.")
        return apply_filters(source, options)
    columns = list(columns)
    table = open_source_table(source, options, columns)
    text_columns = find_text_columns(table, list_names(options.get("text_column")), columns)
    return build_corpus(table, text_columns, options)


def build_corpus(table: Table, text_columns: Sequence[str], options: CorpusOptions) -> Corpus:
    """Return the corpus of a table whose text columns are known."""
    columns_by_name = {normalize_column_name(name): name for name in table.columns}
    roles = ColumnRoles(
        text=next(iter(text_columns), None),
        speaker=columns_by_name.get("speaker"),
        conversation=columns_by_name.get("conversation"),
    )
    corpus = Corpus(table, roles, tuple(text_columns))
    if len(text_columns) > 1:
        corpus = corpus.add_step(
            StackQuestions(tuple(text_columns)), question="question", row="row"
        )
    return apply_filters(corpus, options)


def open_source_table(
    source: TableSource, options: CorpusOptions, columns: Sequence[str] = ()
) -> Table:
    """Return any source as a table, read with the file options among `options`."""
    if unknown := options.keys() - CorpusOptions.__annotations__.keys():
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    _check_not_forked()
    if isinstance(source, Table):
        return source
    conditions = parse_conditions(options.get("where") or ())
    named = [*columns, *list_names(options.get("text_column")), *(c.column for c in conditions)]
    file_options = {f.name: options[f.name] for f in fields(ReadOptions) if f.name in options}  # type: ignore[literal-required]
    read_options = ReadOptions(**file_options, columns=named)
    if is_file(source) or _is_file_list(source):
        inputs = cast("Sequence[Input]", [source] if is_file(source) else source)
        table = open_table(inputs, read_options)
        return replace(table, paths=(*table.paths, *_list_implicit_paths(inputs)))
    part = Part.whole("the data", _convert_to_frame(source))
    if read_options.missing:
        part = apply_missing_values(part, read_options.missing)
    return Table((part,), part.schema, ())


def find_text_columns(table: Table, names: Sequence[str], excluded: Sequence[str]) -> list[str]:
    """Return the columns `names`, or without any, infer one that is not among `excluded`."""
    if names:
        return list(dict.fromkeys(map(table.find_column, names)))
    try:
        return [table.find_text_column()]
    except AmbiguousInputError:
        excluded_names = set(map(normalize_column_name, excluded))
        kept = [c for c in table.columns if normalize_column_name(c) not in excluded_names]
        if len(kept) in (0, len(table.columns)):
            raise
    sample = table.head()[kept]
    parts = tuple(
        replace(part, schema=sample.schema, frames=lambda: [sample], logs=())
        for part in table.parts
    )
    return [Table(parts, sample.schema, ()).find_text_column()]


def apply_filters(corpus: Corpus, options: CorpusOptions) -> Corpus:
    """Return the corpus after the options `ids`, `where`, `metadata` and `min_words`."""
    if corpus.check_language and not options.get("check_language", True):
        corpus = replace(corpus, check_language=False)
    if (ids := options.get("ids")) is not None:
        if ids not in KEY_MATCHINGS:
            raise InputError(f"ids must be 'exact' or 'merge', got {ids!r}.")
        corpus = replace(corpus, ids=ids)
    conditions = parse_conditions(options.get("where") or ())
    if (source := options.get("metadata")) is not None:
        table = open_source_table(
            source, {"encoding": options.get("encoding"), "missing": options.get("missing", ())}
        )
        join = build_metadata_join(corpus.columns, table.read(), corpus.ids)
        # Filter on the input's own columns first, so that excluded rows need no metadata.
        joined = set(map(normalize_column_name, join.metadata_values.columns))
        early = [c for c in conditions if normalize_column_name(c.column) not in joined]
        conditions = [condition for condition in conditions if condition not in early]
        corpus = _apply_conditions(corpus, early).add_step(join)
        corpus = replace(corpus, extra_paths=(*corpus.extra_paths, *table.paths))
    corpus = _apply_conditions(corpus, conditions)
    if (min_words := options.get("min_words")) is not None:
        if min_words < 0:
            raise InputError(f"--min-words must be 0 or greater, got {min_words}.")
        corpus = corpus.add_step(MinWordsFilter(min_words, corpus.roles.word_count))
    return corpus


def list_names(names: str | Iterable[str] | None) -> list[str]:
    """Return one name, several names or None as a list."""
    return [names] if isinstance(names, str) else list(names or ())


def _apply_conditions(corpus: Corpus, conditions: Iterable[Condition]) -> Corpus:
    """Values of one column are alternatives; all columns must match."""
    values: dict[tuple[str, bool], list[str]] = {}
    for condition in conditions:
        key = corpus.find_column(condition.column), condition.is_negated
        values.setdefault(key, []).append(condition.value)
    for (column, is_negated), alternatives in values.items():
        corpus = corpus.add_step(WhereFilter(column, tuple(alternatives), is_negated, corpus.ids))
    return corpus


@cache
def _get_first_process_id() -> int:
    return os.getpid()


def _check_not_forked() -> None:
    """Polars' threads do not survive a fork, so the child would wait for them forever."""
    if os.getpid() != _get_first_process_id():
        raise LexprismError(
            "This process was forked from one that had already read texts, and would deadlock. "
            "Use multiprocessing.get_context('spawn') or 'forkserver'."
        )


def _list_implicit_paths(inputs: Sequence[Input]) -> list[Path]:
    """Return the file that standard input is redirected from, so that no output replaces it."""
    with suppress(OSError):
        if "-" in inputs and (path := Path(f"/dev/fd/{sys.stdin.fileno()}")).is_file():
            return [path]
    return []


def _is_file_list(source: object) -> bool:
    """A list of strings is a list of texts, unless each is the name of an existing file."""
    if isinstance(source, InputFiles):
        return True
    if not isinstance(source, list | tuple) or not source:
        return False
    return isinstance(source[0], os.PathLike | MemoryFile | MemoryDirectory) or all(
        isinstance(item, str) and "." in item and os.path.isfile(item)  # noqa: PTH113
        for item in source
    )


def _convert_to_frame(source: object) -> pl.DataFrame:
    is_records = isinstance(source, list | tuple) and any(
        isinstance(item, Mapping) for item in source[:1]
    )
    if is_records or isinstance(source, Mapping | pl.LazyFrame) or hasattr(source, "columns"):
        return to_polars(source)
    return pl.DataFrame([pl.Series("text", convert_to_texts(source), pl.String)])
