"""The terms of a category that are closest in meaning to a text."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lexprism.encoders import Vectors, l2_normalize
from lexprism.lexicon import Category, Lexicon
from lexprism.scoring.embedder import Embedder
from lexprism.scoring.phrases import load_spellings
from lexprism.storage import compute_fingerprint, load_cached_arrays

_MAX_CANDIDATES = 300  # per category, by weight; embedding more would be slow


def find_nearest_terms(
    embedder: Embedder, lexicon: Lexicon, categories: Sequence[Category], text: str
) -> list[list[str]]:
    """Return each category's terms, the nearest to `text` first."""
    spellings = load_spellings(lexicon)
    text_vector = embedder.embed([text]).vectors[0]
    ranked_terms = []
    for category in categories:
        weights = category.terms
        terms = sorted(weights, key=lambda term: -weights[term])[:_MAX_CANDIDATES]
        pairs = [(term, word) for term in terms if weights[term] > 0 for word in spellings[term]]
        similarities = _load_word_vectors(embedder, tuple(word for _, word in pairs)) @ text_vector
        ranked_terms.append(list(dict.fromkeys(pairs[i][0] for i in np.argsort(-similarities))))
    return ranked_terms


@lru_cache(maxsize=64)
def _load_word_vectors(embedder: Embedder, words: tuple[str, ...]) -> Vectors:
    def embed_words() -> Vectors:
        return l2_normalize(embedder.embed(words).vectors)

    if len(words) < 30:  # too cheap for a cache entry
        return embed_words()
    arrays = load_cached_arrays(
        "terms",
        compute_fingerprint(embedder.identity, words),
        lambda: {"vectors": embed_words().astype(np.float16)},
        embedder.encoder.cache,
    )
    return arrays["vectors"].astype(np.float32)
