"""Candidate senses of a span: those of the word itself, and of the phrases that contain it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexprism.senses import grammar
from lexprism.senses.dictionary import Dictionary, Sense
from lexprism.senses.occurrences import (
    Span,
    Token,
    has_object,
    match_headword,
    normalize_word,
    split_headword,
    tokenize,
)

_MAX_PHRASE_DISTANCE = 5
"""The maximum number of tokens from the start of a phrase to the target word."""

type Phrase = tuple[str, list[str]]
"""A multiword headword and its tokens."""


class Candidate(NamedTuple):
    """A sense, and the analysis of the sentence under which the target word has it."""

    sense: Sense
    spans: tuple[Span, ...]
    """The characters of the headword: two spans for a verb separated from its particle."""
    inflected: bool = False
    extends_target: bool = False
    """Whether the headword is a phrase that includes words outside the target span."""
    before_object: bool = False
    """Whether the last word of such a phrase can be a preposition, as in "go to school"."""


class CandidateFinder:
    """Dictionary lookup for the spans of one text."""

    def __init__(self, dictionary: Dictionary, text: str) -> None:
        self._dictionary, self._text = dictionary, text
        self._tokens = tokenize(text)

    def find_candidates(
        self, start: int, end: int, lemma: str | None = None, pos: str | None = None
    ) -> list[Candidate]:
        """Return the candidates of `text[start:end]`, restricted to `lemma` and `pos` if given."""
        indices = range(
            bisect_right(self._tokens, start, key=lambda token: token.end),
            bisect_left(self._tokens, end, key=lambda token: token.start),
        )
        candidates = [
            *self._iter_word_candidates(indices, (start, end)),
            *self._iter_phrase_candidates(indices),
        ]
        if lemma is not None:
            candidates = self._restrict_to_lemma(candidates, lemma, (start, end))
        elif pos is None:
            candidates = self._remove_homographs(candidates, indices, self._text[start:end])
        unique: dict[str, Candidate] = {}
        for candidate in candidates:
            if pos is None or candidate.sense.pos in (pos, None):
                unique.setdefault(candidate.sense.key, candidate)
        if not unique and len(indices) > 1 and self._is_clitic(indices[-1]):
            return self.find_candidates(start, self._tokens[indices[-2]].end, lemma, pos)
        return list(unique.values())

    def _is_clitic(self, index: int) -> bool:
        if not 0 < index < len(self._tokens):
            return False
        previous, token = self._tokens[index - 1 : index + 1]
        gap = self._text[previous.end : token.start].strip()
        return token.normalized in grammar.CLITICS and gap in ("'", "’")

    def _is_contraction(self, indices: range) -> bool:
        """Return whether `indices` select a clitic, or all or part of a word such as "it's"."""
        if len(indices) == 1 and self._is_clitic(indices[0]):
            return True
        if len(indices) not in (1, 2) or not self._is_clitic(indices[0] + 1):
            return False
        host, clitic = (self._text[t.start : t.end] for t in self._tokens[indices[0] :][:2])
        is_acronym = len(host) > 1 and host.isupper() and clitic.islower()  # "the WHO's report"
        return host.lower() in grammar.CONTRACTION_HOSTS and not is_acronym

    def _restrict_to_lemma(
        self, candidates: list[Candidate], lemma: str, span: Span
    ) -> list[Candidate]:
        parts = split_headword(lemma)
        by_key = {candidate.sense.key: candidate for candidate in reversed(candidates)}
        senses = self._dictionary.senses(lemma) or [
            c.sense for c in candidates if split_headword(c.sense.lemma) == parts
        ]
        return [by_key.get(sense.key) or Candidate(sense, (span,)) for sense in senses]

    def _remove_homographs(
        self, candidates: list[Candidate], indices: range, word: str
    ) -> list[Candidate]:
        """Remove WordNet's symbols and abbreviations that are spelled like a function word."""
        is_contraction = self._is_contraction(indices)
        if len(word) > 1 and word.isupper() and not (self._text.isupper() or is_contraction):
            return candidates  # An acronym, such as "IT".
        word = word.lower()
        if word in grammar.FUNCTION_WORDS or is_contraction:
            return [c for c in candidates if c.extends_target or c.sense.synset is None]
        if word in grammar.NEVER_NOUNS:
            return [
                candidate
                for candidate in candidates
                if candidate.extends_target
                or candidate.sense.synset is None
                or candidate.sense.pos != "noun"
            ]
        return candidates

    def _iter_word_candidates(self, indices: range, span: Span) -> Iterator[Candidate]:
        """Look up the span as written and without hyphens: "over-all" matches "overall"."""
        words = [normalize_word(self._text[slice(*span)])]
        if indices and " " not in words[0] and not self._is_clitic(indices[-1]):
            words.append("".join(self._tokens[index].normalized for index in indices))
        for word in dict.fromkeys(words):
            for base, pos in self._dictionary.get_base_forms(word):
                if base == word or not base.endswith("'"):
                    for sense in self._dictionary.senses(base, pos):
                        yield Candidate(sense, (span,), inflected=base != word)

    def _iter_phrase_candidates(self, targets: range) -> Iterator[Candidate]:
        if not targets:
            return
        tokens = self._tokens
        for first in range(max(targets[0] - _MAX_PHRASE_DISTANCE, 0), targets[0] + 1):
            following = tokens[first + 1 : first + _MAX_PHRASE_DISTANCE + 1]
            for lemma, parts in _iter_phrases(self._dictionary, tokens[first], following):
                indices, allowed_pos = match_headword(self._dictionary, parts, tokens, first)
                if targets[0] not in indices or targets[-1] not in indices:
                    continue
                if "'" not in lemma and any(map(self._is_clitic, indices)):
                    continue  # "I'd" does not match "I.D."
                extends_target = (first, indices[-1]) != (targets[0], targets[-1])
                inflected = [tokens[index].normalized for index in indices] != parts
                is_separated = indices[-1] - first >= len(indices)
                is_preposition = parts[-1] in grammar.CONNECTIVES - grammar.ADVERBIAL_PARTICLES
                before_object = (
                    extends_target
                    and (is_separated or is_preposition)
                    and has_object(tokens, indices[-1])
                )
                spans = tuple((tokens[index].start, tokens[index].end) for index in indices)
                if not is_separated:
                    spans = ((spans[0][0], spans[-1][1]),)
                for sense in self._dictionary.senses(lemma):
                    if sense.pos is None or sense.pos in allowed_pos:
                        yield Candidate(sense, spans, inflected, extends_target, before_object)


def filter_by_query(
    dictionary: Dictionary, query: str, candidates: list[Candidate]
) -> list[Candidate]:
    """Keep the candidates that `query` is a form of: "see" excludes the noun "saw"."""
    bases = {base for part in split_headword(query) for base, _ in dictionary.get_base_forms(part)}
    lemmas = {candidate.sense.lemma for candidate in candidates}
    matching = {lemma for lemma in lemmas if bases.intersection(split_headword(lemma))}
    return [c for c in candidates if c.sense.lemma in matching] or candidates


def _iter_phrases(
    dictionary: Dictionary, first: Token, following: Sequence[Token]
) -> Iterator[Phrase]:
    """Yield the phrases whose first two words are forms of `first` and of one of `following`."""
    second_words: set[str] = set()
    for base in dict.fromkeys(base for base, _ in dictionary.get_base_forms(first.normalized)):
        if phrases := _index_phrases(dictionary, base):
            for token in () if second_words else following:
                second_words.update(form for form, _ in dictionary.get_base_forms(token.normalized))
                second_words.add(grammar.PLACEHOLDERS.get(token.normalized, ""))
            for second_word in sorted(second_words & phrases.keys()):
                yield from phrases[second_word]


@lru_cache(20_000)
def _index_phrases(dictionary: Dictionary, first_word: str) -> dict[str, list[Phrase]]:
    """Group the phrases that begin with `first_word` by their second word."""
    phrases: dict[str, list[Phrase]] = {}
    for lemma in dictionary.get_phrases(first_word):
        if len(parts := split_headword(lemma)) > 1:
            phrases.setdefault(parts[1], []).append((lemma, parts))
    return phrases
