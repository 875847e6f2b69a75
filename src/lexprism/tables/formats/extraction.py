"""Extracting the plain text of a document: text, Word, OpenDocument, RTF, HTML or PDF."""

import io
import logging
import re
from collections.abc import Callable

from lexprism.errors import InputError, LexprismError
from lexprism.tables.archives import (
    build_damaged_error,
    check_member_sizes,
    open_archive,
    parse_xml,
)
from lexprism.tables.cleaning import extract_html_text
from lexprism.tables.decoding import decode_with_codec
from lexprism.tables.frames import replace_surrogates
from lexprism.tables.inputs import HTML_SUFFIXES
from lexprism.tables.limits import MAX_CHARACTERS, MAX_NESTING_DEPTH, build_length_error
from lexprism.tables.report import ReadLog
from lexprism.tables.sources import Source

_MAX_TEXT_BYTES = 4 * MAX_CHARACTERS + 4
# Deleted and moved text, the duplicate of a text box, comments, footnotes and tab stops.
_SKIPPED_ELEMENTS = frozenset(
    {"del", "moveFrom", "Fallback", "pPr", "rt", "tracked-changes", "annotation", "note"}
    | {"automatic-styles", "scripts", "title", "desc"}
)
_ELEMENT_TEXT = {"tab": "\t", "br": "\n", "cr": "\n", "line-break": "\n", "noBreakHyphen": "-"}
_LINE_END_HYPHEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)([-\u2010\xad]) ?\n([^\W\d_]++)")
_COMPOUND_PREFIXES = frozenset({"self", "well", "non", "half", "ill", "long", "short"})


def extract_text(source: Source, log: ReadLog) -> str:
    """Return the text of a document, with "\\n" between its lines or paragraphs."""
    if extractor := _BINARY_EXTRACTORS.get(source.suffix):
        log.format = source.suffix[1:].upper()
        text = replace_surrogates(extractor(source))
    else:
        if len(data := source.read(_MAX_TEXT_BYTES)) == _MAX_TEXT_BYTES:
            raise build_length_error(source.name)
        log.format, log.encoding = "text", source.detect_encoding()
        text = decode_with_codec(data, log.encoding, source.name)
        if source.suffix in HTML_SUFFIXES:
            log.format, text = "HTML", extract_html_text(text)
    if source.suffix == ".pdf" and not text.strip():
        log.add_warning("There is no text, so the scores are missing. A scan needs OCR first.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


class _ParagraphCollector:
    """Collects the text of Word or OpenDocument XML at any depth, as the parser streams it."""

    def __init__(self, source_name: str, is_word: bool) -> None:
        self.text = io.StringIO()
        self._source_name = source_name
        self._is_word = is_word
        self._open_elements: list[str] = []
        self._skipped_depth = 0
        self._is_at_line_start = True

    def on_start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        self._open_elements.append(name)
        if len(self._open_elements) > MAX_NESTING_DEPTH:
            raise InputError(f"{self._source_name} nests deeper than {MAX_NESTING_DEPTH} levels.")
        self._skipped_depth += name in _SKIPPED_ELEMENTS
        if name in ("p", "h") and not self._is_at_line_start:  # a text box inside a paragraph
            self._write("\n")
        elif name == "s" and not self._is_word:
            self._write(" ")
        elif name in _ELEMENT_TEXT:
            self._write(_ELEMENT_TEXT[name])

    def on_end(self, _: str) -> None:
        name = self._open_elements.pop()
        if name in ("p", "h"):
            self._write("\n")
        self._skipped_depth -= name in _SKIPPED_ELEMENTS

    def on_text(self, text: str) -> None:
        if self._is_word:
            self._write(text if self._open_elements[-1] == "t" else "")
        elif "p" in self._open_elements or "h" in self._open_elements:
            self._write(re.sub(r"[ \t\r\n]+", " ", text))

    def _write(self, text: str) -> None:
        if text and not self._skipped_depth:
            self.text.write(text)
            self._is_at_line_start = text == "\n"
            if self.text.tell() > MAX_CHARACTERS:
                raise build_length_error(self._source_name)


def _extract_office_text(source: Source) -> str:
    is_word = source.suffix == ".docx"
    pattern = r"word/document\d*\.xml" if is_word else r"content\.xml"
    collector = _ParagraphCollector(source.name, is_word)
    with open_archive(source.read(), source.name, f"a {source.suffix} file") as archive:
        members = [m for m in archive.filelist if re.fullmatch(pattern, m.filename)]
        if not members:
            raise KeyError("it has no main document")
        check_member_sizes(members, source.name)
        with archive.open(members[0]) as stream:
            parse_xml(stream, collector.on_start, collector.on_end, collector.on_text)
    return collector.text.getvalue()


def _extract_rtf_text(source: Source) -> str:
    from striprtf.striprtf import rtf_to_text

    # RTF is ASCII with escapes. Windows-1252 covers the programs that write raw bytes.
    markup = source.read().decode("cp1252", "replace")
    if "{\\rtf" not in markup[:100]:
        raise build_damaged_error(source.name, "RTF", ValueError("it does not start with {\\rtf"))
    try:
        return str(rtf_to_text(markup, errors="replace"))
    except (ValueError, LookupError, OverflowError, TypeError) as error:
        raise build_damaged_error(source.name, "RTF", error) from error


def _extract_pdf_text(source: Source) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it logs each fault that it recovers from
    text = io.StringIO()
    try:
        for page in pypdf.PdfReader(io.BytesIO(source.read())).pages:
            text.write(page.extract_text() + "\n")
            if text.tell() > MAX_CHARACTERS:
                raise build_length_error(source.name)
    except LexprismError:
        raise
    except Exception as error:  # pypdf raises many exception types for a damaged file
        raise build_damaged_error(source.name, "a PDF file", error) from error
    return join_hyphenated_words(text.getvalue())


def join_hyphenated_words(text: str) -> str:
    """Join words that are split at a line end. The document's vocabulary identifies compounds.

    >>> join_hyphenated_words("disap-\\npointed and self-\\naware")
    'disappointed and self-aware'
    """
    vocabulary = set(
        re.findall(r"[^\W\d_]++(?:-[^\W\d_]++)?", _LINE_END_HYPHEN.sub(" ", text).lower())
    )

    def join_parts(match: re.Match[str]) -> str:
        left, hyphen, right = match.groups()
        first, second = left.lower(), right.lower()
        is_compound = (
            f"{first}-{second}" in vocabulary
            or (
                first in _COMPOUND_PREFIXES
                and second not in ("ness", "ish", "ing", "er", "est", "ly")
            )
            or (right[0].isupper() and not left.isupper())
        )
        has_hyphen = is_compound and hyphen != "\xad" and first + second not in vocabulary
        return f"{left}-{right}" if has_hyphen else left + right

    return _LINE_END_HYPHEN.sub(join_parts, text)


_BINARY_EXTRACTORS: dict[str, Callable[[Source], str]] = {
    ".docx": _extract_office_text,
    ".odt": _extract_office_text,
    ".rtf": _extract_rtf_text,
    ".pdf": _extract_pdf_text,
}
