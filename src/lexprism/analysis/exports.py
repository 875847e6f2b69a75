"""Saving a result as a report, a data table, an APA table or a figure."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

import polars as pl

from lexprism.corpus import ReadReport
from lexprism.errors import InputError, format_suggestion
from lexprism.jobs import check_destination
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.storage import write_atomically
from lexprism.tables import check_output, serialize_table
from lexprism.views.charts import Chart
from lexprism.views.figure_files import FIGURE_SUFFIXES, GENERATOR_MARK, PDF_PRODUCER
from lexprism.views.paper_tables import PAPER_SUFFIXES, PaperTable, format_paper_tables

Figure = Literal["effects", "data", "correlations"]

_PAGE_SUFFIXES = (".html", ".htm")
_SUFFIXES = (*_PAGE_SUFFIXES, *PAPER_SUFFIXES, *FIGURE_SUFFIXES)


class ExportableResult(ABC):
    """The output formats that the results of `compare` and `describe` share."""

    table: pl.DataFrame
    scored: ScoredCorpus

    @abstractmethod
    def report(self, examples: int = 0) -> str:
        """Return a self-contained HTML page."""

    @abstractmethod
    def build_paper_tables(self) -> Sequence[PaperTable]:
        """Return the tables in APA style."""

    @abstractmethod
    def draw_figure(self, figure: Figure | None = None) -> Chart:
        """Return the named figure, or the result's main one."""

    def to_bytes(self, name: str, *, examples: int = 0, figure: Figure | None = None) -> bytes:
        """Return the content of the file that `save` would write under `name`."""
        suffix = Path(name).suffix.lower()
        if figure not in (None, *get_args(Figure)):
            suggestion = format_suggestion(str(figure), get_args(Figure))
            raise InputError(f"Unknown figure {figure!r}. {suggestion}")
        if suffix in _PAGE_SUFFIXES:
            return self.report(examples).encode()
        if suffix in PAPER_SUFFIXES:
            return format_paper_tables(self.build_paper_tables(), suffix)
        if suffix in FIGURE_SUFFIXES:
            return self.draw_figure(figure).to_bytes(name)
        return serialize_table(self.table, name)

    def save(
        self, path: str | os.PathLike[str], *, examples: int = 0, figure: Figure | None = None
    ) -> None:
        """Write the result in the format of the path's extension.

        Args:
            path: A report (.html), a data table (.csv, .tsv, .xlsx, .parquet, .jsonl), an APA
                table (.docx, .tex, .md) or a figure (.svg, .png, .pdf).
            examples: The number of texts that a report quotes for each finding.
            figure: Which figure to write: "effects", "data" or "correlations".
        """
        path, inputs = Path(path).expanduser(), self.scored.corpus.paths
        check_output(path, inputs, also=_SUFFIXES)
        content = self.to_bytes(path.name, examples=examples, figure=figure)
        with write_atomically(path, inputs) as temporary_path:
            temporary_path.write_bytes(content)


def format_source(report: ReadReport) -> str:
    """Return the read report without directories and notes, which may identify participants."""
    files = [replace(file, name=Path(file.name).name, notes=()) for file in report.files]
    return str(replace(report, files=tuple(files) if len(files) == 1 else (), notes=()))


def check_destinations(
    paths: Iterable[Path], inputs: Sequence[object], overwrite: bool, signature: Collection[str]
) -> None:
    """Reject an output of unknown format, or one that would destroy an input or another file.

    Args:
        paths: The output files.
        inputs: The files that are read.
        overwrite: Whether to replace files that lexprism did not write.
        signature: The columns by which an earlier data table is recognized.
    """
    for path in paths:
        is_replaceable = overwrite or _is_generated(path.expanduser())
        check_destination(
            path, inputs, overwrite=is_replaceable, signature=signature, also=_SUFFIXES
        )


def _is_generated(path: Path) -> bool:
    if path.suffix.lower() not in (*PAPER_SUFFIXES, *FIGURE_SUFFIXES) or not path.is_file():
        return False
    content = path.read_bytes()
    return GENERATOR_MARK.encode() in content or f"/Producer ({PDF_PRODUCER})".encode() in content
