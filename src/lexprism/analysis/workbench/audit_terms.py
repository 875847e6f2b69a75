"""Auditing categories by the embeddings of their terms: coherence, strays and overlaps."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lexprism.analysis.workbench.audit_results import CategoryAudit, Overlap, Stray
from lexprism.analysis.workbench.word_space import (
    CenteredSpace,
    build_sentence_space,
    build_word_space,
)
from lexprism.encoders import Encoder, Vectors, l2_normalize
from lexprism.lexicon import Category, Lexicon
from lexprism.scoring.phrases import get_readable_name

_MAX_POLE_TERMS = 2_000
_MAX_TOTAL_TERMS = 100_000
_MIN_TERMS_FOR_STRAYS = 4
_BASELINE_QUANTILE = 0.95
_MIN_SIMILARITY_GAIN = 0.15
_MIN_SHARE, _MIN_SIMILARITY, _MAX_OVERLAPS = 0.15, 0.7, 5


def compute_cronbach_alpha(
    item_count: int, item_variances: float, total_variance: float
) -> float | None:
    """Return Cronbach's alpha, or None for one item or a constant total.

    >>> compute_cronbach_alpha(2, 1 + 1, 4)  # two items that always agree
    1.0
    """
    if item_count < 2 or total_variance <= 1e-12:
        return None
    return float(item_count / (item_count - 1) * (1 - item_variances / total_variance))


@dataclass(frozen=True)
class Pole:
    """The terms (or sentences) of one sign in a category, as rows of `table`."""

    items: tuple[str, ...]
    weights: Vectors
    rows: list[int]
    table: Vectors
    space: CenteredSpace

    @property
    def vectors(self) -> Vectors:
        """The items' vectors (items, d)."""
        return self.table[self.rows]

    @property
    def total(self) -> Vectors:
        """The weighted sum of the items (d,)."""
        return np.asarray(self.weights @ self.vectors)

    def compute_coherence(self) -> float | None:
        """Return the weighted mean cosine between two different items."""
        if len(self.items) < 2:
            return None
        self_products = float(self.weights @ self.weights)
        pair_weight = float(self.weights.sum()) ** 2 - self_products
        return (
            (float(self.total @ self.total) - self_products) / pair_weight
            if pair_weight > 1e-6
            else None
        )

    def compute_consistency(self) -> float | None:
        """Return Cronbach's alpha of the items' cosines with the baseline words."""
        cosines = self.space.baseline @ self.vectors.T * self.weights  # (samples, items)
        return compute_cronbach_alpha(
            len(self.items), cosines.var(axis=0).sum(), cosines.sum(axis=1).var()
        )


class TermAudit:
    """Embeds a lexicon once, and then audits any of its categories."""

    def __init__(self, lexicon: Lexicon, encoder: Encoder) -> None:
        self._lexicon = lexicon
        self._encoder = encoder
        self.space = build_word_space(encoder, lexicon.name)
        self.max_terms = max(
            min(_MAX_POLE_TERMS, _MAX_TOTAL_TERMS // len(lexicon)), _MIN_TERMS_FOR_STRAYS
        )
        pole_weights = {
            (c.name, sign): {t: w * sign for t, w in c.signed_terms.items() if w * sign > 0}
            for c in lexicon
            for sign in (1, -1)
        }
        self.truncated_categories = sorted(
            {
                name
                for (name, _), term_weights in pole_weights.items()
                if len(term_weights) > self.max_terms
            }
        )
        pole_weights = {
            key: self._truncate_terms(term_weights)
            for key, term_weights in pole_weights.items()
            if term_weights
        }
        terms = list(
            dict.fromkeys(term for term_weights in pole_weights.values() for term in term_weights)
        )
        rows = {term: row for row, term in enumerate(terms)}
        table = self.space.embed_terms(lexicon, terms)
        self._poles = {
            key: Pole(
                tuple(term_weights),
                _scale_weights(term_weights),
                [rows[t] for t in term_weights],
                table,
                self.space,
            )
            for key, term_weights in pole_weights.items()
        }
        self._main_poles = {c.name: self._get_main_pole(c) for c in lexicon}
        zero_vector = np.zeros(encoder.dimension, np.float32)
        self._means = l2_normalize(
            np.array([p.total if p else zero_vector for p in self._main_poles.values()])
        )
        self._columns_by_term: dict[str, list[int]] = defaultdict(list)
        for column, category in enumerate(lexicon):
            for term in category.terms:
                self._columns_by_term[term].append(column)

    def _truncate_terms(self, term_weights: Mapping[str, float]) -> dict[str, float]:
        if len(term_weights) <= self.max_terms:
            return dict(term_weights)
        # Shuffle first, so that ties between weights are not broken alphabetically.
        shuffled = np.random.default_rng(0).permutation(np.array(list(term_weights), object))
        return {
            term: term_weights[term]
            for term in sorted(shuffled, key=lambda t: -term_weights[t])[: self.max_terms]
        }

    def _get_main_pole(self, category: Category) -> Pole | None:
        if pole := self._poles.get((category.name, 1)):
            return pole
        if texts := category.statements[: self.max_terms]:
            space = build_sentence_space(self._encoder)
            weights, rows = np.ones(len(texts), np.float32), list(range(len(texts)))
            return Pole(tuple(texts), weights, rows, space.embed_texts(texts), space)
        return self._poles.get((category.name, -1))

    def audit_category(self, category: Category) -> CategoryAudit:
        """Return the part of a category's audit that needs no corpus."""
        main = self._main_poles[category.name]
        poles = [main, self._poles.get((category.name, -1))]
        if category.grammatical or poles[0] is poles[1]:
            poles = [] if category.grammatical else [main]
        column = self._lexicon.names.index(category.name)
        return CategoryAudit(
            category.name,
            len(category.signed_terms),
            main.compute_coherence() if main else None,
            main.compute_consistency() if main else None,
            tuple(stray for pole in poles if pole for stray in self._find_strays(pole, column)),
            self._find_overlaps(category, column),
        )

    def _find_strays(self, pole: Pole, column: int) -> list[Stray]:
        if len(pole.items) < _MIN_TERMS_FOR_STRAYS:
            return []
        vectors = pole.vectors
        fits = (vectors * l2_normalize(pole.total - pole.weights[:, None] * vectors)).sum(axis=1)
        threshold = np.quantile(pole.space.baseline @ l2_normalize(pole.total), _BASELINE_QUANTILE)
        strays = []
        for row in np.flatnonzero(fits < threshold):
            gains = self._means @ vectors[row] - fits[row]
            gains[column] = 0
            closer = (
                self._lexicon.names[gains.argmax()] if gains.max() >= _MIN_SIMILARITY_GAIN else None
            )
            strays.append((gains.max(), Stray(pole.items[row], float(fits[row]), closer)))
        # Rank terms that are near another category first, since they are more often errors.
        return [stray for _, stray in sorted(strays, key=lambda pair: (-pair[0], pair[1].fit))]

    def _find_overlaps(self, category: Category, column: int) -> tuple[Overlap, ...]:
        shared_counts = Counter(
            other for term in category.terms for other in self._columns_by_term[term]
        )
        shared = np.zeros(len(self._lexicon), np.int64)
        shared[list(shared_counts)] = list(shared_counts.values())
        shares = shared / max(len(category.terms), 1)
        similarity = self._means @ self._means[column]
        candidates = np.flatnonzero((shares >= _MIN_SHARE) | (similarity >= _MIN_SIMILARITY))
        ranked = sorted(
            candidates[candidates != column], key=lambda other: -shares[other] - similarity[other]
        )
        return tuple(
            Overlap(self._lexicon.names[o], int(shared[o]), float(shares[o]), float(similarity[o]))
            for o in ranked[:_MAX_OVERLAPS]
        )

    def compute_direction_without(self, category: Category, term: str) -> Vectors:
        """Return the direction (d,) of the pole of `term`, from its other terms and its name."""
        sign = 1 if category.signed_terms[term] > 0 else -1
        pole = self._poles[category.name, sign]
        other_weights = pole.weights * (np.array(pole.items, object) != term)
        pole_category = category if sign > 0 else category.opposite or category
        words = [get_readable_name(pole_category), *filter(None, [pole_category.description])]
        return l2_normalize(
            other_weights @ pole.vectors + self.space.embed_texts(words).sum(axis=0)
        )


def _scale_weights(term_weights: Mapping[str, float]) -> Vectors:
    weights = np.array(list(term_weights.values()))
    return np.asarray(weights / weights.max(), np.float32)
