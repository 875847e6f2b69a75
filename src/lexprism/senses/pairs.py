"""The features of `same_sense`, which compares two uses of a word."""

from collections.abc import Sequence

import numpy as np

from lexprism.encoders import Vectors, l2_normalize
from lexprism.senses.evidence import EvidenceStore
from lexprism.senses.features import Query, VectorStatistics, standardize

PAIR_FEATURE_COUNT = 10


def compute_pair_features(
    pairs: Sequence[tuple[Query, Query]],
    probabilities: Sequence[Sequence[Vectors]],
    store: EvidenceStore,
    statistics: VectorStatistics,
) -> Vectors:
    """Return (pairs, PAIR_FEATURE_COUNT). Without candidates, only the first four are set."""
    senses = list(dict.fromkeys(c.sense for pair in pairs for q in pair for c in q.candidates))
    definitions = {
        sense: standardize(evidence.entry, statistics.entries)[:2]
        for sense, evidence in zip(senses, store.iter_evidence(senses), strict=True)
    }
    rows = np.zeros((len(pairs), PAIR_FEATURE_COUNT), np.float32)
    for row, pair, pair_probabilities in zip(rows, pairs, probabilities, strict=True):
        first, second = (standardize(query.word_vectors, statistics.words) for query in pair)
        row[:4] = 1, *(first * second).sum(axis=1)
        if not all(query.candidates for query in pair):
            continue
        distributions = [
            {c.sense: p for c, p in zip(query.candidates, values / values.sum(), strict=True)}
            for query, values in zip(pair, pair_probabilities, strict=True)
        ]
        union = list(distributions[0] | distributions[1])
        p, q = (np.array([values.get(sense, 0.0) for sense in union]) for values in distributions)
        vectors = np.array([definitions[sense] for sense in union])  # (senses, 2, d)
        centroid = l2_normalize(vectors.mean(axis=0))
        row[4:] = (
            p @ q,  # The probability that the senses agree.
            np.sqrt(p * q).sum(),
            np.linalg.norm((p - q) @ vectors[:, 1]),  # The distance between the definitions.
            # The component of each cosine that all senses of the word share.
            *(first[:2] * centroid).sum(axis=1) * (second[:2] * centroid).sum(axis=1),
            np.log(len(union)),
        )
    return rows
