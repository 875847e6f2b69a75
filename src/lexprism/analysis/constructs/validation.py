"""Validating scores against a sample that the researcher has labelled."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Unpack

import numpy as np

from lexprism.analysis.constructs import measures
from lexprism.analysis.constructs.digests import find_training_texts
from lexprism.analysis.constructs.labeled_data import (
    Data,
    LabeledData,
    convert_to_scorer,
    open_labeled_table,
    read_labeled_data,
    select_rows,
)
from lexprism.analysis.constructs.labels import LabelColumns, LabelSource
from lexprism.analysis.constructs.measures import Floats, Mask
from lexprism.analysis.constructs.validation_results import (
    Agreement,
    CoderAgreement,
    Disagreement,
    Discrimination,
    Validation,
    VersionDifference,
)
from lexprism.corpus import CorpusOptions
from lexprism.corpus.opening import list_names
from lexprism.errors import InputError, emit_warning, format_names
from lexprism.scoring import Scorer
from lexprism.scoring.methods import METHODS, get_method_class
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import (
    DataSource,
    ensure_scored,
    get_corpus,
    restore_scorer,
)
from lexprism.scoring.settings import METHOD_OPTION_DEFAULTS, LexiconSource

_MIN_TEXT_COUNT = 4
_MIN_RELIABLE_COUNT = 10
_ERRORS_PER_DIRECTION = 3


def validate(
    sample: DataSource,
    scorer: Scorer | LexiconSource | None = None,
    *,
    columns: LabelColumns | None = None,
    labels: LabelSource | None = None,
    methods: str | Iterable[str] | None = None,
    against: Scorer | LexiconSource | None = None,
    cluster: str | None = None,
    independent: bool = False,
    **options: Unpack[CorpusOptions],
) -> Validation:
    """Measure each category's agreement with labels, on texts that it was not trained on.

    Args:
        sample: The labelled texts: a file, a data frame, a corpus or a scored corpus.
        scorer: A `Scorer` or a lexicon; by default, the stored scores or Empath.
        columns: By category, the column of its labels, or a list with a column for each coder.
            By default, the columns that are named after categories. A blank is not labelled.
        labels: A column that names each text's categories, or `{category: {row index: label}}`.
        methods: The scoring methods to compare; by default all, or only the stored scores.
        against: Another version of the scorer or lexicon, for a paired test.
        cluster: The column that identifies each text's writer; by default, it is detected.
        independent: Whether every text has a different writer.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> sample = {"text": ["Tea time", "A walk"] * 10, "drinks": [1, 0] * 10}
    >>> (row,) = validate(sample, {"drinks": ["tea"]}, methods="count").rows
    >>> row.measure, row.value, row.n
    ('auc', 1.0, 20)
    """
    base = None if scorer is None else convert_to_scorer(scorer)
    data = open_labeled_table(sample, base, columns, labels, cluster, options)
    scorers = _build_scorers(data, base, None if methods is None else list_names(methods))
    categories = [name for own in scorers for name in _list_categories(own or data)]
    labeled = read_labeled_data(
        data, list(dict.fromkeys(categories)), columns, labels, cluster, independent
    )
    _check_labels(labeled, dict.fromkeys(labeled.labels, np.ones(len(labeled.indices), bool)))

    rows = select_rows(data, labeled.indices)  # a sample is often a few rows of a large file
    versions = {_get_method_name(s): s for s in (ensure_scored(rows, own) for own in scorers)}
    main = next(iter(versions.values()))
    other = None if against is None else ensure_scored(rows, _convert_other(against, scorers[0]))
    masks = _find_held_out_rows(labeled, [*versions.values(), *([other] if other else [])])
    if other and not masks.keys() & set(other.categories) & set(main.categories):
        raise InputError(f"--against has none of the labelled categories: {format_names(masks)}.")
    agreements = [
        _measure_agreement(labeled, name, method, scores)
        for name, mask in masks.items()
        for method, scored in versions.items()
        if not np.isnan(scores := _get_scores(scored, name, mask)).all()
    ]
    if not agreements:
        raise InputError(f"No labelled text has a score for {format_names(masks)}.")
    main_scores = {
        name: scores
        for name, mask in masks.items()
        if not np.isnan(scores := _get_scores(main, name, mask)).all()
    }
    return Validation(
        tuple(agreements),
        tuple(r.description for s in versions.values() for r in s.records if r.description),
        labeled.cluster_column,
        tuple(filter(None, (_measure_coders(labeled, name) for name in masks))),
        tuple(e for name, s in main_scores.items() for e in _find_errors(labeled, name, s)),
        tuple(_measure_discrimination(labeled, name, s, main) for name, s in main_scores.items()),
        tuple(
            _compare_versions(labeled, name, scores, _get_scores(other, name, masks[name]))
            for name, scores in main_scores.items()
            if other and name in other.categories
        ),
    )


def _list_categories(source: Scorer | Data) -> tuple[str, ...]:
    return source.categories if isinstance(source, Scorer | ScoredCorpus) else ()


def _build_scorers(
    data: Data, base: Scorer | None, methods: list[str] | None
) -> list[Scorer | None]:
    """Return a scorer for each method, the main one first. None stands for the stored scores."""
    if methods == []:
        raise InputError(f"Name at least one method: {', '.join(METHODS)}.")
    if base is None and isinstance(data, ScoredCorpus):
        if methods is None:
            return [None]
        base = restore_scorer(data)
    base = base or Scorer()
    scorers: dict[str, Scorer] = {}
    for method in sorted(methods or METHODS, key=lambda name: name != base.method):
        supported = get_method_class(method).options
        defaults = {k: v for k, v in METHOD_OPTION_DEFAULTS.items() if k not in supported}
        scorer = base
        if method != base.method:
            scorer = base.replace(lexicon=base.whole_lexicon, method=method, **defaults)
        scorers.setdefault(scorer.method, scorer)  # a lexicon can fix its own method
    return list(scorers.values())


def _convert_other(against: Scorer | LexiconSource, main: Scorer | None) -> Scorer:
    """A lexicon is scored with the main scorer's settings, so that only the lexicon differs."""
    if isinstance(against, Scorer) or main is None:
        return convert_to_scorer(against)
    return main.replace(lexicon=against, categories=None, exclude=None)


def _get_method_name(scored: ScoredCorpus) -> str:
    methods = {str((record.description or {}).get("method", "stored")) for record in scored.records}
    return methods.pop() if len(methods) == 1 else "stored"


def _get_scores(scored: ScoredCorpus, category: str, mask: Mask) -> Floats:
    """Return the scores of `category`, with NaN outside `mask` or if it was not scored."""
    scores = scored.get_scores(category) if category in scored.categories else np.nan
    return np.where(mask, scores, np.nan).astype(np.float64)


def _check_labels(labeled: LabeledData, masks: Mapping[str, Mask]) -> dict[str, int]:
    """Return each usable category's number of texts outside its most frequent label."""
    minority_counts = {}
    for name, mask in masks.items():
        values = labeled.labels[name].values[mask]
        counts = np.unique(values[~np.isnan(values)], return_counts=True)[1]
        if len(counts) > 1 and counts.sum() >= _MIN_TEXT_COUNT:
            minority_counts[name] = int(counts.sum() - counts.max())
    if not minority_counts:
        raise InputError(
            f"The labels of {format_names(masks)} never vary, or cover under {_MIN_TEXT_COUNT} "
            "texts. Label more texts, with and without each category."
        )
    return minority_counts


def _find_held_out_rows(labeled: LabeledData, versions: Sequence[ScoredCorpus]) -> dict[str, Mask]:
    """Return each usable category's mask of labelled rows that no version was trained on."""
    masks, trained_counts = {}, {}
    for name, labels in labeled.labels.items():
        sources = [version for version in versions if name in version.categories]
        is_labeled = ~np.isnan(labels.values)
        masks[name] = is_labeled & ~find_training_texts(labeled.digests, sources, name)
        if count := int(is_labeled.sum() - masks[name].sum()):
            trained_counts[name] = count
    if trained_counts:
        problem = (
            f"{max(trained_counts.values()):,} of the labelled texts trained or define "
            f"{format_names(trained_counts)}"
        )
        if all(mask.sum() < _MIN_TEXT_COUNT for mask in masks.values()):
            raise InputError(
                f"{problem}, so they cannot validate it. Report the cross-validated agreement of "
                "`lexicon train`, or label a second sample (lexprism sample --labeled SHEET)."
            )
        emit_warning(f"{problem}, and are left out.")
    counts = _check_labels(labeled, masks)
    if unusable := [name for name in masks if name not in counts]:
        emit_warning(
            f"The labels of {format_names(unusable)} never vary, or cover under {_MIN_TEXT_COUNT} "
            "texts, and are left out."
        )
    if rare := [name for name, count in counts.items() if count < _MIN_RELIABLE_COUNT]:
        emit_warning(
            f"Under {_MIN_RELIABLE_COUNT} texts differ from the rest on {format_names(rare)}, so "
            "the estimates are imprecise."
        )
    return {name: masks[name] for name in counts}


def _measure_agreement(labeled: LabeledData, name: str, method: str, scores: Floats) -> Agreement:
    is_valid = ~np.isnan(scores)
    sample, scores = labeled.get_sample(name)[is_valid], scores[is_valid]
    return Agreement(
        name,
        ", ".join(labeled.labels[name].columns),
        method,
        sample.measure,
        *measures.estimate_agreement(scores, sample),
        len(scores),
        *measures.estimate_threshold(scores, sample),
    )


def _measure_coders(labeled: LabeledData, name: str) -> CoderAgreement | None:
    codings = labeled.labels[name].codings
    is_repeated = (~np.isnan(codings)).sum(axis=1) > 1
    if is_repeated.sum() < _MIN_TEXT_COUNT:
        return None
    alpha = measures.estimate_krippendorff_alpha(
        codings[is_repeated], labeled.clusters[is_repeated]
    )
    return CoderAgreement(name, *alpha, int(is_repeated.sum()))


def _find_errors(labeled: LabeledData, name: str, scores: Floats) -> list[Disagreement]:
    """Return the texts that score highest despite a low label, and lowest despite a high one."""
    positions = np.flatnonzero(~np.isnan(scores))
    labels, row_numbers = labeled.labels[name].values, get_corpus(labeled.data).row_numbers
    score_z, label_z = (
        (v - v.mean()) / (v.std() or 1) for v in (scores[positions], labels[positions])
    )
    selected = []
    for sign in (1, -1):
        order = np.argsort(sign * (label_z - score_z), kind="stable")
        # An error outranks some text of the opposite label, or ties with one.
        bound = (sign * score_z)[sign * label_z > 0].min(initial=np.inf)
        is_error = (sign * label_z < 0) & (sign * score_z >= bound)
        selected += positions[order[is_error[order]]][:_ERRORS_PER_DIRECTION].tolist()
    return [
        Disagreement(
            name,
            int(labeled.indices[i]),
            int(row_numbers[labeled.indices[i]]),
            float(labels[i]),
            float(scores[i]),
            labeled.texts[i],
        )
        for i in selected
    ]


def _measure_discrimination(
    labeled: LabeledData, name: str, scores: Floats, scored: ScoredCorpus
) -> Discrimination:
    def correlate(values: np.ndarray) -> float | None:
        return measures.compute_correlation(scores, values.astype(np.float64), labeled.weights)

    def find_strongest(
        columns: Iterable[tuple[str, np.ndarray]],
    ) -> tuple[str | None, float | None]:
        pairs = [(other, correlate(values)) for other, values in columns if other != name]
        defined = [(other, r) for other, r in pairs if r is not None]
        return max(defined, key=lambda pair: abs(pair[1])) if defined else (None, None)

    return Discrimination(
        name,
        correlate(labeled.labels[name].values),
        *find_strongest((other, own.values) for other, own in labeled.labels.items()),
        *find_strongest(zip(scored.categories, scored.scores.T, strict=True)),
        correlate(np.log1p(scored.corpus.word_counts)),
    )


def _compare_versions(
    labeled: LabeledData, name: str, scores: Floats, other_scores: Floats
) -> VersionDifference:
    is_valid = ~np.isnan(scores + other_scores)
    sample = labeled.get_sample(name)[is_valid]
    difference, p = measures.estimate_difference(scores[is_valid], other_scores[is_valid], sample)
    other_value = measures.estimate_agreement(other_scores[is_valid], sample).value
    return VersionDifference(name, sample.measure, other_value, *difference, p, int(is_valid.sum()))
