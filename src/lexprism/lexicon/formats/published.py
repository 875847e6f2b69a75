"""Published dictionaries whose files have a layout of their own."""

import re
from collections.abc import Sequence

from lexprism.lexicon.formats.entries import LexiconBuilder
from lexprism.lexicon.formats.rows import (
    ROLES,
    SAMPLE_ROWS,
    Row,
    find_roles,
    is_number,
    parse_weights,
)
from lexprism.lexicon.formats.wide_tables import read_weight_columns

_SENTIWS_ENTRY = re.compile(r"(.+)\|[A-Z]{2,7}")
_LABMT_RATINGS = ("happs", "happinessaverage", "happinessscore")
_VAD_DIMENSIONS = {1: "valence", 2: "arousal", 3: "dominance"}
_INQUIRER_SENSE = re.compile(r"#_?\d+$")


def read_published_table(rows: Sequence[Row], builder: LexiconBuilder) -> bool:
    """Read `rows` if they have the layout of a known dictionary, and return whether they do."""
    first, sample = rows[0], rows[:SAMPLE_ROWS]
    ratings = [index for index, name in enumerate(first.names) if name in _LABMT_RATINGS]
    if all(map(_is_vader_row, sample)):
        read_weight_columns(rows, 0, {1: builder.name}, builder)
    elif all(_SENTIWS_ENTRY.fullmatch(r.get_cell(0)) and is_number(r.get_cell(1)) for r in sample):
        _read_sentiws(rows, builder)
    elif ratings and "word" in first.names:
        read_weight_columns(rows[1:], first.names.index("word"), {ratings[0]: "happiness"}, builder)
    elif re.match(r"(?i)nrc.?vad", builder.name) and _has_three_ratings(first):
        read_weight_columns(rows, 0, _VAD_DIMENSIONS, builder)
    elif indexes := _find_self_marked_columns(first, rows[1:]):
        _read_inquirer(first, rows[1:], indexes, builder)
    else:
        return False
    return True


def _is_vader_row(row: Row) -> bool:
    """Return whether `row` is a term, a mean, a standard deviation and a list of ratings."""
    return is_number(row.get_cell(1)) and is_number(row.get_cell(2)) and row.get_cell(3)[:1] == "["


def _has_three_ratings(row: Row) -> bool:
    return [*map(is_number, row.filled_cells)] == [False, True, True, True]


def _read_sentiws(rows: Sequence[Row], builder: LexiconBuilder) -> None:
    """Read `word|POS`, a weight, and inflections separated by commas."""
    category = builder.add_category(1, builder.name)
    weights = parse_weights([(row.line, row.get_cell(1)) for row in rows], "weight")
    for row, weight in zip(rows, weights, strict=True):
        inflections = ",".join(row.cells[2:]).split(",")
        for term in filter(str.strip, [row.get_cell(0).partition("|")[0], *inflections]):
            builder.add_term(row.line, category, term, weight)


def _find_self_marked_columns(header: Row, body: Sequence[Row]) -> list[int]:
    """Return the category columns, if cells mark membership by repeating their column's name."""
    roles = find_roles(header)
    if "term" not in roles or "category" in header.names:
        return []
    indexes, mark_count = [], 0
    for index in range(len(header.cells)):
        name = "" if ROLES.get(header.names[index]) == "term" else header.get_cell(index).lower()
        cells = [row.cells[index].strip() for row in body if index < len(row.cells)]
        if name and all(cell.lower() == name for cell in cells if cell):
            indexes.append(index)
            mark_count += any(cells)
    return indexes if mark_count else []


def _read_inquirer(
    header: Row, body: Sequence[Row], indexes: Sequence[int], builder: LexiconBuilder
) -> None:
    """Read the General Inquirer. A word is in the categories of all its senses, such as ABOUT#1."""
    term_index = find_roles(header)["term"]
    terms = [_INQUIRER_SENSE.sub("", row.get_cell(term_index)) for row in body]
    for index in indexes:
        category = builder.add_category(header.line, header.get_cell(index))
        for row, term in zip(body, terms, strict=True):
            if row.get_cell(index):
                builder.add_term(row.line, category, term)
    for row, term in zip(body, terms, strict=True):
        builder.add_term(row.line, None, term)
