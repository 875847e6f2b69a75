"""The rate at which a text uses each category's terms, which a contrast score includes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexprism.encoders import Vectors
from lexprism.lexicon import Category, Lexicon, Matcher
from lexprism.scoring.anchors import Anchors
from lexprism.storage import Arrays

_NEGATIONS = """
    not no never nor without hardly cannot nothing ain't aren't can't couldn't didn't doesn't don't
    hadn't hasn't haven't isn't shouldn't wasn't weren't won't wouldn't cant didnt doesnt dont isnt
    wasnt
"""
_NEGATION_SCOPE = 3  # words
# One hit in twelve words gives tanh(1). The padding keeps a hit in a tiny text from saturating.
_SLOPE, _PADDING_WORDS = 20, 8


@dataclass(frozen=True)
class HitAnchors(Anchors):
    """Anchors with `gains` (categories,) for hit rates, and a weight for each signed term."""

    gains: Vectors
    term_weights: tuple[Vectors, ...]

    def select(self, columns: Sequence[int]) -> HitAnchors:
        term_weights = tuple(self.term_weights[column] for column in columns)
        rows = list(columns)
        return HitAnchors(self.vectors[rows], self.offsets[rows], self.gains[rows], term_weights)

    def extend(self, other: Anchors) -> HitAnchors:
        own, added = self.to_arrays(), other.to_arrays()
        added["term_ends"] += len(own["term_weights"])
        return self.from_arrays({name: np.concatenate([own[name], added[name]]) for name in own})

    def to_arrays(self) -> Arrays:
        return super().to_arrays() | {
            "gains": self.gains,
            "term_weights": np.concatenate([np.zeros(0, np.float32), *self.term_weights]),
            "term_ends": np.cumsum([len(weights) for weights in self.term_weights], dtype=np.int64),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> HitAnchors:
        term_weights = np.split(arrays["term_weights"], arrays["term_ends"])[:-1]
        return cls(arrays["vectors"], arrays["offsets"], arrays["gains"], tuple(term_weights))


class HitCounter:
    """Finds a lexicon's terms, given a weight for each of every category's `signed_terms`."""

    def __init__(self, lexicon: Lexicon, term_weights: Sequence[Vectors], version: int) -> None:
        categories = [
            Category(
                category.name,
                dict(zip(category.signed_terms, weights.tolist(), strict=True)),
                conditions=category.conditions,
            )
            for category, weights in zip(lexicon, term_weights, strict=True)
        ]
        # Add negations as an extra category, so that matching takes one pass.
        negations = Category("\0negations", dict.fromkeys(_NEGATIONS.split(), 1.0))
        extended = replace(lexicon, categories=(*categories, negations), coded=())
        self._matcher = Matcher(extended, version=version)
        self._category_count = len(lexicon)

    def compute_rates(self, texts: Sequence[str]) -> Vectors:
        """Return rates (texts, categories) from -1 to 1. A term after a negation is no hit."""
        tally = self._matcher.tally(texts)
        word_counts, rows = tally.found.word_counts, tally.found.text[tally.use]
        positions = tally.found.first_word[tally.use]  # word indexes across all of `texts`
        is_negation = tally.category == self._category_count
        text_starts = (word_counts.cumsum() - word_counts)[rows]
        scope_starts = np.maximum(positions - _NEGATION_SCOPE, text_starts)
        negation_counts = np.searchsorted(positions[is_negation], [scope_starts, positions])
        is_hit = ~is_negation & (negation_counts[0] == negation_counts[1])
        densities = _SLOPE * tally.weight[is_hit] / (word_counts[rows[is_hit]] + _PADDING_WORDS)
        totals = np.zeros((len(texts), self._category_count), np.float32)
        np.add.at(totals, (rows[is_hit], tally.category[is_hit]), densities.astype(np.float32))
        return np.tanh(totals)
