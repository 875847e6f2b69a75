"""Definition of the word in each row of a table."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import polars as pl

from lexprism.errors import InputError, emit_warning, format_names
from lexprism.senses.columns import select_columns
from lexprism.senses.dictionary import Dictionary
from lexprism.senses.results import Definition
from lexprism.senses.uses import Use, find_use
from lexprism.tables import append_columns
from lexprism.tables.frames import convert_to_input_type, convert_to_texts
from lexprism.tables.numbers import parse_numbers
from lexprism.tables.reading import load_frame

RESULT_SCHEMA = pl.Schema(
    {
        "sense": pl.String,
        "definition": pl.String,
        "confidence": pl.Float64,
        "source": pl.String,
        "dictionary": pl.String,
    }
)

type ResultRow = tuple[str | None, str | None, float | None, str | None, str | None]


def convert_to_row(result: Definition) -> ResultRow:
    """Return the values of `RESULT_SCHEMA` for one result."""
    if result.source == "none":
        return None, None, None, result.source, None
    return result.sense, result.definition, result.confidence, result.source, result.dictionary


def read_uses(dictionary: Dictionary, frame: pl.DataFrame) -> dict[int, Use]:
    """Return the use of each valid row by its index, and report the other rows in warnings."""
    columns = select_columns(frame, ("word", "sentence"), ("start", "lemma", "pos"))
    texts = [convert_to_texts(columns[name]) for name in ("word", "sentence", "lemma", "pos")]
    uses: dict[int, Use] = {}
    incomplete_rows, ambiguous_rows, errors = [], [], {}
    for row, (offset, word, sentence, lemma, pos) in enumerate(
        zip(parse_numbers(columns["start"]), *texts, strict=True)
    ):
        if word is None or sentence is None:
            incomplete_rows += [row] if word or sentence else []
            continue
        start: Any = int(offset) if offset is not None and offset.is_integer() else offset
        try:
            uses[row], other_spans = find_use(dictionary, word, sentence, start, lemma, pos)
        except InputError as error:
            errors[row] = str(error)
        else:
            ambiguous_rows += [row] if other_spans else []
    if errors:
        first_row, message = next(iter(errors.items()))
        if not uses:
            raise InputError(f"No row is valid. Row {first_row + 1}: {message}")
        emit_warning(
            f"Skipped invalid {_format_rows(list(errors))}. Row {first_row + 1}: {message}"
        )
    if incomplete_rows:
        emit_warning(f"Skipped {_format_rows(incomplete_rows)}: the word or sentence is missing.")
    if ambiguous_rows:
        emit_warning(
            f"The word occurs more than once in {_format_rows(ambiguous_rows)}, and the first "
            "exact match is defined. To select another, put its offset in a column `start`."
        )
    return uses


def append_definitions(
    dictionary: Dictionary,
    define_uses: Callable[[Sequence[Use]], Iterable[tuple[int, Definition]]],
    table: Any,
) -> Any:
    """Return `table` with the columns of `RESULT_SCHEMA`, which are null in skipped rows."""
    frame = load_frame(table)
    uses = read_uses(dictionary, frame)
    row_indices = list(uses)
    rows: list[ResultRow] = [(None, None, None, None, None)] * frame.height
    for index, result in define_uses(list(uses.values())):
        rows[row_indices[index]] = convert_to_row(result)
    results = pl.DataFrame(rows, RESULT_SCHEMA, orient="row")
    return convert_to_input_type(table, append_columns(frame, results))


def _format_rows(rows: list[int]) -> str:
    return f"row{'s' * (len(rows) > 1)} {format_names([str(row + 1) for row in rows], 5)}"
