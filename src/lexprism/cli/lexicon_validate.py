"""`lexprism lexicon validate`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.lexicon_options import LabeledPath, LabelOptions
from lexprism.cli.lexicon_output import Output, report_result


@options.expand_option_groups
def validate(
    path: LabeledPath,
    *,
    labeling: LabelOptions,
    methods: Annotated[
        str | None,
        Option("--methods", "--method", metavar="A,B", show_default="all", help="The methods."),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="NAME|FILE|DIR", help="Another version of the lexicon, for a paired test."),
    ] = None,
    output: Output = None,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
    reading: InputOptions,
) -> None:
    """Measure the agreement of scores with your labels, and between your coders."""
    from lexprism.analysis.constructs import validation
    from lexprism.jobs import check_destination
    from lexprism.scoring import Scorer
    from lexprism.scoring.scored_input import get_corpus

    data, scorer = labeling.open_data(path, reading)
    inputs = get_corpus(data).paths
    protected = [*inputs, *labeling.scoring.paths, against]
    check_destination(output, protected, overwrite=overwrite, signature=["measure", "method"])
    is_saved = against is not None and Path(against, "scorer.json").is_file()
    result = validation.validate(
        data,
        scorer,
        columns=labeling.parse_columns(),
        labels=labeling.labels,
        methods=options.split_names(methods),
        against=Scorer.load(against) if against and is_saved else against,
        cluster=labeling.cluster,
        independent=labeling.independent,
    )
    report_result(result, output, as_json, inputs)
