"""`describe`: the descriptive statistics of every category."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Unpack

import numpy as np
import polars as pl

from lexprism.analysis import plot_data
from lexprism.analysis.clusters import (
    ClusterLevel,
    compute_icc,
    count_clusters,
    find_cluster_candidates,
    resolve_clusters,
)
from lexprism.analysis.describing import formatting
from lexprism.analysis.describing.reliability import compute_split_half
from lexprism.analysis.exports import ExportableResult, Figure, format_source
from lexprism.analysis.outcomes import Floats, Indices, format_row_count
from lexprism.analysis.prevalence import Presence, build_presence
from lexprism.corpus import Corpus, CorpusOptions
from lexprism.corpus.keys import normalize_keys
from lexprism.errors import InputError, collect_warnings, emit_warning, format_names
from lexprism.scoring.batches import Scorers
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import DataSource, ensure_scored, get_corpus, open_data
from lexprism.views import report
from lexprism.views.charts import Chart, draw_heat_map
from lexprism.views.markup import add_stylesheet
from lexprism.views.numbers import sanitize_text
from lexprism.views.panels import PanelGrid, draw_panels
from lexprism.views.paper_tables import PaperTable

MAX_GROUP_COUNT = 50
_MAX_HEAT_MAP_SIZE = 40


@dataclass(frozen=True, eq=False, repr=False)
class Description(ExportableResult):
    """The result of `describe`.

    Args:
        table: A row for each category.
        groups: A row for each group and category; empty without `group_by`.
        correlations: The column `category`, then Pearson's r with each category.
        summary: The sample, in one sentence.
        notes: The warnings that affect the interpretation.
        scored: The texts and scores, which another analysis can reuse.
        group_by: The column of groups, if any.
        cluster: The column that the ICC refers to, if any.
        group_rows: The row indices of each group, or of "All texts".
    """

    table: pl.DataFrame
    groups: pl.DataFrame
    correlations: pl.DataFrame
    summary: str
    notes: tuple[str, ...]
    scored: ScoredCorpus
    group_by: str | None
    cluster: str | None
    group_rows: Mapping[str, Indices]

    def to_dict(self) -> dict[str, Any]:
        """Return the content of the report."""
        ranked = self.table.with_row_index().filter(pl.col("sd") > 0)
        ranked = ranked.sort("prevalence", "sd", descending=True, nulls_last=True)
        indices, names = ranked["index"].to_numpy(), ranked["category"].to_list()
        mapped = indices[:_MAX_HEAT_MAP_SIZE]
        matrix = self.correlations[:, 1:].to_numpy()[np.ix_(mapped, mapped)]
        return {
            "summary": self.summary,
            "notes": list(self.notes),
            "tables": list(map(asdict, self.build_paper_tables())),
            "panels": self._build_panels(names[: plot_data.MAX_PANEL_COUNT]),
            "correlations": plot_data.build_heat_map_data(names[:_MAX_HEAT_MAP_SIZE], matrix),
            "scale": plot_data.get_scale_description(self.scored),
            "source": format_source(self.scored.report),
        }

    def build_paper_tables(self) -> list[PaperTable]:
        """Return the APA table of all texts and, with `group_by`, that of the groups."""
        sample = f"{self.summary} {plot_data.get_scale_description(self.scored)}"
        overall = formatting.build_overall_table(self.table, sample, self.cluster)
        if self.group_by is None:
            return [overall]
        return [overall, formatting.build_group_table(self.groups, self.group_by)]

    def draw_figure(self, figure: Figure | None = None) -> Chart:
        """Return the heat map of "correlations", or the distributions of the "data"."""
        result = self.to_dict()
        if figure == "data" and result["panels"]:
            return draw_panels(result["panels"])
        if figure in (None, "correlations") and (correlations := result["correlations"]):
            return draw_heat_map(correlations["names"], correlations["values"])
        raise InputError(
            "describe draws 'correlations' of two or more categories whose scores vary, or 'data' "
            f"in up to {plot_data.MAX_GROUP_COUNT} groups."
        )

    def report(self, examples: int = 0) -> str:
        """Return a self-contained HTML page. It quotes no texts, whatever `examples` is."""
        return report.render_page("Description of the scores", [self._render()])

    def __repr__(self) -> str:
        return f"<Description: {self.summary}>"

    def _repr_html_(self) -> str:
        return add_stylesheet(self._render())

    def _render(self) -> str:
        return report.render_description(self.to_dict())

    def _build_panels(self, categories: Sequence[str]) -> PanelGrid | None:
        if not categories or len(self.group_rows) > plot_data.MAX_GROUP_COUNT:
            return None
        return PanelGrid(
            kind="boxes",
            panels={
                category: [
                    plot_data.build_box(label, self.scored.get_scores(category)[rows])
                    for label, rows in self.group_rows.items()
                ]
                for category in categories
            },
            x_title=self.group_by or "",
            y_title=plot_data.get_score_title(self.scored, categories),
            x_labels=list(self.group_rows),
            is_date=False,
            caption=f"The most prevalent categories. {plot_data.BOX_CAPTION}",
        )


def describe(
    data: DataSource,
    *,
    scorer: Scorers | None = None,
    group_by: str | None = None,
    cluster: str | None = None,
    independent: bool = False,
    reliability: bool = True,
    **options: Unpack[CorpusOptions],
) -> Description:
    """Compute each category's mean, deviation, prevalence, reliability and correlations.

    Args:
        data: A file, a data frame or a `ScoredCorpus`. Stored scores are reused.
        scorer: A `Scorer` or a list of them; the default is `Scorer()`.
        group_by: A column of groups, each of which also gets its own statistics.
        cluster: The column of writers, for the ICC. By default it is detected.
        independent: Do not detect a column of writers.
        reliability: Estimate the split-half reliability, which scores a sample of texts again.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> from lexprism import Scorer
    >>> scorer = Scorer({"drinks": ["tea"]}, method="count")
    >>> result = describe(["Tea time", "No more"], scorer=scorer, reliability=False)
    >>> result.table.select("category", "mean", "prevalence").rows()
    [('drinks', 25.0, 0.5)]
    """
    opened = open_data(data, scorer, columns=filter(None, [group_by, cluster]), **options)
    corpus = get_corpus(opened)
    with collect_warnings():  # validate the columns before the slow scoring pass
        group_by = None if group_by is None else corpus.get_column(group_by).name
        _split_groups(corpus, group_by, np.flatnonzero(corpus.has_text))
        _find_level(corpus, cluster, independent)

    scored = ensure_scored(opened, scorer)
    rows = np.flatnonzero(~np.isnan(scored.scores).all(axis=1))
    if not len(rows):
        raise InputError("No row has scores, so there is nothing to describe.")
    with collect_warnings() as notes:
        if missing_count := len(scored) - len(rows):
            emit_warning(f"Left out {format_row_count(missing_count)} with no text or no scores.")
        group_rows = _split_groups(scored.corpus, group_by, rows)
        level = _find_level(scored.corpus, cluster, independent)
        presence = build_presence(scored)
        columns: dict[str, Floats | Indices] = _compute_statistics(presence, rows)
        columns["reliability"] = np.full(len(scored.categories), np.nan)
        if reliability:
            columns["reliability"], columns["reliability_n"] = compute_split_half(scored, rows)
    summary = f"{len(rows):,} texts"
    if level:
        columns["icc"] = compute_icc(scored.scores[rows], level.indices[rows])
        summary += f" from {count_clusters(level.indices[rows]):,} values of {level.name}"
    word_counts = scored.corpus.word_counts[rows]
    summary += (
        f", with {word_counts.mean():,.1f} words on average (median {np.median(word_counts):g})."
    )

    names, matrix = list(scored.categories), plot_data.compute_correlations(scored.scores)
    table = pl.DataFrame({"category": names, **columns}).hstack(_find_nearest(names, matrix))
    parts = []
    for label, indices in group_rows.items() if group_by else ():
        statistics = _compute_statistics(presence, indices)
        parts.append(pl.DataFrame({"category": names, "group": label, **statistics}))
        table = table.hstack(pl.DataFrame({f"{k}_{label}": v for k, v in statistics.items()}))
    for note in notes:
        emit_warning(note)
    correlations = pl.DataFrame(matrix, names, orient="row")
    correlations.insert_column(
        0, pl.Series("category_" if "category" in names else "category", names)
    )
    return Description(
        table.fill_nan(None),
        pl.concat(parts).fill_nan(None) if parts else pl.DataFrame(),
        correlations.fill_nan(None),
        sanitize_text(summary),
        (*scored.notes, *notes),
        scored,
        group_by,
        level.name if level else None,
        group_rows,
    )


def _split_groups(corpus: Corpus, group_by: str | None, rows: Indices) -> dict[str, Indices]:
    """Return the indices among `rows` of each group, in order of first occurrence."""
    if group_by is None:
        return {"All texts": rows}
    keys, labels = corpus.index_keys(group_by)[rows], normalize_keys(corpus.get_column(group_by))
    distinct = np.unique(keys[keys >= 0])
    if not 0 < len(distinct) <= MAX_GROUP_COUNT:
        raise InputError(
            f"{group_by!r} has {len(distinct):,} groups; expected 1 to {MAX_GROUP_COUNT}. For a "
            "row of scores per person, use score --group-by."
        )
    if blank_count := int((keys < 0).sum()):
        emit_warning(f"{group_by!r} is blank in {format_row_count(blank_count)}, in no group.")
    members = (rows[keys == key] for key in distinct)
    return {labels[int(indices[0])]: indices for indices in members}


def _find_level(corpus: Corpus, cluster: str | None, independent: bool) -> ClusterLevel | None:
    """Return the level of the ICC. An unusable detected column only gives a warning."""
    if cluster is not None:
        return resolve_clusters(corpus, None, [cluster], independent)[0]
    if independent or not (candidates := find_cluster_candidates(corpus)):
        return None
    if len(candidates) > 1:
        emit_warning(f"For the ICC, pass --cluster with one of: {format_names(candidates)}.")
        return None
    try:
        return resolve_clusters(corpus, None, candidates)[0]
    except InputError as error:
        emit_warning(f"The ICC is not computed. {error}")
        return None


def _compute_statistics(presence: Presence, rows: Indices) -> dict[str, Floats | Indices]:
    frame = pl.DataFrame(presence.scores[rows], orient="row").fill_nan(None)
    scores = pl.all().cast(pl.Float64)
    mean, sd = (frame.select(e).to_numpy()[0] for e in (scores.mean(), scores.std()))
    count = frame.count().to_numpy()[0].astype(np.int64)
    return {"mean": mean, "sd": sd, "prevalence": presence.compute_prevalence(rows), "n": count}


def _find_nearest(names: Sequence[str], correlations: Floats) -> pl.DataFrame:
    """Return the most strongly correlated other category, and whether it is a near duplicate."""
    others = np.where(np.eye(len(names), dtype=bool), np.nan, correlations)
    indices = np.nan_to_num(np.abs(others), nan=-1).argmax(axis=1)
    r = pl.Series(others[np.arange(len(names)), indices]).fill_nan(None)
    nearest = pl.Series(names).gather(indices)
    return pl.select(
        nearest_category=pl.when(r.is_not_null()).then(nearest),
        nearest_r=r,
        near_duplicate=pl.when(r.abs() >= formatting.NEAR_DUPLICATE_CORRELATION).then(nearest),
    )
