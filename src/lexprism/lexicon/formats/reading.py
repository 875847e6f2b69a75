"""Reading a dictionary file in any supported format."""

import os
import re
from dataclasses import replace
from pathlib import Path

from lexprism.errors import InputError, LexiconError, emit_warning, format_suggestion
from lexprism.lexicon.builtin import LEXICONS
from lexprism.lexicon.category import MAX_CATEGORIES, check_size
from lexprism.lexicon.columns import ColumnSelection
from lexprism.lexicon.formats import liwc, outlines
from lexprism.lexicon.formats.entries import LexiconBuilder
from lexprism.lexicon.formats.nested import build_nested_lexicon, parse_json
from lexprism.lexicon.formats.yoshikoder import find_declared_encoding, read_xml
from lexprism.lexicon.value import LexiconValue
from lexprism.lexicon.yaml_parsing import parse_yaml
from lexprism.tables.decoding import decode_with_codec, detect_encoding
from lexprism.tables.sources import MemoryFile

MAX_FILE_BYTES = 500_000_000
_NESTED_SUFFIXES = (".yaml", ".yml", ".json")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_TABLE_SUFFIXES = (".dicx", ".csv", ".tsv", ".tab", ".txt", ".tff", ".empath", "")
_XML_SUFFIXES = (".ykd", ".lcd", ".xml")
_SUFFIXES = (
    ".dic",
    ".cat",
    ".lc3",
    *_XML_SUFFIXES,
    *_NESTED_SUFFIXES,
    *_WORKBOOK_SUFFIXES,
    *_TABLE_SUFFIXES,
)
_BUILTIN_HINT = f"The built-in lexicons are {', '.join([*LEXICONS][:-1])} and {[*LEXICONS][-1]}."


def read_lexicon(
    source: str | os.PathLike[str] | MemoryFile,
    encoding: str | None,
    is_encoding_hint: bool,
    selection: ColumnSelection,
) -> LexiconValue:
    """Return the lexicon in a file. Errors and warnings name the file and the line."""
    if isinstance(source, MemoryFile):
        file = source
    elif isinstance(source, str | os.PathLike):
        file = MemoryFile(os.fspath(source), _read_bytes(Path(os.path.expanduser(source))))  # noqa: PTH111
    else:
        raise LexiconError(
            f'A lexicon is a file or a mapping such as {{"drinks": ["tea"]}}, not {source!r:.60}. '
            + _BUILTIN_HINT
        )
    builder = LexiconBuilder(Path(file.name).stem)
    try:
        lexicon = _parse_file(file, encoding, is_encoding_hint, selection, builder)
    except InputError as error:
        message = str(error)
        if not isinstance(error, LexiconError):  # the errors of `tables` name the file
            raise LexiconError(message) from None
        detail = f", l{message[1:]}" if message.startswith("Line ") else f": {message}"
        raise LexiconError(file.name + detail) from None
    for warning in builder.iter_warnings():
        emit_warning(f"{file.name}{warning}")
    return lexicon


def _read_bytes(path: Path) -> bytes:
    if not os.path.exists(path):  # noqa: PTH110 (unlike Path's, it accepts a name of any length)
        suggestion = format_suggestion(str(path), LEXICONS)
        hint = suggestion if suggestion.startswith("Did") else _BUILTIN_HINT
        raise LexiconError(f"There is no lexicon file {str(path)[:200]}. {hint}")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise LexiconError(f"{path} exceeds a lexicon's limit of {MAX_FILE_BYTES:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise LexiconError(f"Cannot read the lexicon {path}: {error.strerror}.") from error


def _parse_file(
    file: MemoryFile,
    encoding: str | None,
    is_encoding_hint: bool,
    selection: ColumnSelection,
    builder: LexiconBuilder,
) -> LexiconValue:
    suffix = Path(file.name).suffix.lower()
    if suffix not in _SUFFIXES:
        supported = ", ".join(filter(None, _SUFFIXES))
        raise LexiconError(f"lexprism reads no {suffix} dictionaries. It reads {supported}.")
    if suffix in _WORKBOOK_SUFFIXES:
        _read_table(file, None, selection, builder)
        return _mark_grammatical(builder.build_lexicon())
    text = _decode_file(file, encoding, is_encoding_hint)
    if suffix in _NESTED_SUFFIXES:
        content = parse_json(text) if suffix == ".json" else parse_yaml(text)
        lexicon = build_nested_lexicon(content, selection, builder, has_globs=suffix != ".json")
        is_own_format = isinstance(content, dict) and "lexprism" in content
        return lexicon if is_own_format else _mark_grammatical(lexicon)
    # Nearly every line is an entry, so a file far beyond the limit is refused before parsing.
    heading_count = 1 if suffix in (".csv", ".tsv", ".dicx") else 3 * MAX_CATEGORIES
    check_size(0, text.count("\n") - text.count("\n\n") - heading_count)
    if suffix in _XML_SUFFIXES or re.match(r"\s*<(\?xml|dictionary)", text):
        read_entries = read_xml
    elif suffix in (".dic", ".txt", "") and liwc.is_dic(text):
        read_entries = liwc.read_dic
    elif suffix == ".dic" and not text.startswith("DicTerm"):
        raise _build_dic_error()
    elif suffix == ".tff" or outlines.is_mpqa(text):
        read_entries = outlines.read_mpqa
    elif suffix in (".cat", ".lc3"):
        read_entries = outlines.read_wordstat if suffix == ".cat" else outlines.read_lexicoder
    else:
        _read_table(file, text, selection, builder)
        return _mark_grammatical(builder.build_lexicon())
    if selection:
        raise LexiconError("It is not a table, so it has no term, category or weight column.")
    read_entries(text, builder)
    return _mark_grammatical(builder.build_lexicon())


def _decode_file(file: MemoryFile, encoding: str | None, is_hint: bool) -> str:
    if declared := find_declared_encoding(file.data):
        encoding, is_hint = declared, False
    try:
        codec = detect_encoding(file.data, encoding, source=file.name, is_hint=is_hint)
        text = decode_with_codec(file.data, codec, file.name)
    except InputError:
        is_dic = liwc.is_dic(file.data.replace(b"\0", b"").decode("latin-1"))
        if file.name.lower().endswith(".dic") and not is_dic:
            raise _build_dic_error() from None
        raise
    if not (encoding or codec.startswith(("utf", "ascii", "cp1252"))):
        emit_warning(f"{file.name} is read as {codec}. If that is wrong, pass --encoding.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_table(
    file: MemoryFile, text: str | None, selection: ColumnSelection, builder: LexiconBuilder
) -> None:
    """Read a workbook, or the decoded `text` of a delimited file."""
    from lexprism.lexicon.formats import layouts, rows

    if text is not None:
        file = MemoryFile(file.name, rows.remove_leading_comments(text).encode("utf-8-sig"))
    suffix = Path(file.name).suffix.lower()
    layouts.read_table_rows(rows.load_rows(file, builder), suffix, selection, builder)


def _build_dic_error() -> LexiconError:
    return LexiconError(
        "A LIWC dictionary lists its categories between two lines that contain only %, and this "
        "file has no such lines. It may be encrypted, as LIWC's own dictionaries are, or belong to "
        f"another program. {_BUILTIN_HINT}"
    )


def _mark_grammatical(lexicon: LexiconValue) -> LexiconValue:
    if not (names := liwc.find_grammatical_names(lexicon.names)):
        return lexicon
    categories = (replace(c, grammatical=True) if c.name in names else c for c in lexicon)
    return replace(lexicon, categories=tuple(categories))
