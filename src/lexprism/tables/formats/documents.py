"""Text files and documents as tables of lines, paragraphs, documents, turns or articles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

import polars as pl

from lexprism.errors import InputError
from lexprism.tables.formats.batching import Record, build_frames
from lexprism.tables.formats.delimited import is_delimited, iter_line_records, read_delimited
from lexprism.tables.formats.dialect import read_sample
from lexprism.tables.formats.extraction import extract_text
from lexprism.tables.formats.layout import DocumentText, TextLayout, is_hard_wrapped
from lexprism.tables.formats.nexis import Article
from lexprism.tables.frames import replace_surrogates
from lexprism.tables.inputs import get_subdirectories
from lexprism.tables.limits import MAX_CHARACTERS, build_length_error
from lexprism.tables.options import AmbiguousInputError
from lexprism.tables.report import ReadLog
from lexprism.tables.sources import Source
from lexprism.tables.table import Part

_COLUMNS: dict[TextLayout, tuple[str, ...]] = {
    "document": ("file", "text"),
    "lines": ("file", "line", "text"),
    "paragraphs": ("file", "paragraph", "text"),
    "turns": ("conversation", "turn", "speaker", "time", "text"),
    "articles": ("file", "article", *Article._fields),
}
_INTEGER_COLUMNS = ("line", "paragraph", "turn", "article")
_MAX_CACHED_CHARACTERS = 50_000_000


def read_text_file(source: Source) -> Part:
    """Read a single text file: a text on each line, unless it has another structure."""
    options, encoding = source.options, source.detect_encoding()
    if options.layout == "table" or (
        not options.layout and (options.separator or options.header_row)
    ):
        return read_delimited(source)
    if options.layout is None:
        sample = read_sample(source, encoding)
        lines = [line.rstrip("\r\n") for line in sample]
        structure = DocumentText("\n".join(lines), source.suffix).detect_structure()
        # A table can have a column of "Name: ..." texts, but not below a one-word first cell.
        is_table = is_delimited(sample) and (structure == "none" or ":" not in lines[0])
        if is_table:
            return read_delimited(source)
        if structure != "none":
            return read_documents([source], "lines")
        if is_hard_wrapped(lines):
            raise AmbiguousInputError(
                f"{source.name} looks like prose with line breaks inside sentences. Pass --layout "
                "document for one text, --layout paragraphs, or --layout lines.",
                "layout",
                ["document", "paragraphs", "lines"],
            )
    elif options.layout != "lines":
        return read_documents([source])
    schema = pl.Schema({"text": pl.String})

    def iter_frames() -> Iterator[pl.DataFrame]:
        with source.open_lines(encoding) as lines:
            yield from build_frames(iter_line_records(s.rstrip("\r\n") for s in lines), schema)

    log = ReadLog(source.name, "one text per line", encoding)
    return Part(source.name, schema, iter_frames, (log,), text_column="text")


def read_documents(sources: Sequence[Source], default_layout: TextLayout = "document") -> Part:
    """Read documents as one part. All get the same layout, so that they share their columns."""
    collection = _DocumentCollection(sources)
    layout = cast(TextLayout | None, sources[0].options.layout)
    layout = layout or collection.detect_layout(default_layout)
    directories = get_subdirectories(sources)
    first, *others = _COLUMNS[layout]
    names = [first, *(["directory"] if directories else []), *others]
    schema = pl.Schema({n: pl.Int64 if n in _INTEGER_COLUMNS else pl.String for n in names})

    def iter_records() -> Iterator[Record]:
        for index, (source, log) in enumerate(zip(sources, collection.logs, strict=True)):
            rows = collection.load_text(index).split_rows(layout, log)
            log.row_count = len(rows)
            keys = [source.name, *([directories[index]] if directories else [])]
            keys = [key and replace_surrogates(key) for key in keys]
            for row in rows:
                if isinstance(row[-1], str) and len(row[-1]) > MAX_CHARACTERS:
                    raise build_length_error(source.name)
                yield (*keys, *row)

    def iter_frames() -> Iterator[pl.DataFrame]:
        return build_frames(iter_records(), schema)

    return Part(sources[0].name, schema, iter_frames, collection.logs, text_column="text")


class _DocumentCollection:
    """Extracts texts, and caches the first ones, since a table is read several times."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.logs = tuple(ReadLog(source.name) for source in sources)
        self._sources = sources
        self._cache: dict[int, DocumentText] = {}
        self._cached_characters = 0

    def load_text(self, index: int) -> DocumentText:
        if index in self._cache:
            return self._cache[index]
        source = self._sources[index]
        document = DocumentText(extract_text(source, self.logs[index]), source.suffix)
        if self._cached_characters < _MAX_CACHED_CHARACTERS:
            self._cache[index] = document
            self._cached_characters += len(document.text)
        return document

    def detect_layout(self, default_layout: TextLayout) -> TextLayout:
        logs_by_structure: defaultdict[str, list[ReadLog]] = defaultdict(list)
        for index, log in enumerate(self.logs):
            logs_by_structure[self.load_text(index).detect_structure()].append(log)
        articles, turns, ambiguous, plain = (
            logs_by_structure[key] for key in ("articles", "turns", "ambiguous", "none")
        )
        if articles and len(articles) < len(self.logs):
            other = (turns + ambiguous + plain)[0]
            raise InputError(
                f"{articles[0].name} is a Nexis export and {other.name} is not. Read them "
                "separately, or pass --layout document for one row per file."
            )
        if articles:
            return "articles"
        if turns and len(turns) >= len(plain):
            for log in plain[:3]:
                log.add_warning(
                    "No turns were recognised, unlike in the other files. Check its rows."
                )
            return "turns"
        # In a large collection of prose, a few texts resemble a dialogue by chance.
        if 10 * len(turns + ambiguous) >= len(self.logs):
            raise AmbiguousInputError(
                f"{(turns + ambiguous)[0].name} has lines that look like speakers' turns, but not "
                f"all of the input does. Pass --layout turns, or --layout {default_layout} to "
                "score the names as part of the text.",
                "layout",
                ["turns", default_layout],
            )
        for log in turns[:3]:
            log.add_warning("It looks like a transcript, but is read as one text, like the others.")
        return default_layout
