"""Reading a table by the columns that the user selected."""

from collections.abc import Sequence
from dataclasses import replace

from lexprism.errors import LexiconError
from lexprism.lexicon.columns import ColumnSelection
from lexprism.lexicon.formats.entries import LexiconBuilder
from lexprism.lexicon.formats.long_tables import LongColumns, read_long_table
from lexprism.lexicon.formats.rows import (
    ROLES,
    Row,
    build_weight_column_error,
    describe_columns,
    find_roles,
    is_missing,
    is_number,
    is_numeric_column,
)
from lexprism.lexicon.formats.wide_tables import (
    has_marks,
    read_category_columns,
    read_matrix,
    read_weight_columns,
)


def read_selected_columns(
    rows: Sequence[Row], selection: ColumnSelection, builder: LexiconBuilder
) -> None:
    """Read `rows`, which start at the header if there is one. Unselected roles are inferred."""
    first = rows[0]
    if selection == ColumnSelection(category="header") and "header" not in first.names:
        read_category_columns(first, rows[1:], builder)
        return
    term = _find_column(first, selection.term, "--term-column")
    category = _find_column(first, selection.category, "--category-column")
    weights = [_find_column(first, name, "--weight-column") or 0 for name in selection.weights]
    selected = [index for index in (term, category, *weights) if index is not None]
    if len(set(selected)) < len(selected):
        raise LexiconError("The term, category and weight columns must all differ.")
    if category is not None and len(weights) > 1:
        raise LexiconError("--category-column takes only one --weight-column.")
    has_header = _has_header(rows, selection, selected)
    body, roles = rows[has_header:], find_roles(first) if has_header else {}
    roles = {role: index for role, index in roles.items() if index not in selected}
    others = [
        i for i in range(len(first.cells)) if i not in selected and i != roles.get("category")
    ]
    if term is None:
        text_columns = [i for i in others if not is_numeric_column(body, i) and first.get_cell(i)]
        term = roles.get("term", text_columns[0] if len(text_columns) == 1 else None)
    if term is None:
        raise LexiconError(
            f"Cannot infer the term column. The columns are {describe_columns(first, has_header)}. "
            "Pass --term-column."
        )
    if category is None and len(weights) <= 1:
        category = roles.get("category")
    others = [index for index in others if index != term]
    columns = LongColumns(max(len(row.cells) for row in rows), category, term)
    if weights and category is None:
        names = {index: _get_category_name(first, index, has_header) for index in weights}
        if len(weights) == 1 and (not has_header or ROLES.get(first.names[weights[0]]) == "weight"):
            names = {weights[0]: builder.name}
        read_weight_columns(body, term, names, builder)
    elif weights or "weight" in roles:
        weight = weights[0] if weights else roles["weight"]
        read_long_table(body, replace(columns, weight=weight), builder)
    elif not has_header and any(is_numeric_column(body, index) for index in others):
        raise build_weight_column_error(first, has_header)
    elif category is None and any(first.get_cell(i) and has_marks(body, i) for i in others):
        read_matrix(first, body, term, builder)
    else:
        read_long_table(body, columns, builder)


def find_header_index(rows: Sequence[Row], selection: ColumnSelection) -> int | None:
    """Return the first of `rows` that contains all selected names, if any name is selected."""
    names = {name.strip().casefold() for name in _get_names(selection)}
    cells = ({cell.strip().casefold() for cell in row.cells} for row in rows)
    return next((index for index, row in enumerate(cells) if names and names <= row), None)


def _get_names(selection: ColumnSelection) -> list[str]:
    columns = (selection.term, selection.category, *selection.weights)
    return [name for name in columns if name is not None and not name.isdecimal()]


def _has_header(rows: Sequence[Row], selection: ColumnSelection, selected: Sequence[int]) -> bool:
    first = rows[0]
    has_named_numbers = any(
        is_numeric_column(rows[1:], index) and not is_number(cell) and not is_missing(cell)
        for index, cell in enumerate(map(str.strip, first.cells))
    )
    has_role_name = any(first.names[index] in ROLES for index in selected)
    return bool(_get_names(selection)) or has_named_numbers or has_role_name


def _find_column(first: Row, name: str | None, option: str) -> int | None:
    if name is None:
        return None
    cells = [first.get_cell(index) for index in range(len(first.cells))]
    if name.isdecimal() and 1 <= int(name) <= len(cells):
        return int(name) - 1
    indexes = [index for index, cell in enumerate(cells) if cell == name] or [
        index for index, cell in enumerate(cells) if cell.casefold() == name.strip().casefold()
    ]
    if len(indexes) != 1:
        raise LexiconError(
            f"{option} {name!r} matches {len(indexes) or 'no'} columns. The columns are "
            f"{describe_columns(first, has_header=True)}. Pass a name, or a number from 1."
        )
    return indexes[0]


def _get_category_name(first: Row, index: int, has_header: bool) -> str:
    name = first.get_cell(index)
    is_unique = has_header and name and first.filled_cells.count(name) == 1
    return name if is_unique else f"column_{index + 1}"
