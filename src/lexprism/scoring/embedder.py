"""Texts to embeddings, in batches, with a bounded in-memory cache of recent texts."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cache

import numpy as np
from cachetools import LRUCache

from lexprism.encoders import Embeddings, Encoder, Vectors, embed_document_tokens, embed_documents
from lexprism.progress import track_progress
from lexprism.storage import compute_fingerprint
from lexprism.tables.slicing import iter_batch_slices
from lexprism.text.spelling import canonicalize_text, replace_emoji

_VERSION = 1  # increment with any change to normalization or windowing
_CACHE_SIZE = 8192


class Embedder:
    """Embeds whole texts, either `verbatim` or with unknown emoji replaced by their names."""

    def __init__(self, encoder: Encoder, verbatim: bool = False) -> None:
        self.encoder = encoder
        self.identity = compute_fingerprint(encoder.identity, verbatim, _VERSION)
        self.dimension = encoder.dimension
        self._verbatim = verbatim
        self._is_known_symbol = cache(encoder.tokenizer.knows)
        self._cache = LRUCache[bytes, tuple[Vectors, int, int]](_CACHE_SIZE)
        self._lock = threading.Lock()

    def set_cache_size(self, text_count: int) -> None:
        """Replace the cache of recent texts with an empty one that holds `text_count` texts."""
        self._cache = LRUCache(text_count)

    def spell(self, text: str) -> str:
        """Return `text` as the encoder receives it."""
        text = canonicalize_text(text)
        return text if self._verbatim else replace_emoji(text, self._is_known_symbol)

    def embed(self, texts: Sequence[str | None]) -> Embeddings:
        """Return a row for each text, NaN for None."""
        embeddings = Embeddings(
            np.full((len(texts), self.dimension), np.nan, np.float32),
            *np.zeros((2, len(texts)), np.int64),
        )
        for batch in iter_batch_slices(texts):
            self._fill_batch(embeddings[batch], texts[batch])
        return embeddings

    def embed_with_progress(self, texts: Sequence[str], description: str) -> Vectors:
        """Return vectors (texts, dimension), reporting progress under `description`."""
        vectors = np.empty((len(texts), self.dimension), np.float32)
        with track_progress(description, total=len(texts)) as advance:
            for batch in iter_batch_slices(texts):
                vectors[batch] = self.embed(texts[batch]).vectors
                advance(batch.stop - batch.start)
        return vectors

    def embed_span(self, text: str, span: tuple[int, int]) -> Vectors:
        """Return the embedding (dimension,) of the characters at `span`, in context."""
        return embed_document_tokens(self.encoder, [text])[0].span(*span)

    def _encode_texts(self, texts: Sequence[str]) -> Embeddings:
        return embed_documents(self.encoder, [self.spell(text) for text in texts])

    def _fill_batch(self, output: Embeddings, texts: Sequence[str | None]) -> None:
        keys = {text: hashlib.blake2b(text.encode()).digest() for text in texts if text is not None}
        with self._lock:
            entries = {text: self._cache[key] for text, key in keys.items() if key in self._cache}
        new_texts = [text for text in keys if text not in entries]
        encoded = self._encode_texts(new_texts)
        with self._lock:
            for text, vector, token_count, window_count in zip(
                new_texts, encoded.vectors, encoded.tokens, encoded.windows, strict=True
            ):
                self._cache[keys[text]] = entries[text] = (vector.copy(), token_count, window_count)
        for row, row_text in enumerate(texts):
            if row_text is not None:
                output.vectors[row], output.tokens[row], output.windows[row] = entries[row_text]
