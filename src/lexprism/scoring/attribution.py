"""Each word's contribution to a score that is computed from an embedding.

A contribution starts as the score that its passage loses when the word is deleted. Words overlap
in meaning, so the losses seldom sum to the score. A deficit goes mostly to the words that also
score in isolation, and an excess is removed in proportion.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.windows import compute_window_bounds

_MAX_PASSAGE_WORDS = 40  # deleting each word in turn is quadratic in a passage's length

type ScoreFunction = Callable[[Sequence[str]], Vectors]


def attribute_to_words(
    score_texts: ScoreFunction, text: str, word_spans: Sequence[tuple[int, int]]
) -> NDArray[np.float64]:
    """Return contributions (words, categories) that sum to `score_texts([text])`."""
    words = [text[start:end] for start, end in word_spans]
    total, *isolated_scores = score_texts([text, *words]).astype(np.float64)
    if not words:
        return np.zeros((0, len(total)))
    losses = _compute_deletion_losses(score_texts, text, word_spans)
    remainder = total - losses.sum(axis=0)
    aligned_losses, aligned_scores = np.maximum(
        np.sign(total) * np.array([losses, isolated_scores]), 0
    )
    shares = np.where(remainder * total > 0, aligned_losses**2 + aligned_scores**2, aligned_losses)
    shares += 1e-12
    return np.asarray(losses + remainder * shares / shares.sum(axis=0))


def _compute_deletion_losses(
    score_texts: ScoreFunction, text: str, word_spans: Sequence[tuple[int, int]]
) -> NDArray[np.float64]:
    starts = [start for start, _ in word_spans]
    breaks = [bisect_right(starts, start - 1) for start, _ in find_sentence_spans(text)]
    edges = [0, *starts[1:], len(text)]
    passages = compute_window_bounds(len(word_spans), breaks, _MAX_PASSAGE_WORDS)
    variants = []
    for first, last in passages:
        left, right = edges[first], edges[last]
        variants.append(text[left:right])
        variants += [
            f"{text[left:start]} {text[end:right]}" for start, end in word_spans[first:last]
        ]
    scores = score_texts([" ".join(variant.split()) for variant in variants]).astype(np.float64)
    losses = []
    for index, (first, last) in enumerate(passages):
        passage_score, *deletion_scores = scores[first + index : last + index + 1]
        losses.append(
            (passage_score - np.array(deletion_scores)) * (last - first) / len(word_spans)
        )
    return np.concatenate(losses)
