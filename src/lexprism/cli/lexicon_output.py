"""Printing and writing the results of the `lexicon` commands."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lexprism.cli.terminal import print_status, print_table

if TYPE_CHECKING:
    from lexprism.analysis.workbench.results import Section, TabularResult

Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write a table, such as out.csv.")
]


def report_result(
    result: TabularResult, output: Path | None, as_json: bool, inputs: Iterable[object] = ()
) -> None:
    """Write the main table to `output`, and print JSON or, without `output`, all tables."""
    from lexprism.tables import write_table

    if output is not None:
        write_table(result.to_frame(), output, inputs=inputs)
        print_status(f"Wrote {output}.")
    if as_json:
        print(json.dumps(result.to_dict(), indent=1))
    elif output is None:
        print_sections(result.to_sections())


def print_sections(sections: Iterable[Section]) -> None:
    """Print each section as a table."""
    for title, rows, note in sections:
        print_table(rows, title, note)
