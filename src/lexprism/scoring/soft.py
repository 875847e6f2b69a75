"""Soft counting (Gong et al. 2018): a word also counts if its vector is close to a term's."""

import threading
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors, l2_normalize
from lexprism.encoders.vectors import WordVectors
from lexprism.lexicon import Lexicon, Match, Matcher
from lexprism.lexicon.matcher import expand_ranges
from lexprism.lexicon.style import load_style
from lexprism.lexicon.wildcards import expand_wildcards
from lexprism.text.words import TokenCache, find_word_spans
from lexprism.threads import limit_blas_threads, map_parallel

THRESHOLD = 0.5  # a cosine, after the mean of common words' vectors is subtracted from both
_MAX_CACHED_WORDS = 200_000
_MAX_BLOCK_COSINES = 8_000_000  # per thread

type NearestTerms = dict[int, tuple[str, float]]
"""By category column, the term that is closest to a word, and its weight."""


class _NearMatches(NamedTuple):
    """Parallel arrays. `word_indexes` run through all texts."""

    word_indexes: NDArray[np.int64]
    columns: NDArray[np.int64]
    weights: NDArray[np.float64]
    terms: NDArray[np.object_]


def _get_function_words(version: int) -> set[str]:
    """Return the words that take no part in near matches, since their vectors are all alike."""
    return set(load_style()["function_words"].terms) if version > 1 else set()


def list_anchor_words(lexicon: Lexicon, version: int) -> dict[str, list[tuple[int, str, float]]]:
    """Return the words that a near match can resemble, each with its (column, term, weight)s.

    After version 1 they include no phrase, which would resemble each of its own words.
    """
    expansions, function_words = expand_wildcards(lexicon), _get_function_words(version)
    entries: dict[str, list[tuple[int, str, float]]] = {}
    for column, category in enumerate(lexicon.categories):
        for term, weight in category.signed_terms.items():
            if term in category.conditions or (version > 1 and " " in term):
                continue
            for word in expansions[term]:
                if word and word not in function_words:
                    entries.setdefault(word, []).append((column, term, weight))
    return entries


def center_vectors(vectors: Vectors, centre: Vectors) -> Vectors:
    """Return unit vectors relative to `centre`. A zero vector stays zero, and matches nothing."""
    return l2_normalize(l2_normalize(vectors) - centre * vectors.any(axis=1, keepdims=True))


class SoftMatcher:
    """A `Matcher` that adds near matches. `anchors` are the vectors of `list_anchor_words`."""

    def __init__(
        self, lexicon: Lexicon, version: int, source: WordVectors, anchors: Vectors, centre: Vectors
    ) -> None:
        self.lexicon = lexicon
        self._exact = Matcher(lexicon, version)
        self._entries = list(list_anchor_words(lexicon, version).values())
        self._function_words = _get_function_words(version)
        self._source, self._anchors, self._centre = source, anchors, centre
        self._cache: dict[str, NearestTerms] = {}
        self._lock = threading.Lock()
        self._words = TokenCache[tuple[str, ...]](
            lambda token, is_word: (token,) * is_word, lambda parts: tuple(chain(*parts)), version
        )

    def count(self, texts: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Return the result of `Matcher.count`, with the near matches added."""
        word_counts, percentages = self._exact.count(texts)
        near = self._find_near_matches(texts)
        rows = np.searchsorted(word_counts.cumsum(), near.word_indexes, side="right")
        np.add.at(percentages, (rows, near.columns), 100 * near.weights / word_counts[rows])
        return word_counts, percentages

    def matches(self, text: str) -> list[Match]:
        """Return the result of `Matcher.matches`, and each near match under its nearest term."""
        spans = find_word_spans(text, self._exact.version)
        near = [
            Match(spans[index][0], spans[index][1], term, 1, {self.lexicon.names[column]: weight})
            for index, column, weight, term in zip(
                *(array.tolist() for array in self._find_near_matches([text])), strict=True
            )
        ]
        return sorted(self._exact.matches(text) + near, key=lambda match: match.start)

    def _find_near_matches(self, texts: Sequence[str]) -> _NearMatches:
        words = list(chain.from_iterable(self._words.scan(texts)))
        nearest = self._get_nearest_terms(set(words))
        ids = {word: word_id for word_id, word in enumerate(nearest)}
        word_ids = np.fromiter(map(ids.__getitem__, words), np.int64)
        sizes = np.fromiter(map(len, nearest.values()), np.int64)
        indexes, entries = expand_ranges((sizes.cumsum() - sizes)[word_ids], sizes[word_ids])
        columns = np.fromiter(chain.from_iterable(nearest.values()), np.int64)[entries]
        pairs = [pair for by_column in nearest.values() for pair in by_column.values()]
        terms, weights = np.array(pairs, object).reshape(-1, 2)[entries].T

        tally, width = self._exact.tally(texts), len(self.lexicon)
        exact = tally.found
        if self._exact.version > 1:  # an exact match consumes its words, whatever its categories
            is_new = ~np.isin(indexes, expand_ranges(exact.first_word, exact.words)[1])
        else:
            items, counted = expand_ranges(exact.first_word[tally.use], exact.words[tally.use])
            is_new = ~np.isin(indexes * width + columns, counted * width + tally.category[items])
        return _NearMatches(
            indexes[is_new], columns[is_new], weights[is_new].astype(float), terms[is_new]
        )

    def _get_nearest_terms(self, words: set[str]) -> dict[str, NearestTerms]:
        with self._lock, limit_blas_threads():
            if len(self._cache) > _MAX_CACHED_WORDS:
                self._cache.clear()
            new_words = sorted(words - self._cache.keys() - self._function_words)
            vectors = center_vectors(self._source.lookup(new_words), self._centre)
            block_size = _MAX_BLOCK_COSINES // (len(self._anchors) + 1) + 1
            blocks = np.split(vectors, range(block_size, len(new_words), block_size))
            results = chain.from_iterable(map_parallel(self._compute_nearest_terms, blocks))
            self._cache.update(zip(new_words, results, strict=True))
            return {word: self._cache.get(word, {}) for word in words}

    def _compute_nearest_terms(self, vectors: Vectors) -> list[NearestTerms]:
        results = []
        for cosines in vectors @ self._anchors.T:
            close = np.flatnonzero(cosines >= THRESHOLD)
            ranked = close[np.argsort(cosines[close])]  # the closest is last, and so overwrites
            entries = (entry for index in ranked for entry in self._entries[index])
            results.append({column: (term, weight) for column, term, weight in entries})
        return results
