"""From a category's definition to its direction among the embeddings.

A direction is a convex mix of the concept units that the definition activates and of the
definition's own direction in the topic space. `training/scoring/mixer.py` trains the mix.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from itertools import chain

import numpy as np

from lexprism.encoders import Vectors, l2_normalize
from lexprism.lexicon import Category
from lexprism.scoring.adapted.head import Head
from lexprism.scoring.phrases import Spellings, get_readable_name, get_term_phrases

MAX_TERMS = 100  # per pole; the mean of more terms is nearly the same, and slower to compute
_COUNTEREXAMPLE_WEIGHT = 0.25

type Items = tuple[Mapping[str, float], Mapping[str, float], Mapping[str, float]]
"""The weighted terms, example sentences and description of one pole."""


def hash_definition(category: Category) -> bytes:
    """Return a digest of what defines `category`, which excludes its name."""
    opposite = category.opposite and hash_definition(category.opposite)
    parts = (category.sentences, category.counterexamples, category.description, opposite)
    return hashlib.blake2b(
        repr((sorted(category.terms.items()), parts)).encode(), digest_size=16
    ).digest()


def map_definitions(
    categories: Sequence[Category],
    spellings: Spellings,
    head: Head,
    embed: Callable[[list[str]], Vectors],
) -> Vectors:
    """Return a direction for each category (categories, d), independent of the other categories."""
    poles = [_get_poles(category, spellings) for category in categories]
    phrases = list({phrase: None for _, items in chain(*poles) for phrase in chain(*items)})
    vectors = dict(zip(phrases, embed(phrases), strict=True))
    directions = np.zeros((len(categories), len(head.background.mean)), np.float32)
    for direction, category_poles in zip(directions, poles, strict=True):
        for weight, items in category_poles:
            direction += weight * _map_items(items, vectors, head)
    return directions


def _get_poles(category: Category, spellings: Spellings) -> list[tuple[float, Items]]:
    """Return the signed groups of items whose directions sum to that of `category`."""
    phrases = get_term_phrases(category.terms, spellings)
    positive = {phrase: weight for phrase, weight in phrases.items() if weight > 0}
    negative = {phrase: -weight for phrase, weight in phrases.items() if weight < 0}
    sentences = dict.fromkeys(category.sentences, 1.0)
    description = {category.description: 1.0} if category.description else {}
    if not (phrases or sentences or description):
        positive = {get_readable_name(category): 1.0}
    positive_mass = sum(positive.values()) + len(sentences) + len(description)
    negative_mass = sum(negative.values())
    poles: list[tuple[float, Items]] = [
        (
            positive_mass / max(positive_mass, negative_mass),
            (_limit_terms(positive), sentences, description),
        ),
        (-negative_mass / max(positive_mass, negative_mass), (_limit_terms(negative), {}, {})),
        (-_COUNTEREXAMPLE_WEIGHT, ({}, dict.fromkeys(category.counterexamples, 1.0), {})),
    ]
    if category.opposite:
        poles += [(-weight, items) for weight, items in _get_poles(category.opposite, spellings)]
    return [(weight, items) for weight, items in poles if any(items)]


def _limit_terms(weights: dict[str, float]) -> dict[str, float]:
    """Return a weighted sample of at most `MAX_TERMS` that does not depend on their order."""
    if len(weights) <= MAX_TERMS:
        return weights

    def get_priority(term: str) -> float:  # priority sampling (Duffield, Lund and Thorup 2007)
        uniform = int.from_bytes(hashlib.blake2b(term.encode(), digest_size=4).digest()) + 1
        return weights[term] * 2**32 / uniform

    ranked = sorted(weights, key=get_priority, reverse=True)
    threshold = get_priority(ranked[MAX_TERMS])
    return {term: max(weights[term], threshold) for term in ranked[:MAX_TERMS]}


def _map_items(items: Items, vectors: Mapping[str, Vectors], head: Head) -> Vectors:
    """Return the direction of one pole, scaled to a deviation of 1 on the background."""
    mixer, unit_count = head.mixer, len(head.prototypes)
    means = np.zeros_like(head.kind_means)
    for mean, kind_mean, weights in zip(means, head.kind_means, items, strict=True):
        if weights:
            mean[:] = np.average([vectors[p] for p in weights], 0, [*weights.values()]) - kind_mean
    evidence = np.array([len(weights) / (len(weights) + 2) for weights in items])
    activations, topic = np.split(
        np.average(means, 0, evidence * mixer["kind_weights"]), [unit_count]
    )
    topic = np.concatenate([np.zeros(unit_count), l2_normalize(topic)])
    similarities = head.prototypes @ topic[unit_count:]
    unit_deviations = np.linalg.norm(head.background.factor[:, :unit_count], axis=0) + 1e-9
    activation_gaps, similarity_gaps = (
        activations - activations.max(),
        similarities - similarities.max(),
    )
    inputs = np.broadcast_arrays(
        *means[:, :unit_count],
        activations,
        activation_gaps,
        similarities,
        similarity_gaps,
        unit_deviations,
        *evidence,
    )
    hidden = np.maximum(
        3 * np.transpose(inputs) @ mixer["hidden_weights"].T + mixer["hidden_bias"], 0
    )
    unit_logits = 5 * (hidden @ mixer["output_weights"] + activation_gaps + similarity_gaps)
    topic_logit = mixer["topic_weights"] @ [3 * similarities.max(), *evidence] + mixer["topic_bias"]
    logits = np.append(unit_logits, topic_logit)
    shares = np.exp(logits - logits.max())
    direction = shares[-1] * topic / head.background.compute_deviations(topic[None])
    direction[:unit_count] = shares[:-1] / unit_deviations
    return np.asarray(direction / head.background.compute_deviations(direction[None]), np.float32)
