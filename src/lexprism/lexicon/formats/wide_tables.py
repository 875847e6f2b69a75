"""Tables with a column or a row for each category."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, zip_longest

from lexprism.lexicon.formats.entries import LexiconBuilder, build_line_error
from lexprism.lexicon.formats.rows import (
    MARKS,
    Row,
    build_weight_column_error,
    check_row_widths,
    is_missing,
    is_number,
    is_numeric_column,
    normalize_name,
    parse_weights,
    sample_cells,
)

_LOUGHRAN_MCDONALD_METADATA = re.compile(
    "seqnum|sequencenumber|wordcount|(word|average)proportion|stddev|doccount|syllables|source"
    "|irrverb|harvardiv|modal"
)
# In word norms, these parts of a column name mark what is not a rating.
_STATISTIC_NAME = re.compile(
    r"(?<![a-z])(sd|std|stdev|stddev|deviation|se|sem|var|variance|rank|freq|frequency|count|n|id"
    r"|total|raters|length|index|unnamed)(?![a-z])"
)
_YEARS = frozenset(range(2000, 2100))


def has_marks(body: Sequence[Row], index: int) -> bool:
    """Return whether a column is blank or mostly numbers and marks such as `X`."""
    cells = sample_cells(body, index)
    return 2 * sum(is_number(cell) or cell.lower() in MARKS for cell in cells) >= len(cells)


def read_matrix(header: Row, body: Sequence[Row], term_index: int, builder: LexiconBuilder) -> None:
    """Read a term in each row and a category in each column: `.dicx`, Loughran and McDonald."""
    check_row_widths(body, len(header.cells))
    is_dicx = header.names[term_index] == "dicterm"
    is_loughran_mcdonald = not is_dicx and "doccount" in header.names
    if not (is_dicx or is_loughran_mcdonald) and _is_norms_table(header, body, term_index):
        raise build_weight_column_error(header, has_header=True)
    terms = [builder.add_term(row.line, None, row.get_cell(term_index)) for row in body]
    columns = zip_longest(header.cells, *(row.cells for row in body), fillvalue="")
    for index, (_, *cells) in enumerate(columns):
        name = header.get_cell(index)
        filled_rows = [row for row in compress(range(len(body)), cells) if cells[row].strip()]
        values = [(body[row].line, cells[row].strip()) for row in filled_rows]
        if index == term_index or not (name or values):
            continue
        if is_loughran_mcdonald and _LOUGHRAN_MCDONALD_METADATA.fullmatch(normalize_name(name)):
            continue
        if not is_dicx and values and all(len(v) > 5 and not is_number(v) for _, v in values):
            builder.add_warning(
                None, f"the column {name!r} has no marks or weights: it is skipped."
            )
            continue
        weights = parse_weights(values, name)
        # Loughran and McDonald give the year in which a word was added, or minus that of removal.
        has_years = is_loughran_mcdonald or (
            not is_dicx and all(not weight or abs(weight) in _YEARS for weight in set(weights))
        )
        path = name.split("|")
        category = builder.add_category(header.line, *(path if is_dicx and all(path) else [name]))
        for row, weight in zip(filled_rows, weights, strict=True):
            if weight := float(weight > 0) if has_years else weight:
                builder.add_term(body[row].line, category, terms[row], weight)


def _is_norms_table(header: Row, body: Sequence[Row], term_index: int) -> bool:
    """Return whether some numeric column is not a category, such as a rank or a deviation."""
    for index in range(len(header.cells)):
        if index == term_index or not is_numeric_column(body, index):
            continue
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header.get_cell(index)).lower()
        cells = sample_cells(body, index)
        is_row_number = len(cells) > 2 and cells == [str(n + 1) for n in range(len(cells))]
        is_statistic = not name or _STATISTIC_NAME.search(name)
        if (is_statistic and not set(cells) <= {"0", "1"}) or (
            is_row_number and index < term_index
        ):
            return True
    return False


def read_weight_columns(
    body: Sequence[Row], term_index: int, names: Mapping[int, str], builder: LexiconBuilder
) -> None:
    """Read the columns in `names`, by index, as one weighted category each."""
    for index, name in names.items():
        category = builder.add_category(1, name)
        rows = []
        for row in body:
            if not row.get_cell(term_index):
                builder.add_warning(row.line, "the term is empty, so the row is skipped.")
            elif not is_missing(row.get_cell(index)):
                rows.append(row)
            elif row.get_cell(index):
                builder.add_warning(row.line, f"{name!r} is missing, so the term is not in it.")
        weights = parse_weights([(row.line, row.get_cell(index)) for row in rows], name)
        for row, weight in zip(rows, weights, strict=True):
            builder.add_term(row.line, category, row.get_cell(term_index), weight)


def read_category_rows(rows: Sequence[Row], builder: LexiconBuilder) -> None:
    """Read a category's name and then its terms in each row, as in Empath."""
    for row in rows:
        category = builder.add_category(row.line, row.get_cell(0))
        for item in row.filled_cells[1:]:
            builder.add_item(row.line, category, item)


def read_category_columns(header: Row, body: Sequence[Row], builder: LexiconBuilder) -> None:
    """Read a category's name at the top of each column, and its terms below."""
    categories = {
        index: builder.add_category(header.line, name)
        for index in range(len(header.cells))
        if (name := header.get_cell(index))
    }
    for row in body:
        for index in compress(range(len(row.cells)), map(str.strip, row.cells)):
            item = row.get_cell(index)
            if index not in categories:
                raise build_line_error(row.line, f"{item!r:.40} has no category. Name its column.")
            builder.add_item(row.line, categories[index], item)
