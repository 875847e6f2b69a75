"""Building and validating a design for each outcome from the arguments of `compare`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import polars as pl

from lexprism.analysis.clusters import ClusterLevel, is_constant_within, resolve_clusters
from lexprism.analysis.comparing.design import ALL_OTHERS, Contrast, Design, Term, varies_within
from lexprism.analysis.comparing.regression import NotEstimableError, fit_slopes
from lexprism.analysis.outcomes import Indices, Kind, Mask, Outcome, parse_outcome
from lexprism.corpus import Corpus
from lexprism.errors import InputError, emit_warning, format_names, format_suggestion
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.tables.columns import normalize_column_name

MAX_CLASS_COUNT = 50
POSITION = "position"


@dataclass(frozen=True, kw_only=True)
class Specification:
    """The arguments of `compare` that define its designs."""

    outcomes: Sequence[str]
    kind: Kind = "auto"
    baseline: str | None = None
    covariates: Sequence[str] = ()
    factors: Sequence[str] = ()
    clusters: Sequence[str] = ()
    independent: bool = False
    moderator: str | None = None
    adjust_length: bool = False
    keep_extremes: bool = False

    @property
    def columns(self) -> list[str]:
        """Every name that may denote a column of the input."""
        names = [*self.outcomes, *self.covariates, *self.factors, *self.clusters, self.moderator]
        return [name for name in names if name is not None]


def build_designs(
    data: Corpus | ScoredCorpus, categories: Sequence[str], specification: Specification
) -> tuple[Design, ...]:
    """Return the design of each outcome.

    Given a `Corpus`, it validates the columns before the texts are scored, and omits covariates
    that are `categories`.
    """
    reader = _ColumnReader(data, categories, specification)
    corpus, moderator_name = reader.corpus, specification.moderator
    if not specification.outcomes:
        raise InputError("No outcome is given. Pass at least one column.")
    outcome_names = list(dict.fromkeys(map(reader.find_name, specification.outcomes)))
    moderator_name = None if moderator_name is None else reader.find_name(moderator_name)
    covariates = reader.read_covariates(specification.covariates, specification.factors)
    other_names = [covariate.name for covariate in covariates] + [moderator_name or ""]
    cluster_names = [corpus.get_column(name).name for name in specification.clusters]
    for name in outcome_names:
        if name in [*other_names, *cluster_names]:
            raise InputError(
                f"{name!r} is the outcome, so it cannot also be a covariate, moderator or cluster."
            )
    covariates = tuple(covariate for covariate in covariates if covariate.name != moderator_name)

    outcomes = {name: reader.read_outcome(name) for name in outcome_names if name in corpus.columns}
    if moderator_name in corpus.columns:
        outcomes[moderator_name] = reader.read_moderator(moderator_name, specification.factors)
    is_complete = np.all([reader.usable, *(covariate.known for covariate in covariates)], axis=0)
    values = [outcome.values for outcome in outcomes.values()] or [np.zeros(len(corpus))]
    levels = resolve_clusters(
        corpus,
        np.where(is_complete[:, None], np.column_stack(values), np.nan),
        cluster_names,
        specification.independent,
        [*outcome_names, *other_names],
    )
    if POSITION in [*outcome_names, moderator_name] and POSITION not in outcomes:
        outcomes[POSITION] = _compute_position(corpus, levels, reader.usable)
    moderator = outcomes[moderator_name] if moderator_name else None
    if moderator:
        is_complete &= moderator.known
    baselines = _assign_baseline(
        specification.baseline, [outcomes[name] for name in outcome_names], moderator
    )
    designs = []
    for outcome in (outcomes[name] for name in outcome_names):
        is_used = is_complete & outcome.known
        within = _find_within_level(levels, [outcome, *filter(None, [moderator])], is_used)
        adjust_length = specification.adjust_length
        design = Design(
            outcome, covariates, moderator, levels, within, corpus.word_counts, adjust_length
        )
        designs.append(_add_contrasts(design, is_used, baselines))
    return tuple(designs)


class _ColumnReader:
    """Resolves names to columns or categories, and parses them."""

    def __init__(
        self, data: Corpus | ScoredCorpus, categories: Sequence[str], specification: Specification
    ) -> None:
        self.scored = data if isinstance(data, ScoredCorpus) else None
        self.corpus = data.corpus if isinstance(data, ScoredCorpus) else data
        self.usable = self.corpus.has_text
        if self.scored is not None:
            self.usable = self.usable & ~np.isnan(self.scored.scores).all(axis=1)
        self._categories, self._specification = categories, specification
        self._column_keys = set(map(normalize_column_name, self.corpus.columns))

    def find_name(self, name: str) -> str:
        if normalize_column_name(name) == POSITION and POSITION not in self._column_keys:
            return POSITION
        column = self.corpus.get_column(name).name
        if column == self.corpus.roles.text:
            raise InputError(f"{column!r} holds the texts. Choose another column.")
        return column

    def read_outcome(self, name: str) -> Outcome:
        return self._parse(name, self._specification.kind, min_size=3)

    def read_moderator(self, name: str, factors: Sequence[str]) -> Outcome:
        is_factor = name in map(self.find_name, factors)
        return self._parse(name, "classes" if is_factor else "auto", min_size=3)

    def read_covariates(self, names: Sequence[str], factors: Sequence[str]) -> tuple[Outcome, ...]:
        covariates = {}
        for name in names:
            if (category := self._find_category(name)) is None:
                column = self.corpus.get_column(self.find_name(name)).name
                covariates[column] = self._read_covariate(column)
            elif self.scored is not None:
                label = f"the {category} score"
                covariates[label] = Outcome(label, self.scored.get_scores(category).astype(float))
        for name in (self.corpus.get_column(self.find_name(name)).name for name in factors):
            covariates[name] = self._parse(name, "classes", min_size=1)
        return tuple(covariates.values())

    def _find_category(self, name: str) -> str | None:
        """Return the category that `name` denotes, unless a column of the input has that name."""
        key = normalize_column_name(name)
        if {key, f"{key}input"} & self._column_keys:
            return None
        keys = {normalize_column_name(category): category for category in self._categories}
        return keys.get(key) or keys.get(key.removesuffix("score"))

    def _read_covariate(self, name: str) -> Outcome:
        try:
            return self._parse(name, "numbers", min_size=1)
        except InputError:  # words are classes; an invalid numeric column is rejected again
            return self._parse(name, "auto", min_size=1)

    def _parse(self, name: str, kind: Kind, min_size: int) -> Outcome:
        outcome = parse_outcome(
            self.corpus.frame[name],
            kind=kind,
            usable=self.usable,
            smallest=min_size,
            row_numbers=self.corpus.row_numbers,
            accept_extremes=self._specification.keep_extremes,
        )
        if len(outcome.classes) > MAX_CLASS_COUNT:
            raise InputError(
                f"{name!r} has {len(outcome.classes):,} different values, and the limit is "
                f"{MAX_CLASS_COUNT}. Merge some, or if they are people, pass it to --cluster."
            )
        return outcome


def _compute_position(corpus: Corpus, levels: Sequence[ClusterLevel], usable: Mask) -> Outcome:
    """Return each row's position in its conversation or cluster, from 0 (first) to 1 (last)."""
    roles = corpus.roles
    names = {normalize_column_name(name): name for name in corpus.columns}
    unit = roles.row if roles.segment else roles.conversation or names.get("conversation")
    if unit is None and not levels:
        raise InputError(
            "The input has no column 'position'. To use the position of each text in its "
            "conversation or diary, pass that column to --cluster."
        )
    order = np.arange(len(corpus), dtype=np.float64)
    if order_name := roles.segment or names.get("turn"):
        order = parse_outcome(corpus.frame[order_name], kind="numbers").values
    clusters = corpus.index_keys(unit) if unit else levels[0].indices
    offset = pl.col("order") - pl.col("order").min()
    frame = pl.DataFrame({"order": order if order_name else _rank_rows(clusters), "unit": clusters})
    position = frame.fill_nan(None).select((offset / offset.max()).over("unit")).to_series()
    emit_warning(
        f"'position' runs from 0 to 1 through each {unit or levels[0].name!r}, in the order of "
        f"{repr(order_name) if order_name else 'the rows'}."
    )
    return Outcome(POSITION, np.where(usable & (clusters >= 0), position.to_numpy(), np.nan))


def _rank_rows(clusters: Indices) -> Indices:
    """Return consecutive numbers for the rows of each cluster, even if clusters interleave."""
    return np.argsort(np.argsort(clusters, stable=True))


def _find_within_level(
    levels: Sequence[ClusterLevel], columns: Sequence[Outcome], is_used: Mask
) -> ClusterLevel | None:
    """Return the innermost level within whose clusters the outcome or the moderator varies."""
    for level in levels if is_used.any() else ():
        clusters = level.indices[is_used]
        if any(varies_within(column.values[is_used], clusters) for column in columns):
            return level
        for column in columns:
            if not is_constant_within(column.values[is_used], clusters):
                emit_warning(
                    f"{column.name!r} varies within only a few values of {level.name!r}, so its "
                    "effect is estimated between them. Check those rows for errors."
                )
    return None


def _assign_baseline(
    baseline: str | None, outcomes: Sequence[Outcome], moderator: Outcome | None
) -> dict[str, int]:
    """Return the index of the reference class in each column that has the class `baseline`."""
    if baseline is None:
        return {}
    columns = [column for column in [*outcomes, moderator] if column and column.classes]
    if not columns:
        raise InputError(
            f"{outcomes[0].name!r} is read as numbers, so it has no baseline group. "
            "If its values are codes for groups, set the kind to classes."
        )
    indices = {
        column.name: index
        for column in columns
        for index, label in enumerate(column.classes)
        if str(label).casefold() == str(baseline).strip().casefold()
    }
    if not indices:
        suggestion = format_suggestion(str(baseline), list(map(str, columns[0].classes)))
        raise InputError(f"{columns[0].name!r} has no group {baseline!r}. {suggestion}")
    return indices


def _build_terms(column: Outcome, baseline_index: int | None) -> list[Term]:
    values, labels = column.values, [str(label) for label in column.classes]
    if not labels:
        return [Term(values)]
    if baseline_index is None and len(labels) > 2:
        return [
            Term(np.where(column.known, values == index, np.nan), label, ALL_OTHERS)
            for index, label in enumerate(labels)
        ]
    base = baseline_index or 0
    return [
        Term(np.select([values == index, values == base], [1, 0], np.nan), label, labels[base])
        for index, label in enumerate(labels)
        if index != base
    ]


def _add_contrasts(design: Design, is_used: Mask, baselines: dict[str, int]) -> Design:
    outcome, moderator = design.outcome, design.moderator
    terms = _build_terms(outcome, baselines.get(outcome.name))
    moderators = _build_terms(moderator, baselines.get(moderator.name)) if moderator else [None]
    contrasts, skipped_labels = [], []
    for term, moderator_term in product(terms, moderators):
        is_missing = np.isnan(term.values + (moderator_term.values if moderator_term else 0))
        contrast = Contrast(np.flatnonzero(is_used & ~is_missing), term, moderator_term)
        try:
            if len(contrast.rows) < 3 or (
                moderator_term and np.ptp(moderator_term.values[contrast.rows]) == 0
            ):
                raise NotEstimableError
            model = design.build_model(contrast, contrast.rows)
            fit_slopes(model, np.empty((len(contrast.rows), 0)))
            contrasts.append(contrast)
        except NotEstimableError:
            skipped_labels.append(repr(term.group or (moderator_term and moderator_term.group)))
    reason = f"too few values of {design.levels[-1].name!r}" if design.levels else "too few texts"
    if design.covariates or design.adjust_length or moderator:
        reason += ", or the covariates determine it"
    if not contrasts:
        raise InputError(
            f"Cannot test {outcome.name!r}: it rests on {reason}. Add rows, or simplify the "
            "comparison."
        )
    if skipped_labels:
        emit_warning(
            f"Did not test {format_names(skipped_labels)} for {outcome.name!r}: it rests on "
            f"{reason}."
        )
    return replace(design, contrasts=tuple(contrasts))
