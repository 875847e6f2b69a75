"""Options that control how files are read, and the error that asks for one."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from lexprism.errors import InputError

Layout = Literal["lines", "paragraphs", "document", "turns", "table"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
NO_HEADER_CHOICE = "none"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class AmbiguousInputError(InputError):
    """An input with several plausible readings.

    Args:
        message: The cause, and the command-line option that resolves it.
        option: The Python name of that option, such as "sheet" or "text_column".
        choices: The plausible values of the option.

    >>> AmbiguousInputError("Two sheets.", "sheet", ["a", "b"]).choices
    ('a', 'b')
    """

    def __init__(self, message: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)

    def __reduce__(self) -> tuple[type[AmbiguousInputError], tuple[object, ...]]:
        return type(self), (str(self), self.option, self.choices)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read files. Each default means that the value is inferred from the file.

    Args:
        encoding: The encoding of the text files that are not Unicode.
        header_row: The number of the header row, from 1. Rows above it are skipped.
        no_header: Whether the first row is data. Columns are then `column_1`, `column_2`, ...
        sheet: The name or number of a workbook's sheet, or "*" for all sheets.
        separator: The field separator of delimited text: one character, or "tab".
        missing: Values to read as null: `VALUE` in all columns, `COLUMN=VALUE` in one.
        layout: What a row of a text file or document is: one of `LAYOUTS`.
        columns: The column names that the user gave. These are read even if they are hidden.

    >>> ReadOptions(separator="tab").separator
    '\\t'
    """

    encoding: str | None = None
    header_row: int | None = None
    no_header: bool = False
    sheet: str | None = None
    separator: str | None = None
    missing: Sequence[str] = ()
    layout: Layout | None = None
    columns: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("missing", "columns"):
            values = getattr(self, name)
            values = [values] if isinstance(values, str | int | float) else values or ()
            object.__setattr__(self, name, tuple(map(str, values)))
        if self.separator is not None:
            separator = _SEPARATOR_NAMES.get(self.separator.lower(), self.separator)
            if len(separator) != 1 or separator in '"\r\n':
                raise InputError(f"--separator must be one character or 'tab', got {separator!r}.")
            object.__setattr__(self, "separator", separator)
        if self.header_row is not None and self.header_row < 1:
            raise InputError(f"--header-row must be 1 or greater, got {self.header_row}.")
        if self.header_row is not None and self.no_header:
            raise InputError("--header-row and --no-header are mutually exclusive. Pass one.")
        if self.layout not in (None, *LAYOUTS):
            raise InputError(f"--layout must be one of {', '.join(LAYOUTS)}, got {self.layout!r}.")
        if self.encoding is not None:
            validate_encoding(self.encoding)

    def apply_choice(self, option: str, choice: str) -> ReadOptions:
        """Return a copy with one of the choices of an `AmbiguousInputError` applied.

        Args:
            option: The error's `option`, which must be a field of this class.
            choice: One of the error's `choices`.

        >>> ReadOptions().apply_choice("header_row", "none").no_header
        True
        """
        if option != "header_row":
            return replace(self, **{option: choice})  # type: ignore[arg-type]
        no_header = choice == NO_HEADER_CHOICE
        return replace(self, no_header=no_header, header_row=None if no_header else int(choice))


def validate_encoding(encoding: str) -> str:
    """Return the canonical name of a text encoding, or raise `InputError`."""
    try:
        "a".encode(encoding)
    except LookupError, ValueError:
        raise InputError(
            f"Unknown encoding {encoding!r}. Pass a name such as utf-8, cp1251 or shift_jis."
        ) from None
    return codecs.lookup(encoding).name
