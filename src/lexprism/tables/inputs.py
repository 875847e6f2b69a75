"""Expanding paths, wildcards, directories and zip archives into sources."""

import glob
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath
from typing import TypeGuard

from lexprism.errors import InputError, emit_warning
from lexprism.tables.archives import check_member_sizes, open_archive
from lexprism.tables.options import ReadOptions
from lexprism.tables.sources import MemoryDirectory, MemoryFile, Source

Input = str | os.PathLike[str] | MemoryFile | MemoryDirectory
"""A file, a directory, a wildcard pattern, `-` for standard input, or a file in memory."""

DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET_SUFFIXES = (".parquet", ".pq")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
STATISTICS_SUFFIXES = (".sav", ".zsav", ".dta")
TABLE_SUFFIXES = (
    DELIMITED_SUFFIXES + WORKBOOK_SUFFIXES + PARQUET_SUFFIXES + JSON_SUFFIXES + STATISTICS_SUFFIXES
)
HTML_SUFFIXES = (".html", ".htm")
TRANSCRIPT_SUFFIXES = (".vtt", ".srt", ".cha")
DOCUMENT_SUFFIXES = (
    *(".txt", ".md", ".docx", ".odt", ".rtf", ".pdf"),
    *HTML_SUFFIXES,
    *TRANSCRIPT_SUFFIXES,
)
INPUT_SUFFIXES = (*TABLE_SUFFIXES, *DOCUMENT_SUFFIXES, ".zip")

RESUME_SUFFIX = ".resume"
"""The suffix of the directory that holds an unfinished run's checkpoints."""


@dataclass
class ExpandedInputs:
    """The files that some inputs stand for."""

    sources: list[Source] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    """The files on disk, including archives."""
    is_collection: bool = False
    """Whether there is a directory, a wildcard or more than one file."""
    notes: list[str] = field(default_factory=list)


def is_file(source: object) -> TypeGuard[Input]:
    """Whether `source` is a path or a `MemoryFile`, as opposed to data in memory."""
    return isinstance(source, str | os.PathLike | MemoryFile | MemoryDirectory)


def expand_inputs(inputs: Sequence[Input], options: ReadOptions) -> ExpandedInputs:
    """Resolve `inputs` to their files, in order."""
    if not inputs:
        raise InputError("There is no input. Pass a file or a directory.")
    items = [match for item in inputs for match in _expand_wildcards(item)]
    expanded = ExpandedInputs()
    for item in items:
        if isinstance(item, MemoryDirectory):
            base_name = f"{item.name}/" if len(items) > 1 else ""
            contents = {PurePosixPath(file.name): file.data for file in item.files}
            visible = [path for path in sorted(contents) if not any(map(_is_hidden, path.parts))]
            sources = [Source(f"{base_name}{path}", contents[path], options) for path in visible]
            sources = _select_sources(sources, item.name, expanded)
        elif not isinstance(item, MemoryFile) and os.path.isdir(Path(item).expanduser()):  # noqa: PTH112
            directory = Path(item).expanduser()
            base = directory.parent if len(items) > 1 else directory
            files = _list_directory(directory)
            sources = [Source(p.relative_to(base).as_posix(), p.absolute(), options) for p in files]
            sources = _select_sources(sources, str(item), expanded)
        else:
            sources = [_create_source(item, options)]
        for source in sources:
            expanded.paths += [source.content] if isinstance(source.content, Path) else []
            if source.suffix == ".zip":
                prefix = f"{source.name}/" if len(items) > 1 or len(sources) > 1 else ""
                expanded.sources += _read_members(source, prefix, expanded)
            else:
                expanded.sources.append(source)
    expanded.is_collection |= len(expanded.sources) > 1
    return expanded


def _select_sources(sources: list[Source], name: str, expanded: ExpandedInputs) -> list[Source]:
    """Return the files to read from the directory `name`."""
    selected = _select_names([source.name for source in sources], name, expanded)
    expanded.is_collection = True
    return [source for source in sources if source.name in selected]


def _expand_wildcards(item: Input) -> list[Input]:
    """Windows shells pass `*.txt` on unexpanded."""
    if isinstance(item, MemoryFile | MemoryDirectory):
        return [item]
    if not re.search(r"[*?]", pattern := os.fspath(item)):
        return [item]
    if os.path.exists(pattern):  # noqa: PTH110 (unlike Path's, it accepts a name of any length)
        return [item]
    pattern = os.path.expanduser(pattern).replace("[", "[[]")  # noqa: PTH111
    matches = sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207 (accepts absolute patterns)
    return [match for match in matches if not _is_hidden(PurePath(match).name)] or [item]


def _create_source(item: str | os.PathLike[str] | MemoryFile, options: ReadOptions) -> Source:
    if isinstance(item, MemoryFile):
        return Source(item.name, item.data, options)
    if item == "-":
        return Source("standard input", sys.stdin.buffer.read(), options)
    path = Path(item).expanduser()
    if not os.path.exists(path):  # noqa: PTH110
        is_prose = " " in path.stem[:-1] and not path.suffix[1:]
        hint = " To score a text itself, pipe it to `-`." if is_prose else ""
        raise InputError(f"There is no file or directory {str(item)[:200]}.{hint}")
    return Source(str(item), path.absolute() if path.is_file() else path.read_bytes(), options)


def _list_directory(directory: Path) -> list[Path]:
    return [
        path
        for path in sorted(directory.rglob("*"))
        if path.is_file() and not any(map(_is_hidden, path.relative_to(directory).parts))
    ]


def _is_hidden(name: str) -> bool:
    """Whether a file belongs to the operating system, Office, Spark or an unfinished run."""
    is_system_file = name in ("Thumbs.db", "desktop.ini") or name.endswith(RESUME_SUFFIX)
    return is_system_file or name.startswith((".", "~$", "__MACOSX", "_SUCCESS"))


def _select_suffixes(names: Sequence[str]) -> tuple[str, ...]:
    """Select the kind of file to read from a directory: documents, or else tables, or archives."""
    stems = [name.lower().removesuffix(".gz") for name in names]
    if any(stem.endswith(TABLE_SUFFIXES) for stem in stems):
        # A README or a saved report beside tables does not make a collection of documents.
        stems = [s for s in stems if not s.endswith(HTML_SUFFIXES) and PurePath(s).stem != "readme"]
    kinds = (DOCUMENT_SUFFIXES, TABLE_SUFFIXES, (".zip",))
    return next((kind for kind in kinds if any(stem.endswith(kind) for stem in stems)), ())


def is_table_directory(directory: Path) -> bool:
    """Whether reading `directory` reads the tables in it."""
    return _select_suffixes([path.name for path in _list_directory(directory)]) == TABLE_SUFFIXES


def _select_names(names: Sequence[str], container: str, expanded: ExpandedInputs) -> set[str]:
    suffixes = _select_suffixes(names)
    selected = {name for name in names if name.lower().removesuffix(".gz").endswith(suffixes)}
    if not selected:
        raise InputError(f"{container} has no documents or tables ({', '.join(INPUT_SUFFIXES)}).")
    if others := [name for name in names if name not in selected]:
        note = (
            f"{container}: files of another kind are skipped: {len(others):,}, such as {others[0]}."
        )
        expanded.notes.append(note)
        emit_warning(note)
    return selected


def _read_members(source: Source, prefix: str, expanded: ExpandedInputs) -> list[Source]:
    with source.open() as stream, open_archive(stream, source.name, "a zip archive") as archive:
        members = {
            path.as_posix(): member
            for member in archive.filelist
            if (path := PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))).parts
            and not member.is_dir()
            and not any(map(_is_hidden, path.parts))
        }
        names = sorted(_select_names(list(members), source.name, expanded))
        if names[0].lower().endswith(".zip"):
            raise InputError(f"{source.name} contains only other archives. Unpack it first.")
        check_member_sizes((members[name] for name in names), source.name)
        return [Source(prefix + n, archive.read(members[n]), source.options) for n in names]


def get_subdirectories(sources: Sequence[Source]) -> list[str | None] | None:
    """Return each source's directory below their common one, or None if they share one."""
    parents = [PurePath(source.name).parent.parts for source in sources]
    if len(set(parents)) == 1:
        return None
    depth = len(os.path.commonprefix(parents))  # noqa: RUF071 (these are tuples of components)
    return ["/".join(parts[depth:]) or None for parts in parents]
