"""Similarity metrics, from 0 to 1, between the tokens of a hypothesis and a reference."""

import math
from collections import Counter
from collections.abc import Sequence


def compute_bleu(hypothesis: Sequence[str], reference: Sequence[str]) -> float:
    """Return BLEU as in Moses' `sentence-bleu`, with add-one smoothing of all four orders.

    >>> round(compute_bleu("a boat".split(), "a small boat used for fishing".split()), 6)
    0.113803
    """
    if not hypothesis:
        return 0.0
    precision = 0.0
    for order in range(1, 5):
        actual, expected = _count_ngrams(hypothesis, order), _count_ngrams(reference, order)
        precision += math.log(((actual & expected).total() + 1) / (actual.total() + 1)) / 4
    return math.exp(precision + min(0, 1 - len(reference) / len(hypothesis)))


def _count_ngrams(tokens: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[index : index + order]) for index in range(len(tokens) - order + 1))


def compute_rouge_l(hypothesis: Sequence[str], reference: Sequence[str]) -> float:
    """Return the F1 of the longest common subsequence.

    >>> compute_rouge_l("a boat".split(), "a small boat used for fishing".split())
    0.5
    """
    lengths = [0] * (len(reference) + 1)
    for token in hypothesis:
        previous = lengths.copy()
        for index, reference_token in enumerate(reference):
            lengths[index + 1] = (
                previous[index] + 1
                if token == reference_token
                else max(previous[index + 1], lengths[index])
            )
    return 2 * lengths[-1] / max(1, len(hypothesis) + len(reference))
