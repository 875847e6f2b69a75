"""`lexprism concordance`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.define import SenseOptions
from lexprism.cli.input_options import InputOptions
from lexprism.cli.terminal import print_status, sanitize_for_terminal

if TYPE_CHECKING:
    from lexprism.senses import Concordance


@options.expand_option_groups
def concordance(
    word: Annotated[str, Argument(help="A word or phrase. Its inflected forms match too.")],
    inputs: options.Inputs,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="A table with a row per use.")
    ] = None,
    width: Annotated[
        int, Option(metavar="N", min=0, help="Characters of context on each side.")
    ] = 45,
    top: Annotated[
        int | None, Option(metavar="N", min=0, help="Print only the first N uses of each sense.")
    ] = None,
    overwrite: options.Overwrite = False,
    *,
    senses: SenseOptions,
    reading: InputOptions,
) -> None:
    """List every use of a word in a corpus, in its context and grouped by sense."""
    from lexprism.jobs import check_destination
    from lexprism.senses import concordances
    from lexprism.tables import write_table

    corpus = reading.open_corpus(inputs)
    signature = ("left", "word", "right", "sense", "confidence")
    paths = [*corpus.paths, senses.glossary]
    check_destination(output, paths, overwrite=overwrite, signature=signature)
    result = concordances.concordance(word, corpus, width=width, definer=senses.build_definer())
    if output:
        write_table(result.uses, output, inputs=corpus.paths)
    _print_concordance(result, width, 0 if output and top is None else top)
    sense_count = result.senses["sense"].count()
    print_status(
        f"Uses of {sanitize_for_terminal(word)!r}: {result.uses.height:,}. Senses: {sense_count:,}."
    )


def _print_concordance(result: Concordance, width: int, top: int | None) -> None:
    groups = result.uses.partition_by("sense", maintain_order=True)
    for summary, uses in zip(result.senses.iter_rows(named=True), groups, strict=False):
        title = "No listed sense fits"
        if summary["sense"]:
            title = sanitize_for_terminal(f"{summary['sense']}: {summary['definition']}")
        print(f"{title} ({summary['uses']:,} of {result.uses.height:,})")
        lines = uses["row", "confidence", "left", "word", "right"][:top]
        for row, confidence, left, word, right in lines.iter_rows():
            label = "" if confidence is None else f"{confidence:.2f}"
            print(sanitize_for_terminal(f"{row:>7} {label:>5}  {left:>{width}}[{word}]{right}"))
        if lines.height:
            print()
