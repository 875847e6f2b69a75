"""The summary, headings, captions and notes of a comparison."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexprism.analysis.clusters import count_clusters
from lexprism.analysis.comparing import findings
from lexprism.analysis.comparing.design import Contrast, Design
from lexprism.analysis.dates import format_date
from lexprism.errors import format_names
from lexprism.views.numbers import format_coefficient, sanitize_text

_FEW_DEGREES_OF_FREEDOM = 10


def join_names(names: Sequence[str]) -> str:
    """Join `names` with commas and a final "and"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def format_level(alpha: float) -> str:
    """Return the level of the intervals, such as "95%"."""
    return f"{100 - 100 * alpha:g}%"


def format_category_count(count: int) -> str:
    """Return "1 category" or "N categories"."""
    return "1 category" if count == 1 else f"{count:,} categories"


def format_adjustment(design: Design) -> str:
    """Return a clause that names the within-cluster level and the covariates, or ""."""
    names = [covariate.name for covariate in design.covariates]
    names += ["text length"] * design.adjust_length
    within = f", within each {design.within.name}" if design.within else ""
    return within + (f", adjusted for {join_names(names)}" if names else "")


def format_title(design: Design, contrast: Contrast) -> str:
    """Return the heading of a contrast."""
    name, term, moderator = design.outcome.name, contrast.term, contrast.moderator
    title = f"{name}: {term.group} against {term.against}"
    if term.group is None:
        title = f"Association with {name}"
    if design.moderator and moderator:
        groups = f" ({moderator.group} against {moderator.against})" if moderator.group else ""
        title += f", by {design.moderator.name}{groups}"
    return title + format_adjustment(design)


def format_direction(design: Design, contrast: Contrast) -> str:
    """Return a sentence that states what a positive effect means."""
    name, term, moderator = design.outcome.name, contrast.term, contrast.moderator
    if design.moderator and moderator:
        subject = f"the slope on {name}"
        if term.group is not None:
            subject = f"the difference of {term.group} minus {term.against}"
        change = f"rises with {design.moderator.name}"
        if moderator.group is not None:
            change = f"is more positive in {moderator.group} than in {moderator.against}"
        return f"A positive effect means that {subject} {change}."
    if term.group is None:
        return f"A positive effect means that the score rises with {name}."
    count = int(term.values[contrast.rows].sum())
    return (
        f"A positive effect means higher scores in {term.group} ({count:,} texts) than in "
        f"{term.against} ({len(contrast.rows) - count:,} texts)."
    )


def format_sample(design: Design, rows: np.ndarray) -> str:
    """Return the number of texts and clusters in `rows`."""
    counts = [f"{count_clusters(v.indices[rows]):,} values of {v.name}" for v in design.levels]
    return f"{len(rows):,} texts" + (f" from {join_names(counts)}" if counts else "")


def format_outcome_reading(design: Design) -> str:
    """Return how the outcome column was interpreted."""
    outcome, values = design.outcome, design.outcome.values[design.rows]
    if outcome.classes:
        return f"read as {len(outcome.classes)} groups"
    if outcome.is_date:
        return f"read as dates from {format_date(values.min())} to {format_date(values.max())}"
    return f"read as numbers on a scale from {values.min():g} to {values.max():g}"


def format_summary(table: pl.DataFrame, designs: Sequence[Design], alpha: float) -> str:
    """Return a sentence for each outcome with its number of findings."""
    sentences = []
    for design in designs:
        rows = table.filter(outcome=design.outcome.name)
        count, total = rows.filter("finding")["category"].n_unique(), rows["category"].n_unique()
        verb, preposition = ("differ", "by") if design.outcome.classes else ("go", "with")
        if 1 in (count, total):
            verb = {"differ": "differs", "go": "goes"}[verb]
        moderator = f" differently by {design.moderator.name}" if design.moderator else ""
        sentences.append(
            f"{count or 'None'} of {format_category_count(total)} {verb} {preposition} "
            f"{design.outcome.name} ({format_outcome_reading(design)}){moderator}"
            f"{format_adjustment(design)}{',' if format_adjustment(design) else ''} in "
            f"{format_sample(design, design.rows)}"
        )
    rate = f"{'one' if designs[1:] else 'a'} false discovery rate of {alpha * 100:g}%"
    return sanitize_text(f"{'; '.join(sentences)}, at {rate}.")


def list_notes(table: pl.DataFrame, length: pl.DataFrame, designs: Sequence[Design]) -> list[str]:
    """Return the notes on text length, excluded categories and few clusters."""
    notes = []
    for design in designs:
        rows = table.filter(outcome=design.outcome.name)
        notes += _list_length_notes(rows, length.filter(outcome=design.outcome.name), design)
        df = rows["df"].drop_nulls().to_numpy()
        if design.levels and len(df) and np.median(df) < _FEW_DEGREES_OF_FREEDOM:
            notes.append(
                f"The values of {design.levels[-1].name!r} are few, or a few of them have most of "
                "the texts. The intervals allow for that, so only large effects can be found."
            )
    if names := _list_categories(table, findings.NOT_EXPRESSED):
        notes.append(f"Not findings, because too few texts express them: {names}.")
    if names := _list_categories(table, findings.NOT_TESTED):
        notes.append(
            "Not tested, because their scores are missing, constant or determined exactly by the "
            f"model: {names}."
        )
    return [sanitize_text(note) for note in dict.fromkeys(notes)]


def _list_categories(table: pl.DataFrame, status: str) -> str:
    return format_names(
        table.filter(status=status)["category"].unique(maintain_order=True).to_list()
    )


def _list_length_notes(table: pl.DataFrame, length: pl.DataFrame, design: Design) -> list[str]:
    differing = length.filter("differs").sort(pl.col("effect").abs(), descending=True)
    if differing.is_empty():
        return []
    row, name = differing.row(0, named=True), design.outcome.name
    if design.moderator:
        fact = f"Text length depends on the interaction of {name} and {design.moderator.name}."
    elif design.outcome.classes:
        fact = (
            f"The groups differ in text length: {row['mean']:,.1f} words on average for "
            f"{row['group']}, and {row['mean_against']:,.1f} for {row['against']}."
        )
    else:
        correlation = np.sign(row["slope"]) if row["effect"] is None else row["effect"]
        fact = (
            f"Texts are {'longer' if correlation > 0 else 'shorter'} where {name} is higher "
            f"(r = {format_coefficient(correlation)} with log length)."
        )
    if design.adjust_length:
        fact += " The effects are adjusted for length."
    if names := _list_categories(table, findings.EXPLAINED_BY_LENGTH):
        return [f"{fact} Not findings, because they do not hold at equal length: {names}."]
    return [f"{fact} A finding must also hold at equal length."]
