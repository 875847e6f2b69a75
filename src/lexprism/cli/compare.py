"""`lexprism compare`: test every category against one or more outcomes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_status, print_table, sanitize_for_terminal

if TYPE_CHECKING:
    from lexprism.analysis.comparing.comparison import Comparison

_MAX_PRINTED_ROWS = 20

Outputs = Annotated[
    list[Path] | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="A report (.html), data (.csv, .xlsx), an APA table (.docx, .tex, .md) or a figure "
        "(.svg, .png, .pdf). Can be repeated.",
    ),
]
Clusters = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="The writer or conversation of each text; detected by default. Repeat it for a "
        "second level of nesting.",
    ),
]
Independent = Annotated[
    bool, Option("--independent", help="Treat all texts as independent, even if ids repeat.")
]


@options.expand_option_groups
def compare(
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="Tables of texts and outcomes; - is a pipe.")
    ],
    outcome: Annotated[
        list[str], Option(metavar="COLUMN", help="Groups, numbers or dates. Can be repeated.")
    ],
    output: Outputs = None,
    cluster: Clusters = None,
    independent: Independent = False,
    covariate: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A column or category to hold constant. Can be repeated."),
    ] = None,
    factor: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A covariate whose numbers are codes.")
    ] = None,
    moderator: Annotated[
        str | None, Option(metavar="COLUMN", help="Test its interaction with the outcome.")
    ] = None,
    adjust_length: Annotated[
        bool, Option("--adjust-length", help="Hold the texts' length constant.")
    ] = False,
    keep_extremes: Annotated[
        bool, Option("--keep-extremes", help="Use values that look like codes, such as -99.")
    ] = False,
    kind: Annotated[
        Literal["auto", "classes", "numbers"], Option(help="How to read the outcome.")
    ] = "auto",
    baseline: Annotated[
        str | None, Option(metavar="GROUP", help="The reference group for all others.")
    ] = None,
    alpha: Annotated[float, Option(metavar="RATE", help="The false discovery rate.")] = 0.05,
    validation: Annotated[
        Path | None,
        Option(metavar="TABLE", help="A labelled sample, to correct for measurement error."),
    ] = None,
    examples: Annotated[
        int, Option(min=0, metavar="N", help="Texts that a report quotes for each finding.")
    ] = 0,
    figure: Annotated[
        Literal["effects", "data", "correlations"],
        Option(help="The content of a figure file: the forest plot, the data, or a heat map."),
    ] = "effects",
    overwrite: options.Overwrite = False,
    *,
    scoring: ScoringOptions,
    reading: InputOptions,
) -> None:
    """Find the categories that differ between groups, or correlate with a numeric outcome."""
    from lexprism.analysis.comparing import comparison
    from lexprism.analysis.exports import check_destinations
    from lexprism.scoring.scored_input import get_corpus
    from lexprism.tables import write_table

    columns = [*outcome, moderator, *(cluster or ()), *(covariate or ()), *(factor or ())]
    data, scorers = reading.open_data(inputs, scoring, columns)
    input_paths = [*get_corpus(data).paths, *scoring.paths, validation]
    check_destinations(output or (), input_paths, overwrite, ("category", "effect"))
    result = comparison.compare(
        data,
        outcome,
        scorer=scorers,
        kind=kind,
        baseline=baseline,
        covariates=covariate or (),
        factors=factor or (),
        cluster=cluster,
        independent=independent,
        moderator=moderator,
        adjust_length=adjust_length,
        keep_extremes=keep_extremes,
        alpha=alpha,
        validation=validation,
    )
    if output:
        for path in output:
            result.save(path, examples=examples, figure=figure)
        print_status(
            sanitize_for_terminal(f"{result.summary} Wrote {', '.join(map(str, output))}.")
        )
    elif sys.stdout.isatty():
        _print_findings(result)
    else:
        print_status(result.summary)
        write_table(result.table, None)


def _print_findings(result: Comparison) -> None:
    from lexprism.views.numbers import format_number, format_p_value

    table = result.table
    labels = ["category", "outcome"] if result.designs[1:] else ["category"]
    labels += [name for name in ("group", "against", "moderator_group") if name in table.columns]
    estimates = ("between_effect", "corrected_difference", "corrected_slope")
    rows = [
        {
            **{name: row[name] for name in labels},
            result.measure: row["effect"],
            "interval": f"{format_number(row['low'])} to {format_number(row['high'])}",
            "q": format_p_value(row["q"]),
            **{name: row[name] for name in estimates if name in row},
            "prevalence": row["prevalence"],
        }
        for row in result.findings.head(_MAX_PRINTED_ROWS).to_dicts()
    ]
    print_table(rows, result.summary)
    print_status("For every category, add -o table.csv. For plots, add -o report.html.")
