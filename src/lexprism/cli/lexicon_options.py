"""The options of the commands that sample texts and read labels."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_read_report
from lexprism.errors import InputError

if TYPE_CHECKING:
    from lexprism.analysis.constructs.labeled_data import Data
    from lexprism.scoring import Scorer

LabeledPath = Annotated[str, Argument(metavar="LABELED", help="A table of labelled texts.")]
LexiconName = Annotated[
    str | None,
    Option(
        "--lexicon",
        metavar="NAME|FILE|DIR",
        show_default="empath",
        help="A built-in lexicon, a dictionary file or a saved scorer.",
    ),
]
Cluster = Annotated[
    str | None,
    Option(metavar="COLUMN", show_default="detected", help="Identifies each text's writer."),
]
Independent = Annotated[bool, Option("--independent", help="Every text has a different writer.")]
Seed = Annotated[int, Option(metavar="N", min=0, help="The random seed.")]


@dataclass(frozen=True)
class LabelOptions:
    """The lexicon, and where its labels are."""

    source: LexiconName = None
    column: Annotated[
        list[str] | None,
        Option(
            metavar="CATEGORY=COLUMN",
            help="Labels in a column of another name. Repeat it for each category and coder.",
        ),
    ] = None
    labels: Annotated[
        str | None, Option(metavar="COLUMN", help="A column that names each text's categories.")
    ] = None
    cluster: Cluster = None
    independent: Independent = False
    categories: options.Categories = None
    model: Annotated[
        str | None,
        Option(metavar="NAME|DIR", show_default=options.DEFAULT_MODEL, help=options.MODEL_HELP),
    ] = None
    reference: options.Reference = None
    precision: options.Precision = "fast"
    encoding: options.Encoding = None

    @property
    def scoring(self) -> ScoringOptions:
        """The options that describe the scorer."""
        return ScoringOptions(
            None if self.source is None else [self.source],
            self.categories,
            model=self.model,
            reference=self.reference,
            precision=None if self.precision == "fast" else self.precision,
            encoding=self.encoding,
        )

    def parse_columns(self) -> dict[str, list[str]] | None:
        """Return the label columns by category."""
        columns: dict[str, list[str]] = {}
        for pair in self.column or ():
            name, _, column = map(str.strip, pair.partition("="))
            if not (name and column):
                raise InputError(f"--column is {pair!r}; expected CATEGORY=COLUMN.")
            columns.setdefault(name, []).append(column)
        return columns or None

    def open_data(self, path: str, reading: InputOptions) -> tuple[Data, Scorer | None]:
        """Return the labelled table, and its scorer unless its stored scores are used."""
        from lexprism.analysis.constructs.labeled_data import open_labeled_table
        from lexprism.corpus import InputFiles
        from lexprism.scoring.scored_corpus import ScoredCorpus
        from lexprism.scoring.scored_input import get_corpus

        scoring, columns = self.scoring, self.parse_columns()
        is_explicit = bool(scoring.get_explicit_settings())
        scorer = scoring.build_scorer(reading.first_text_column) if is_explicit else None
        data = open_labeled_table(
            InputFiles([path]), scorer, columns, self.labels, self.cluster, reading.to_keywords()
        )
        print_read_report(get_corpus(data).report)
        if scorer is None and isinstance(data, ScoredCorpus):
            return data.select(scoring.select_categories(data.categories)), None
        return data, scorer or scoring.build_scorer(reading.first_text_column)
