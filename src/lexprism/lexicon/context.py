"""LIWC2015's context terms, such as `(i) like*` and `kind (of)`.

The words in parentheses must precede or follow the target word, and are not consumed. `(@a, @b)`
stands for any word of the category a or b. A context term replaces the target's ordinary match.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lexprism.lexicon.finder import Finder, SentenceBoundaries, TermMatches
from lexprism.lexicon.patterns import (
    WildcardIndex,
    is_wildcard_pattern,
    mark_wildcards,
    sort_by_precedence,
)
from lexprism.text.words import iter_token_spans, normalize_text

_WORDS = r"\w[\w' -]*"
_CONTEXT_TERM = re.compile(
    rf"(?:\((?:@(?P<categories>.+)|(?P<previous>{_WORDS}))\) )?(?P<target>\*?\w[\w'*-]*)"
    rf"(?: \((?P<following>{_WORDS})\))?"
)


class ContextTerm(NamedTuple):
    """A `target` word or wildcard, with the words or categories that must surround it."""

    target: str
    previous: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    following: tuple[str, ...] = ()

    def __str__(self) -> str:
        before = ", ".join(f"@{name}" for name in self.categories) or " ".join(self.previous)
        after = " ".join(self.following)
        return f"{before and f'({before}) '}{self.target}{after and f' ({after})'}"


def parse_context_term(term: str) -> ContextTerm | None:
    """Return the parts of a context term, or None for any other term.

    >>> parse_context_term("(did not) like").previous, parse_context_term("like")
    (('did', 'not'), None)
    """
    if "(" not in term or not (match := _CONTEXT_TERM.fullmatch(term)):
        return None
    return ContextTerm(
        match["target"],
        tuple((match["previous"] or "").split()),
        tuple(match["categories"].split(", @")) if match["categories"] else (),
        tuple((match["following"] or "").split()),
    )


class ContextFinder:
    """Adds the matches of context terms, whose indexes start at `first_index`, to other matches."""

    def __init__(self, terms: Iterable[ContextTerm], first_index: int) -> None:
        self._terms: dict[str, list[tuple[int, ContextTerm]]] = defaultdict(list)
        for index, term in enumerate(terms, first_index):
            self._terms[term.target].append((index, term))
        self._targets = {mark_wildcards(target): target for target in self._terms}
        self._wildcards = WildcardIndex(filter(is_wildcard_pattern, self._targets))
        self._finder = Finder(self._terms, version=2)

    def add_matches(
        self,
        texts: Sequence[str],
        matches: TermMatches,
        get_categories: Callable[[int], Collection[str]],
    ) -> TermMatches:
        """Return `matches` with the context terms. `get_categories` takes a term's index."""
        targets = self._finder.find_matches(texts)
        target_rows = np.array(targets[:-1]).T
        # The ordinary match that covers each word, or -1.
        covering = np.full(matches.word_counts.sum() + 1, -1)
        for offset in range(matches.words.max(initial=0)):
            indexes = np.flatnonzero(matches.words > offset)
            covering[matches.first_word[indexes] + offset] = indexes
        text_offsets = matches.word_counts.cumsum() - matches.word_counts
        get_words = lru_cache(1)(lambda row: find_sentence_words(texts[row]))
        added: dict[int, list[int]] = {}
        for row, _, first_token, end_token, word, _ in target_rows.tolist():
            if covering[word] >= 0 and matches.words[covering[word]] > 1:
                continue
            previous_term = matches.term[covering[word - 1]] if covering[word - 1] >= 0 else None
            previous_term = added[word - 1][1] if word - 1 in added else previous_term
            categories = () if previous_term is None else get_categories(previous_term)
            sentence, index = get_words(row)[word - text_offsets[row]]
            if (term := self._match_term(sentence, index, categories)) is not None:
                added[word] = [row, term, first_token, end_token, word, 1]
        if not added:
            return matches
        is_retained = ~np.isin(np.arange(len(matches.term)), covering[list(added)])
        columns = np.hstack([np.array(matches[:-1])[:, is_retained], np.array([*added.values()]).T])
        return TermMatches._make([*columns[:, np.lexsort(columns[[2, 0]])], matches.word_counts])

    def _match_term(
        self, sentence: tuple[str, ...], index: int, categories: Collection[str]
    ) -> int | None:
        """Return the term with the longest context that `sentence[index]` matches."""
        patterns = [sentence[index], *self._wildcards.find_patterns(sentence[index])]
        targets = sort_by_precedence(self._targets[p] for p in patterns if p in self._targets)
        candidates = [
            (len(term.previous) + len(term.following), term_index)
            for target in targets
            for term_index, term in self._terms[target]
            if sentence[max(0, index - len(term.previous)) : index] == term.previous
            and sentence[index + 1 : index + 1 + len(term.following)] == term.following
            and (not term.categories or (index and any(c in categories for c in term.categories)))
        ]
        return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def find_sentence_words(text: str) -> list[tuple[tuple[str, ...], int]]:
    """Return, for each word of `text`, the words of its sentence and its index among them."""
    boundaries = SentenceBoundaries(text)
    sentences: dict[int, list[str]] = defaultdict(list)
    for token, (start, end, is_word) in enumerate(iter_token_spans(text)):
        if is_word:
            sentences[boundaries.find_end(token)].append(normalize_text(text[start:end]))
    return [(words, i) for words in map(tuple, sentences.values()) for i in range(len(words))]
