"""Selecting the texts that illustrate each finding of a comparison."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from lexprism.analysis.browsing import find_top_rows
from lexprism.analysis.comparing.design import Contrast, Design
from lexprism.analysis.dates import format_date
from lexprism.scoring.scored_corpus import ScoredCorpus

_MAX_EXPLAINED_CHARACTERS = 5_000
_EXCERPT_WORDS = 60
_EXCERPT_CHARACTERS = 360  # of a text that is not explained


def find_examples(
    scored: ScoredCorpus,
    design: Design,
    contrast: Contrast,
    category: str,
    *,
    is_positive: bool,
    max_count: int,
    explain: bool,
) -> list[dict[str, object]]:
    """Return the highest-scoring texts on the higher-scoring side, one per cluster.

    Args:
        scored: The texts and scores.
        design: The design of `contrast`.
        contrast: The tested coefficient.
        category: The category of the finding.
        is_positive: The sign of the effect.
        max_count: The maximum number of texts.
        explain: Whether to attribute each score to words, which runs the encoder.
    """
    side = np.ones(len(contrast.rows))
    for term in filter(None, [contrast.term, contrast.moderator]):
        side *= term.values[contrast.rows] - term.values[contrast.rows].mean()
    rows = contrast.rows[side > 0 if is_positive else side < 0]
    scores = np.full(len(scored), np.nan, np.float32)
    scores[rows] = scored.get_scores(category)[rows]
    if scored.get_scale(category).counts_words and (scores > 0).any():
        scores[scores <= 0] = np.nan  # a text without a match illustrates nothing
    clusters = design.levels[0].indices if design.levels else None
    return [
        {
            "row": int(scored.corpus.row_numbers[row]),
            "outcome": _format_outcome(design, row),
            "score": float(scores[row]),
            **_build_excerpt(scored, row, category, explain),
        }
        for row in find_top_rows(scored, scores, max_count, clusters)
    ]


def _format_outcome(design: Design, row: int) -> str:
    outcome, value = design.outcome, design.outcome.values[row]
    if outcome.classes:
        return str(outcome.classes[int(value)])
    return format_date(value) if outcome.is_date else f"{value:g}"


def _build_excerpt(
    scored: ScoredCorpus, row: int, category: str, explain: bool
) -> dict[str, str | Sequence[object]]:
    """Return the span with the largest contribution to the score, or the start of the text."""
    text = scored.corpus.texts[row] or ""
    scorer = scored.get_scorer(category) if explain else None
    if scorer is None or category not in scorer.categories or len(text) > _MAX_EXPLAINED_CHARACTERS:
        excerpt = text if len(text) <= _EXCERPT_CHARACTERS else f"{text[:_EXCERPT_CHARACTERS]}…"
        return {"text": excerpt, "words": [], "contributions": []}
    explanation = scorer.explain(text, categories=[category])
    words = explanation.words
    contributions = list(map(float, explanation.categories[0].contributions))
    sums = [0.0, *accumulate(contributions)]
    starts = range(max(len(words) - _EXCERPT_WORDS, 0) + 1)
    first = max(starts, key=lambda i: sums[min(i + _EXCERPT_WORDS, len(words))] - sums[i])
    last = first + _EXCERPT_WORDS
    start, prefix = (words[first].start, "…") if first else (0, "")
    end, suffix = (words[last - 1].end, "…") if last < len(words) else (len(text), "")
    offset = len(prefix) - start
    return {
        "text": f"{prefix}{text[start:end]}{suffix}",
        "words": [{"start": w.start + offset, "end": w.end + offset} for w in words[first:last]],
        "contributions": contributions[first:last],
    }
