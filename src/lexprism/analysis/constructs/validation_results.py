"""The results of `validate`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import polars as pl

from lexprism.analysis.workbench.results import Row, Section, TabularResult

MEASURE_LABELS = {"auc": "AUC", "r": "r"}
_MAX_DETAILED_CATEGORIES = 5
_MAX_DISPLAYED_CHARACTERS = 200


@dataclass(frozen=True)
class Agreement:
    """One method's agreement with the labels in `column`, over `n` texts, with a 95% interval.

    `measure` is "auc" for labels of two values, and "r" otherwise. With an AUC, a score above
    `threshold` predicts the category, at a cross-validated `precision` and `recall`.
    """

    category: str
    column: str
    method: str
    measure: str
    value: float | None
    low: float | None
    high: float | None
    n: int
    threshold: float | None
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class CoderAgreement:
    """Krippendorff's alpha over the `n` texts that have several labels, with a 95% interval."""

    category: str
    alpha: float | None
    low: float | None
    high: float | None
    n: int


@dataclass(frozen=True)
class Disagreement:
    """A text whose score contradicts its label, at `index` of the data and `row` of the input."""

    category: str
    index: int
    row: int
    label: float
    score: float
    text: str | None


@dataclass(frozen=True)
class Discrimination:
    """The correlations of a category's scores with its own labels and with other variables.

    `other_labels` and `other_scores` name the categories with the largest absolute correlation.
    """

    category: str
    own_labels_r: float | None
    other_labels: str | None
    other_labels_r: float | None
    other_scores: str | None
    other_scores_r: float | None
    length_r: float | None


@dataclass(frozen=True)
class VersionDifference:
    """The agreement of the scorer minus that of `against`, on the same `n` texts."""

    category: str
    measure: str
    against_value: float | None
    difference: float | None
    low: float | None
    high: float | None
    p: float | None
    n: int


@dataclass(frozen=True, repr=False)
class Validation(TabularResult):
    """Agreement with labels. `errors`, `discriminant` and `differences` are of the main method.

    Args:
        rows: The agreement by category and method.
        scorers: Each method's `Scorer.describe()`, where it is known.
        cluster: The column by which intervals are clustered, if any.
        coders: The agreement between coders.
        errors: The texts whose scores are furthest from their labels.
        discriminant: The correlations with other categories and with length.
        differences: The paired tests against another version.
    """

    rows: tuple[Agreement, ...]
    scorers: tuple[Mapping[str, object], ...]
    cluster: str | None = None
    coders: tuple[CoderAgreement, ...] = ()
    errors: tuple[Disagreement, ...] = ()
    discriminant: tuple[Discrimination, ...] = ()
    differences: tuple[VersionDifference, ...] = ()

    def __repr__(self) -> str:
        return f"<Validation: {len({row.category for row in self.rows})} categories>"

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each category and method. It holds no texts."""
        alphas = {row.category: row.alpha for row in self.coders}
        differences = {row.category: row for row in self.differences}
        rows = []
        for row in self.rows:
            values = asdict(row) | ({"coder_alpha": alphas.get(row.category)} if alphas else {})
            if (other := differences.get(row.category)) and row.method == self.rows[0].method:
                values |= {"difference": other.difference, "difference_low": other.low}
                values |= {"difference_high": other.high, "difference_p": other.p}
            rows.append(values)
        frame = pl.DataFrame(rows, infer_schema_length=None)
        return frame.with_columns(pl.col(pl.Null).cast(pl.Float64))

    def to_sections(self) -> list[Section]:
        """Return the agreement with the methods side by side, then the other tables."""
        methods = dict.fromkeys(row.method for row in self.rows)
        agreements: dict[str, Row] = {}
        for row in self.rows:
            prefix = {"category": row.category, "n": row.n, "measure": MEASURE_LABELS[row.measure]}
            cells = agreements.setdefault(row.category, {**prefix, **methods})
            cells[row.method] = format_estimate(row.value, row.low, row.high)
        clustering = f", clustered by {self.cluster!r}" if self.cluster else ""
        note = f"With 95% intervals{clustering}. Chance is an AUC of 0.5, or an r of 0."
        coders: list[Row] = [
            {"category": c.category, "n": c.n, "alpha": format_estimate(c.alpha, c.low, c.high)}
            for c in self.coders
        ]
        differences: list[Row] = [
            {
                "category": d.category,
                "n": d.n,
                "other version": d.against_value,
                "difference": format_estimate(d.difference, d.low, d.high),
                "p": format_p(d.p),
            }
            for d in self.differences
        ]
        sections = [
            Section("Agreement with the labels", list(agreements.values()), note),
            Section("Agreement between coders", coders, "Krippendorff's alpha."),
            Section("Against the other version", differences, "A paired test on the same texts."),
            *self._list_details(self.rows[0].method, len(agreements)),
        ]
        return [section for section in sections if section.rows]

    def _list_details(self, method: str, category_count: int) -> list[Section]:
        thresholds: list[Row] = [
            {key: getattr(row, key) for key in ("category", "threshold", "precision", "recall")}
            for row in self.rows
            if row.method == method and row.threshold is not None
        ]
        correlations: list[Row] = [
            {
                "category": d.category,
                "own labels": d.own_labels_r,
                "other labels": d.other_labels and f"{d.other_labels} {d.other_labels_r:.2f}",
                "other scores": d.other_scores and f"{d.other_scores} {d.other_scores_r:.2f}",
                "length": d.length_r,
            }
            for d in self.discriminant
        ]
        errors: list[Row] = [
            {"category": e.category, "row": e.row, "label": f"{e.label:.3g}", "score": e.score}
            | {"text": (e.text or "")[:_MAX_DISPLAYED_CHARACTERS]}
            for e in (self.errors if category_count <= _MAX_DETAILED_CATEGORIES else ())
        ]
        threshold_note = "The threshold maximizes F1. Precision and recall are cross-validated."
        correlation_note = "Scores should correlate more with their own labels than with others."
        return [
            Section(f"Thresholds ({method})", thresholds, threshold_note),
            Section(f"Discriminant correlations ({method})", correlations, correlation_note),
            Section(f"Largest errors ({method})", errors),
        ]


def format_estimate(value: float | None, low: float | None, high: float | None) -> str | None:
    """Return a statistic and its interval as text.

    >>> format_estimate(0.754, 0.7, 0.8)
    '0.75 [0.70, 0.80]'
    """
    return None if value is None else f"{value:.2f} [{low:.2f}, {high:.2f}]"


def format_p(p: float | None) -> str | None:
    """Return a p-value as text, or None if there is none."""
    from lexprism.views.numbers import format_p_value

    return None if p is None else format_p_value(p)
