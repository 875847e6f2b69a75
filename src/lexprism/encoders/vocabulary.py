"""A general English vocabulary, and its vectors."""

from itertools import islice

from lexprism.encoders.protocol import Encoder, Vectors
from lexprism.storage import compute_fingerprint, load_cached_arrays


def load_common_words(count: int) -> list[str]:
    """Return the `count` most frequent alphabetic English words, from the `wordfreq` package.

    >>> load_common_words(2)
    ['the', 'to']
    """
    from wordfreq import iter_wordlist

    words = (word for word in iter_wordlist("en") if word.isascii() and word.isalpha())
    return list(islice((word for word in words if len(word) > 1 or word in "ai"), count))


def load_vocabulary_vectors(encoder: Encoder, count: int) -> tuple[list[str], Vectors]:
    """Return the most frequent words and their embeddings (count, d), cached per encoder."""
    words = load_common_words(count)
    key = compute_fingerprint(encoder.identity, words)
    arrays = load_cached_arrays(
        "vocabulary", key, lambda: {"vectors": encoder.embed(words)}, encoder.cache
    )
    return words, arrays["vectors"]
