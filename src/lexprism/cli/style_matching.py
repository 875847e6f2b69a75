"""`lexprism style-matching`: language style matching between speakers."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.terminal import print_status, print_table

_MAX_DISPLAYED_ROWS = 20


@options.expand_option_groups
def style_matching(
    inputs: Annotated[
        list[str], Argument(metavar="INPUT...", help="Transcripts, or tables with a row per turn.")
    ],
    conversation: Annotated[
        str | None, Option(metavar="COLUMN", help="The column that identifies conversations.")
    ] = None,
    speaker: Annotated[
        str | None, Option(metavar="COLUMN", help="The column that identifies speakers.")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="A table, such as out.csv.")
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="The seed for shuffling partners.")] = 0,
    overwrite: options.Overwrite = False,
    *,
    reading: InputOptions,
) -> None:
    """Measure how similarly each pair of speakers in a conversation uses function words."""
    from lexprism.analysis.style_matching import WORD_CLASSES, style_matching
    from lexprism.jobs import check_destination
    from lexprism.tables import write_table

    corpus = reading.open_corpus(inputs, [conversation or "conversation", speaker or "speaker"])
    signature = ("speaker_a", "style_matching")
    check_destination(output, corpus.paths, overwrite=overwrite, signature=signature)
    result = style_matching(corpus, conversation=conversation, speaker=speaker, seed=seed)
    if output is None and sys.stdout.isatty():
        rows = result.table.drop(WORD_CLASSES).head(_MAX_DISPLAYED_ROWS).to_dicts()
        print_table(rows, result.summary)
        print_status("For all pairs and each word class, add -o pairs.csv.")
    else:
        write_table(result.table, output, inputs=corpus.paths)
        print_status(result.summary + (f" Wrote {output}." if output else ""))
