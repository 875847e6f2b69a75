"""Locating the header among the first rows of a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from lexprism.errors import InputError
from lexprism.tables.columns import TEXT_NAMES, deduplicate_names, normalize_column_name
from lexprism.tables.formats.surveys import Row, find_survey_labels, is_surveymonkey_subheader
from lexprism.tables.limits import check_column_count
from lexprism.tables.options import NO_HEADER_CHOICE, AmbiguousInputError, ReadOptions
from lexprism.tables.report import ReadLog

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_MAX_NOTE_ROWS = 6
_COMPARED_ROWS = 20
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")
_PROMPT = re.compile(
    r"(please|describe|tell|explain|write|what|how|why|which|any|in your|q?\d+[.):_])(\b|\s)"
    r"|.*[?:*\])…]$",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Header:
    """The column names of a sheet, and where its data starts."""

    names: list[str]
    data_start: int
    """The index of the first data row."""
    has_padding: bool = False
    """Whether empty cells end every row, as a spreadsheet saves them."""
    descriptions: dict[str, str] = field(default_factory=dict)


def get_filled_width(row: Row) -> int:
    """Return the number of cells up to the last non-blank one."""
    return next((width for width in range(len(row), 0, -1) if row[width - 1].strip()), 0)


def has_text_name(row: Row) -> bool:
    """Whether a cell is one of the usual names of a text column."""
    return any(len(cell) < 40 and normalize_column_name(cell) in TEXT_NAMES for cell in row)


def locate_header(rows: Sequence[Row]) -> int:
    """Return the index of the most plausible header, below any title or notes."""
    widths = {index: width for index, row in enumerate(rows) if (width := get_filled_width(row))}
    counts = Counter(widths.values())
    usual_width = max(counts, key=lambda width: (counts[width], width))
    leading = [index for index in widths if not _is_comment(rows[index])][:_MAX_TITLE_ROWS]
    leading = leading or [*widths]
    wide = next((index for index in leading if widths[index] >= usual_width), leading[0])
    if wide - 1 in widths and is_surveymonkey_subheader(
        rows[wide - 1], rows[wide], rows[wide + 1 :]
    ):
        return wide - 1
    if has_text_name(rows[wide]) and classify_row(rows, wide) != "data":
        return wide
    named = next((index for index in leading if has_text_name(rows[index])), wide)
    if named > wide:  # notes as wide as the table, a blank row, then the header
        has_only_names = all(re.fullmatch(r"\D[^.!?]{0,40}|", cell) for cell in rows[named])
        if has_only_names and named - 1 not in widths and leading.index(named) <= _MAX_NOTE_ROWS:
            return named
    # A narrow header above texts with unquoted commas, or a title such as "Comments"?
    has_split_prose = any(cell.startswith(" ") for cell in rows[wide][1:])
    if named < wide and (widths[named] > 1 or has_split_prose or rows[named][0] == "text"):
        return named
    is_ragged = len({width for index, width in widths.items() if index > leading[0]}) > 1
    if has_split_prose and is_ragged and widths[leading[0]] == 1:
        return leading[0]
    # A header with unnamed last columns is narrower than the data, and so are sparse first rows.
    index = wide
    while widths.get(index - 1, 0) > 1 and classify_row(rows, index) != "header":
        above = [cell.strip() for cell in rows[index - 1]]
        is_note = above[0].endswith(":") or any(map(_NUMBER_OR_DATE.fullmatch, above))
        if is_note and classify_row(rows, index) != "data":
            break
        index -= 1
    return index


def _is_comment(row: Row) -> bool:
    return get_filled_width(row) == 1 and bool(re.match(r"# |```|sep=.?$", row[0]))


def classify_row(rows: Sequence[Row], index: int) -> Literal["header", "data", "unknown"]:
    """Classify a row by comparing each of its cells with the cells below it."""
    body = rows[index + 1 : index + 1 + _COMPARED_ROWS]
    evidence = set()
    for column_index, cell in enumerate(map(str.strip, rows[index][:100])):
        below = [v for row in body if column_index < len(row) and (v := row[column_index].strip())]
        if not cell or not below:
            continue
        is_numeric = bool(_NUMBER_OR_DATE.fullmatch(cell))
        word_count = len(cell.split(maxsplit=10))
        if sum(bool(_NUMBER_OR_DATE.fullmatch(value)) for value in below) > len(below) / 2:
            if is_numeric or cell not in ("NA", "N/A", "."):
                evidence.add("number" if is_numeric else "name above numbers")
        elif sum(len(value.split(maxsplit=10)) for value in below) >= 3 * len(below):
            is_sentence = word_count > 3 or (word_count > 1 and cell.endswith((".", "!")))
            if has_text_name([cell]):
                return "header"
            evidence.add("prose" if is_sentence and not _PROMPT.match(cell) else "name above prose")
        elif re.search(r"\d", cell) and {get_shape(cell)} == set(map(get_shape, below)):
            evidence.add("identifier")
        elif all(re.search(r"\d", value) for value in below) and not re.search(r"\d", cell):
            evidence.add("name above numbers")
        elif has_text_name([cell]) and not index:
            return "header"
    if "name above numbers" in evidence:
        return "header"
    if evidence & {"number", "identifier"}:
        return "data"
    return "header" if "name above prose" in evidence else "data" if evidence else "unknown"


def get_shape(cell: str) -> str:
    """Return `cell` with each run of digits replaced, so that P9 and P10 have the same shape."""
    return re.sub(r"\d+", "0", cell)


def find_header(rows: Sequence[Row], log: ReadLog, options: ReadOptions) -> Header:
    """Determine the header of a sheet that starts with `rows`, and record it in `log`."""
    if not any(map(get_filled_width, rows)):
        raise InputError(f"{log.name} is empty. Expected a header and a row for each text.")
    check_column_count(max(map(get_filled_width, rows)), log.name)
    if options.no_header:
        return Header(deduplicate_names([""] * max(map(get_filled_width, rows))), 0)
    index = options.header_row - 1 if options.header_row else locate_header(rows)
    if index >= len(rows) or not get_filled_width(rows[index]):
        raise InputError(f"{log.name}: --header-row is {index + 1}, but that row is empty.")
    survey = find_survey_labels(rows[index], rows[index + 1 :])
    if not (options.header_row or survey) and classify_row(rows, index) == "data":
        preview = ", ".join(filter(None, rows[index]))[:60]
        above = [str(n + 1) for n in range(index) if get_filled_width(rows[n])][-1:]
        raise AmbiguousInputError(
            f"{log.name}: row {index + 1} ({preview!r}) looks like data, not like a header. Pass "
            f"--no-header if there is none, or --header-row {above[0] if above else index + 1}.",
            "header_row",
            [NO_HEADER_CHOICE, *above, str(index + 1)],
        )
    log.header_row = index + 1
    log.record_skipped("above the header", [n + 1 for n in range(index) if any(rows[n])])
    cells = survey.names if survey else rows[index]
    width = min(len(cells), max(map(get_filled_width, rows[index:])))
    names = deduplicate_names(cells[:width])
    if survey is None:
        return Header(names, index + 1, len(cells) > width)
    data_start = index + 1 + survey.row_count
    log.record_skipped(f"with {survey.tool} question labels", range(index + 2, data_start + 1))
    descriptions = {n: text for n, text in zip(names, survey.descriptions, strict=False) if text}
    return Header(names, data_start, len(cells) > width, descriptions)
