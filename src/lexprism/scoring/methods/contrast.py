"""The method `contrast` for a published model.

score = anchor · unit embedding of the whole text + gain × rate of hits on terms + offset
"""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np

from lexprism.encoders import Vectors, l2_normalize
from lexprism.lexicon import Category, Lexicon
from lexprism.scoring.anchors import Anchors
from lexprism.scoring.background import load_background_texts
from lexprism.scoring.contrast.directions import Embed, compute_directions, fit_directions
from lexprism.scoring.contrast.hits import HitAnchors, HitCounter
from lexprism.scoring.contrast.prior import (
    ContrastPrior,
    EmbeddingCache,
    compute_data_fingerprint,
    load_prior,
)
from lexprism.scoring.embedder import Embedder
from lexprism.scoring.methods.embedding import EmbeddingMethod, load_saved_encoder
from lexprism.scoring.phrases import Spellings, iter_category_groups, load_spellings
from lexprism.scoring.reference import Reference, sample_scale_texts
from lexprism.scoring.scale import STANDARD_SCALE
from lexprism.storage import compute_fingerprint

_MAX_HIT_GAIN = 2.5  # in standard deviations of the direction's own score
_MIN_TERM_RELEVANCE = 0.05
_REFERENCE_PULL = 0.3
_REFERENCE_THRESHOLD = 2.0  # reference texts that score above it attract a category's anchor


class ContrastMethod(EmbeddingMethod):
    """A category's direction plus its terms' hits, standardized on the background."""

    name = "contrast"
    version = 2
    options = frozenset({"reference"})
    scale = STANDARD_SCALE
    anchors_class = HitAnchors

    @property
    def _prior(self) -> ContrastPrior:
        return load_prior(self.encoder)

    @cached_property
    def _hit_counter(self) -> HitCounter:
        return HitCounter(self.lexicon, cast(HitAnchors, self.anchors).term_weights, self.version)

    def _create_embedder(self) -> Embedder:
        return Embedder(load_saved_encoder(self._settings, self._saved))

    def _get_algorithm_fingerprint(self) -> str:
        return compute_fingerprint(compute_data_fingerprint(), self.version)

    def _score_vectors(self, vectors: Vectors, texts: Sequence[str]) -> Vectors:
        hit_scores = cast(HitAnchors, self.anchors).gains * self._hit_counter.compute_rates(texts)
        return np.asarray(super()._score_vectors(vectors, texts) + hit_scores)

    def _build_anchors(self, lexicon: Lexicon) -> Anchors:
        prior, spellings = self._prior, load_spellings(lexicon)
        shared_cache = EmbeddingCache(self.embedder, prior.phrase_vectors)
        shared_cache([text for sample in lexicon.coded for text in sample.texts])
        all_directions, term_weights = [], []
        for group in iter_category_groups(lexicon.categories):
            embed = EmbeddingCache(self.embedder, shared_cache.phrase_vectors)  # bounds the memory
            directions = prior.shift_directions(
                compute_directions(group, spellings, prior.space, embed)
            )
            for sample in lexicon.coded:
                if rows := [row for row, c in enumerate(group) if c.name in sample.codes]:
                    codes = np.array([sample.codes[group[row].name] for row in rows], np.float32).T
                    directions[rows] = fit_directions(directions[rows], embed(sample.texts), codes)
            all_directions.append(directions)
            term_weights += [
                _compute_term_weights(category, direction, spellings, prior.space.word, embed)
                for category, direction in zip(group, directions, strict=True)
            ]
        rates = HitCounter(lexicon, term_weights, self.version).compute_rates(
            load_background_texts()
        )
        return _standardize(
            np.concatenate(all_directions), term_weights, self._embed_background(), rates
        )

    def _adapt_anchors(self, anchors: Anchors, reference: Reference) -> Anchors:
        """Shift the anchors toward the corpus's clearest texts, and standardize on the corpus."""
        anchors = cast(HitAnchors, anchors)
        texts, background_share = sample_scale_texts(reference)
        vectors = self.embedder.embed_with_progress(texts, "Embedding the reference corpus")
        vectors = l2_normalize(vectors)
        counter = HitCounter(self.lexicon, anchors.term_weights, self.version)
        rates = counter.compute_rates(texts)
        scores = anchors.apply(vectors) + anchors.gains * rates
        excess = np.maximum(scores - _REFERENCE_THRESHOLD, 0)
        support = np.count_nonzero(excess, axis=0)[:, None]  # without any, an anchor is unchanged
        pull = l2_normalize(excess.T @ (vectors - vectors.mean(axis=0))) * support / (support + 20)
        directions = l2_normalize(l2_normalize(anchors.vectors) + _REFERENCE_PULL * pull)
        weights = np.full(len(texts), (1 - background_share) / len(texts), np.float32)
        if background_share:
            background = load_background_texts()
            vectors = np.vstack([vectors, self._embed_background()])
            rates = np.vstack([rates, counter.compute_rates(background)])
            share = np.float32(background_share / len(background))
            weights = np.append(weights, np.full(len(background), share))
        return _standardize(directions, anchors.term_weights, vectors, rates, weights)

    def _embed_background(self) -> Vectors:
        return EmbeddingCache(self.embedder, self._prior.phrase_vectors)(load_background_texts())


class ContrastV1Method(ContrastMethod):
    """`contrast` with the matching rules of version 1, for saved scorers."""

    version = 1

    def _get_algorithm_fingerprint(self) -> str:
        return compute_data_fingerprint()


def _standardize(
    directions: Vectors,
    term_weights: Sequence[Vectors],
    vectors: Vectors,
    rates: Vectors,
    text_weights: Vectors | None = None,
) -> HitAnchors:
    """Return anchors that give texts with unit `vectors` and `rates` mean 0 and deviation 1."""

    def compute_moments(scores: Vectors) -> tuple[Vectors, Vectors]:
        mean = np.average(scores, axis=0, weights=text_weights)
        variance = np.average(np.square(scores - mean), axis=0, weights=text_weights)
        return mean, np.sqrt(variance) + np.float32(1e-9)

    directions = directions / compute_moments(vectors @ directions.T)[1][:, None]
    mean, deviation = compute_moments(vectors @ directions.T + _MAX_HIT_GAIN * rates)
    return HitAnchors(
        directions / deviation[:, None],
        -mean / deviation,
        _MAX_HIT_GAIN / deviation,
        tuple(term_weights),
    )


def _compute_term_weights(
    category: Category, direction: Vectors, spellings: Spellings, mean_word: Vectors, embed: Embed
) -> Vectors:
    """Return the weight of a hit on each of `signed_terms`, from -1 to 1; a stray's is small."""
    terms = category.signed_terms
    if not terms:
        return np.zeros(0, np.float32)
    weights = np.array([*terms.values()], np.float32)
    words = [word for term in terms for word in spellings[term]]
    starts = np.cumsum([0, *(len(spellings[term]) for term in terms)])[:-1]
    term_vectors = l2_normalize(np.add.reduceat(embed(words) - mean_word, starts))
    alignments = np.sign(weights) * (term_vectors @ direction)
    relevance = np.clip(alignments / max(np.quantile(alignments, 0.9), 1e-6), 0, 1) ** 2
    scaled_weights = np.clip(weights / np.quantile(np.abs(weights), 0.9), -1, 1)
    return np.asarray(scaled_weights * np.maximum(relevance, _MIN_TERM_RELEVANCE), np.float32)
