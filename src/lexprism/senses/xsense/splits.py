"""The training, validation and test splits. No sentence is in two of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexprism.senses.xsense.embedding_cache import hash_items
from lexprism.senses.xsense.triples import Triple

TEST_PERCENT = 3
VALIDATION_PERCENT = 2
UNSEEN_PERCENT = 4
MAX_UNSEEN_USES = 20
"""Only a word with at most this many uses can be held out, so frequent words are always learned."""
_NON_ALPHANUMERIC = re.compile(r"[\W_]+")


def hash_texts(texts: Iterable[str]) -> NDArray[np.uint32]:
    """Return a hash of each text that ignores case, spacing and punctuation.

    >>> len(set(hash_texts(["A bass, at last!", "a bass at last ."]).tolist()))
    1
    """
    texts = list(texts)
    unique = list(dict.fromkeys(texts))
    hashes = hash_items(_NON_ALPHANUMERIC.sub("", text.casefold()) for text in unique)
    hash_of_text = dict(zip(unique, hashes.astype(np.uint32).tolist(), strict=True))
    return np.array([hash_of_text[text] for text in texts], np.uint32)


@dataclass(frozen=True)
class Split:
    """The training and validation triples. The remaining triples are for testing."""

    training: list[Triple]
    validation: list[Triple]


def split_triples(triples: Sequence[Triple]) -> Split:
    """Hold out sentences and words by the hash of their content, independently of any seed."""
    buckets = hash_texts(triple.sentence for triple in triples) % 100
    use_counts = Counter(triple.word for triple in triples if not triple.is_entry)
    rare_words = [word for word, count in use_counts.items() if count <= MAX_UNSEEN_USES]
    word_buckets = zip(rare_words, hash_texts(rare_words) % 100, strict=True)
    unseen_words = {word for word, bucket in word_buckets if bucket < UNSEEN_PERCENT}
    split = Split([], [])
    for triple, bucket in zip(triples, buckets.tolist(), strict=True):
        if triple.word in unseen_words:
            continue
        if triple.is_entry or bucket >= TEST_PERCENT + VALIDATION_PERCENT:
            split.training.append(triple)
        elif bucket >= TEST_PERCENT:
            split.validation.append(triple)
    return split


def sample_triples(triples: Sequence[Triple], max_count: int) -> list[Triple]:
    """Return a deterministic pseudorandom sample of at most `max_count` triples, in order."""
    rows = np.argsort(hash_items(map(tuple, triples)))[:max_count]
    return [triples[row] for row in sorted(rows)]
