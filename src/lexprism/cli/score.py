"""`lexprism score`."""

import sys
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from lexprism.cli import options
from lexprism.cli.input_options import InputOptions
from lexprism.cli.scoring_options import ScoringOptions
from lexprism.cli.terminal import print_read_report, print_status, sanitize_for_terminal

if TYPE_CHECKING:
    import polars as pl

    from lexprism.corpus import ColumnRoles
    from lexprism.scoring.scale import ScoreScale
    from lexprism.scoring.scored_corpus import ScoredCorpus

_PREVIEW_CATEGORY_COUNT = 5


@options.expand_option_groups
def score(
    inputs: options.Inputs,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="OUT", help="A .csv, .tsv, .xlsx, .parquet or .jsonl file."
        ),
    ] = None,
    overwrite: options.Overwrite = False,
    *,
    scoring: ScoringOptions,
    by: Annotated[
        str,
        Option(
            metavar="document|sentence|N",
            help="The unit of an output row: a text, a sentence, or one of N equal segments.",
        ),
    ] = "document",
    group_by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A row for each value of this column. Can be repeated."),
    ] = None,
    embeddings: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A Parquet file to store the embeddings in, or read them from."
        ),
    ] = None,
    engine: Annotated[
        Literal["local", "ray"], Option(help="Score in this process, or on Ray.")
    ] = "local",
    address: Annotated[
        str | None, Option(metavar="HOST:PORT", help="A Ray cluster, instead of a local Ray.")
    ] = None,
    reading: InputOptions,
) -> None:
    """Score each text on a lexicon's categories.

    Without -o, a pipe receives CSV, and a terminal shows each row's highest categories.
    """
    from lexprism.jobs import ScoringJob
    from lexprism.scoring.scored_corpus import ScoredCorpus
    from lexprism.tables import check_output

    check_output(output, [*inputs, *scoring.paths])
    build_job = partial(
        ScoringJob,
        group_by=group_by,
        embeddings=embeddings,
        engine=engine,
        address=address,
        on_read=print_read_report,
    )
    if by != "document" or embeddings is not None:  # stored scores provide neither
        scorers = scoring.build_scorers(reading.first_text_column, by)
        job = build_job(inputs, scorers, **reading.to_keywords())
    else:
        data, requested = reading.find_data(inputs, scoring, group_by or (), require_certain=True)
        if isinstance(data, ScoredCorpus):
            _write_stored_scores(data, group_by, output, overwrite=overwrite)
            return
        job = build_job(data, requested)
    if output is None and sys.stdout.isatty():
        pairs = zip(job.scorers.categories_by_scorer, job.scorers.scorers, strict=True)
        _print_preview(job.iter_frames(), job.roles, {names: s.scale for names, s in pairs})
    else:
        job.write(output, overwrite=overwrite)


def _write_stored_scores(
    scored: ScoredCorpus, group_by: list[str] | None, output: Path | None, *, overwrite: bool
) -> None:
    """Filter, pool or convert a scored table."""
    from lexprism.jobs.outputs import check_destination, is_scored_table
    from lexprism.scoring.scored_input import score_corpus
    from lexprism.tables import write_batches

    check_destination(output, scored.corpus.paths, overwrite=overwrite, signature=is_scored_table)
    print_read_report(scored.corpus.report)
    scored = score_corpus(scored, group_by=group_by)
    if output is not None:
        scored.save(output)
    elif sys.stdout.isatty():
        scales = {record.categories: record.scale for record in scored.records}
        _print_preview(scored.iter_frames(), scored.metadata.roles, scales)
    else:
        write_batches(scored.iter_frames(), None)


def _print_preview(
    frames: Iterable[pl.DataFrame], roles: ColumnRoles, scales: Mapping[tuple[str, ...], ScoreScale]
) -> None:
    """Print each row's label and highest categories. `scales` has an entry for each lexicon."""
    from shutil import get_terminal_size

    width = max(get_terminal_size().columns, 20)
    label_columns = list(roles.group_by or filter(None, [roles.text]))
    columns = dict(zip(chain.from_iterable(scales), roles.scores, strict=True))
    for frame in frames:
        for row in frame.iter_rows(named=True):
            cells = [row[name] for name in label_columns or frame.columns[:1]]
            label = ", ".join(str(cell)[:1000] for cell in cells if cell is not None)
            label = " ".join(sanitize_for_terminal(label).split())
            print(label if len(label) <= width else label[: width - 1] + "…")
            for categories, scale in scales.items():
                scores = {c: value for c in categories if (value := row[columns[c]]) is not None}
                print(
                    "   ",
                    sanitize_for_terminal(
                        _format_top_scores(scores, is_percentage=scale.counts_words)
                    ),
                )
    print_status("These are each row's highest categories. To save all, add -o scores.csv.")


def _format_top_scores(scores: dict[str, float], *, is_percentage: bool) -> str:
    top_scores = sorted(scores.items(), key=lambda item: -item[1])[:_PREVIEW_CATEGORY_COUNT]
    entries = [
        f"{name} {value:.1f}%" if is_percentage else f"{name} {value:.2f}"
        for name, value in top_scores
        if value or not is_percentage
    ]
    return ", ".join(entries) or ("no matches" if scores else "not scored")
