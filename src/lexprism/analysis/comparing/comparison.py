"""`compare`: testing every category against groups or numeric outcomes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import polars as pl

from lexprism.analysis import plot_data
from lexprism.analysis.comparing import findings, prose
from lexprism.analysis.comparing.design import Contrast, Design
from lexprism.analysis.comparing.examples import find_examples
from lexprism.analysis.comparing.formatting import build_paper_table
from lexprism.analysis.comparing.methods import format_methods
from lexprism.analysis.comparing.plots import build_panels
from lexprism.analysis.comparing.specification import Specification, build_designs
from lexprism.analysis.comparing.validation import add_corrected_effects
from lexprism.analysis.constructs.corpus_labels import open_sheet, read_validation_labels
from lexprism.analysis.exports import ExportableResult, Figure, format_source
from lexprism.analysis.outcomes import Kind
from lexprism.analysis.prevalence import build_presence
from lexprism.corpus import CorpusOptions, CorpusSource
from lexprism.corpus.opening import list_names
from lexprism.errors import InputError, collect_warnings, emit_warning
from lexprism.progress import track_progress
from lexprism.scoring.batches import Scorers, ScorerSet
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import DataSource, ensure_scored, open_data
from lexprism.views import report
from lexprism.views.charts import Chart, draw_heat_map, stack_charts
from lexprism.views.markup import add_stylesheet
from lexprism.views.panels import draw_panels
from lexprism.views.paper_tables import PaperTable

_MAX_EXPLAINED_FINDINGS = 12  # each explanation costs an encoder pass
_MAX_HEAT_MAP_SIZE = 15


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ExportableResult):
    """The result of `compare`.

    Args:
        table: A row for each category and contrast, findings first.
        length: A row for each contrast, with its association with text length.
        notes: The warnings that affect the interpretation.
        alpha: The false discovery rate.
        designs: The design of each outcome.
        scored: The texts and scores, which another analysis can reuse.
    """

    table: pl.DataFrame
    length: pl.DataFrame
    notes: tuple[str, ...]
    alpha: float
    designs: tuple[Design, ...]
    scored: ScoredCorpus

    @property
    def design(self) -> Design:
        """The design of the first outcome."""
        return self.designs[0]

    @property
    def findings(self) -> pl.DataFrame:
        """The rows of `table` that are findings."""
        return self.table.filter("finding")

    @property
    def measure(self) -> str:
        """The name of the effect size in the column `effect`."""
        return " or ".join(dict.fromkeys(design.measure for design in self.designs))

    @cached_property
    def summary(self) -> str:
        """The result in one sentence."""
        return prose.format_summary(self.table, self.designs, self.alpha)

    @cached_property
    def methods(self) -> str:
        """A paragraph for a paper: the lexicon, the model and its revision, and the statistics."""
        return format_methods(self.scored, self.designs, self.table, self.length, self.alpha)

    def to_dict(self, examples: int = 3) -> dict[str, Any]:
        """Return the content of the report, with up to `examples` texts for each finding."""
        sections, tables = [], self.build_paper_tables(is_complete=True)
        for (design, contrast, rows), table in zip(self._iter_contrasts(), tables, strict=True):
            section = self._build_section(design, contrast, rows)
            plotted = _list_tested_categories(rows, plot_data.MAX_PANEL_COUNT)
            section["panels"] = build_panels(self.scored, design, contrast, plotted, self.alpha)
            if examples and self.scored.corpus.roles.text:
                self._add_examples(design, contrast, section["rows"], examples)
            sections.append(section | {"table": asdict(table)})
        return {
            "outcome": prose.join_names([design.outcome.name for design in self.designs]),
            "summary": self.summary,
            "notes": list(self.notes),
            "measure": self.measure,
            "alpha": self.alpha,
            "scale": plot_data.get_scale_description(self.scored),
            "source": format_source(self.scored.report),
            "sections": sections,
            "correlations": self._build_correlations(),
            "methods": self.methods,
        }

    def plots(self, most: int = report.MAX_FOREST_ROWS) -> list[Chart]:
        """Return a forest plot of the first `most` rows of each contrast."""
        sections = (self._build_section(*item) for item in self._iter_contrasts())
        return [report.draw_effects(section, most) for section in sections]

    def draw_figure(self, figure: Figure | None = None) -> Chart:
        """Return the forest plots, the "data" behind the largest effects, or "correlations"."""
        if figure in (None, "effects"):
            return stack_charts(self.plots())
        result = self.to_dict(examples=0)
        charts = [draw_panels(s["panels"]) for s in result["sections"] if s["panels"]]
        if figure == "correlations" and (correlations := result["correlations"]):
            return draw_heat_map(correlations["names"], correlations["values"])
        if figure == "correlations" or not charts:
            raise InputError(f"Too few categories were tested to draw the figure {figure!r}.")
        return stack_charts(charts)

    def build_paper_tables(self, is_complete: bool = False) -> list[PaperTable]:
        """Return an APA table for each contrast, with all categories if `is_complete`."""
        return [
            build_paper_table(
                rows,
                design,
                contrast,
                alpha=self.alpha,
                test_count=self.table["p"].count(),
                length_differs=differs,
                is_complete=is_complete,
            )
            for (design, contrast, rows), differs in zip(
                self._iter_contrasts(), self.length["differs"], strict=True
            )
        ]

    def report(self, examples: int = 0, appendix: Iterable[str] = ()) -> str:
        """Return a self-contained HTML page that quotes `examples` texts for each finding."""
        return report.render_comparison_page(self.to_dict(examples), *appendix)

    def __repr__(self) -> str:
        return f"<Comparison: {self.summary}>"

    def _repr_html_(self) -> str:
        return add_stylesheet(report.render_comparison(self.to_dict()))

    def _iter_contrasts(self) -> Iterator[tuple[Design, Contrast, pl.DataFrame]]:
        for design in self.designs:
            for contrast in design.contrasts:
                yield design, contrast, self.table.filter(**findings.get_labels(design, contrast))

    def _build_section(
        self, design: Design, contrast: Contrast, rows: pl.DataFrame
    ) -> dict[str, Any]:
        title, level = prose.format_title(design, contrast), prose.format_level(self.alpha)
        caption = f"{design.measure}{prose.format_adjustment(design)}, with {level} intervals."
        return {
            "title": title,
            "axis": f"{design.measure} ({title.removeprefix('Association ')})",
            "caption": f"{caption} {prose.format_direction(design, contrast)}",
            "rows": rows.to_dicts(),
        }

    def _add_examples(
        self, design: Design, contrast: Contrast, rows: Sequence[dict[str, Any]], max_count: int
    ) -> None:
        rows = [row for row in rows if row["finding"]]
        explained_count = max(_MAX_EXPLAINED_FINDINGS // self.length.height, 2)
        with track_progress("Selecting example texts", len(rows)) as advance:
            for rank, row in enumerate(rows):
                row["examples"] = find_examples(
                    self.scored,
                    design,
                    contrast,
                    row["category"],
                    is_positive=row["effect"] > 0,
                    max_count=max_count,
                    explain=rank < explained_count,
                )
                advance(1)

    def _build_correlations(self) -> dict[str, object] | None:
        if len(names := _list_tested_categories(self.table, _MAX_HEAT_MAP_SIZE)) < 2:
            return None
        scores = np.column_stack([self.scored.get_scores(name) for name in names])
        correlations = plot_data.compute_correlations(scores[self.design.rows])
        return plot_data.build_heat_map_data(names, correlations)


def _list_tested_categories(table: pl.DataFrame, max_count: int) -> list[str]:
    categories = table.drop_nulls("effect")["category"].unique(maintain_order=True)
    return categories.head(max_count).to_list()


def compare(
    data: DataSource,
    outcome: str | Sequence[str],
    *,
    scorer: Scorers | None = None,
    kind: Kind = "auto",
    baseline: str | None = None,
    covariates: str | Sequence[str] = (),
    factors: str | Sequence[str] = (),
    cluster: str | Sequence[str] | None = None,
    independent: bool = False,
    moderator: str | None = None,
    adjust_length: bool = False,
    keep_extremes: bool = False,
    alpha: float = 0.05,
    validation: CorpusSource | None = None,
    **options: Unpack[CorpusOptions],
) -> Comparison:
    """Test every category against one or more outcome columns.

    Args:
        data: A file, a data frame or a `ScoredCorpus`. Stored scores are reused.
        outcome: Columns of groups, numbers or dates. All tests share one correction.
        scorer: A `Scorer` or a list of them; the default is `Scorer()`.
        kind: How to read the outcomes: "auto", "classes" or "numbers".
        baseline: The reference group. By default it is the first of two, or all other groups.
        covariates: Columns or categories to hold constant.
        factors: Covariates whose numbers are codes for classes.
        cluster: The column of writers or conversations, or two nested columns. By default it is
            detected. An outcome that varies within clusters is tested within them.
        independent: Treat all texts as independent, without detecting clusters.
        moderator: A column whose interaction with the outcome is tested.
        adjust_length: Hold the logarithm of the word count constant.
        keep_extremes: Use values that look like missing-value codes or totals, such as -99.
        alpha: The false discovery rate. Intervals have the level 1 − `alpha`.
        validation: A labelled sheet from `sample`, to correct for measurement error.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> from lexprism import Scorer
    >>> texts = ["tea and tea", "more tea please", "tea or not", "not for me", "tea at noon",
    ...          "no not now"]
    >>> data = {"text": texts * 10, "room": (["kitchen"] * 3 + ["hall"] * 3) * 10}
    >>> result = compare(data, "room", scorer=Scorer({"drinks": ["tea"]}, method="count"))
    >>> result.findings.select("category", "group", pl.col("effect").round(2)).rows()
    [('drinks', 'kitchen', 2.09)]
    """
    if not 0 < alpha < 1:
        raise InputError(f"alpha is {alpha}, but must lie between 0 and 1, such as 0.05.")
    specification = Specification(
        outcomes=list_names(outcome),
        kind=kind,
        baseline=baseline,
        covariates=list_names(covariates),
        factors=list_names(factors),
        clusters=list_names(cluster),
        independent=independent,
        moderator=moderator,
        adjust_length=adjust_length,
        keep_extremes=keep_extremes,
    )
    opened = open_data(data, scorer, columns=specification.columns, **options)
    early_notes: list[str] = []
    if not isinstance(opened, ScoredCorpus):  # validate the design before the slow scoring pass
        scorers = ScorerSet.build(scorer)
        with collect_warnings() as early_notes:
            build_designs(opened.segment(scorers.by), scorers.categories, specification)
        if validation is not None:
            validation = open_sheet(validation, opened, scorers.categories)
        for note in early_notes:
            emit_warning(note)

    scored = ensure_scored(opened, scorer)
    with collect_warnings() as notes:
        designs = build_designs(scored, scored.categories, specification)
        length = findings.build_length_table(designs, alpha)
        presence = build_presence(scored)
        table = findings.build_effects_table(designs, scored.categories, presence, length, alpha)
        if validation is not None:
            labels = read_validation_labels(validation, scored)
            table = add_corrected_effects(table, scored, designs, labels, alpha)
    notes += prose.list_notes(table, length, designs)
    for note in notes:
        if note not in early_notes:
            emit_warning(note)
    return Comparison(table, length, (*scored.notes, *notes), alpha, designs, scored)
