"""`lexprism sample`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.lexicon_options import Cluster, Independent, Seed
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_status
from lexprism.errors import InputError

if TYPE_CHECKING:
    from lexprism.tables import Table


@options.expand_option_groups
def sample(
    inputs: options.Inputs,
    size: Annotated[int, Option(metavar="N", help="The number of texts to draw.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="SHEET", help="The coding sheet, such as sheet.xlsx."),
    ] = None,
    design: Annotated[
        Literal["random", "stratified", "informative"],
        Option(help="stratified: more high scores, for a rare category. informative: to train on."),
    ] = "random",
    seed: Seed = 0,
    coders: Annotated[int, Option(metavar="N", help="Label columns for each category.")] = 1,
    labeled: Annotated[
        Path | None, Option(metavar="SHEET", help="An earlier sheet, whose texts are not drawn.")
    ] = None,
    cluster: Cluster = None,
    independent: Independent = False,
    overwrite: options.Overwrite = False,
    *,
    scoring: ScoringOptions,
    reading: InputOptions,
) -> None:
    """Draw texts into a blind coding sheet, for validate, train and compare --validation."""
    from lexprism.analysis.constructs import sampling
    from lexprism.jobs import check_destination
    from lexprism.scoring.scored_input import get_corpus
    from lexprism.tables import write_table

    categories = None
    if design == "random" and not scoring.lexicon and not scoring.exclude:  # any names are valid
        categories, scoring = (
            options.split_names(scoring.categories),
            replace(scoring, categories=None),
        )
    data, scorers = reading.open_data(inputs, scoring, columns=[cluster])
    if scorers and len(scorers) > 1:
        raise InputError("This command takes one --lexicon, but several were given.")
    paths = get_corpus(data).paths
    protected = [*paths, *scoring.paths, labeled]
    check_destination(output, protected, overwrite=overwrite, signature=_is_unlabeled_sheet)
    result = sampling.sample(
        data,
        size,
        scorer=scorers[0] if scorers else None,
        categories=categories,
        design=design,
        seed=seed,
        coders=coders,
        labeled=labeled,
        cluster=cluster,
        independent=independent,
    )
    write_table(result.to_frame(), output, inputs=paths)
    if output is not None:
        print_status(
            f"Wrote {output}: {size:,} texts ({design}, seed {seed}). Label from the top down."
        )


def _is_unlabeled_sheet(table: Table) -> bool:
    """A sheet with any label is the user's work, which only --overwrite replaces."""
    from lexprism.analysis.constructs import labels

    if not {labels.ROW_COLUMN, labels.PROBABILITY_COLUMN} <= {*table.columns}:
        return False
    reserved = (
        labels.ROW_COLUMN,
        labels.QUESTION_COLUMN,
        labels.CLUSTER_COLUMN,
        labels.PROBABILITY_COLUMN,
    )
    filled = [c for c in table.read() if c.name not in reserved and any(c.cast(str))]
    return len(filled) == 1  # the texts
