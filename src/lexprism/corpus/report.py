"""The report of how a corpus was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lexprism.errors import format_names
from lexprism.tables import FileReport

_MAX_LISTED_FILES = 3


@dataclass(frozen=True, kw_only=True)
class ReadReport:
    """What was read, and what was left out. `str` gives the line that commands print.

    Args:
        files: How each file was read. It is empty for a data frame.
        text_columns: The input columns that hold the texts.
        input_row_count: The number of rows before any filter.
        row_count: The number of rows after filters and segmentation.
        excluded: The number of rows that each filter removed, by its description.
        blank_count: The number of rows whose text is blank.
        no_answer_count: The number of rows whose text is a missing-answer code, such as `N/A`.
        non_english_count: The number of rows that an English-only scorer leaves unscored.
        notes: Other facts, each a complete sentence.

    >>> str(ReadReport(text_columns=("text",), input_row_count=5, row_count=5, blank_count=1))
    "Read 5 rows. Text column: 'text'. Not scored: 1 blank."
    """

    files: tuple[FileReport, ...] = ()
    text_columns: tuple[str, ...] = ()
    input_row_count: int = 0
    row_count: int = 0
    excluded: Mapping[str, int] = field(default_factory=dict)
    blank_count: int = 0
    no_answer_count: int = 0
    non_english_count: int = 0
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        sentences = [f"Read {self._format_files()}"]
        if self.text_columns:
            names = format_names([repr(name[:60]) for name in self.text_columns])
            sentences.append(f"Text column{'s' * (len(self.text_columns) > 1)}: {names}.")
        if self.excluded:
            counts = ", ".join(f"{count:,} by {name}" for name, count in self.excluded.items())
            sentences.append(f"Excluded: {counts}.")
        if self.row_count != self.input_row_count:
            sentences.append(f"Rows used: {self.row_count:,}.")
        unscored = {
            "blank": self.blank_count,
            "with a missing-answer code such as N/A": self.no_answer_count,
            "not in English": self.non_english_count,
        }
        if counts := ", ".join(f"{n:,} {reason}" for reason, n in unscored.items() if n):
            sentences.append(f"Not scored: {counts}.")
        return " ".join([*sentences, *self.notes])

    def _format_files(self) -> str:
        rows = f"{self.input_row_count:,} row{'s' * (self.input_row_count != 1)}"
        if not self.files:
            return f"{rows}."
        if len(self.files) <= _MAX_LISTED_FILES:
            return " ".join(map(str, self.files))
        formats = [file.format for file in self.files]
        encodings = [file.encoding for file in self.files if file.encoding]
        facts = format_names(list(dict.fromkeys([*formats, *encodings])))
        sentences = [f"{len(self.files):,} files: {facts}, {rows}."]
        annotated = [file for file in self.files if file.skipped or file.notes]
        sentences += map(str, annotated[:_MAX_LISTED_FILES])
        if remainder := len(annotated[_MAX_LISTED_FILES:]):
            sentences.append(f"{remainder:,} more files have skipped rows or notes.")
        return " ".join(sentences)
