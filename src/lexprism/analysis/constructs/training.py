"""Fitting categories to labels, starting from their definitions."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Unpack

import numpy as np
import polars as pl

from lexprism.analysis.constructs.digests import Digests, encode_digests, get_training_digests
from lexprism.analysis.constructs.labeled_data import (
    convert_to_scorer,
    embed_rows,
    open_labeled_table,
    read_labeled_data,
)
from lexprism.analysis.constructs.labels import LabelColumns, LabelSource
from lexprism.analysis.constructs.measures import (
    FOLD_COUNT,
    Floats,
    LabeledSample,
    estimate_agreement,
    estimate_difference,
)
from lexprism.analysis.constructs.ridge import RidgeFit, fit_ridge
from lexprism.analysis.constructs.validation_results import (
    MEASURE_LABELS,
    format_estimate,
    format_p,
)
from lexprism.analysis.workbench.results import Row, Section, TabularResult
from lexprism.corpus import CorpusOptions
from lexprism.encoders import Embeddings, Vectors
from lexprism.errors import InputError, emit_warning, format_names
from lexprism.progress import track_progress
from lexprism.scoring import Scorer
from lexprism.scoring.background import load_background_texts, load_background_vectors
from lexprism.scoring.corrections import Correction
from lexprism.scoring.reference import sample_reference
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import DataSource, restore_scorer
from lexprism.scoring.settings import LexiconSource

MIN_LABELS = 10
MIN_CLASS_SIZE = 3
_MAX_REFERENCE_TEXTS = 5000


@dataclass(frozen=True)
class TrainingAgreement:
    """One category's AUC or r on `n` texts, `before` training and cross-validated `after` it.

    `gain` is their paired difference. Intervals are 95%.
    """

    category: str
    measure: str
    n: int
    before: float | None
    before_low: float | None
    before_high: float | None
    after: float | None
    after_low: float | None
    after_high: float | None
    gain: float | None
    gain_low: float | None
    gain_high: float | None
    p: float | None


@dataclass(frozen=True, repr=False)
class Training(TabularResult):
    """A trained scorer and its cross-validated agreement.

    Args:
        rows: The agreement of each trained category.
        cluster: The column by which the folds are split, if any.
        scorer: The scorer. Its categories without labels are unchanged.
    """

    rows: tuple[TrainingAgreement, ...]
    cluster: str | None
    scorer: Scorer = field(compare=False)

    def __repr__(self) -> str:
        return f"<Training: {format_names([row.category for row in self.rows])}>"

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each trained category."""
        frame = pl.DataFrame(list(map(asdict, self.rows)), infer_schema_length=None)
        return frame.with_columns(pl.col(pl.Null).cast(pl.Float64))

    def to_dict(self) -> dict[str, object]:
        """Return the agreement and the scorer's description as JSON values."""
        rows = list(map(asdict, self.rows))
        return {"rows": rows, "cluster": self.cluster, "scorer": self.scorer.describe()}

    def to_sections(self) -> list[Section]:
        """Return the agreement before and after training as one table."""
        rows: list[Row] = [
            {
                "category": row.category,
                "n": row.n,
                "measure": MEASURE_LABELS[row.measure],
                "before": format_estimate(row.before, row.before_low, row.before_high),
                "after": format_estimate(row.after, row.after_low, row.after_high),
                "gain": format_estimate(row.gain, row.gain_low, row.gain_high),
                "p": format_p(row.p),
            }
            for row in self.rows
        ]
        folds = f"{FOLD_COUNT} folds" + (f" by {self.cluster!r}" if self.cluster else "")
        note = f"With 95% intervals. The agreement after training is cross-validated in {folds}."
        return [Section("Agreement with the labels", rows, note)]


def train(
    data: DataSource,
    scorer: Scorer | LexiconSource | None = None,
    *,
    columns: LabelColumns | None = None,
    labels: LabelSource | None = None,
    cluster: str | None = None,
    independent: bool = False,
    seed: int = 0,
    **options: Unpack[CorpusOptions],
) -> Training:
    """Fit each labelled category by ridge regression that shrinks toward its definition.

    Args:
        data: The labelled texts. A scored corpus with retained embeddings is not encoded again.
        scorer: A `Scorer` or a lexicon; by default, the one that scored `data`, or Empath.
        columns: By category, the column of its labels, or a list with a column for each coder.
            By default, the columns that are named after categories. A blank is not labelled.
        labels: A column that names each text's categories, or `{category: {row index: label}}`.
        cluster: The column that identifies each text's writer; by default, it is detected.
        independent: Whether every text has a different writer.
        seed: The random seed of the folds. The trained scorer does not depend on it.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> texts = [f"We {verb} for {n} hours." for n in range(2, 10) for verb in ("hiked", "read")]
    >>> scorer = Scorer({"outdoors": ["nature", "walk"]}, model="all-MiniLM-L6-v2")
    >>> training = train({"text": texts, "outdoors": [1, 0] * 8}, scorer)
    >>> training.rows[0].after
    1.0
    """
    base = None if scorer is None else convert_to_scorer(scorer)
    opened = open_labeled_table(data, base, columns, labels, cluster, options)
    if base is None:
        base = convert_to_scorer(
            restore_scorer(opened) if isinstance(opened, ScoredCorpus) else "empath"
        )
    if not base.uses_embeddings:
        raise InputError(f"The method {base.method!r} counts words, and cannot be trained.")
    labeled = read_labeled_data(opened, base.categories, columns, labels, cluster, independent)
    _select_trainable({name: own.values for name, own in labeled.labels.items()})  # before encoding
    embeddings, scores = embed_rows(opened, base, labeled.indices)
    has_scores = ~np.isnan(embeddings[:, 0])
    values = {n: np.where(has_scores, own.values, np.nan) for n, own in labeled.labels.items()}
    names = _select_trainable(values, should_warn=True)
    is_unit_length = np.allclose(np.linalg.norm(embeddings[has_scores], axis=1), 1, atol=1e-3)
    scale_embeddings, scale_scores = _embed_scale_texts(base, is_unit_length)

    corrections, rows = {}, []
    with track_progress("Training categories", len(names)) as advance:
        for name in names:
            is_used, column = ~np.isnan(values[name]), base.categories.index(name)
            sample, digests = labeled.get_sample(name)[is_used], labeled.digests[is_used]
            before = scores[is_used, column].astype(np.float64)
            after = _cross_validate(before, embeddings[is_used], sample, digests, seed)
            earlier_digests = get_training_digests(base, name)
            is_new = ~np.isin(digests, earlier_digests)
            rows.append(_compare_scores(name, before[is_new], after[is_new], sample[is_new]))
            corrections[name] = _rescale_fit(
                fit_ridge(before, embeddings[is_used], sample.labels),
                scale_scores[:, column].astype(np.float64),
                scale_embeddings,
                encode_digests(np.concatenate([earlier_digests, digests])),
            )
            advance(1)
    return Training(tuple(rows), labeled.cluster_column, base.with_corrections(corrections))


def _select_trainable(values: Mapping[str, Floats], should_warn: bool = False) -> list[str]:
    """Return the categories that have enough labels, and enough outside the most frequent one."""
    problems = {}
    for name, own in values.items():
        counts = np.unique(own[~np.isnan(own)], return_counts=True)[1]
        if counts.sum() < MIN_LABELS:
            problems[name] = f"{name!r} has {counts.sum()} labels, and training needs {MIN_LABELS}"
        elif (minority_count := counts.sum() - counts.max()) < MIN_CLASS_SIZE:
            problems[name] = (
                f"{name!r} has the same label on all but {minority_count} texts, and training "
                f"needs {MIN_CLASS_SIZE} with the category and {MIN_CLASS_SIZE} without"
            )
    if len(problems) == len(values):
        raise InputError(
            f"{next(iter(problems.values()))}. Label more texts; for a rare category, draw them "
            "with `lexprism sample --design stratified`."
        )
    if problems and should_warn:
        emit_warning(f"Left {format_names(problems)} untrained: {next(iter(problems.values()))}.")
    return [name for name in values if name not in problems]


def _embed_scale_texts(scorer: Scorer, is_unit_length: bool) -> tuple[Vectors, Vectors]:
    """Return the normalized embeddings and scores of the reference corpus or the background."""
    reference, texts = scorer.settings.reference, list(load_background_texts())
    if reference is not None:
        texts = sample_reference(reference, _MAX_REFERENCE_TEXTS)
    if reference is None and is_unit_length:  # the cache holds unit vectors only
        vectors = load_background_vectors(scorer.embedder)
    else:
        vectors = scorer.embedder.embed_with_progress(texts, "Embedding the reference texts")
    embeddings = Embeddings(vectors, *np.ones((2, len(texts)), np.int64))
    return scorer.normalize_embeddings(embeddings), scorer.score_batch(texts, embeddings)[1]


def _rescale_fit(fit: RidgeFit, scores: Floats, embeddings: Vectors, digests: str) -> Correction:
    """Return the correction whose results have the mean and deviation of `scores`."""
    predictions = fit.predict(scores, embeddings)
    ratio = float(scores.std() / predictions.std()) if np.ptp(scores) else 1.0
    offset = float(scores.mean() - ratio * predictions.mean())
    return Correction(ratio * fit.factor, (ratio * fit.vector).astype(np.float32), offset, digests)


def _cross_validate(
    scores: Floats, embeddings: Vectors, sample: LabeledSample, digests: Digests, seed: int
) -> Floats:
    """Return each text's prediction from a fit without its cluster and without copies of it."""
    folds, predictions = sample.assign_folds(seed), np.empty(len(scores))
    for fold in np.unique(folds):
        is_test = folds == fold
        rows = ~np.isin(digests, digests[is_test])
        values = fit_ridge(scores[rows], embeddings[rows], sample.labels[rows]).predict(
            scores, embeddings
        )
        # Standardizing on all texts uses no labels, and makes the folds' predictions comparable.
        predictions[is_test] = (values[is_test] - values.mean()) / (values.std() or 1)
    return predictions


def _compare_scores(
    name: str, before: Floats, after: Floats, sample: LabeledSample
) -> TrainingAgreement:
    if len(before) < MIN_LABELS / 2:
        raise InputError(
            f"{name!r} was already trained on these texts, or is defined by them. Train the "
            "original lexicon on all labels, or add labelled texts."
        )
    gain, p = estimate_difference(after, before, sample)
    agreements = (*estimate_agreement(before, sample), *estimate_agreement(after, sample))
    return TrainingAgreement(name, sample.measure, len(before), *agreements, *gain, p)
