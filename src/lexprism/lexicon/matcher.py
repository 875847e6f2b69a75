"""Counting a lexicon's categories in texts, by LIWC's rules."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprism.lexicon.context import ContextFinder, find_sentence_words, parse_context_term
from lexprism.lexicon.finder import Finder, Indices, TermMatches
from lexprism.lexicon.lexicon import Lexicon
from lexprism.text.words import iter_token_spans, normalize_text, words

_BATCH_SIZE = 1024


@dataclass(frozen=True)
class Match:
    """One match of a term: its character span, its word count and its weight in each category."""

    start: int
    end: int
    term: str
    words: int
    weights: Mapping[str, float]


class Tally(NamedTuple):
    """Parallel arrays with an item for each category of each match. `use` indexes `found`."""

    use: Indices
    category: Indices
    weight: NDArray[np.float64]
    words: Indices
    found: TermMatches


def expand_ranges(starts: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Return, for each integer in the ranges, the index of its range and the integer.

    >>> [part.tolist() for part in expand_ranges(np.array([7, 3]), np.array([2, 1]))]
    [[0, 0, 1], [7, 8, 3]]
    """
    indexes = np.repeat(np.arange(len(sizes)), sizes)
    return indexes, np.arange(len(indexes)) + (starts - np.cumsum(sizes) + sizes)[indexes]


class Matcher:
    """Finds and counts a lexicon's terms in texts.

    The longest phrase wins and consumes its words, a phrase of n words counts n, and an exact
    term beats a wildcard. The terms of an opposite pole subtract.

    Args:
        lexicon: The lexicon to count.
        version: The version of the scoring method. Scorers saved with version 1 keep its rules.

    >>> matcher = Matcher(Lexicon({"joy": ["over the moon", "glee*"], "sky": ["moon"]}))
    >>> word_counts, percentages = matcher.count(["I'm over the moon!", "A gleeful, round moon"])
    >>> word_counts.tolist(), percentages.tolist()
    ([4, 4], [[75.0, 0.0], [25.0, 25.0]])
    >>> matcher.matches("So gleeful")
    [Match(start=3, end=10, term='glee*', words=1, weights={'joy': 1.0})]
    """

    def __init__(self, lexicon: Lexicon, version: int = 2) -> None:
        self.lexicon, self.version = lexicon, version
        self._categories = (*lexicon.categories, *lexicon.unscored)
        entries: dict[str, dict[int, float]] = defaultdict(dict)
        for column, category in enumerate(self._categories):
            for term, weight in category.signed_terms.items():
                entries[term][column] = weight
        context_terms = {}
        if version > 1:
            entries |= {term: {} for term in lexicon.unassigned if term not in entries}
            context_terms = {term: parts for term in entries if (parts := parse_context_term(term))}
        self._finder = Finder((term for term in entries if term not in context_terms), version)
        self._context_finder = (
            ContextFinder(context_terms.values(), len(self._finder.terms))
            if context_terms
            else None
        )
        self.terms = [*self._finder.terms, *context_terms]
        rows = [entries[term] for term in self.terms]
        for index, first in self._finder.duplicates.items():
            rows[first] = rows[index] | rows[first]
        # The weights (terms, categories), in compressed sparse row format.
        self._sizes = np.array([len(row) for row in rows], np.int64)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._columns = np.array([column for row in rows for column in row], np.int64)
        self._weights = np.array([weight for row in rows for weight in row.values()], np.float64)
        conditional_terms = {term for category in self._categories for term in category.conditions}
        self._is_conditional = np.array([term in conditional_terms for term in self.terms], bool)

    def __reduce__(self) -> tuple[type[Matcher], tuple[Lexicon, int]]:
        return Matcher, (self.lexicon, self.version)

    def count(self, texts: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Return word counts (texts,) and percentages of words (texts, categories)."""
        word_counts = np.zeros(len(texts), np.int64)
        percentages = np.zeros((len(texts), len(self.lexicon)))
        for start in range(0, len(texts), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            tally = self.tally(texts[batch])
            word_counts[batch] = tally.found.word_counts
            rows = tally.found.text[tally.use]
            cells, indexes = (
                percentages[batch].reshape(-1),
                rows * len(self.lexicon) + tally.category,
            )
            np.add.at(cells, indexes, tally.weight * tally.words)
            totals = tally.found.word_counts[rows]
            if self.version > 1 and (is_mark := tally.found.words[tally.use] == 0).any():
                # A match of punctuation is also a word of its category's denominator.
                totals += np.bincount(indexes[is_mark], minlength=len(cells))[indexes]
            cells[indexes] = np.where(totals, 100 * cells[indexes] / np.maximum(totals, 1), 0)
        return word_counts, percentages

    def matches(self, text: str) -> list[Match]:
        """Return the matches in `text` that count toward some category, in order."""
        tally = self.tally([text])
        spans = list(iter_token_spans(text, self.version)) if len(tally.use) else []
        weights: dict[int, dict[str, float]] = defaultdict(dict)
        for index, column, weight in zip(*(part.tolist() for part in tally[:3]), strict=True):
            weights[index][self.lexicon.names[column]] = weight
        matches = tally.found
        return [
            Match(
                spans[matches.first_token[index]][0],
                spans[matches.end_token[index] - 1][1],
                self.terms[matches.term[index]],
                max(int(matches.words[index]), 1),
                weights[index],
            )
            for index in weights
        ]

    def tally(self, texts: Sequence[str]) -> Tally:
        """Return what each match adds to each category. `found.term` indexes `.terms`."""
        matches = self._finder.find_matches(texts)
        if self._context_finder:
            matches = self._context_finder.add_matches(texts, matches, self._get_category_names)
        sizes = self._sizes[matches.term]
        indexes, cells = expand_ranges(self._starts[matches.term], sizes)
        columns = self._columns[cells]
        is_counted = self._evaluate_conditions(texts, matches, columns, np.cumsum(sizes) - sizes)
        is_counted &= columns < len(self.lexicon)
        if not is_counted.all():
            indexes, cells, columns = indexes[is_counted], cells[is_counted], columns[is_counted]
        # A term that is only punctuation, such as "!", counts as one word.
        lengths = np.maximum(matches.words[indexes], 1)
        return Tally(indexes, columns, self._weights[cells], lengths, matches)

    def _get_category_names(self, term: int) -> list[str]:
        columns = self._columns[self._starts[term] :][: self._sizes[term]]
        return [normalize_text(self._categories[column].name) for column in columns]

    def _evaluate_conditions(
        self, texts: Sequence[str], matches: TermMatches, columns: Indices, offsets: Indices
    ) -> NDArray[np.bool_]:
        """Return a mask over `columns`, in which each match starts at its item of `offsets`."""
        is_met = np.ones(len(columns), bool)
        indexes = np.flatnonzero(self._is_conditional[matches.term]).tolist()
        if not indexes:
            return is_met
        get_words = lru_cache(1)(lambda row: words(texts[row], self.version))
        get_sentence_words = lru_cache(1)(lambda row: find_sentence_words(texts[row]))
        ends = matches.first_word + matches.words
        text_offsets = np.cumsum(matches.word_counts) - matches.word_counts
        for index in indexes:
            row, term, previous = matches.text[index], matches.term[index], []
            is_adjacent = index and ends[index - 1] == matches.first_word[index]
            if is_adjacent and matches.text[index - 1] == row:
                cells = slice(offsets[index - 1], offsets[index])
                previous = [self._categories[c].name for c in columns[cells][is_met[cells]]]
            end = ends[index] - text_offsets[row]
            following = "".join(get_words(row)[end : end + 1])
            if self.version > 1 and matches.words[index]:  # context ends with its sentence
                positions = get_sentence_words(row)
                previous = previous if positions[end - matches.words[index]][1] else []
                following = following if following and positions[end][1] else ""
            for cell in range(offsets[index], offsets[index] + self._sizes[term]):
                if rules := self._categories[columns[cell]].conditions.get(self.terms[term]):
                    is_met[cell] = any(rule.holds(previous, following) for rule in rules)
        return is_met
