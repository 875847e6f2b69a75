"""How many texts express each category, by their scores and by the category's terms."""

from dataclasses import dataclass
from itertools import batched

import numpy as np
from numpy.typing import NDArray

from lexprism.analysis.outcomes import Floats, Indices, Mask
from lexprism.errors import LexprismError, collect_warnings, emit_warning
from lexprism.lexicon.builtin import LEXICONS
from lexprism.progress import track_progress
from lexprism.scoring.scale import STANDARD_SCALE
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_metadata import ScorerRecord, compute_score_fingerprint
from lexprism.scoring.scorer import Scorer

_BATCH_SIZE = 4096


@dataclass(frozen=True, eq=False)
class Presence:
    """The evidence that each text expresses each category.

    Args:
        scores: The scores (rows, categories).
        thresholds: The score above which a text expresses the category, or NaN if undefined.
        counted: The scores by word counting (rows, categories), or None if none is available.
            A category that cannot be counted has NaN.
        is_counted: The mask of categories whose scores are shares of words.
    """

    scores: NDArray[np.float32]
    thresholds: Floats
    counted: NDArray[np.float32] | None
    is_counted: Mask

    def compute_prevalence(self, rows: Indices) -> Floats:
        """Return the share of `rows` above the threshold or, without a threshold, with a term."""
        by_score = _compute_share(self.scores[rows], self.thresholds)
        if self.counted is None or not np.isnan(self.thresholds).any():
            return by_score
        by_terms = _compute_share(self.counted[rows], np.zeros_like(self.thresholds))
        return np.where(np.isnan(self.thresholds), by_terms, by_score)

    def build_indicators(self, columns: Indices) -> NDArray[np.float32]:
        """Return 1 where a text passes the threshold or contains a term (rows, columns).

        A cell is NaN if it has no score, or if the category has neither a threshold nor terms.
        """
        scores, thresholds = self.scores[:, columns], self.thresholds[columns]
        counted = np.full_like(scores, np.nan) if self.counted is None else self.counted[:, columns]
        is_unknown = np.isnan(scores) | (np.isnan(thresholds) & np.isnan(counted))
        is_present = (scores > thresholds) | (counted > 0)
        return np.where(is_unknown, np.nan, is_present).astype(np.float32)


def build_presence(scored: ScoredCorpus) -> Presence:
    """Read each category's threshold from its scale, and count its terms if that is possible."""
    scores, thresholds = scored.scores, np.full(len(scored.categories), np.nan)
    is_counted, counted = np.zeros(len(thresholds), bool), None
    for record in scored.records:
        columns = [scored.categories.index(name) for name in record.categories]
        scale = scored.get_scale(record.categories[0])
        if scale.presence_threshold is not None:
            thresholds[columns], is_counted[columns] = scale.presence_threshold, scale.counts_words
        elif record.description is None:
            thresholds[columns] = _infer_thresholds(scores[:, columns])
            is_counted[columns] = thresholds[columns] == 0
        if scored.corpus.roles.text and (counter := _build_counter(scored, record)):
            counted = np.full_like(scores, np.nan) if counted is None else counted
            _count_terms(scored, *counter, counted)
    return Presence(scores, thresholds, counted, is_counted)


def find_record_scorer(
    scored: ScoredCorpus, record: ScorerRecord, verify: bool = False
) -> tuple[Scorer, list[str]] | None:
    """Return the scorer of `record` and its categories' names in `scored`, if it is available.

    A recreated scorer must have the recorded fingerprint. That check may load the model, so for a
    built-in lexicon it is made only with `verify`.
    """
    if scorer := scored.get_scorer(record.categories[0]):
        assert scored.scorer_set is not None
        index = scored.scorer_set.scorers.index(scorer)
        return scorer, list(scored.scorer_set.categories_by_scorer[index])
    if not record.arguments:
        return None
    try:
        scorer = Scorer(**record.arguments)  # type: ignore[arg-type]
        is_trusted = not verify and record.arguments["lexicon"] in LEXICONS
        if not is_trusted and compute_score_fingerprint(scorer) != record.fingerprint:
            return None
        prefixed = {f"{scorer.lexicon.name}_{name}": name for name in scorer.categories}
        names = {prefixed[name]: name for name in record.categories if name in prefixed}
        return scorer, [names.get(name, name) for name in scorer.categories]
    except LexprismError:  # the lexicon file or the model is no longer there
        return None


def _infer_thresholds(scores: NDArray[np.float32]) -> Floats:
    """Return the thresholds of scores whose table does not record their scale, from their range."""
    lowest, highest = np.fmin.reduce(scores, axis=0), np.fmax.reduce(scores, axis=0)
    # Counts have exact zeros and cosines never exceed 1, which leaves the standard scale.
    is_standard = (lowest < 0) & (highest > 1).any() & ((scores == 0).mean(axis=0) < 0.01)
    if is_standard.any():
        emit_warning(
            f"The table does not record its scale. Prevalence assumes {STANDARD_SCALE.unit}; "
            "store the scores as Parquet to record it."
        )
    return np.select(
        [is_standard, lowest == 0], [STANDARD_SCALE.presence_threshold or 0, 0], np.nan
    )


def _build_counter(scored: ScoredCorpus, record: ScorerRecord) -> tuple[Scorer, list[str]] | None:
    """Return a scorer that counts the terms of `record`, unless its scores are those counts."""
    uses_vectors = any((record.description or {}).get(key) for key in ("model", "vectors"))
    if scored.get_scale(record.categories[0]).counts_words and not uses_vectors:
        return None
    if not (match := find_record_scorer(scored, record)):
        return None
    scorer, names = match
    try:
        counter = Scorer(scorer.lexicon, method="count")
        with collect_warnings():
            counter.prepare()
    except LexprismError:  # no category has terms
        return None
    return counter, names


def _count_terms(
    scored: ScoredCorpus, counter: Scorer, names: list[str], counted: NDArray[np.float32]
) -> None:
    sources = [index for index, name in enumerate(names) if name in scored.categories]
    targets = [scored.categories.index(names[index]) for index in sources]
    with track_progress("Counting terms", len(counted)) as advance, collect_warnings():
        for index, texts in enumerate(batched(scored.corpus.texts, _BATCH_SIZE, strict=False)):
            rows = slice(index * _BATCH_SIZE, (index + 1) * _BATCH_SIZE)
            counted[rows, targets] = counter.score_batch(texts)[1][:, sources]
            advance(len(texts))


def _compute_share(scores: NDArray[np.float32], thresholds: Floats) -> Floats:
    valid_counts = (~np.isnan(scores)).sum(axis=0)
    shares = (scores > thresholds.astype(np.float32)).sum(axis=0) / np.maximum(valid_counts, 1)
    return np.where(np.isnan(thresholds) | (valid_counts == 0), np.nan, shares)
