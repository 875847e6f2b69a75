"""`lexprism lexicon train`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.lexicon_options import LabeledPath, LabelOptions, Seed
from lexprism.cli.lexicon_output import report_result
from lexprism.cli.terminal import print_status
from lexprism.errors import InputError


@options.expand_option_groups
def train(
    path: LabeledPath,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The directory of the trained scorer.")
    ],
    *,
    labeling: LabelOptions,
    seed: Seed = 0,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Allow DIR to be the --lexicon.")
    ] = False,
    as_json: options.Json = False,
    reading: InputOptions,
) -> None:
    """Fit categories to your labels, and save a scorer that --lexicon takes."""
    from lexprism.analysis.constructs import training
    from lexprism.storage.directories import check_replaceable

    output = output.expanduser()
    check_replaceable(output, "scorer")
    source = Path(labeling.source or "").expanduser()
    if labeling.source and not overwrite and output.resolve() == source.resolve():
        raise InputError(f"{output} is also the --lexicon. Pass another DIR, or --overwrite.")
    data, scorer = labeling.open_data(path, reading)
    result = training.train(
        data,
        scorer,
        columns=labeling.parse_columns(),
        labels=labeling.labels,
        cluster=labeling.cluster,
        independent=labeling.independent,
        seed=seed,
    )
    result.scorer.save(output)
    report_result(result, None, as_json)
    print_status(f"Wrote {output}. Use it with --lexicon {output}.")
