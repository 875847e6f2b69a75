"""Probabilities of candidate senses, from the weights that `training/senses` fits."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import compress
from pathlib import Path

import numpy as np

from lexprism.encoders import Encoder, Vectors
from lexprism.errors import emit_warning
from lexprism.senses.coverage import (
    COVERAGE_FEATURES,
    compute_coverage_features,
    get_row_mask,
    get_supplement_mask,
)
from lexprism.senses.dictionary import Dictionary
from lexprism.senses.embedding import pool_word
from lexprism.senses.evidence import EvidenceStore
from lexprism.senses.features import (
    FEATURES,
    Query,
    VectorStatistics,
    compute_features,
    compute_moments,
    standardize,
)
from lexprism.senses.glossary import Glossary
from lexprism.senses.occurrences import tokenize
from lexprism.senses.pairs import compute_pair_features
from lexprism.senses.semcor import SemCor
from lexprism.storage import Arrays, load_cached_arrays, load_directory
from lexprism.threads import limit_blas_threads

KIND, FORMAT = "senses", 1
WEIGHTS_DIRECTORY = Path(__file__).with_name("weights")
MIN_RERANK_PROBABILITY = 0.01
"""SemCor's sentences are encoded only for senses with at least this probability without them."""

load_weights = cache(lambda: load_directory(WEIGHTS_DIRECTORY, KIND, FORMAT))


class Ranker:
    """Ranks the candidates of one dictionary with one encoder."""

    def __init__(self, dictionary: Dictionary, semcor: SemCor | None, encoder: Encoder) -> None:
        settings, arrays = load_weights()
        self.store = EvidenceStore(dictionary, None, encoder)
        self._semcor_store = EvidenceStore(dictionary, semcor, encoder) if semcor else None
        self._is_calibrated = settings["revision"] == encoder.revision
        if self._is_calibrated:
            self.statistics = VectorStatistics(*(arrays[name] for name in VectorStatistics._fields))
        else:
            emit_warning(
                f"Confidences are calibrated for the default model only. With {encoder.name} "
                "they are not, and the senses can be much less accurate."
            )
            key = f"space-{encoder.identity}"
            moments = load_cached_arrays(
                "senses", key, lambda: _estimate_moments(encoder), encoder.cache
            )
            self.statistics = VectorStatistics(moments["words"], moments["entries"])
        setting = "glossary" if isinstance(dictionary, Glossary) else "wordnet"
        suffix = "" if self._is_calibrated else " without classes"
        name = setting if setting == "glossary" else setting + suffix
        self._weights = _convert_to_vector(settings["weights"][name], FEATURES)
        self._semcor_weights = _convert_to_vector(settings["weights"]["semcor" + suffix], FEATURES)
        self._coverage_weights = _convert_to_vector(
            settings["coverage"][setting], COVERAGE_FEATURES
        )
        self.function_weights = arrays["function_words"]
        self._pair_weights = np.array(settings["same_sense"][setting])

    @limit_blas_threads()
    def compute_probabilities(self, queries: Sequence[Query]) -> list[Vectors]:
        """Return the probability of each candidate of each query. The rest is "no sense"."""
        results = self.rank_without_semcor(queries)
        if self._semcor_store:
            self._rerank_with_semcor(queries, results, self._semcor_store)
        return results

    def score_candidates(self, queries: Sequence[Query]) -> list[tuple[Vectors, Vectors]]:
        """Return the first-stage logits and the second-stage features of each query."""
        results = []
        all_features = _split_features(queries, self.store, self.statistics)
        for query, features in zip(queries, all_features, strict=True):
            scores, function_score = features @ self._weights, 0.0
            if self._is_calibrated:
                inputs = standardize(query.word_vectors, self.statistics.words)[0]
                function_score = inputs @ self.function_weights[:-1] + self.function_weights[-1]
            rows = compute_coverage_features(query, features, scores, function_score)
            results.append((scores, rows))
        return results

    def rank_without_semcor(self, queries: Sequence[Query]) -> list[Vectors]:
        """Return `compute_probabilities` from the dictionary's own evidence."""
        results = []
        for query, (scores, rows) in zip(queries, self.score_candidates(queries), strict=True):
            is_possible = get_row_mask(query)
            is_possible[2:] &= self._is_calibrated
            masses = _softmax(np.where(is_possible, rows @ self._coverage_weights, -np.inf))
            is_supplement = get_supplement_mask(query)
            probabilities = np.zeros(len(scores), np.float32)
            for mass, mask in zip(masses, (~is_supplement, is_supplement), strict=False):
                if mask.any():
                    probabilities[mask] = mass * _softmax(scores[mask])
            results.append(probabilities)
        return results

    def _rerank_with_semcor(
        self, queries: Sequence[Query], results: Sequence[Vectors], store: EvidenceStore
    ) -> None:
        """Redistribute, in `results`, the probability of the plausible WordNet senses."""
        reduced, targets = [], []
        for query, probabilities in zip(queries, results, strict=True):
            mask = ~get_supplement_mask(query) & (probabilities >= MIN_RERANK_PROBABILITY)
            if mask.sum() > 1:
                reduced.append(query._replace(candidates=list(compress(query.candidates, mask))))
                targets.append((probabilities, mask))
        all_features = _split_features(reduced, store, self.statistics)
        for (probabilities, mask), features in zip(targets, all_features, strict=True):
            shares = _softmax(features @ self._semcor_weights)
            probabilities[mask] = probabilities[mask].sum() * shares

    def compare_pairs(self, pairs: Sequence[tuple[Query, Query]]) -> list[float]:
        """Return the probability that each pair shares a sense, from even prior odds."""
        # SemCor's uses do not improve this comparison, so they are not encoded for it.
        results = iter(self.rank_without_semcor([q for p in pairs for q in p if q.candidates]))
        empty = np.zeros(0, np.float32)
        probabilities = [[next(results) if q.candidates else empty for q in p] for p in pairs]
        rows = compute_pair_features(pairs, probabilities, self.store, self.statistics)
        is_listed = np.array([all(query.candidates for query in pair) for pair in pairs], bool)
        # The second row of weights is for words without candidates.
        logits = np.where(is_listed, rows @ self._pair_weights[0], rows @ self._pair_weights[1])
        return [float(value) for value in 1 / (1 + np.exp(-logits))]


def _split_features(
    queries: Sequence[Query], store: EvidenceStore, statistics: VectorStatistics
) -> list[Vectors]:
    if not queries:
        return []
    ends = np.cumsum([len(query.candidates) for query in queries])
    return np.split(compute_features(queries, store, statistics), ends[:-1])


def _softmax(logits: Vectors) -> Vectors:
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits)))


def _convert_to_vector(weights: Mapping[str, float], names: Sequence[str]) -> Vectors:
    return np.array([weights.get(name, 0.0) for name in names], np.float32)


def _estimate_moments(encoder: Encoder) -> Arrays:
    """Estimate the vector statistics of an encoder without fitted weights from sample texts."""
    text = files("lexprism.encoders").joinpath("data/calibration.txt").read_text("utf-8")
    lines = text.splitlines()
    vectors = [
        pool_word(tokens, [(token.start, token.end)])
        for line, tokens in zip(lines, encoder.embed_tokens(lines), strict=True)
        for token in tokenize(line[:200])
        if len(token.normalized) > 3
    ]
    moments = compute_moments(np.array(vectors))
    return {"words": moments, "entries": moments[:, [0, 2, 0, 2]]}
