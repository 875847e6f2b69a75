"""The terminal: tables on standard output; warnings, errors and progress bars on standard error."""

import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from lexprism.errors import LexprismWarning
from lexprism.progress import Advance, use_progress_listener

if TYPE_CHECKING:
    from lexprism.corpus import ReadReport


def print_status(message: str) -> None:
    """Print one line on standard error, without control characters."""
    print(sanitize_for_terminal(message), file=sys.stderr)


def print_read_report(report: ReadReport) -> None:
    """Print how the input was read, as one line on standard error."""
    print_status(str(report))


def sanitize_for_terminal(text: str) -> str:
    """Return `text` with a space for each control character, which a terminal would execute."""
    return "".join(character if character.isprintable() else " " for character in text)


def print_table(
    rows: Sequence[Mapping[str, object]], title: str = "", note: str = "", digits: int = 2
) -> None:
    """Print rows under the keys of the first row. An empty key suppresses the header."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from lexprism.views.numbers import format_number

    def format_cell(value: object) -> Text:
        if value is None or (isinstance(value, int | float) and not isinstance(value, bool)):
            return Text(format_number(value, digits))
        return Text(
            sanitize_for_terminal(", ".join(value) if isinstance(value, list) else str(value))
        )

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 140
    if title:
        console.print(format_cell(title), style="bold")
    if rows:
        is_numeric = {name: any(isinstance(r[name], int | float) for r in rows) for name in rows[0]}
        columns = [
            Column(format_cell(name), justify="right" if is_number else "left", overflow="fold")
            for name, is_number in is_numeric.items()
        ]
        table = Table(*columns, box=None, pad_edge=False, show_header="" not in is_numeric)
        for row in rows:
            table.add_row(*map(format_cell, row.values()))
        console.print(table)
    console.print(format_cell(note), style="dim", end="\n\n" if note else "\n")


def exit_with_error(message: str) -> NoReturn:
    """Print `message` as an error and exit with status 1."""
    print_status(f"Error: {message}")
    sys.exit(1)


@contextmanager
def report_to_terminal() -> Iterator[None]:
    """Print each distinct warning as one line, and progress bars if stderr is a terminal."""
    printed_messages: set[str] = set()

    def print_warning(message: Warning | str, *_args: object, **_kwargs: object) -> None:
        if str(message) not in printed_messages:
            printed_messages.add(str(message))
            print_status(f"Note: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", LexprismWarning)
        warnings.showwarning = print_warning
        if sys.stderr.isatty():
            with use_progress_listener(_ProgressBars()):
                yield
        else:
            yield


class _ProgressBars:
    """A bar for each running task. It is removed at the end, so that output can follow it."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import Progress

        self._progress = Progress(
            console=Console(stderr=True), transient=True, redirect_stdout=False
        )

    @contextmanager
    def __call__(self, description: str, total: int | None) -> Iterator[Advance]:
        from rich.markup import escape

        bar = self._progress.add_task(escape(description), total=total)
        self._progress.start()
        try:
            yield lambda units: self._progress.advance(bar, units)
        finally:
            self._progress.remove_task(bar)
            if not self._progress.tasks:
                self._progress.stop()
