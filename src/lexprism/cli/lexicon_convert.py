"""`lexprism lexicon convert`: write a lexicon in another format."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.terminal import print_status


def convert(
    source: Annotated[str, Argument(metavar="IN", help="A built-in lexicon or a dictionary file.")],
    output: Annotated[
        Path, Argument(metavar="OUT", help="A .yaml, .json, .csv, .tsv, .xlsx, .dic or .dicx file.")
    ],
    term_column: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column of terms: a name or number, or 'keys' in JSON."),
    ] = None,
    category_column: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="The column of category names; 'header' if each column is a category; "
            "'keys' in JSON.",
        ),
    ] = None,
    weight_column: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="The column of weights. Repeat it for one category each."),
    ] = None,
    categories: options.Categories = None,
    exclude: options.Exclude = None,
    encoding: options.Encoding = None,
) -> None:
    """Write a lexicon in another format, and report what that format cannot store."""
    from lexprism.lexicon import Lexicon
    from lexprism.tables import check_output

    check_output(output, [source], also=(".yaml", ".yml", ".json", ".dic", ".dicx"))
    lexicon = Lexicon.load(
        source,
        encoding=encoding,
        term_column=term_column,
        category_column=category_column,
        weight_column=weight_column,
    )
    if (included := options.split_names(categories)) is not None:
        lexicon = lexicon.select(included)
    if excluded := options.split_names(exclude):
        lexicon = lexicon.drop(excluded)
    lexicon.save(output)
    print_status(f"Wrote {output}: {len(lexicon):,} categories, {len(lexicon.terms):,} terms.")
