"""The tables of a description, rounded in APA style."""

import polars as pl

from lexprism.views.numbers import format_coefficient, format_number, format_percentage
from lexprism.views.paper_tables import PaperTable

NEAR_DUPLICATE_CORRELATION = 0.9


def build_overall_table(table: pl.DataFrame, sample: str, cluster: str | None) -> PaperTable:
    """Return the table of all texts. `sample` is the first sentence of its note."""
    columns = {
        "Category": table["category"].to_list(),
        "M": list(map(format_number, table["mean"])),
        "SD": list(map(format_number, table["sd"])),
    }
    notes = [sample]
    if table["prevalence"].count():
        columns["Prevalence"] = list(map(format_percentage, table["prevalence"]))
        notes.append("Prevalence is the share of texts that express the category.")
    if table["reliability"].count():
        columns["Reliability"] = list(map(format_coefficient, table["reliability"]))
        notes.append(
            "Reliability is the Spearman–Brown corrected correlation of the odd with the even "
            f"sentences, in {table['reliability_n'].to_numpy().max():,} texts."
        )
    if cluster:
        columns["ICC"] = list(map(format_coefficient, table["icc"]))
        notes.append(f"ICC is the share of variance between values of {cluster}.")
    if table["near_duplicate"].count():
        columns["Near duplicate"] = table["near_duplicate"].fill_null("").to_list()
        threshold = format_coefficient(NEAR_DUPLICATE_CORRELATION)
        notes.append(f"Near duplicates have an absolute correlation of at least {threshold}.")
    rows = list(zip(*columns.values(), strict=True))
    return PaperTable("Descriptive statistics", list(columns), rows, " ".join(notes))


def build_group_table(groups: pl.DataFrame, group_by: str) -> PaperTable:
    """Return the table with the mean, deviation and prevalence of each group."""
    columns = {"Category": groups["category"].unique(maintain_order=True).to_list()}
    sizes = []
    for (label,), rows in groups.group_by("group", maintain_order=True):
        columns[f"M (SD), {label}"] = [
            f"{format_number(mean)} ({format_number(sd)})"
            for mean, sd in rows.select("mean", "sd").iter_rows()
        ]
        if groups["prevalence"].count():
            columns[f"Prevalence, {label}"] = list(map(format_percentage, rows["prevalence"]))
        sizes.append(f"{label}, {rows['n'].to_numpy().max():,}")
    cells = list(zip(*columns.values(), strict=True))
    note = f"Numbers of texts: {'; '.join(sizes)}."
    return PaperTable(f"Descriptive statistics by {group_by}", list(columns), cells, note)
