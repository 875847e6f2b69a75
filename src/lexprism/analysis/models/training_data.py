"""The rows that a model is fitted on: their target, groups and covariates."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexprism.analysis.clusters import resolve_clusters
from lexprism.analysis.models.covariates import parse_covariate
from lexprism.analysis.models.fitting import REFIT_COUNT, Fit, fit_scores
from lexprism.analysis.models.heldout import Split, choose_groups
from lexprism.analysis.models.linear import Scores
from lexprism.analysis.models.targets import Column, TargetKind, parse_target, set_baseline
from lexprism.analysis.outcomes import Indices, Label, Mask, Outcome
from lexprism.corpus import Corpus, KeyMatching
from lexprism.errors import InputError
from lexprism.scoring import Scorer
from lexprism.scoring.batches import ScorerSet
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import get_corpus, score_corpus
from lexprism.tables.frames import FrameLike, to_polars


@dataclass(frozen=True, eq=False)
class TrainingData:
    """`row_mask` selects the used rows of the input. The other fields cover only those rows."""

    row_mask: Mask
    outcome: Outcome
    covariates: tuple[Outcome, ...]
    groups: Indices
    grouping: str

    def select_corpus(self, corpus: Corpus) -> Corpus:
        """Return the used rows of `corpus`, whose language has been checked."""
        return replace(corpus.select_rows(pl.Series(self.row_mask)), check_language=False)

    def compute_scores(self, data: Corpus | ScoredCorpus, scorer: Scorer) -> Scores:
        """Return the used rows' stored scores, or else score only those rows."""
        if isinstance(data, ScoredCorpus):
            columns = [data.categories.index(name) for name in scorer.categories]
            return np.asarray(data.scores[np.ix_(self.row_mask, columns)])
        return score_corpus(self.select_corpus(data), scorer.replace(by="document")).scores

    def fit_scores(
        self,
        scores: Scores,
        max_categories: int | None,
        seed: int,
        refits: int = REFIT_COUNT,
        tuning_splits: Sequence[Split] = (),
    ) -> Fit:
        """Fit the `scores` of the used rows."""
        return fit_scores(
            scores,
            self.outcome,
            self.groups,
            grouping=self.grouping,
            covariates=self.covariates,
            max_categories=max_categories,
            seed=seed,
            refits=refits,
            tuning_splits=tuning_splits,
        )


def find_scorable_rows(data: Corpus | ScoredCorpus, scorer: Scorer) -> Mask:
    """Return the mask of rows that have scores, or will have them, without scoring."""
    if isinstance(data, ScoredCorpus):
        return np.asarray(~np.isnan(data.scores).all(axis=1))
    mask = data.has_text.copy()
    mask[ScorerSet.build(scorer).find_unscorable_rows(data)] = False
    return mask


def read_columns(
    target: Column,
    usable: Mask,
    text_keys: Sequence[Hashable],
    kind: TargetKind,
    groups: Column | None,
    covariates: FrameLike | None,
    ids: KeyMatching | None,
    baseline: Label | None = None,
) -> TrainingData:
    """Return the training data of separate columns. Equal `text_keys` denote equal texts."""
    columns = [] if covariates is None else to_polars(covariates).get_columns()
    parsed = [parse_covariate(c, usable, accept_extremes=kind == "numbers") for c in columns]
    outcome = set_baseline(_parse_complete_rows(target, kind, usable, parsed), baseline)
    return _select_rows(outcome, parsed, *choose_groups(groups, text_keys, outcome, ids))


def read_corpus(
    data: Corpus | ScoredCorpus,
    scorer: Scorer,
    target: str,
    kind: TargetKind = "auto",
    group: str | None = None,
    independent: bool = False,
    covariates: Sequence[str] = (),
    factors: Sequence[str] = (),
    baseline: Label | None = None,
) -> TrainingData:
    """Return the training data in the named columns. Repeated writers are detected."""
    corpus, usable = get_corpus(data), find_scorable_rows(data, scorer)
    column, row_numbers = corpus.get_column(target), corpus.row_numbers
    is_factor = {corpus.get_column(name).name: name in factors for name in [*covariates, *factors]}
    group_names = [] if group is None else [corpus.get_column(group).name]
    roles: dict[str | None, str] = {corpus.roles.text: "the texts"}
    for role, names in (
        ("the target", [column.name]),
        ("a covariate", [*is_factor]),
        ("the group", group_names),
    ):
        for name in names:
            if roles.setdefault(name, role) != role:
                raise InputError(f"{name!r} cannot be both {roles[name]} and {role}.")
    parsed = [
        parse_covariate(corpus.frame[name], usable, is_factor[name], row_numbers, kind == "numbers")
        for name in is_factor
    ]
    outcome = set_baseline(
        _parse_complete_rows(column, kind, usable, parsed, row_numbers), baseline
    )
    levels = resolve_clusters(
        corpus, outcome.values, group_names, independent, [column.name, *is_factor], "group"
    )
    groups = pl.Series(levels[0].name, levels[0].indices) if levels else None
    text_keys = corpus.texts if corpus.roles.text else range(len(corpus))
    return _select_rows(outcome, parsed, *choose_groups(groups, text_keys, outcome))


def _parse_complete_rows(
    target: Column,
    kind: TargetKind,
    usable: Mask,
    covariates: Sequence[Outcome],
    row_numbers: Indices | None = None,
) -> Outcome:
    """Parse `target`, with NaN in the rows that lack a covariate."""
    outcome = parse_target(target, kind, usable, row_numbers)
    values = outcome.values.copy()
    for covariate in covariates:
        values[~covariate.known] = np.nan
    outcome = replace(outcome, values=values)
    if covariates and len(np.unique(values[outcome.known], axis=0)) == 1:
        raise InputError(
            f"The rows that have every covariate all have the same {outcome.name!r}. "
            "Fill in the missing covariates, or omit them."
        )
    return outcome


def _select_rows(
    outcome: Outcome, covariates: Sequence[Outcome], groups: Indices, grouping: str
) -> TrainingData:
    mask = outcome.known
    selected = tuple(_drop_unused_classes(covariate.take(mask)) for covariate in covariates)
    return TrainingData(mask, outcome.take(mask), selected, groups, grouping)


def _drop_unused_classes(covariate: Outcome) -> Outcome:
    if not covariate.classes:
        return covariate
    used, indices = np.unique(covariate.values.astype(np.int64), return_inverse=True)
    classes = tuple(covariate.classes[index] for index in used)
    return replace(covariate, values=indices.astype(np.float64), classes=classes)
