"""The method `count`: the percentage of a text's words that are a category's terms."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Embeddings, Encoder, Vectors
from lexprism.errors import emit_warning, format_names
from lexprism.lexicon import Category, Lexicon, Matcher
from lexprism.scoring.methods.protocol import Attribution, SavedState, ScoringMethod, Span
from lexprism.scoring.scale import ScoreScale
from lexprism.scoring.settings import Settings
from lexprism.scoring.soft import SoftMatcher
from lexprism.storage import compute_fingerprint
from lexprism.text.statistics import TextStatistics, count_sentences

STATISTICS_SCALE = ScoreScale(
    unit="% of words, or an index",
    description="Word classes are percentages of words, and punctuation is marks per 100 words. "
    "Sentence length, lexical diversity, readability and analytic have scales of their own.",
    methods_phrase="as percentages of words, or as indices computed from counts",
    value_template="{}",
)
"""The scale of `count` for a lexicon with text statistics."""


class CountMethod(ScoringMethod):
    """Counts terms by LIWC's rules."""

    name = "count"
    version = 2
    options: ClassVar[frozenset[str]] = frozenset()
    uses_embeddings = False
    uses_model = False
    scale = ScoreScale(
        unit="% of words",
        description="Scores are percentages of words: 1.3 means that 1.3% of the words are the "
        "category's terms.",
        methods_phrase="as the percentage of words that are the category's terms",
        value_template="{}% of the words",
        presence_threshold=0.0,
        counts_words=True,
    )

    def __init__(self, settings: Settings, lexicon: Lexicon, saved: SavedState) -> None:
        self.lexicon = lexicon
        self._settings = settings
        self._saved = saved

    @classmethod
    def select_categories(cls, lexicon: Lexicon, settings: Settings) -> Lexicon:
        names = [category.name for category in lexicon if not _is_countable(category)]
        if names and cls.version > 1:
            emit_warning(
                f"There are no terms to count for {format_names(names)}, so their scores are "
                "missing."
            )
        return lexicon

    @property
    def encoder(self) -> Encoder | None:
        return None

    @cached_property
    def matcher(self) -> Matcher | SoftMatcher:
        """Finds the lexicon's terms in a text."""
        return Matcher(self.lexicon, self.version)

    @cached_property
    def _termless_mask(self) -> NDArray[np.bool_]:
        return np.array([not _is_countable(category) for category in self.lexicon])

    def prepare(self) -> None:
        _ = self.matcher

    def get_fingerprint_parts(self) -> list[str]:
        return [compute_fingerprint(self.name, 1, self.version)]

    def export_state(self) -> SavedState:
        return SavedState(self.version)

    def score(
        self, texts: Sequence[str], embeddings: Embeddings | None
    ) -> tuple[NDArray[np.int64], Vectors]:
        word_counts, percentages = self.matcher.count(texts)
        if any(category.statistic for category in self.lexicon):
            statistics = TextStatistics(texts)
            for column, category in enumerate(self.lexicon):
                if category.statistic:
                    percentages[:, column] += statistics.compute(category.statistic)
        scores = percentages.astype(np.float32)
        scores[:, self._termless_mask] = np.nan if self.version > 1 else 0
        return word_counts, scores

    def compute_pooling_weights(
        self, texts: Sequence[str], word_counts: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        weights = word_counts.astype(np.float64)
        is_per_sentence = [category.statistic == "words_per_sentence" for category in self.lexicon]
        if not any(is_per_sentence):
            return weights
        sentence_counts = np.fromiter(map(count_sentences, texts), np.float64)
        return np.where(is_per_sentence, sentence_counts[:, None], weights[:, None])

    def explain(self, text: str, word_spans: Sequence[Span], columns: list[int]) -> Attribution:
        # A term that is only punctuation belongs to no word, and stays in the baseline.
        contributions = np.zeros((len(word_spans), len(columns)))
        terms: list[dict[str, None]] = [{} for _ in columns]
        starts = np.array([start for start, _ in word_spans])
        for match in self.matcher.matches(text) if word_spans else ():
            covered_words = slice(*np.searchsorted(starts, [match.start, match.end]))
            for index, column in enumerate(columns):
                if weight := match.weights.get(self.lexicon.names[column]):
                    contributions[covered_words, index] += 100 * weight / len(word_spans)
                    terms[index][match.term] = None
        return Attribution(contributions, [list(matched) for matched in terms])


class CountV1Method(CountMethod):
    """`count` with the matching rules of version 1, for saved scorers."""

    version = 1


def _is_countable(category: Category) -> bool:
    return bool(category.signed_terms or category.statistic)
