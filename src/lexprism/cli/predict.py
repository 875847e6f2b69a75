"""`lexprism predict`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.terminal import print_read_report, sanitize_for_terminal

if TYPE_CHECKING:
    import polars as pl


@options.expand_option_groups
def predict(
    model: Annotated[Path, Argument(metavar="MODEL", help="A directory that `fit` saved.")],
    inputs: options.Inputs,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="The table to write.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="Categories to name for each row.")] = 3,
    contributions: Annotated[
        bool, Option("--contributions", help="Add a column for every category's contribution.")
    ] = False,
    overwrite: options.Overwrite = False,
    *,
    reading: InputOptions,
) -> None:
    """Predict with a saved model, and name each row's largest contributions."""
    from lexprism.analysis.models.readable import ReadableModel
    from lexprism.corpus import InputFiles
    from lexprism.jobs import check_destination
    from lexprism.scoring.scored_input import get_corpus, open_data
    from lexprism.tables import write_batches

    loaded = ReadableModel.load(model)
    columns = [covariate.name for covariate in loaded.fitted.covariates]
    scorer = loaded.scorer.replace(by="document")
    data = open_data(InputFiles(inputs), scorer, columns=columns, **reading.to_keywords())
    corpus = get_corpus(data)
    print_read_report(corpus.report)
    paths = [*corpus.paths, *model.rglob("*")]
    check_destination(output, paths, overwrite=overwrite, signature=("prediction", "drivers"))
    batches = loaded.predict_table(data, top=top, contributions=contributions)
    if output is None and sys.stdout.isatty():
        batches = map(_replace_control_characters, batches)
    write_batches(batches, output, inputs=corpus.paths)


def _replace_control_characters(rows: pl.DataFrame) -> pl.DataFrame:
    """Return `rows` without the control characters that a terminal would execute."""
    import polars as pl

    from lexprism.tables.columns import deduplicate_names

    names = deduplicate_names([*map(sanitize_for_terminal, rows.columns)])
    strings = pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String)
    cleaned = rows.with_columns(strings.str.replace_all(r"[\p{Cc}\p{Bidi_Control}]", " "))
    return cleaned.rename(dict(zip(rows.columns, names, strict=True)))
