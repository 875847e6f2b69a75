"""`lexprism describe`: the descriptive statistics of every category."""

import sys
from typing import Annotated, Literal

from typer import Option

from lexprism.cli import options
from lexprism.cli.compare import Independent, Outputs
from lexprism.cli.input_options import InputOptions
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_status, print_table, sanitize_for_terminal


@options.expand_option_groups
def describe(
    inputs: options.Inputs,
    output: Outputs = None,
    group_by: Annotated[
        str | None, Option(metavar="COLUMN", help="Also describe each group of this column.")
    ] = None,
    cluster: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The writer of each text, for the ICC; detected by default."),
    ] = None,
    independent: Independent = False,
    reliability: Annotated[
        bool, Option(help="Score the halves of a sample of texts, for split-half reliability.")
    ] = True,
    figure: Annotated[
        Literal["correlations", "data"],
        Option(help="The content of a figure file: a heat map, or the distributions."),
    ] = "correlations",
    overwrite: options.Overwrite = False,
    *,
    scoring: ScoringOptions,
    reading: InputOptions,
) -> None:
    """Give each category's mean, deviation, prevalence, reliability and near duplicates."""
    from lexprism.analysis.describing import description
    from lexprism.analysis.exports import check_destinations
    from lexprism.scoring.scored_input import get_corpus
    from lexprism.tables import write_table

    data, scorers = reading.open_data(inputs, scoring, [group_by, cluster])
    input_paths = [*get_corpus(data).paths, *scoring.paths]
    check_destinations(output or (), input_paths, overwrite, ("category", "mean", "reliability"))
    result = description.describe(
        data,
        scorer=scorers,
        group_by=group_by,
        cluster=cluster,
        independent=independent,
        reliability=reliability,
    )
    if output:
        for path in output:
            result.save(path, figure=figure)
        print_status(
            sanitize_for_terminal(f"{result.summary} Wrote {', '.join(map(str, output))}.")
        )
    elif sys.stdout.isatty():
        for table in result.build_paper_tables():
            rows = [dict(zip(table.headers, row, strict=True)) for row in table.rows]
            print_table(rows, table.title, table.note)
    else:
        write_table(result.table, None)
