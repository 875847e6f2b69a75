"""Word embeddings, centered on the mean of ordinary words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lexprism.encoders import Encoder, Vectors, l2_normalize
from lexprism.encoders.vocabulary import load_common_words
from lexprism.lexicon import Lexicon
from lexprism.lexicon.builtin import LEXICONS
from lexprism.lexicon.wildcards import expand_wildcards
from lexprism.scoring.background import load_background_vectors
from lexprism.scoring.embedder import Embedder
from lexprism.scoring.soft import center_vectors
from lexprism.storage import compute_fingerprint, load_cached_arrays

VOCABULARY_SIZE = 20_000
_BASELINE_SIZE = 1_000


@dataclass(frozen=True)
class CenteredSpace:
    """`lookup` returns raw vectors. `baseline` (samples, d) holds centered ordinary ones."""

    lookup: Callable[[Sequence[str]], Vectors]
    center: Vectors
    baseline: Vectors

    @classmethod
    def from_baseline(
        cls, lookup: Callable[[Sequence[str]], Vectors], baseline: Vectors
    ) -> CenteredSpace:
        """Return the space whose origin is the mean of `baseline`."""
        center = l2_normalize(baseline).mean(axis=0)
        return cls(lookup, center, center_vectors(baseline, center))

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Return centered unit vectors (texts, d), with zeros for a text that has no vector."""
        return center_vectors(self.lookup(texts), self.center)

    def embed_terms(self, lexicon: Lexicon, terms: Sequence[str]) -> Vectors:
        """Return unit vectors (terms, d). That of a wildcard is the mean of its expansions."""
        spellings = expand_wildcards(lexicon)
        words = list(dict.fromkeys(word for term in terms for word in spellings[term]))
        vectors = dict(zip(words, self.embed_texts(words), strict=True))
        sums = [sum(vectors[word] for word in spellings[term]) for term in terms]
        return l2_normalize(np.array(sums, np.float32).reshape(len(terms), len(self.center)))


def build_word_space(encoder: Encoder, lexicon_name: str = "") -> CenteredSpace:
    """Return the encoder's word space. If `lexicon_name` is built in, its terms are cached."""
    embedder = Embedder(encoder)

    def embed_cached(words: Sequence[str], description: str) -> Vectors:
        return load_cached_arrays(
            "words",
            compute_fingerprint(embedder.identity, words),
            lambda: {"vectors": embedder.embed_with_progress(words, f"{description} (only once)")},
            encoder.cache,
        )["vectors"]

    cached = {}
    if lexicon_name in LEXICONS:
        spellings = expand_wildcards(Lexicon.load(lexicon_name)).values()
        words = sorted({word for expansions in spellings for word in expansions})
        description = f"Embedding {lexicon_name}'s terms"
        cached = dict(zip(words, embed_cached(words, description), strict=True))

    def look_up_words(words: Sequence[str]) -> Vectors:
        uncached = [word for word in words if word not in cached]
        embedded = embedder.embed_with_progress(uncached, "Embedding words")
        vectors = cached | dict(zip(uncached, embedded, strict=True))
        return np.array([vectors[w] for w in words], np.float32).reshape(-1, encoder.dimension)

    baseline_words = load_common_words(VOCABULARY_SIZE)[:: VOCABULARY_SIZE // _BASELINE_SIZE]
    baseline = embed_cached(baseline_words, "Embedding ordinary words")
    return CenteredSpace.from_baseline(look_up_words, baseline)


def build_sentence_space(encoder: Encoder) -> CenteredSpace:
    """Return the encoder's sentence space, centered on the background texts."""
    embedder = Embedder(encoder)
    return CenteredSpace.from_baseline(
        lambda texts: embedder.embed_with_progress(texts, "Embedding sentences"),
        load_background_vectors(embedder),
    )
