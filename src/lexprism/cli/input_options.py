"""The options of every command that reads texts."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

from typer import Option

from lexprism.cli import options
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_read_report

if TYPE_CHECKING:
    from lexprism.corpus import Corpus, CorpusOptions
    from lexprism.scoring import Scorer
    from lexprism.scoring.scored_corpus import ScoredCorpus

_ROWS, _FILES = "Selecting texts", "Reading files"


@dataclass(frozen=True)
class InputOptions:
    """The command-line form of `lexprism.corpus.CorpusOptions`."""

    text_column: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="The text column, if it cannot be inferred. Repeat it for a row per answer.",
            rich_help_panel=_ROWS,
        ),
    ] = None
    where: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=VALUE",
            help="Use only the matching rows; COLUMN!=VALUE excludes them. Can be repeated.",
            rich_help_panel=_ROWS,
        ),
    ] = None
    metadata: Annotated[
        Path | None,
        Option(
            metavar="TABLE",
            help="A table to join on the columns that it shares with the input.",
            rich_help_panel=_ROWS,
        ),
    ] = None
    min_words: Annotated[
        int | None,
        Option(metavar="N", min=0, help="Exclude texts with fewer words.", rich_help_panel=_ROWS),
    ] = None
    ids: Annotated[
        Literal["exact", "merge"] | None,
        Option(
            help="Whether ids such as 001 and 1, or Ann and ann, differ.", rich_help_panel=_ROWS
        ),
    ] = None
    check_language: Annotated[
        bool,
        Option(
            "--language-check/--no-language-check",
            help="Leave non-English texts unscored if the model or lexicon is English-only.",
            rich_help_panel=_ROWS,
        ),
    ] = True
    header_row: Annotated[
        int | None,
        Option(metavar="N", help="The number of the header row, from 1.", rich_help_panel=_FILES),
    ] = None
    no_header: Annotated[
        bool, Option("--no-header", help="The first row is data.", rich_help_panel=_FILES)
    ] = False
    sheet: Annotated[
        str | None,
        Option(metavar="NAME", help="A workbook's sheet, or * for all.", rich_help_panel=_FILES),
    ] = None
    separator: Annotated[
        str | None,
        Option(metavar="C", help="The field separator, or tab.", rich_help_panel=_FILES),
    ] = None
    missing: Annotated[
        list[str] | None,
        Option(
            metavar="VALUE",
            help="A missing-value code, or COLUMN=VALUE for one column. Can be repeated.",
            rich_help_panel=_FILES,
        ),
    ] = None
    layout: Annotated[
        Literal["lines", "paragraphs", "document", "turns", "table"] | None,
        Option(help="What one row of a text file or document is.", rich_help_panel=_FILES),
    ] = None
    encoding: options.Encoding = None

    @property
    def first_text_column(self) -> str | None:
        """The text column to try in a reference corpus."""
        return next(iter(self.text_column or ()), None)

    def to_keywords(self) -> CorpusOptions:
        """Return the given options as keyword arguments of the Python API."""
        keywords = {name: value for name, value in asdict(self).items() if value is not None}
        return cast("CorpusOptions", keywords)

    def open_corpus(self, inputs: Sequence[str], columns: Iterable[str | None] = ()) -> Corpus:
        """Open the texts and print the read report. `columns` are the others that will be used."""
        from lexprism.corpus import InputFiles
        from lexprism.scoring.scored_input import open_texts

        corpus = open_texts(InputFiles(inputs), columns=filter(None, columns), **self.to_keywords())
        print_read_report(corpus.report)
        return corpus

    def open_data(
        self, inputs: Sequence[str], scoring: ScoringOptions, columns: Iterable[str | None] = ()
    ) -> tuple[Corpus | ScoredCorpus, list[Scorer] | None]:
        """Open texts or a scored table and print the read report.

        Returns:
            The arguments of `ensure_scored`: the data, and its scorers unless it has its scores.
        """
        from lexprism.scoring.scored_input import get_corpus

        data, scorers = self.find_data(inputs, scoring, columns)
        print_read_report(get_corpus(data).report)
        return data, scorers

    def find_data(
        self,
        inputs: Sequence[str],
        scoring: ScoringOptions,
        columns: Iterable[str | None] = (),
        *,
        require_certain: bool = False,
    ) -> tuple[Corpus | ScoredCorpus, list[Scorer] | None]:
        """Do what `open_data` does, without the pass that the read report takes."""
        from lexprism.corpus import InputFiles
        from lexprism.corpus.opening import open_source_table
        from lexprism.scoring.scored_corpus import ScoredCorpus
        from lexprism.scoring.scored_input import open_data
        from lexprism.scoring.scored_tables import read_parquet_metadata

        names, keywords = list(filter(None, columns)), self.to_keywords()
        table = open_source_table(InputFiles(inputs), keywords, names)
        recorded, scorers = read_parquet_metadata(table), None
        is_recorded = recorded is not None and scoring.agrees_with(recorded.records)
        if scoring.get_explicit_settings() and not is_recorded:
            scorers = scoring.build_scorers(self.first_text_column)
        data = open_data(table, scorers, columns=names, require_certain=require_certain, **keywords)
        if not isinstance(data, ScoredCorpus):
            return data, scorers or scoring.build_scorers(self.first_text_column)
        if scorers is None and (scoring.categories or scoring.exclude):
            data = data.select(scoring.select_categories(data.categories))
        return data, None
