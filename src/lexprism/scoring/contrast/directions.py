"""From a category's definition to its direction in the encoder's space.

The constants were chosen on development data only; docs/method.md says which.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors, l2_normalize
from lexprism.lexicon import Category
from lexprism.scoring.phrases import Spellings, get_readable_name, get_term_phrases

# A word set in a sentence lies nearer to the texts that express it than the word alone does.
FRAMES = ("So much {}!", "This is about {}.", "I'm so {}.")
_TERM_FRAMES = np.array([0.3, 0.15, 0.15], np.float32)
_NAME_FRAMES = np.array([1.0, 0.7, 0.0], np.float32)
_FRAMED_TERMS, _FADE = 8, 0.1
_NAME, _SENTENCES, _DESCRIPTION, _COUNTEREXAMPLES = 0.6, 0.75, 0.45, 0.2
# A name counts as far as it agrees with the rest, so that `cat_07` or a misnomer does no harm.
_NAME_AGREEMENT = (0.2, 0.45)
_RIDGE = 6.0

Embed = Callable[[Sequence[str]], Vectors]
"""Returns phrases' unit vectors (phrases, d)."""


@dataclass(frozen=True)
class SpaceStatistics:
    """The statistics that all categories share in an encoder's space.

    `word` (d,), `frames` (frames, d) and `text` (d,) are the mean lone word, framed word and
    background text. `focus` (d, d) shrinks the directions in which terms of one category differ.
    """

    word: Vectors
    frames: Vectors
    text: Vectors
    focus: Vectors


def list_phrases(category: Category, spellings: Spellings) -> list[str]:
    """Return the phrases to embed for `category`, except its framed terms, which depend on them."""
    phrases = [
        *get_term_phrases(category.terms, spellings),
        *category.sentences,
        *category.counterexamples,
    ]
    phrases += [*filter(None, [category.description]), *apply_frames([get_readable_name(category)])]
    return phrases + (list_phrases(category.opposite, spellings) if category.opposite else [])


def apply_frames(words: Sequence[str]) -> list[str]:
    """Return each of `words` in each frame, ordered by frame."""
    return [frame.format(word) for frame in FRAMES for word in words]


def compute_directions(
    categories: Sequence[Category], spellings: Spellings, space: SpaceStatistics, embed: Embed
) -> Vectors:
    """Return a unit direction for each category (categories, d), independent of the others."""
    poles = [*categories, *(category.opposite for category in categories if category.opposite)]
    terms = [get_term_phrases(pole.terms, spellings) for pole in poles]
    # Two large calls batch well. `embed` caches its results, so the later calls are lookups.
    embed([phrase for category in categories for phrase in list_phrases(category, spellings)])
    summaries = [_summarize_terms(weights, space, embed) for weights in terms]
    embed([phrase for _, central in summaries for phrase in apply_frames(list(central))])
    pole_directions = [
        _compute_pole_direction(pole, *summary, space, embed)
        for pole, summary in zip(poles, summaries, strict=True)
    ]
    opposites = iter(pole_directions[len(categories) :])
    pairs = zip(categories, pole_directions, strict=False)
    return l2_normalize(
        np.array([pole - next(opposites) if c.opposite else pole for c, pole in pairs])
    )


def _summarize_terms(
    terms: Mapping[str, float], space: SpaceStatistics, embed: Embed
) -> tuple[Vectors, dict[str, float]]:
    """Return the terms' direction, and the terms that align best with it, with their weights."""
    phrases, weights = list(terms), np.array([*terms.values()], np.float32)
    centred = embed(phrases) - space.word
    direction = l2_normalize(space.focus @ (weights @ centred))
    alignments = l2_normalize(weights) * np.sqrt(len(weights)) * (l2_normalize(centred) @ direction)
    central, rest = np.split(np.argsort(-alignments, kind="stable"), [_FRAMED_TERMS])
    # Weights fade toward the cut, so that the order of a near tie has almost no effect.
    fade = np.clip((alignments - alignments[rest].max(initial=-np.inf)) / _FADE, 0.01, 1)
    return direction, {phrases[index]: float(weights[index] * fade[index]) for index in central}


def _compute_pole_direction(
    pole: Category,
    term_direction: Vectors,
    central: Mapping[str, float],
    space: SpaceStatistics,
    embed: Embed,
) -> Vectors:
    def embed_in_frames(words: Mapping[str, float], mix: Vectors) -> Vectors:
        vectors = embed(apply_frames(list(words))).reshape(
            len(FRAMES), len(words), len(term_direction)
        )
        weights = np.array([*words.values()], np.float32)
        return np.asarray(mix @ l2_normalize(weights @ (vectors - space.frames[:, None])))

    def embed_examples(texts: Sequence[str]) -> Vectors:
        """Return the texts' direction, with a length that grows with their number."""
        total = (embed(texts) - space.text).sum(axis=0)
        return l2_normalize(total) * np.float32(len(texts) / (len(texts) + 2))

    direction = l2_normalize(
        l2_normalize(term_direction + embed_in_frames(central, _TERM_FRAMES))
        + _SENTENCES * embed_examples(pole.sentences)
        + _DESCRIPTION * embed_examples([pole.description] if pole.description else [])
    )
    name = l2_normalize(embed_in_frames({get_readable_name(pole): 1.0}, _NAME_FRAMES))
    name_weight = (
        np.interp(name @ direction, _NAME_AGREEMENT, (0, _NAME)) if direction.any() else 1.0
    )
    direction = l2_normalize(direction + name_weight * name)
    return l2_normalize(direction - _COUNTEREXAMPLES * embed_examples(pole.counterexamples))


def fit_directions(priors: Vectors, vectors: Vectors, codes: NDArray[np.floating]) -> Vectors:
    """Return directions fitted to coded texts by ridge regression, which shrinks toward `priors`.

    priors (categories, d), vectors (texts, d), codes (texts, categories). A category that the
    codes don't vary on, or go against, keeps enough of its prior for its terms to count.
    """
    x, y = vectors - vectors.mean(axis=0), codes - codes.mean(axis=0)
    prior_scores = x @ priors.T
    slopes = np.maximum(
        (prior_scores * y).sum(axis=0) / (np.square(prior_scores).sum(axis=0) + 1e-9), 0.3
    )
    gram = x.T @ x + _RIDGE * np.eye(x.shape[1])
    return l2_normalize(
        priors * slopes[:, None] + np.linalg.solve(gram, x.T @ (y - prior_scores * slopes)).T
    )
