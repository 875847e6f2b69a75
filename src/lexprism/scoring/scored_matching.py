"""Deciding whether a scorer gives the scores that a table stores."""

from dataclasses import replace

import numpy as np

from lexprism.errors import InputError, LexprismError, emit_warning
from lexprism.lexicon.builtin import LEXICONS
from lexprism.scoring.batches import ScorerSet
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_metadata import compute_score_fingerprint
from lexprism.scoring.scorer import Scorer

_VERIFIED_ROW_COUNT = 16
_SCORE_TOLERANCE = 0.05  # of the scores' spread; covers precision="fast" across processors


def restore_scorer(scored: ScoredCorpus) -> Scorer:
    """Return the scorer that gives these scores, for a caller that must score further texts.

    It is the scorer in memory, or one recreated from a loaded table and verified against it.
    """
    if scorer := scored.get_scorer():
        is_complete = scorer.categories == scored.categories
        return scorer if is_complete else scorer.replace(categories=scored.categories)
    if len(scored.records) > 1:
        raise InputError("This operation takes the scores of one lexicon. Pass one --lexicon.")
    (record,) = scored.records
    candidates = [record.arguments] if record.arguments else []
    if record.fingerprint is None and scored.corpus.roles.text:
        candidates = [{"lexicon": name} for name in LEXICONS]
    for arguments in candidates:
        try:
            scorer = Scorer(**arguments)  # type: ignore[arg-type]
            if scorer.categories != scored.categories:
                scorer = scorer.replace(categories=scored.categories)
            if match_stored_scores(scored, ScorerSet.build(scorer)) is not None:
                return scorer
        except LexprismError:
            continue
    raise InputError(
        "Cannot recreate the scorer of the stored scores. Pass the --lexicon, --method and "
        "--model that made them."
    )


def match_stored_scores(scored: ScoredCorpus, scorers: ScorerSet) -> ScoredCorpus | None:
    """Return the stored scores if `scorers` would give them, or None if texts must be scored."""
    has_texts = scored.corpus.roles.text is not None
    has_categories = set(scorers.categories) <= set(scored.categories)
    fingerprints = {record.fingerprint for record in scored.records} - {None}
    if has_categories and scorers.by == "document":
        selected = scored.select(scorers.categories)
        is_ordered = selected.categories == scorers.categories
        if fingerprints:
            is_match = all(_has_fingerprint(s, fingerprints) for s in scorers.scorers)
        elif has_texts:
            is_match = _verify_sample(selected, scorers)
        else:
            emit_warning(
                "The table has no texts and does not record its scorer, so its stored scores are "
                "used without checking them against the scoring options."
            )
            return selected
        if is_match and (is_ordered or not has_texts):
            records = selected.stored_records if fingerprints else ()
            return replace(selected, scorer_set=scorers, stored_records=records)
    if has_texts:
        return None
    raise InputError(
        "The table's stored scores were made with other scoring options, and it has no texts to "
        "score again. Omit the scoring options, or pass the file that was scored."
    )


def _has_fingerprint(scorer: Scorer, fingerprints: set[str | None]) -> bool:
    return (
        compute_score_fingerprint(scorer) in fingerprints
        or compute_score_fingerprint(scorer.replace(categories=None, exclude=None)) in fingerprints
    )


def _verify_sample(scored: ScoredCorpus, scorers: ScorerSet) -> bool:
    """Return whether scoring a few rows reproduces their stored scores."""
    if not all(scorer.uses_embeddings for scorer in scorers.scorers):
        return False  # a sample misses a change to a rare term, and counting all rows is fast
    batch = next(scored.corpus.iter_batches(), scored.corpus.empty_batch)
    is_scored = batch.rows[scored.corpus.roles.scores[0]].is_not_null()
    batch = batch.filter(is_scored & ~batch.is_missing)
    indices = np.unique(np.linspace(0, len(batch) - 1, _VERIFIED_ROW_COUNT, dtype=np.int64))
    if not len(batch):
        return False
    columns = dict(zip(scored.categories, scored.corpus.roles.scores, strict=True))
    stored = np.column_stack([batch.rows[columns[c]].gather(indices) for c in scorers.categories])
    actual = scorers.score_texts(batch.texts.gather(indices).to_list()).scores
    errors = np.abs(actual - stored).mean(axis=0)
    return bool((errors <= _SCORE_TOLERANCE * actual.std(axis=0) + 1e-4).all())
