"""The top words of a sparse dimension, and a word-intrusion test of its interpretability."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexprism.senses.grammar import list_regular_base_forms
from lexprism.senses.xsense.slurs import is_displayable

TOP_WORD_COUNT = 12
"""The number of words that a model stores for each dimension."""


@dataclass(frozen=True)
class Dimension:
    """One dimension of the sparse code, and its weight for a word.

    Args:
        index: The index of the dimension.
        weight: Its attention in a sentence; for a word without context, its value from 0 to 1.
        words: The words with the highest values in it.

    >>> Dimension(148, 0.6, ("trout", "salmon", "angler")).words[0]
    'trout'
    """

    index: int
    weight: float
    words: tuple[str, ...]


def select_distinct_words(ranked: Iterable[str], max_count: int, exclude: str = "") -> list[str]:
    """Return the first displayable words that are not forms of one another or of `exclude`.

    >>> select_distinct_words(["bands", "singer", "singers", "choir", "tour"], 2, exclude="band")
    ['singer', 'choir']
    """
    seen_forms, selected = _get_forms(exclude), list[str]()
    for word in ranked:
        forms = _get_forms(word)
        if seen_forms.isdisjoint(forms) and is_displayable(word):
            selected.append(word)
            if len(selected) == max_count:
                break
        seen_forms |= forms
    return selected


def _get_forms(word: str) -> set[str]:
    return {form for form, _ in list_regular_base_forms(word.lower().removesuffix("'s"))}


def find_top_words(
    values: NDArray[np.floating], words: Sequence[str], max_count: int = TOP_WORD_COUNT
) -> list[list[str]]:
    """Return the top words of each dimension, from `values` (words, dimensions).

    >>> find_top_words(np.array([[0.9, 0], [0.1, 0.7], [0.5, 0]]), ["cod", "alto", "eel"], 2)
    [['cod', 'eel'], ['alto']]
    """
    top_words = []
    for column in np.ascontiguousarray(values.T):
        rows = np.argpartition(-column, min(8 * max_count, len(column) - 1))[: 8 * max_count]
        rows = rows[np.argsort(-column[rows], kind="stable")]
        ranked = (words[row] for row in rows if column[row] > 0)
        top_words.append(select_distinct_words(ranked, max_count))
    return top_words


def measure_word_intrusion(
    values: NDArray[np.floating],
    words: Sequence[str],
    judge_vectors: NDArray[np.floating],
    trial_count: int = 10,
) -> float:
    """Return the rate at which an intruder is detected among a dimension's top five words.

    The intruder is in the lower half of the dimension and among the top words of another. The
    detected word is the one least similar to the other five in `judge_vectors`, which come from
    another model. Chance is 1 in 6. A dimension with fewer than five words counts as a failure.

    >>> topics = np.repeat(np.eye(3), 5, axis=0)
    >>> measure_word_intrusion(topics, [f"w{row}" for row in range(15)], topics)
    1.0
    """
    generator = np.random.default_rng(0)
    rows = {word: row for row, word in enumerate(words)}
    normalized = judge_vectors - judge_vectors.mean(0)
    normalized /= np.linalg.norm(normalized, axis=1, keepdims=True)
    top_rows = [[rows[word] for word in top] for top in find_top_words(values, words, 5)]
    all_top_rows = np.unique([row for members in top_rows for row in members])
    detected_count = 0
    for column, members in zip(np.ascontiguousarray(values.T), top_rows, strict=True):
        intruders = all_top_rows[column[all_top_rows] <= np.median(column)]
        if len(members) == 5 and len(intruders):
            for intruder in generator.choice(intruders, trial_count):
                vectors = normalized[[*members, intruder]]
                detected_count += int((vectors @ vectors.sum(0)).argmin() == 5)
    return detected_count / (trial_count * len(top_rows))
