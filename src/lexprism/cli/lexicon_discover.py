"""`lexprism lexicon discover`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.lexicon_options import Seed
from lexprism.cli.lexicon_output import report_result
from lexprism.cli.terminal import print_status
from lexprism.errors import InputError

_SUFFIXES = (".yaml", ".yml", ".json", ".csv", ".tsv", ".xlsx", ".dic", ".dicx")


@options.expand_option_groups
def discover(
    inputs: options.Inputs,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="LEXICON", help="The lexicon file, such as topics.yaml."),
    ] = None,
    count: Annotated[
        int | None, Option(metavar="N", show_default="automatic", help="The number of topics.")
    ] = None,
    seed: Seed = 0,
    overwrite: options.Overwrite = False,
    model: options.Model = options.DEFAULT_MODEL,
    precision: options.Precision = "fast",
    as_json: options.Json = False,
    *,
    reading: InputOptions,
) -> None:
    """Find the topics of your texts, and write them as a lexicon to edit and score."""
    from lexprism.analysis.constructs import discovery
    from lexprism.jobs import check_destination
    from lexprism.storage import write_atomically

    if output is not None and output.suffix.lower() not in _SUFFIXES:
        raise InputError(f"--output is {output}; expected a lexicon file: {', '.join(_SUFFIXES)}.")
    corpus = reading.open_corpus(inputs)
    # An earlier output may have been edited, so only --overwrite replaces it.
    check_destination(output, corpus.paths, overwrite=True, also=_SUFFIXES)
    if output is not None and not overwrite and output.expanduser().exists():
        raise InputError(
            f"{output} exists, and may hold your edits. Pass another name, or --overwrite."
        )
    scorer = discovery.build_embedding_scorer(model, precision)
    result = discovery.discover(corpus, count, scorer=scorer, seed=seed)
    report_result(result, None, as_json)
    if output is None:
        print_status("To save the lexicon, add -o topics.yaml.")
        return
    content = result.lexicon.to_bytes(output.name)
    with write_atomically(output.expanduser(), corpus.paths) as temporary_path:
        temporary_path.write_bytes(content)
    print_status(f"Wrote {output}. Use it with --lexicon {output}.")
