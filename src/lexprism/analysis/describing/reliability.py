"""The split-half reliability of scores, over the sentences of each text."""

from itertools import batched, islice

import numpy as np

from lexprism.analysis.outcomes import Floats, Indices
from lexprism.analysis.plot_data import compute_correlations
from lexprism.analysis.prevalence import find_record_scorer
from lexprism.errors import collect_warnings, emit_warning
from lexprism.progress import track_progress
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scorer import Scorer
from lexprism.text.segments import split_text

MIN_TEXT_COUNT = 10
MAX_ENCODED_COUNT = 300
MAX_COUNTED_COUNT = 5_000
_MAX_SEARCHED_COUNT = 20_000
_BATCH_SIZE = 100


def compute_split_half(scored: ScoredCorpus, rows: Indices) -> tuple[Floats, Indices]:
    """Return each category's reliability, and the number of texts that it is estimated from.

    The odd and the even sentences of a random sample of `rows` are scored separately. Their
    correlation r gives 2r / (1 + r) (Spearman and Brown), or 0 if r is negative. Where it cannot
    be estimated, the reliability is NaN and a warning gives the cause.
    """
    reliability = np.full(len(scored.categories), np.nan)
    text_counts = np.zeros(len(reliability), np.int64)
    if scored.corpus.roles.text is None:
        emit_warning("Reliability needs the texts, and this table has only scores.")
        return reliability, text_counts
    for record in scored.records:
        match = find_record_scorer(scored, record, verify=True)
        if match is None:
            emit_warning(
                "Reliability needs the scorer, which cannot be recreated from this table. Pass the "
                "--lexicon, --method and --model that made the scores."
            )
            continue
        scorer, names = match
        max_count = MAX_ENCODED_COUNT if scorer.uses_embeddings else MAX_COUNTED_COUNT
        if len(halves := _sample_halves(scored, rows, max_count)) < MIN_TEXT_COUNT:
            emit_warning(
                f"Reliability needs {MIN_TEXT_COUNT} texts of two or more sentences, but there "
                f"are {len(halves)}."
            )
            break
        correlations = np.maximum(_correlate_halves(scorer, halves), 0)
        for name, correlation in zip(names, correlations, strict=True):
            if name in scored.categories:
                index = scored.categories.index(name)
                reliability[index] = 2 * correlation / (1 + correlation)
                text_counts[index] = len(halves)
    return reliability, text_counts


def _sample_halves(scored: ScoredCorpus, rows: Indices, max_count: int) -> list[tuple[str, str]]:
    shuffled = np.random.default_rng(0).permutation(rows)[:_MAX_SEARCHED_COUNT]
    texts = (split_text(scored.corpus.texts[row] or "", "sentence") for row in shuffled.tolist())
    # A blank line preserves the boundary after a sentence without final punctuation.
    halves = (("\n\n".join(s[::2]), "\n\n".join(s[1::2])) for s in texts if len(s) > 1)
    return list(islice(halves, max_count))


def _correlate_halves(scorer: Scorer, halves: list[tuple[str, str]]) -> Floats:
    blocks = []
    with track_progress("Scoring halves of texts", len(halves)) as advance, collect_warnings():
        for batch in batched(halves, _BATCH_SIZE, strict=False):
            scores = scorer.score_batch([half for pair in batch for half in pair])[1]
            blocks.append(np.hstack([scores[::2], scores[1::2]]))
            advance(len(batch))
    return np.diagonal(compute_correlations(np.vstack(blocks)), len(scorer.categories))
