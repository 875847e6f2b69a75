"""The design of a comparison: its contrasts, covariates and clusters, as regression models."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexprism.analysis.clusters import ClusterLevel, build_membership
from lexprism.analysis.comparing.regression import Model
from lexprism.analysis.outcomes import Floats, Indices, Outcome

ALL_OTHERS = "the rest"


@dataclass(frozen=True, eq=False)
class Term:
    """A numeric column, or the indicator of one group.

    Args:
        values: For every row of the corpus, the number, or 1 in `group` and 0 in `against`.
            NaN marks a row that the term excludes.
        group: The label of the group, or None for a numeric column.
        against: The label of the reference group, or None for a numeric column.
    """

    values: Floats
    group: str | None = None
    against: str | None = None


@dataclass(frozen=True, eq=False)
class Contrast:
    """One tested coefficient: that of `term`, or of its interaction with `moderator`."""

    rows: Indices
    term: Term
    moderator: Term | None = None

    def get_labels(self) -> dict[str, str | None]:
        """Return the values of the table columns that identify the contrast."""
        labels = {"group": self.term.group, "against": self.term.against}
        if self.moderator:
            labels["moderator_group"] = self.moderator.group
            labels["moderator_against"] = self.moderator.against
        return {name: label for name, label in labels.items() if label is not None}

    def get_moderator_values(self, rows: Indices) -> Floats:
        """Return the moderator in `rows`: an indicator, or a standardized number."""
        assert self.moderator is not None
        values = self.moderator.values
        if self.moderator.group is not None:
            return values[rows]
        return np.asarray((values[rows] - values[self.rows].mean()) / values[self.rows].std(ddof=1))


@dataclass(frozen=True, eq=False)
class Design:
    """The analysis of one outcome. Every array has a value for each row of the corpus.

    Args:
        outcome: The tested column.
        covariates: The columns and categories that are held constant.
        moderator: The column whose interaction with the outcome is tested, if any.
        levels: The cluster levels, innermost first.
        within: The level within whose clusters the effect is estimated, if any.
        word_counts: The length of each text.
        adjust_length: Whether log length is a covariate.
        contrasts: The tested coefficients.
    """

    outcome: Outcome
    covariates: tuple[Outcome, ...]
    moderator: Outcome | None
    levels: tuple[ClusterLevel, ...]
    within: ClusterLevel | None
    word_counts: Indices
    adjust_length: bool
    contrasts: tuple[Contrast, ...] = ()

    @property
    def cluster(self) -> str | None:
        """The column of the innermost clusters."""
        return self.levels[0].name if self.levels else None

    @cached_property
    def clusters(self) -> Indices:
        """The independent units: the outermost clusters, or the rows."""
        return self.levels[-1].indices if self.levels else np.arange(len(self.word_counts))

    @cached_property
    def rows(self) -> Indices:
        """The rows that are in any contrast."""
        return np.unique(np.concatenate([contrast.rows for contrast in self.contrasts]))

    @cached_property
    def log_length(self) -> Floats:
        """The logarithm of one plus the word count."""
        return np.log1p(self.word_counts, dtype=np.float64)

    @property
    def level(self) -> str:
        """What `effect` compares: "texts", "between" clusters or "within" clusters."""
        return "within" if self.within else "between" if self.levels else "texts"

    @property
    def measure(self) -> str:
        """The name of the effect size."""
        if self.outcome.classes:
            name = "Cohen’s d"
        else:
            is_partial = self.covariates or self.adjust_length or self.moderator
            name = "partial r" if is_partial else "r"
        if self.moderator:
            return f"Interaction {name}"
        return f"Within-{self.within.name} {name}" if self.within else name.replace("par", "Par")

    def build_model(self, contrast: Contrast, rows: Indices, length_curve: bool = False) -> Model:
        """Return the regression of `contrast` on `rows`, which are some of its rows.

        Args:
            contrast: The tested coefficient.
            rows: The rows that have scores.
            length_curve: Also hold constant log length and 1 / length, which is the share of a
                text that one word has.
        """
        predictor, random_slope = contrast.term.values[rows], None
        columns: list[Floats] = [np.empty((len(rows), 0))]
        for covariate in self.covariates:
            values = covariate.values[rows, None]
            columns.append((values == np.unique(values)[1:]) * 1.0 if covariate.classes else values)
        if self.adjust_length or length_curve:
            columns.append(self.log_length[rows, None])
        if length_curve:
            columns.append(1 / np.maximum(self.word_counts[rows, None], 1))
        fixed_effects = self.within.indices[rows] if self.within else None
        if contrast.moderator:
            factors = [predictor - predictor.mean(), contrast.get_moderator_values(rows)]
            columns += [factor[:, None] for factor in factors]
            predictor = factors[0] * factors[1]
            if fixed_effects is not None:
                varying = [factor for factor in factors if varies_within(factor, fixed_effects)]
                random_slope = varying[0] if len(varying) == 1 else None
        return Model(
            predictor, np.hstack(columns), self.clusters[rows], fixed_effects, random_slope
        )


def varies_within(values: Floats, clusters: Indices) -> bool:
    """Return whether `values` vary in two or more, and a tenth, of the clusters of several rows.

    Below that, a within-cluster effect would rest on a few exceptions, such as typos.
    """
    _, indices, sizes = build_membership(clusters)
    first_rows = np.unique(indices, return_index=True)[1]
    varying_count = len(np.unique(indices[values != values[first_rows][indices]]))
    return bool(varying_count >= max(2, np.sum(sizes > 1) / 10))
