"""The rows of a dictionary table, the roles of its columns, and its numeric cells."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl

from lexprism.errors import InputError, LexiconError, format_names
from lexprism.lexicon.formats.entries import LexiconBuilder, build_line_error
from lexprism.tables import MemoryFile, ReadOptions, read_rows
from lexprism.tables.numbers import MISSING_MARKERS, parse_numbers

SAMPLE_ROWS = 200
_ROLE_NAMES = {
    "category": "category categories cat categoryname emotion affectcategory facet facets "
    "construct dimension scale subscale topic theme concept class label sentiment",
    "term": "term dicterm word token phrase entry pattern keyword ngram englishword stem lemma",
    "terms": "terms words keywords tokens phrases",
    "sentence": "sentence sentences statement statements prototypestatements prototype item items",
    "description": "description definition",
    "weight": "weight weights score value association associationflag flag intensity "
    "emotionintensityscore",
}
ROLES = {name: role for role, names in _ROLE_NAMES.items() for name in names.split()}
"""The role of each known column name, as `normalize_name` returns it."""
MARKS = {"x": "1", "true": "1", "yes": "1", "false": "0", "no": "0"}
_NUMBER = re.compile(r"[+−-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?")
_SEPARATED_CELLS = re.compile(rb'[\w*\x80-\xff]"? ?[,;|] ?"?[-\w\x80-\xff]')
_ESCAPED_FORMULA = re.compile(r"'+[=+@-]")
# A lone ";", "; text" or ";;;", but not the emoticon ";)". Likewise for "#" and "//".
_COMMENT = re.compile(r"(?:;+|#+|//)(?: .*)?|(?:;;;|###).*")


class Row(NamedTuple):
    """The cells of a row as written, and its line number."""

    line: int
    cells: Sequence[str]

    def get_cell(self, index: int | None) -> str:
        """Return a cell's text, without the apostrophe that escapes a formula; "" if absent."""
        if index is None or index >= len(self.cells):
            return ""
        text = self.cells[index].strip()
        return text[1:] if text.startswith("'") and _ESCAPED_FORMULA.match(text) else text

    @property
    def filled_cells(self) -> list[str]:
        """The non-blank cells."""
        return [text for index in range(len(self.cells)) if (text := self.get_cell(index))]

    @property
    def names(self) -> list[str]:
        """The cells as normalized column names."""
        return [normalize_name(cell) for cell in self.cells]


def load_rows(file: MemoryFile, builder: LexiconBuilder) -> list[Row]:
    """Return the non-blank rows of a workbook or delimited file, without Markdown fences."""
    # In a list of emoticons such as ";)", no comma, semicolon or bar separates two words.
    is_list = file.name.lower().endswith(".txt") and not _SEPARATED_CELLS.search(
        file.data[:100_000]
    )
    table = read_rows(file, ReadOptions(separator="\t" if is_list else None))
    for note in table.report.notes:
        builder.add_warning(None, note[0].lower() + note[1:])
    return [Row(*row) for row in table.rows if not row.cells[0].startswith("```")]


def remove_leading_comments(text: str) -> str:
    r"""Return `text` with its leading comment block replaced by empty lines.

    >>> remove_leading_comments("; Emoticons\n;by nobody\n;\n;)\n")
    '\n\n\n;)\n'
    """
    end = 0
    for line in re.finditer(r".*\n?", text):
        content = line[0].strip()
        if _COMMENT.fullmatch(content) or (end and re.match(r";\w.* ", content)):
            end = line.end()
        elif content and not content.startswith((";", "#", "//")):
            break
    return "\n" * text.count("\n", 0, end) + text[end:]


def normalize_name(name: str) -> str:
    """Return a column name in lower case, with only its letters and digits."""
    return re.sub(r"[\W_]+", "", name.lower())


def find_roles(header: Row) -> dict[str, int]:
    """Return the first column of each role. One named `category` takes precedence."""
    names = header.names
    roles = {ROLES[name]: i for i, name in reversed([*enumerate(names)]) if name in ROLES}
    return roles | ({"category": names.index("category")} if "category" in names else {})


def is_number(text: str) -> bool:
    """Return whether `text` is a number, with a decimal point or comma."""
    return bool(_NUMBER.fullmatch(text))


def is_missing(text: str) -> bool:
    """Return whether `text` is blank or a marker such as `NA` or `--`."""
    return text.lower() in MISSING_MARKERS or not text.strip("-")


def sample_cells(body: Sequence[Row], index: int) -> list[str]:
    """Return the non-blank cells of a column in the first `SAMPLE_ROWS` rows."""
    return [cell for row in body[:SAMPLE_ROWS] if (cell := row.get_cell(index))]


def is_numeric_column(body: Sequence[Row], index: int) -> bool:
    """Return whether most non-blank cells of a column are numbers."""
    cells = sample_cells(body, index)
    return 2 * sum(map(is_number, cells)) > len(cells)


def describe_columns(first_row: Row, has_header: bool) -> str:
    """Return a list of the columns for a message: their names, or numbers with a first value."""
    cells = [first_row.get_cell(index) for index in range(len(first_row.cells))]
    descriptions: Iterable[str] = (
        repr(cell) if has_header and cell and cells.count(cell) == 1 else f"{number} ({cell!r:.30})"
        for number, cell in enumerate(cells[:100], 1)
    )
    return format_names(list(descriptions), 70)


def build_weight_column_error(first_row: Row, has_header: bool) -> LexiconError:
    """Build the error for a table with several columns that could be weights."""
    return LexiconError(
        f"Cannot infer which columns are weights. The columns are "
        f"{describe_columns(first_row, has_header)}. Select one or more with `lexprism lexicon "
        "convert FILE OUT.yaml --weight-column COLUMN`, or weight_column= in Lexicon.load."
    )


def check_row_widths(body: Sequence[Row], width: int) -> None:
    """Raise `LexiconError` if a row has a non-blank cell beyond `width`."""
    for row in body:
        if len(row.cells) > width and "".join(row.cells[width:]).strip():
            raise build_line_error(
                row.line,
                f"there are more cells than the table's {width}. Give each term its own row, and "
                "put double quotes around one that contains a comma.",
            )


def parse_weights(cells: Sequence[tuple[int, str]], column: str) -> list[float]:
    """Parse a column's cells, each given with its line. `X` and `true` are 1."""
    texts = [MARKS.get(text.lower(), text) for _, text in cells]
    try:
        return list(map(float, texts))
    except ValueError:
        pass
    for line, text in cells:
        if is_missing(text):
            raise build_line_error(
                line, f"under {column!r}, {text!r} is not a number. Enter a weight or delete it."
            )
    try:
        return parse_numbers(pl.Series(column, texts, pl.String)).to_list()
    except InputError as error:
        row, reason = str(error).split(f"{column!r}, row ", 1)[1].split(": ", 1)
        raise build_line_error(cells[int(row) - 1][0], f"under {column!r}, {reason}") from None
