"""A text's embedding under `contrast`: the mean of its sentences' embeddings."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from lexprism.encoders import Embeddings, Encoder, Vectors, embed_documents
from lexprism.scoring.adapted.head import Projection
from lexprism.scoring.adapted.sentences import find_unit_spans, split_sentences
from lexprism.scoring.embedder import Embedder
from lexprism.storage import compute_fingerprint

_VERSION = 1  # increment with any change to `adapted.sentences`
_BLOCK_SENTENCES = 4096


class SentenceEmbedder(Embedder):
    """Encodes each sentence alone. `Embeddings.windows` holds the number of sentences."""

    def __init__(self, encoder: Encoder, projection: Projection) -> None:
        super().__init__(encoder)
        self.identity = compute_fingerprint(encoder.identity, "sentences", _VERSION)
        self.dimension = projection.weights.shape[1]
        self._projection = projection

    def embed_span(self, text: str, span: tuple[int, int]) -> Vectors:
        start, end = span
        offset, limit = next(unit for unit in find_unit_spans(text) if unit[1] > start)
        pooled = super().embed_span(text[offset : max(limit, end)], (start - offset, end - offset))
        return self._projection.apply(pooled[None]).ravel()

    def _encode_texts(self, texts: Sequence[str]) -> Embeddings:
        grouped = [split_sentences(text, self._is_known_symbol) or [""] for text in texts]
        counts = np.array([len(sentences) for sentences in grouped], np.int64)
        sums = np.zeros((len(texts), self.dimension), np.float32)
        token_counts = np.zeros(len(texts), np.int64)
        sentences, owners = list(chain(*grouped)), np.repeat(np.arange(len(texts)), counts)
        # Blocks bound the memory of pooled layers, which are several times an embedding's size.
        for start in range(0, len(sentences), _BLOCK_SENTENCES):
            block = slice(start, start + _BLOCK_SENTENCES)
            encoded = embed_documents(self.encoder, sentences[block])
            rows, starts = np.unique(owners[block], return_index=True)
            sums[rows] += np.add.reduceat(self._projection.apply(encoded.vectors), starts)
            token_counts[rows] += np.add.reduceat(encoded.tokens, starts)
        return Embeddings(np.divide(sums, counts[:, None], dtype=np.float32), token_counts, counts)
