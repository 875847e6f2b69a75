"""Conversion of words and sentences to the input vectors of the network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprism import storage
from lexprism.encoders import Encoder, Vectors
from lexprism.encoders.vectors import WordVectors
from lexprism.senses.embedding import TextSpan, embed_spans
from lexprism.senses.xsense.architectures import ContextKind
from lexprism.senses.xsense.embedding_cache import embed_with_cache
from lexprism.text.words import words

Use = tuple[str, str, int, int]
"""A word, its sentence, and its start and end offsets there."""

SIF_SMOOTHING = 1e-3
TARGET_RMS = 0.3
"""The root mean square of an input vector's entries, similar to that of a GRU's state."""
SEQUENCE_LENGTH = 20
"""The maximum number of context words for the sequence-to-sequence baseline."""


def rescale_rows(vectors: NDArray[np.floating]) -> Vectors:
    """Scale each row to `TARGET_RMS`. Zero rows stay zero."""
    rms = np.sqrt(np.square(vectors).mean(-1, keepdims=True))
    return np.asarray(vectors * (TARGET_RMS / np.maximum(rms, 1e-12)), np.float32)


class Projection(NamedTuple):
    """A centred projection onto principal axes, in order of decreasing variance."""

    mean: Vectors  # (d,)
    axes: Vectors  # (d, output size)

    @classmethod
    def fit(cls, vectors: NDArray[np.floating]) -> Projection:
        """Return the projection onto all d principal axes of `vectors`."""
        mean = vectors.mean(0, dtype=np.float64).astype(np.float32)
        centred = vectors - mean
        _, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
        return cls(mean, axes[:, ::-1].astype(np.float32))

    def __call__(self, vectors: NDArray[np.floating]) -> Vectors:
        """Project and rescale the rows. A zero row, which denotes an unknown word, stays zero."""
        projected = np.empty((len(vectors), self.axes.shape[1]), np.float32)
        for start in range(0, len(vectors), 8192):
            batch = vectors[start : start + 8192].astype(np.float32)
            nonzero = batch.any(1, keepdims=True)
            projected[start:][:8192] = rescale_rows((batch - self.mean) @ self.axes) * nonzero
        return projected


class IndexedVectors(NamedTuple):
    """Deduplicated vectors: use i has `table[indices[i]]`."""

    table: Vectors
    indices: NDArray[np.intp]

    def take(self, rows: NDArray[np.intp] | slice) -> Vectors:
        """Return the vectors of the uses `rows`."""
        return self.table[self.indices[rows]]


@dataclass
class Embedder:
    """Vectors of words, alone and in context. They are cached under `directory` if it is set."""

    encoder: Encoder
    word_vectors: WordVectors
    directory: Path | None = None

    def enable_cache(self) -> None:
        """Store vectors in lexprism's cache. Use this for public corpora only."""
        root = self.encoder.cache or storage.get_cache_directory()
        self.directory = root / "xsense"

    def embed_words(self, unique_words: Sequence[str]) -> NDArray[np.float16]:
        """Return the vector of each word without context."""
        source = self.word_vectors
        directory = self._get_directory("words", source.identity)
        return embed_with_cache(
            "Embedding words", unique_words, source.lookup, source.dimension, directory
        )

    def embed_spans(self, unique_spans: Sequence[TextSpan]) -> NDArray[np.float16]:
        """Return the vector of each span. Sort the spans, so that a sentence is encoded once."""
        encoder, embed = self.encoder, partial(embed_spans, self.encoder)
        directory = self._get_directory("uses", encoder.identity)
        return embed_with_cache("Embedding uses", unique_spans, embed, encoder.dimension, directory)

    def _get_directory(self, kind: str, identity: str) -> Path | None:
        return self.directory and self.directory / f"{kind}-{storage.compute_fingerprint(identity)}"


def compute_sif_weights(probabilities: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the word weights of equation 1.

    >>> compute_sif_weights(np.array([0, 0.001, 0.049])).tolist()
    [1.0, 0.5, 0.02]
    """
    return np.asarray(SIF_SMOOTHING / (SIF_SMOOTHING + probabilities))


@dataclass(frozen=True)
class Featurizer:
    """The fitted transformations between the encoder and the network."""

    context: ContextKind
    word_projection: Projection
    token_projection: Projection | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)
    """The relative frequency of each word in the training sentences, for SIF."""

    def encode_words(self, embedder: Embedder, targets: Sequence[str]) -> IndexedVectors:
        """Return the projected vector of each word."""
        indices = {word: index for index, word in enumerate(dict.fromkeys(targets))}
        table = self.word_projection(embedder.embed_words(list(indices)))
        return IndexedVectors(table, np.array([indices[word] for word in targets], np.intp))

    def encode_contexts(
        self, embedder: Embedder, uses: Sequence[Use], span_vectors: Vectors | None = None
    ) -> IndexedVectors:
        """Return each use's context: a vector, or (SEQUENCE_LENGTH, width) for "sequence"."""
        if self.context == "none":
            return IndexedVectors(np.zeros((1, 1), np.float32), np.zeros(len(uses), np.intp))
        if self.token_projection is not None:
            if span_vectors is not None:
                table = self.token_projection(span_vectors.astype(np.float16))
                return IndexedVectors(table, np.arange(len(uses)))
            indices = {span: index for index, span in enumerate(sorted({use[1:] for use in uses}))}
            table = self.token_projection(embedder.embed_spans(list(indices)))
            return IndexedVectors(table, np.array([indices[use[1:]] for use in uses], np.intp))
        if self.context == "sequence":
            return self._encode_sequences(embedder, uses)
        return self._encode_averages(embedder, [use[1] for use in uses])

    def _encode_averages(self, embedder: Embedder, sentences: Sequence[str]) -> IndexedVectors:
        indices = {sentence: index for index, sentence in enumerate(dict.fromkeys(sentences))}
        tokenized = [words(sentence) for sentence in indices]
        tokens = [word for sentence in tokenized for word in sentence]
        table, token_rows = self.encode_words(embedder, tokens)
        weights = np.ones(len(tokens), np.float32)
        if self.context == "sif":
            probabilities = np.array([self.probabilities.get(word, 0.0) for word in tokens])
            weights[:] = compute_sif_weights(probabilities)
        ends = np.cumsum([len(sentence) for sentence in tokenized])[:-1]
        segments = zip(np.split(weights, ends), np.split(token_rows, ends), strict=True)
        # Equation 1 divides by the sentence length. A fixed norm trains the GRU better.
        averages = rescale_rows(np.stack([weight @ table[rows] for weight, rows in segments]))
        return IndexedVectors(averages, np.array([indices[text] for text in sentences], np.intp))

    def _encode_sequences(self, embedder: Embedder, uses: Sequence[Use]) -> IndexedVectors:
        windows = []
        for _, sentence, start, _ in uses:
            before, after = words(sentence[:start]), words(sentence[start:])
            first = max(0, len(before) - max(SEQUENCE_LENGTH // 2, SEQUENCE_LENGTH - len(after)))
            windows.append((before + after)[first : first + SEQUENCE_LENGTH])
        table, token_rows = self.encode_words(embedder, [w for window in windows for w in window])
        # Left-pad with zero vectors to a fixed length, so that batching has no effect.
        indices = np.full((len(uses), SEQUENCE_LENGTH), len(table), np.intp)
        lengths = np.array([len(window) for window in windows])
        indices[np.arange(SEQUENCE_LENGTH) >= SEQUENCE_LENGTH - lengths[:, None]] = token_rows
        padding = np.zeros((1, table.shape[1]), np.float32)
        return IndexedVectors(np.vstack([table, padding]), indices)
