"""What calamine does not report about a sheet: its size, hidden cells and zero-padded numbers.

calamine allocates a sheet's whole bounding box and aborts the process if that fails, so the XML is
scanned first. openpyxl reports the same facts, but takes 7 times as long as calamine.
"""

import io
import posixpath
import re
from dataclasses import dataclass, field
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from lexprism.errors import InputError
from lexprism.tables.archives import parse_xml
from lexprism.tables.limits import MAX_COLUMNS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES

Position = tuple[int, int]
"""A row index and a column index."""

_MAX_SPARSE_CELLS = 5_000_000
_MIN_FILL_RATIO = 0.01


@dataclass
class SheetLayout:
    """The facts about one sheet. All indices start at 0."""

    height: int = 0
    width: int = 0
    stored_cell_count: int = 0
    text_bytes: int = 0
    """The size of the strings after shared or repeated ones are expanded."""
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    padded_widths: dict[Position, int] = field(default_factory=dict)
    """The number of digits of each cell with a format such as 000."""
    uncomputed_cells: list[Position] = field(default_factory=list)
    merged_ranges: list[tuple[Position, Position]] = field(default_factory=list)

    def fits_limits(self) -> bool:
        """Whether `check_size` accepts the sheet."""
        try:
            self.check_size("")
        except InputError:
            return False
        return True

    def check_size(self, location: str) -> None:
        """Raise `InputError` if loading the sheet would exceed the limits."""
        cell_count = self.height * self.width
        is_sparse = self.stored_cell_count < _MIN_FILL_RATIO * cell_count
        limit = _MAX_SPARSE_CELLS if is_sparse else MAX_SHEET_CELLS
        if cell_count > limit or self.width > MAX_COLUMNS:
            corner = xl_rowcol_to_cell(self.height - 1, min(self.width, MAX_COLUMNS) - 1)
            raise InputError(
                f"{location} extends to {corner}, which spans {cell_count:,} cells; the limit is "
                f"{limit:,}{' for a nearly empty range' * is_sparse}. Delete stray cells outside "
                "the table, or save it as CSV."
            )
        if self.text_bytes > MAX_UNPACKED_BYTES // 2:
            raise InputError(
                f"{location} has {self.text_bytes:,} bytes of text; the limit is "
                f"{MAX_UNPACKED_BYTES // 2:,}. Save it as CSV."
            )


def _parse_column(letters: str) -> int:
    if not re.fullmatch(r"[A-Za-z]{1,3}", letters):
        raise ValueError(f"invalid column reference {letters[:20]!r}")
    return xl_cell_to_rowcol(f"{letters.upper()}1")[1]  # type: ignore[no-any-return]


def _strip_prefix(name: str) -> str:
    return name.rpartition(":")[2]


def _read_elements(archive: ZipFile, member: str) -> list[tuple[str, dict[str, str]]]:
    """Return the name and attributes of each element of a small member, without prefixes."""
    elements: list[tuple[str, dict[str, str]]] = []

    def on_start(name: str, attributes: dict[str, str]) -> None:
        elements.append((_strip_prefix(name), {_strip_prefix(k): v for k, v in attributes.items()}))

    if member in archive.NameToInfo:
        with archive.open(member) as stream:
            parse_xml(stream, on_start)
    return elements


def scan_xlsx(archive: ZipFile) -> dict[str, SheetLayout]:
    """Return the layout of each sheet of an xlsx file, by name."""
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def find_member(path: str) -> str:
        return members.get(posixpath.normpath(posixpath.join("/xl", path)).lower()[1:], "")

    relationships = _read_elements(archive, find_member("_rels/workbook.xml.rels"))
    targets = {a.get("Id"): find_member(a.get("Target", "")) for _, a in relationships}
    padded_styles = _find_padded_styles(_read_elements(archive, find_member("styles.xml")))
    strings = find_member("sharedStrings.xml")
    items = re.split(rb"<(?:\w+:)?si[\s>/]", archive.read(strings))[1:] if strings else []
    string_sizes = list(map(len, items))
    return {
        attributes["name"]: _scan_xlsx_sheet(archive.read(member), padded_styles, string_sizes)
        for name, attributes in _read_elements(archive, find_member("workbook.xml"))
        if name == "sheet" and (member := targets.get(attributes.get("id")))
    }


def _find_padded_styles(elements: list[tuple[str, dict[str, str]]]) -> dict[str, int]:
    """Map the index of each cell style with a format such as 000 to its number of digits."""
    codes = {a.get("numFmtId"): a.get("formatCode", "") for n, a in elements if n == "numFmt"}
    names = [name for name, _ in elements]
    start = names.index("cellXfs") if "cellXfs" in names else len(names)
    styles = [codes.get(a.get("numFmtId"), "") for name, a in elements[start:] if name == "xf"]
    return {str(i): len(code) for i, code in enumerate(styles) if re.fullmatch("0{2,30}", code)}


def _is_plain_sheet(xml: bytes, max_string_size: int) -> bool:
    """Whether byte searches show that a sheet is within the limits and has nothing to report.

    This is several times as fast as parsing it. Empty cells count, so the sizes are upper bounds.
    """
    if re.search(rb"""hidden=["'][1t]""", xml) or b"<f" in xml or b":c " in xml:
        return False
    columns = re.findall(rb'<c r="([A-Z]{1,3})[0-9]{1,7}"', xml)
    if not columns or len(columns) != len(re.findall(rb"<c[\s>/]", xml)):
        return False
    height = max(map(int, set(re.findall(rb'<c r="[A-Z]+([0-9]+)"', xml))))
    width = max(_parse_column(letters.decode()) for letters in set(columns)) + 1
    return SheetLayout(height, width, len(columns), max_string_size * len(columns)).fits_limits()


def _scan_xlsx_sheet(
    xml: bytes, padded_styles: dict[str, int], string_sizes: list[int]
) -> SheetLayout:
    layout = SheetLayout()
    if not padded_styles and _is_plain_sheet(xml, max(string_sizes, default=0)):
        return layout
    column_indices: dict[str, int] = {}
    row = column = -1
    cell: dict[str, str] = {}
    is_in_value = False
    uncomputed: dict[Position, None] = {}

    def on_start(name: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, cell, is_in_value
        if len(name) > 1:
            name = _strip_prefix(name)
        is_in_value = name == "v"
        if name == "c":
            cell, column = attributes, column + 1
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                if letters not in column_indices:
                    column_indices[letters] = _parse_column(letters)
                row, column = int(reference[len(letters) :]) - 1, column_indices[letters]
        elif is_in_value or name == "is":
            layout.stored_cell_count += 1
            if row >= layout.height:
                layout.height = row + 1
            if column >= layout.width:
                layout.width = column + 1
            if padded_styles and cell.get("s") in padded_styles:
                layout.padded_widths[row, column] = padded_styles[cell["s"]]
        elif name == "f" and cell.get("t") != "str":  # a string result can be empty
            uncomputed[row, column] = None
        elif name == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1
            if attributes.get("hidden") in ("1", "true"):
                layout.hidden_rows.append(range(row, row + 1))
        elif name == "col" and attributes.get("hidden") in ("1", "true"):
            layout.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))

    def on_text(text: str) -> None:
        if is_in_value:
            if uncomputed:
                uncomputed.pop((row, column), None)
            if cell.get("t") == "s" and text.isdigit():
                layout.text_bytes += string_sizes[int(text)]

    parse_xml(io.BytesIO(xml), on_start, on_text=on_text)
    layout.uncomputed_cells = list(uncomputed)
    return layout


class _OdsScanner:
    """Collects a `SheetLayout` for each table. Rows and cells have repeat counts."""

    def __init__(self) -> None:
        self.layouts: dict[str, SheetLayout] = {}
        self._layout = SheetLayout()
        self._rows = self._columns = self._declared_columns = range(0)
        self._is_number = False

    def on_start(self, name: str, prefixed_attributes: dict[str, str]) -> None:
        attributes = {_strip_prefix(key): value for key, value in prefixed_attributes.items()}
        name, layout = _strip_prefix(name), self._layout
        is_hidden = attributes.get("visibility", "visible") != "visible"
        column_count = int(attributes.get("number-columns-repeated", 1))
        if name == "table":
            self._layout = self.layouts.setdefault(attributes.get("name", ""), SheetLayout())
            self._rows = self._declared_columns = range(0)
        elif name == "table-column":
            start = self._declared_columns.stop
            self._declared_columns = range(start, start + column_count)
            layout.hidden_columns += [self._declared_columns] * is_hidden
        elif name == "table-row":
            start = self._rows.stop
            self._rows = range(start, start + int(attributes.get("number-rows-repeated", 1)))
            self._columns = range(0)
            layout.hidden_rows += [self._rows] * is_hidden
        elif name in ("table-cell", "covered-table-cell"):
            self._columns = range(self._columns.stop, self._columns.stop + column_count)
            self._is_number = attributes.get("value-type") == "float"
            if any(key.endswith(("value", "value-type", "formula")) for key in attributes):
                layout.stored_cell_count += len(self._rows) * len(self._columns)
                layout.height = max(layout.height, self._rows.stop)
                layout.width = max(layout.width, self._columns.stop)
                self._add_text(len(attributes.get("string-value", "")))
                row, column = self._rows.start, self._columns.start
                if (row_span := int(attributes.get("number-rows-spanned", 1))) > 1:
                    layout.merged_ranges.append(((row, column), (row + row_span - 1, column)))
        elif name == "s":
            self._add_text(int(attributes.get("c", 1)))

    def on_text(self, text: str) -> None:
        self._add_text(len(text.strip()))
        if self._is_number and re.fullmatch(r"0\d{1,29}", text):
            self._layout.padded_widths[self._rows.start, self._columns.start] = len(text)

    def _add_text(self, size: int) -> None:
        self._layout.text_bytes += size * len(self._rows) * len(self._columns)


def scan_ods(archive: ZipFile) -> dict[str, SheetLayout]:
    """Return the layout of each sheet of an ods file, by name."""
    scanner = _OdsScanner()
    with archive.open("content.xml") as stream:
        parse_xml(stream, scanner.on_start, on_text=scanner.on_text)
    return scanner.layouts
