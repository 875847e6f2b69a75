"""Inferring the layout of a dictionary table, or refusing one that is ambiguous."""

import math
import re
from collections.abc import Sequence

from lexprism.errors import LexiconError
from lexprism.lexicon.builtin import load_psych
from lexprism.lexicon.columns import ColumnSelection
from lexprism.lexicon.formats import wide_tables
from lexprism.lexicon.formats.entries import LexiconBuilder, build_line_error
from lexprism.lexicon.formats.long_tables import LongColumns, check_term_lists, read_long_table
from lexprism.lexicon.formats.published import read_published_table
from lexprism.lexicon.formats.rows import (
    MARKS,
    ROLES,
    Row,
    build_weight_column_error,
    describe_columns,
    find_roles,
    is_number,
    is_numeric_column,
    normalize_name,
    sample_cells,
)
from lexprism.lexicon.formats.selection import find_header_index, read_selected_columns

_MAX_TITLE_ROWS = 10
_LAYOUT_SAMPLE_ROWS = 2000
_MAX_AMBIGUOUS_PAIRS = 10  # more rows of (category, term) would repeat a category
_MAX_UNLABELLED_SENTENCES = 500
_TEXT_COLUMN_NAME = re.compile(
    r"(full|short)?(text|tweet|response|answer|comment|body|message|essay|content|post|review"
    r"|utterance|transcript|document)s?"
)
_TOTAL_LABEL = re.compile(r"(grand)?totals?|sum|summe|gesamt|count|totaal|totale")


def read_table_rows(
    rows: Sequence[Row], suffix: str, selection: ColumnSelection, builder: LexiconBuilder
) -> None:
    """Add the entries of a table in any supported layout to `builder`."""
    if not rows:
        raise LexiconError("It is empty. It needs a header such as category,term and some rows.")
    start = find_header_index(rows[:_MAX_TITLE_ROWS], selection)
    if start := _count_title_rows(rows) if start is None else start:
        builder.add_warning(rows[start].line, "the table starts here; the rows above are skipped.")
    rows = rows[start:]
    if _has_total_row(rows):
        builder.add_warning(rows[-1].line, "this row has the columns' totals, and is skipped.")
        rows = rows[:-1]
    if selection:
        read_selected_columns(rows, selection, builder)
    elif suffix == ".empath":
        wide_tables.read_category_rows(rows, builder)
    elif rows[0].names[0] == "dicterm" or not read_published_table(rows, builder):
        _read_inferred_layout(rows, suffix, builder)


def _read_inferred_layout(rows: Sequence[Row], suffix: str, builder: LexiconBuilder) -> None:
    header, body = rows[0], rows[1:]
    roles = find_roles(header)
    if not roles.keys() & {"term", "terms", "description"} and _is_text_table(header, body, roles):
        raise LexiconError(
            "It seems to be a table of texts, not a lexicon. Pass it as the input to score, or "
            "give a lexicon the columns category and term."
        )
    if "term" in roles and _is_matrix(header, body, roles):
        wide_tables.read_matrix(header, body, roles["term"], builder)
    elif _is_long_header(header):
        if "weight" not in roles:
            check_term_lists(body, roles.get("term"))
        read_long_table(body, LongColumns(len(header.cells), **roles), builder)
    elif "category" in header.names:
        raise build_line_error(
            header.line, "no column is named term. Use the header category,term."
        )
    elif suffix in (".txt", "") and _is_term_list(rows):
        items = [Row(row.line, [cell]) for row in rows for cell in row.filled_cells]
        read_long_table(items, LongColumns(1, item=0), builder)
    else:
        _read_unlabelled(rows, builder)


def _is_long_header(row: Row) -> bool:
    roles = find_roles(row)
    has_content = bool(roles.keys() - {"category", "weight"})
    return has_content and ("category" in roles or len(roles) == len(row.filled_cells))


def _count_title_rows(rows: Sequence[Row]) -> int:
    """Return the number of titles and notes above the table, which are narrower than it."""
    cells = [row.filled_cells for row in rows[:_MAX_TITLE_ROWS]]
    widths = list(map(len, cells))
    for index, width in enumerate(widths):
        if width > max(widths[:index], default=0) and (
            _is_long_header(rows[index]) or ROLES.get(normalize_name(cells[index][0])) == "term"
        ):
            return index
    first_wide = next((i for i in range(len(widths[:6])) if min(widths[i : i + 2]) > 1), 0)
    return first_wide if max(widths[:first_wide], default=1) == 1 else 0


def _has_total_row(rows: Sequence[Row]) -> bool:
    """Return whether the last row is labelled as a total, and has each column's sum or count."""
    last = rows[-1]
    label, *values = last.filled_cells
    if len(rows) < 3 or not values or not _TOTAL_LABEL.fullmatch(normalize_name(label)):
        return False

    def is_total(index: int) -> bool:
        cells = [MARKS.get(cell.lower(), cell) for row in rows if (cell := row.get_cell(index))]
        try:
            *numbers, total = (float(c.replace(",", ".")) for c in cells if is_number(c))
        except ValueError:
            return False
        return math.isclose(total, sum(numbers), abs_tol=0.01) or total == len(numbers)

    indexes = [index for index in range(len(last.cells)) if last.get_cell(index)][1:]
    # The word "total" can have a mark in a column that has one other.
    is_plain_entry = set(values) == {"1"} and len(indexes) < len(rows[0].filled_cells) - 1
    return all(map(is_number, values)) and all(map(is_total, indexes)) and not is_plain_entry


def _is_text_table(header: Row, body: Sequence[Row], roles: dict[str, int]) -> bool:
    """Return whether a column has prose, and the others do not make it a category's sentences."""
    indexes = range(len(header.cells))
    has_numbers = any(is_numeric_column(body, i) for i in indexes if i != roles.get("weight"))
    for index in indexes:
        cells = sample_cells(body, index)
        prose_count = sum(len(cell.split()) > 3 or cell[-1] in ".!?。" for cell in cells)
        has_text_name = _TEXT_COLUMN_NAME.fullmatch(header.names[index])
        if has_text_name and any(" " in cell for cell in cells):
            return True
        if 2 * prose_count <= len(cells):
            continue
        if index == roles.get("sentence"):
            return "category" in roles and is_numeric_column(body, roles["category"])
        if has_numbers or len(body) > _MAX_UNLABELLED_SENTENCES:
            return "sentence" not in roles
    return False


def _is_matrix(header: Row, body: Sequence[Row], roles: dict[str, int]) -> bool:
    """Return whether the columns beside the terms are categories, with marks or weights."""
    if header.names[roles["term"]] == "dicterm":
        return True
    if "category" in roles and (
        "category" in header.names or not wide_tables.has_marks(body, roles["category"])
    ):
        return False
    others = set(range(len(header.cells))) - {roles["term"], roles.get("weight")}
    return any(wide_tables.has_marks(body, index) for index in others if header.get_cell(index))


def _is_term_list(rows: Sequence[Row]) -> bool:
    """Return whether a text file has one term on each line, or one line of terms."""
    is_one_line = len(rows) == 1 and not any(map(is_number, rows[0].filled_cells))
    return is_one_line or all(len(row.filled_cells) == 1 for row in rows)


def _read_unlabelled(rows: Sequence[Row], builder: LexiconBuilder) -> None:
    """Read a table whose first row names no term column, by the shape of its cells."""
    first, sample = rows[0], rows[:_LAYOUT_SAMPLE_ROWS]
    widths = [len(row.filled_cells) for row in sample]
    width = max(set(widths), key=widths.count)
    is_regular = 10 * widths.count(width) >= 9 * len(sample)
    numeric = [i for i in range(len(first.cells)) if is_numeric_column(sample[1:] or sample, i)]
    distinct_counts = [len({row.get_cell(index) for row in sample}) for index in (0, 1)]
    has_repeats = is_regular and width == 2 and min(distinct_counts) <= 0.75 * max(distinct_counts)
    is_weighted = is_regular and width in (2, 3) and numeric == [width - 1]
    has_header = not numeric or not is_number(first.get_cell(numeric[-1]))
    if is_weighted and width == 2:
        read_long_table(rows[has_header:], LongColumns(2, term=0, weight=1), builder)
    elif numeric and not is_weighted and (is_regular or numeric[0] <= 1):
        raise build_weight_column_error(first, has_header)
    elif is_weighted or has_repeats:
        # NRC's files list every category under each term, so there the terms can be the fewer.
        zero_count = sum(not re.search("[1-9]", row.get_cell(2)) for row in sample)
        has_flags = is_weighted and 4 * zero_count >= len(sample)
        category = int(has_flags or distinct_counts[1] <= distinct_counts[0])
        if not is_weighted:
            has_header = all(row.get_cell(category) != first.get_cell(category) for row in rows[1:])
        if has_header:
            builder.add_warning(first.line, "this row is read as a header. Use category,term.")
        columns = LongColumns(width, category, item=1 - category, weight=2 if is_weighted else None)
        check_term_lists(rows[has_header:], columns.item)
        read_long_table(rows[has_header:], columns, builder)
    elif _has_category_rows(rows):
        wide_tables.read_category_rows(rows, builder)
    else:
        _check_column_names(rows, builder.name)
        wide_tables.read_category_columns(first, rows[1:], builder)


def _has_category_rows(rows: Sequence[Row]) -> bool:
    """Return whether rows are categories. If columns were, no row would be wider than the first."""
    widths = [len(row.filled_cells) for row in rows]
    is_ragged = len({len(row.cells) for row in rows}) > 1 and widths[0] > 2 * len(rows)
    wider_count = sum(width > widths[0] for width in widths)
    # One wide row among many has a stray cell, which `read_category_columns` reports.
    has_wider_rows = wider_count > 0 and (len(set(widths)) > 2 or 3 * wider_count >= len(rows))
    return all(row.get_cell(0) for row in rows) and (is_ragged or has_wider_rows)


def _check_column_names(rows: Sequence[Row], file_name: str) -> None:
    """Raise `LexiconError` if the first row could as well be terms as category names."""
    names = rows[0].filled_cells
    is_full = all(len(row.filled_cells) == len(names) for row in rows)
    is_pairs = len(names) == 2 and is_full and len(rows) <= _MAX_AMBIGUOUS_PAIRS
    if not (len(names) == 1 or len(rows) == 1 or is_pairs):
        return
    known_names = {*map(normalize_name, (file_name, *load_psych().names)), "positive", "negative"}
    if len(rows) > 1 and known_names.issuperset(map(normalize_name, names)):
        return
    options = "--term-column N" + " --category-column N" * is_pairs
    raise build_line_error(
        rows[0].line,
        f"cannot infer whether this row is a header or data: {describe_columns(rows[0], False)}. "
        f"Add the header {'category,term' if len(names) > 1 else 'term'}, or run `lexprism lexicon "
        f"convert` with {options} for data or --category-column header for category names.",
    )
