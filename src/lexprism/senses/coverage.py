"""The second stage of ranking: WordNet, the supplement, or no listed sense.

The first stage is trained on SemCor, which has no supplement sense and no unlisted one. This stage
rescales its scores in a softmax with two more rows: a function word or name, and a missing sense.
"""

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors
from lexprism.senses import grammar
from lexprism.senses.features import FEATURES, Query, is_sentence_initial
from lexprism.senses.supplement import SUPPLEMENT_NAME

_SUPPLEMENT_INPUTS = ("definition_last", "definition_sentence", "relative_centroid_middle_examples")
_FIT_INPUTS = ("definition_middle", "definition_last", "definition_sentence", "count")
COVERAGE_FEATURES = (
    "score",
    "supplement_bias",
    *(f"supplement_{name}" for name in _SUPPLEMENT_INPUTS),
    "function_bias",
    "function_score",
    "function_listed",
    "function_capitalized",
    "missing_bias",
    *(f"missing_{name}" for name in _FIT_INPUTS),
)
NULL_ROW_COUNT = 2
_SUPPLEMENT_COLUMNS = [FEATURES.index(name) for name in _SUPPLEMENT_INPUTS]
_FIT_COLUMNS = [FEATURES.index(name) for name in _FIT_INPUTS]


def compute_coverage_features(
    query: Query, features: Vectors, scores: Vectors, function_score: float
) -> Vectors:
    """Return (2 + NULL_ROW_COUNT, COVERAGE_FEATURES) for WordNet, the supplement and no sense.

    Args:
        query: The use.
        features: The first-stage features of its candidates.
        scores: Their first-stage logits.
        function_score: The logit that the word is a function word or a name.
    """
    text, start, end = query.passage
    is_supplement = get_supplement_mask(query)
    probabilities = np.exp(scores - np.logaddexp.reduce(scores))
    rows = np.zeros((2 + NULL_ROW_COUNT, len(COVERAGE_FEATURES)), np.float32)
    for row, mask in enumerate((~is_supplement, is_supplement)):
        if mask.any():
            rows[row, 0] = np.logaddexp.reduce(scores[mask]) - np.logaddexp.reduce(scores)
    if is_supplement.any() and not is_supplement.all():
        # Compare the best sense of each dictionary.
        best = [features[m][scores[m].argmax()] for m in (is_supplement, ~is_supplement)]
        rows[1, 1:5] = 1, *(best[0] - best[1])[_SUPPLEMENT_COLUMNS]
    is_capitalized = text[start].isupper() and not is_sentence_initial(text, start)
    has_name_entry = any(candidate.sense.lemma[0].isupper() for candidate in query.candidates)
    is_listed = text[start:end].lower() in grammar.GRAMMATICAL
    rows[2, 5:9] = 1, function_score, is_listed, is_capitalized and not has_name_entry
    rows[3, 9:] = 1, *(probabilities @ features[:, _FIT_COLUMNS])
    return rows


def get_supplement_mask(query: Query) -> NDArray[np.bool_]:
    """Return which candidates of `query` come from the supplement."""
    return np.array([c.sense.dictionary == SUPPLEMENT_NAME for c in query.candidates])


def get_row_mask(query: Query) -> NDArray[np.bool_]:
    """Return which rows of `compute_coverage_features` are possible for `query`."""
    is_supplement = get_supplement_mask(query)
    return np.array([not is_supplement.all(), is_supplement.any(), not query.is_tagged, True])
