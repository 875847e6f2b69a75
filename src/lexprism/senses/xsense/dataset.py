"""Triples converted to training arrays. Several variants can share one dataset."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
import torch
from numpy.typing import NDArray

from lexprism import storage
from lexprism.encoders import Vectors
from lexprism.encoders.vectors import EncoderVectors
from lexprism.encoders.vocabulary import load_common_words
from lexprism.errors import InputError
from lexprism.senses.xsense.architectures import ContextKind
from lexprism.senses.xsense.extractor import pretrain_extractor
from lexprism.senses.xsense.features import Embedder, Featurizer, IndexedVectors, Projection
from lexprism.senses.xsense.recipe import Recipe
from lexprism.senses.xsense.splits import sample_triples, split_triples
from lexprism.senses.xsense.triples import Triple
from lexprism.senses.xsense.vocabulary import (
    END,
    MAX_LENGTH,
    UNKNOWN,
    build_vocabulary,
    tokenize_definition,
)
from lexprism.text.words import words

PADDING = -100
"""The target that torch's cross-entropy ignores."""
MAX_VALIDATION_TRIPLES = 2000
BUCKET_BATCHES = 8
"""The number of batches that are sorted by length together, to reduce padding."""
EXTRACTOR_VERSION = 1


@dataclass(frozen=True)
class Examples:
    """The training triples, followed by the validation triples, as arrays."""

    words: IndexedVectors
    contexts: IndexedVectors
    targets: NDArray[np.int64]  # (uses, MAX_LENGTH + 1): tokens, END, then PADDING


class Dataset:
    """The split, the vocabularies and the vectors, at the sizes that `recipe` specifies."""

    def __init__(self, triples: Sequence[Triple], embedder: Embedder, recipe: Recipe) -> None:
        self.embedder, self.recipe = embedder, recipe
        self.split = split_triples(triples)
        self.training = self.split.training
        self.validation = sample_triples(self.split.validation, MAX_VALIDATION_TRIPLES)
        definitions = dict.fromkeys(t.definition for t in self.training + self.validation)
        self._tokenized = {text: tokenize_definition(text) for text in definitions}
        senses: dict[tuple[str, str], int] = {}
        self._sense_indices = np.array(
            [senses.setdefault((t.word, t.definition), len(senses)) for t in self.training]
        )
        tokenized = (self._tokenized[text] for text in dict.fromkeys(text for _, text in senses))
        self.tokens = build_vocabulary(tokenized, recipe.tokens)
        if len(self.tokens) <= UNKNOWN + 1:
            raise InputError(
                f"Of {len(triples)} triples, none with a nonempty definition remains after the "
                "test split is held out. Provide more triples."
            )

    @property
    def has_shared_space(self) -> bool:
        """Whether words with and without context are embedded in the same space."""
        return isinstance(self.embedder.word_vectors, EncoderVectors)

    @cached_property
    def _common_words(self) -> tuple[list[str], Projection, NDArray[np.float16]]:
        common_words = load_common_words(self.recipe.words)
        public_embedder = replace(self.embedder, directory=None)
        if self.has_shared_space:
            public_embedder.enable_cache()
        vectors = public_embedder.embed_words(common_words)
        has_vector = vectors.any(1)
        if has_vector.sum() < 20:
            raise InputError("The word vectors contain fewer than 20 common English words.")
        vectors = vectors[has_vector]
        return np.array(common_words)[has_vector].tolist(), Projection.fit(vectors), vectors

    @property
    def word_projection(self) -> Projection:
        """The projection from the space of the word vectors to that of the network."""
        mean, axes = self._common_words[1]
        return Projection(mean, axes[:, : self.recipe.width])

    @cached_property
    def common_words(self) -> tuple[list[str], Vectors]:
        """The common words and their projected vectors, on which the extractor is trained."""
        return self._common_words[0], self.word_projection(self._common_words[2])

    def load_extractor_weights(self, seed: int) -> storage.Arrays:
        """Return the pretrained extractor's weights, which do not depend on the triples."""
        sizes = self.recipe.dimensions, self.recipe.extractor_steps
        vectors = self.common_words[1]

        def build() -> storage.Arrays:
            with torch.random.fork_rng([]):
                torch.manual_seed(seed)
                weights = pretrain_extractor(vectors, *sizes).state_dict()
            return {name: tensor.numpy() for name, tensor in weights.items()}

        key = storage.compute_fingerprint(
            EXTRACTOR_VERSION, vectors[:, 0].tolist(), vectors.shape, sizes, seed
        )
        root = self.embedder.encoder.cache
        return storage.load_cached_arrays("xsense-extractors", key, build, root)

    def fit_featurizer(self, context: ContextKind) -> Featurizer:
        """Return a featurizer that is fitted to the training triples."""
        if context == "token":
            spans = sorted(
                {triple[1:4] for triple in self.training[:: len(self.training) // 20000 + 1]}
            )
            mean, axes = Projection.fit(self.embedder.embed_spans(spans))
            if self.has_shared_space:  # The leading entries are then comparable to a word vector.
                axes = self._common_words[1].axes
            return Featurizer(context, self.word_projection, Projection(mean, axes))
        probabilities = self._word_probabilities if context == "sif" else {}
        return Featurizer(context, self.word_projection, None, probabilities)

    @cached_property
    def _word_probabilities(self) -> dict[str, float]:
        sentences = dict.fromkeys(triple.sentence for triple in self.training)
        counts = Counter(word for sentence in sentences for word in words(sentence))
        total = counts.total()
        return {word: word_count / total for word, word_count in counts.items()}

    def build_examples(self, featurizer: Featurizer) -> Examples:
        """Return the arrays of the training and validation triples."""
        triples = self.training + self.validation
        return Examples(
            featurizer.encode_words(self.embedder, [triple.word for triple in triples]),
            featurizer.encode_contexts(self.embedder, [triple[:4] for triple in triples]),
            self._targets,
        )

    @cached_property
    def _targets(self) -> NDArray[np.int64]:
        token_ids = {token: index for index, token in enumerate(self.tokens)}
        table = np.full((len(self._tokenized), MAX_LENGTH + 1), PADDING, np.int64)
        for row, tokens in zip(table, self._tokenized.values(), strict=True):
            row[: len(tokens) + 1] = [*(token_ids.get(token, UNKNOWN) for token in tokens), END]
        rows = {definition: row for row, definition in enumerate(self._tokenized)}
        return table[[rows[triple.definition] for triple in self.training + self.validation]]

    @cached_property
    def frequencies(self) -> NDArray[np.float32]:
        """The relative frequency of each token among the targets of one epoch."""
        targets = self._targets[self._sample_epoch(np.random.default_rng(0))]
        counts = np.bincount(targets[targets != PADDING], minlength=len(self.tokens)) + 0.5
        return np.asarray(counts / counts.sum(), np.float32)

    @cached_property
    def token_vectors(self) -> Vectors:
        """The word vectors of the decoder's tokens."""
        return self.word_projection(self.embedder.embed_words(self.tokens))

    def _sample_epoch(self, generator: np.random.Generator) -> NDArray[np.intp]:
        """Sample each sense in proportion to the square root of its use count."""
        counts = np.bincount(self._sense_indices)
        order = np.lexsort((generator.random(len(self._sense_indices)), self._sense_indices))
        ranks = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
        return generator.permutation(order[ranks < np.repeat(np.sqrt(counts).round(), counts)])

    def iter_batches(self, size: int, seed: int) -> Iterator[NDArray[np.intp]]:
        """Yield row indices indefinitely. The definitions of a batch have similar lengths."""
        lengths = (self._targets != PADDING).sum(1)
        for epoch in count():
            generator = np.random.default_rng([seed, epoch])
            rows = self._sample_epoch(generator)
            batch_size = min(size, len(rows))
            rows = rows[: len(rows) // batch_size * batch_size]
            for start in range(0, len(rows), BUCKET_BATCHES * batch_size):
                bucket = rows[start : start + BUCKET_BATCHES * batch_size]
                bucket = bucket[np.argsort(lengths[bucket], kind="stable")]
                yield from generator.permutation(bucket.reshape(-1, batch_size))
