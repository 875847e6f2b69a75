"""Tables with one entry in each row: `category,term,weight`, NRC, DLATK, questionnaire items."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lexprism.lexicon.category import check_size
from lexprism.lexicon.formats.entries import CategoryBuilder, LexiconBuilder, build_line_error
from lexprism.lexicon.formats.rows import Row, check_row_widths, parse_weights
from lexprism.text.words import normalize_text

_LIST_SEPARATOR = re.compile("[,;\n]")
_WORD_LIST = re.compile(r"[^\W\d_][^,;]*(?:[,;]\s*[^\W\d_][^,;]*)+[,;]?")
_MIN_LIST_SHARE = 0.2


@dataclass(frozen=True)
class LongColumns:
    """The table's width, and the index of the column with each role."""

    width: int
    category: int | None = None
    term: int | None = None
    terms: int | None = None
    sentence: int | None = None
    description: int | None = None
    weight: int | None = None
    item: int | None = None  # terms or sentences


def read_long_table(body: Sequence[Row], columns: LongColumns, builder: LexiconBuilder) -> None:
    """Add the entries of `body`. Without a category column, they form one category."""
    check_size(0, len(body))
    check_row_widths(body, columns.width)
    cells = [(row.line, text) for row in body if (text := row.get_cell(columns.weight))]
    weights = dict(zip((line for line, _ in cells), parse_weights(cells, "weight"), strict=True))
    categories: dict[str, CategoryBuilder] = {}
    category = builder.add_category(1, builder.name) if columns.category is None else None
    content = (columns.term, columns.terms, columns.sentence, columns.description, columns.item)
    content_indexes = [index for index in content if index is not None]
    for row in body:
        name = row.get_cell(columns.category)
        if not any(map(row.get_cell, content_indexes)):
            builder.add_warning(row.line, "the term is empty, so the row is skipped.")
            # A category can have a row of its own, above its terms.
            category = builder.add_category(row.line, name, is_heading=True) if name else category
            continue
        if name:
            key = normalize_text(name).rstrip(".")  # "Joy" and "joy" are one category
            category = categories[key] = categories.get(key) or builder.add_category(row.line, name)
        elif category is None:
            raise build_line_error(row.line, "the category is blank. Fill it in.")
        elif columns.category is not None:
            builder.add_warning(row.line, "the category is blank, and is taken from the row above.")
        if weights and row.line not in weights and row.get_cell(columns.term):
            builder.add_warning(row.line, "the weight is blank, and is read as 1.")
        _add_row(row, columns, category, weights.get(row.line, 1.0), builder)


def check_term_lists(body: Sequence[Row], index: int | None) -> None:
    """Raise `LexiconError` if the term column `index` seems to have lists such as "happy, glad".

    A phrase can contain a comma too, so an occasional cell with two parts is accepted.
    """
    lists = [
        (row, part_count)
        for row in body
        if _WORD_LIST.fullmatch(cell := row.get_cell(index))
        and (part_count := len({*map(str.strip, _LIST_SEPARATOR.split(cell.lower()))} - {""})) > 1
    ]
    if lists and (len(lists) >= _MIN_LIST_SHARE * len(body) or max(n for _, n in lists) > 2):
        row = max(lists, key=lambda item: item[1])[0]
        raise build_line_error(
            row.line,
            f"{row.get_cell(index)!r:.60} could be a list of terms or one phrase. For lists, name "
            "the column `terms`. For phrases, pass --term-column to `lexprism lexicon convert`.",
        )


def _add_row(
    row: Row,
    columns: LongColumns,
    category: CategoryBuilder,
    weight: float,
    builder: LexiconBuilder,
) -> None:
    term = row.get_cell(columns.term)
    if term == "_intercept":
        builder.add_warning(row.line, "a model's intercept is not a term, and is skipped.")
    elif term:
        builder.add_term(row.line, category, term, weight)
    if term and columns.terms is columns.sentence is columns.description is None:
        return
    for listed_term in filter(str.strip, _LIST_SEPARATOR.split(row.get_cell(columns.terms))):
        builder.add_term(row.line, category, listed_term, weight)
    if sentence := row.get_cell(columns.sentence):
        category.sentences.append(sentence)
    if item := row.get_cell(columns.item):
        builder.add_item(row.line, category, item, weight)
    category.description = category.description or row.get_cell(columns.description)
