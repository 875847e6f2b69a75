"""What an encoder learns once from the built-in lexicons, their labels and the background.

All anchors use it, so that the model-labelled texts also improve a plain word list.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from lexprism.encoders import Encoder, Vectors, l2_normalize
from lexprism.lexicon import Category, Lexicon
from lexprism.lexicon.wildcards import expand_wildcards
from lexprism.scoring import background
from lexprism.scoring.contrast.directions import (
    FRAMES,
    SpaceStatistics,
    apply_frames,
    compute_directions,
    fit_directions,
)
from lexprism.scoring.embedder import Embedder
from lexprism.scoring.phrases import get_term_phrases
from lexprism.storage import Arrays, compute_fingerprint, load_cached_arrays

VERSION = 5  # increment with any change to how anchors are built

_WHITENING_DAMPING = 2.0
_DECOMPOSITION_RIDGE = 0.1
_FEELINGS, _REPLACED, _TOPICS = 1.25, 0.5, 2.4  # the scale of each set of shifts
_TOPICS_FILE = files("lexprism.scoring") / "data" / "topics-coded.tsv"


class EmbeddingCache:
    """Returns phrases' unit vectors, encoding each phrase once."""

    def __init__(
        self, embedder: Embedder, phrase_vectors: dict[str, Vectors] | None = None
    ) -> None:
        self._embedder = embedder
        self.phrase_vectors = dict(phrase_vectors or {})

    def __call__(self, phrases: Sequence[str]) -> Vectors:
        if new_phrases := [
            phrase for phrase in dict.fromkeys(phrases) if phrase not in self.phrase_vectors
        ]:
            vectors = self._embedder.embed_with_progress(
                new_phrases, "Embedding the lexicon (only once)"
            )
            # Rounded as the cache stores them, so that a warm run and a cold one agree exactly.
            self.phrase_vectors.update(
                zip(new_phrases, l2_normalize(vectors).astype(np.float16), strict=True)
            )
        arrays = np.array([self.phrase_vectors[phrase] for phrase in phrases], np.float32)
        return arrays.reshape(len(phrases), self._embedder.encoder.dimension)


class AnchorShifts(NamedTuple):
    """Built-in categories' term directions, and their shifts under labels: (categories, d)."""

    term_directions: Vectors
    shifts: Vectors

    def decompose(self, directions: Vectors) -> Vectors:
        """Return `directions` as mixes of the built-in categories (directions, categories)."""
        gram = self.term_directions @ self.term_directions.T + _DECOMPOSITION_RIDGE * np.eye(
            len(self.term_directions)
        )
        return np.asarray(np.linalg.solve(gram, self.term_directions @ directions.T).T, np.float32)


@dataclass(frozen=True)
class ContrastPrior:
    """The space's statistics, the shifts from each labelled sample, and built-in phrase vectors."""

    space: SpaceStatistics
    feelings: AnchorShifts
    topics: AnchorShifts
    phrase_vectors: dict[str, Vectors]

    def shift_directions(self, directions: Vectors) -> Vectors:
        """Return `directions` (categories, d) with the shifts of similar built-in categories.

        The topics' shifts apply only to the extent that psych does not explain a direction.
        """
        mix = self.feelings.decompose(directions)
        unexplained = 1 - (mix @ self.feelings.term_directions * directions).sum(
            axis=1, keepdims=True
        )
        topical = unexplained * (self.topics.decompose(directions) @ self.topics.shifts)
        return l2_normalize(l2_normalize(directions + mix @ self.feelings.shifts) + topical)


@cache
def compute_data_fingerprint() -> str:
    """Return a digest of the algorithm's version, the background and the labelled data."""
    data = [files("lexprism.lexicon") / "data" / name for name in ("psych-coded.tsv", "psych.yaml")]
    texts = [file.read_text(encoding="utf-8") for file in (background.FILE, _TOPICS_FILE, *data)]
    return compute_fingerprint("contrast", VERSION, texts)


@lru_cache(maxsize=2)
def load_prior(encoder: Encoder) -> ContrastPrior:
    """Return the prior for `encoder`. It holds nothing of the user's, so it is cached."""
    embedder = Embedder(encoder)
    key = compute_fingerprint(embedder.identity, compute_data_fingerprint())
    arrays = load_cached_arrays("guides", key, lambda: _build_prior(embedder), encoder.cache)
    phrases = arrays.pop("phrases").tobytes().decode().split("\0")
    phrase_vectors = dict(zip(phrases, arrays.pop("vectors"), strict=True))
    feelings, topics = AnchorShifts(*arrays.pop("feelings")), AnchorShifts(*arrays.pop("topics"))
    return ContrastPrior(SpaceStatistics(**arrays), feelings, topics, phrase_vectors)


def _build_prior(embedder: Embedder) -> Arrays:
    embed = EmbeddingCache(embedder)
    empath, psych = Lexicon.load("empath"), Lexicon.load("psych")
    (sample,), spellings = psych.coded, expand_wildcards(empath) | expand_wildcards(psych)
    empath_terms = [list(category.terms) for category in empath]
    psych_terms = [list(get_term_phrases(category.terms, spellings)) for category in psych]
    words = list(dict.fromkeys(word for terms in empath_terms + psych_terms for word in terms))
    topic_texts, topic_codes = _load_topic_labels(empath.names)
    embed([*words, *background.load_background_texts(), *sample.texts, *topic_texts])

    groups = [
        [embed(terms) for terms in lexicon_terms] for lexicon_terms in (empath_terms, psych_terms)
    ]
    scatter = sum(map(_compute_scatter, groups)) / len(groups)
    dimension = embedder.encoder.dimension
    space = SpaceStatistics(
        word=np.mean([terms.mean(axis=0) for group in groups for terms in group], axis=0),
        frames=embed(apply_frames(words[::50])).reshape(len(FRAMES), -1, dimension).mean(axis=1),
        text=embed(background.load_background_texts()).mean(axis=0),
        focus=np.linalg.inv(scatter + _WHITENING_DAMPING * np.eye(dimension)).astype(np.float32),
    )

    def compute_direction_pair(lexicon: Lexicon) -> tuple[Vectors, Vectors]:
        nameless = [Category("0", category.terms) for category in lexicon]
        full_directions, term_directions = (
            compute_directions(categories, spellings, space, embed)
            for categories in (lexicon.categories, nameless)
        )
        return full_directions, term_directions

    full_directions, term_directions = compute_direction_pair(psych)
    codes = np.array([sample.codes[name] for name in psych.names], np.float32).T
    coded = fit_directions(full_directions, embed(sample.texts), codes)
    feelings = AnchorShifts(
        term_directions, np.asarray(_FEELINGS * (coded - _REPLACED * term_directions), np.float32)
    )

    full_directions, term_directions = compute_direction_pair(empath)
    before = l2_normalize(full_directions + feelings.decompose(full_directions) @ feelings.shifts)
    support = topic_codes.sum(axis=0)[:, None]  # a category with few coded texts gets a small shift
    shifts = fit_directions(before, embed(topic_texts), topic_codes) - before
    topics = AnchorShifts(
        term_directions, np.asarray(_TOPICS * support / (support + 10) * shifts, np.float32)
    )
    return {
        **vars(space),
        "feelings": np.array(feelings),
        "topics": np.array(topics),
        "phrases": np.frombuffer("\0".join(embed.phrase_vectors).encode(), np.uint8),
        "vectors": np.array([*embed.phrase_vectors.values()]),
    }


def _load_topic_labels(names: Sequence[str]) -> tuple[list[str], Vectors]:
    """Return texts and their codes (texts, names): 1 where a topic is clear, 0.5 where possible."""
    rows = [line.split("\t") for line in _TOPICS_FILE.read_text(encoding="utf-8").splitlines()[1:]]
    codes = np.zeros((len(rows), len(names)), np.float32)
    for row_codes, (_, clear, possible) in zip(codes, rows, strict=True):
        row_codes[[names.index(name) for name in possible.split()]] = 0.5
        row_codes[[names.index(name) for name in clear.split()]] = 1
    return [text for text, _, _ in rows], codes


def _compute_scatter(categories: list[Vectors]) -> Vectors:
    """Return the within-category covariance (d, d) of terms, scaled to a mean variance of 1."""
    deviations = np.concatenate([terms - terms.mean(axis=0) for terms in categories])
    scatter = deviations.T @ deviations
    return np.asarray(scatter * (len(scatter) / np.trace(scatter)))
