"""Locating terms in texts: the longest phrase wins, then an exact term, then a wildcard."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprism.lexicon.patterns import (
    KEY_LENGTH,
    WildcardIndex,
    is_wildcard_pattern,
    parse_term,
    sort_by_precedence,
)
from lexprism.lexicon.phrases import NO_PHRASE, NO_TERM, PhraseIndex, PhraseState
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.words import TokenCache, is_unspaced_letter, iter_token_spans

type Indices = NDArray[np.int64]

# A text is encoded as the ids of its token types. A type is the term that the token matches alone,
# its kind, and the phrase patterns that it matches. The table of types starts with the kinds, then
# has a word for each term, and grows as tokens of other types occur.
_KIND_COUNT = 3
_MARK, _WORD, _STOP = range(_KIND_COUNT)
_ID_SIZE = 4
_WORD_ID = _WORD.to_bytes(_ID_SIZE, "little")
_STOP_CHARACTERS = ".!?؟।。"
# A hashtag's sign, or an elided word of French, Italian or Catalan.
_CLITIC = re.compile(
    r"#|(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|su|que)ll|un|quest)'(?!ll$|re$|ve$)"
    r"(?=[aeiouyhœæà-ü].)"
)


class TermMatches(NamedTuple):
    """The matches of terms in order, as parallel arrays.

    Token indexes are relative to their text, and word indexes run through all texts.
    """

    text: Indices
    term: Indices
    first_token: Indices
    end_token: Indices
    first_word: Indices
    words: Indices
    word_counts: Indices  # one per text


class Finder:
    """Finds `terms` in texts. `TermMatches.term` indexes `.terms`, which is in precedence order.

    Under `version` 1, phrases cross sentences, and a term matches only whole tokens as they are
    written: not inside "#tag", "l'amour" or "hard-working", or across a segmenter's spaces.
    """

    def __init__(self, terms: Iterable[str], version: int) -> None:
        self.terms = sort_by_precedence(terms)
        self.duplicates: dict[int, int] = {}
        """Maps a term to an earlier one with the same tokens, which matches instead."""
        self._version = version
        self._single_terms: dict[str, int] = {}
        self._phrases = PhraseIndex()
        for index, term in enumerate(self.terms):
            self._add_term(term, index)
        self._start_state = self._phrases.create_start_state()
        self._punctuated_start_state = self._phrases.create_start_state(only_punctuated=True)
        self._patterns = {*self._single_terms, *self._phrases.masks}
        wildcards = sorted(filter(is_wildcard_pattern, self._patterns))
        self._wildcards = WildcardIndex(wildcards)
        self._prefixes, self._default_prefixes = self._wildcards.build_prefix_filter()
        self._type_ids: dict[tuple[int, int, tuple[str, ...]], bytes] = {}
        self._type_table = np.zeros((4, _KIND_COUNT + len(self.terms)), np.int64)
        self._type_table[0] = [*[NO_TERM] * _KIND_COUNT, *range(len(self.terms))]
        self._type_table[1] = [*range(_KIND_COUNT), *[_WORD] * len(self.terms)]
        self._type_patterns: list[tuple[str, ...]] = [()] * self._type_table.shape[1]
        self._new_types: list[tuple[int, int, int, int]] = []
        self._lock = threading.Lock()
        self._pattern_type_ids = {
            pattern: self._add_type(self._single_terms.get(pattern, NO_TERM), _WORD, [pattern])
            for pattern in self._patterns
        }
        self._memo = TokenCache[bytes](self._encode_token, b"".join, version)

    def _add_term(self, term: str, index: int) -> None:
        for form in parse_term(term, self._version):
            if len(form.patterns) == 1:
                first = self._single_terms.setdefault(form.patterns[0], index)
            elif (
                form.by_letter
                and self._version > 1
                and " " not in term
                and all(map(is_unspaced_letter, form.patterns))
            ):
                self._phrases.add_letters(form.patterns, index, is_prefix=term.endswith("*"))
                continue
            else:
                first = self._phrases.add_phrase(form, index)
            if first != index and not form.by_letter:
                self.duplicates[index] = first

    def _find_patterns(self, word: str) -> list[str]:
        patterns = self._wildcards.find_patterns(word)
        return [word, *patterns] if word in self._patterns else patterns

    def _encode_token(self, token: str, is_word: bool) -> bytes:
        if not is_word:
            kind = _STOP if token[:1] in _STOP_CHARACTERS else _MARK
            return self._add_type(self._single_terms.get(token, NO_TERM), kind, [token])
        if token.startswith(self._prefixes.get(token[:KEY_LENGTH], self._default_prefixes)):
            patterns = self._find_patterns(token)
        elif token in self._patterns:
            patterns = [token]
        elif token.isalpha():
            return _WORD_ID
        else:
            patterns = []
        term = NO_TERM
        if not token.isalpha() and self._version > 1 and token not in self._single_terms:
            if clitic := _CLITIC.match(token):
                token = token[clitic.end() :]
                patterns = [*dict.fromkeys(patterns + self._find_patterns(token))]
            if "-" in token and token not in self._single_terms:
                term = self._match_hyphenated(token.split("-"))
        if term == NO_TERM:
            if len(patterns) < 2:
                return self._pattern_type_ids[patterns[0]] if patterns else _WORD_ID
            terms = [self._single_terms[p] for p in patterns if p in self._single_terms]
            term = min(terms, default=NO_TERM)
        return self._add_type(term, _WORD, patterns)

    def _match_hyphenated(self, parts: list[str]) -> int:
        """Return the phrase whose words are exactly `parts`, or `NO_TERM`."""
        state = self._start_state
        for part in parts:
            patterns = self._find_patterns(part) if self._phrases.masks else []
            if not patterns or (state := state.advance(patterns, True)) is NO_PHRASE:
                return NO_TERM
        return state.term

    def _add_type(self, term: int, kind: int, patterns: list[str]) -> bytes:
        """Return the id of a token type, which is added if it is new."""
        masks = self._phrases.masks
        key = term, kind, tuple([pattern for pattern in patterns if pattern in masks])
        if not key[2] and (term == NO_TERM or kind == _WORD):
            return (kind if term == NO_TERM else term + _KIND_COUNT).to_bytes(_ID_SIZE, "little")
        if type_id := self._type_ids.get(key):
            return type_id
        first_mask = second_mask = 0
        for pattern in key[2]:
            first_mask |= masks[pattern][0]
            second_mask |= masks[pattern][1]
        with self._lock:
            self._type_patterns.append(key[2])
            self._new_types.append((term, kind, first_mask, second_mask))
            type_id = (len(self._type_patterns) - 1).to_bytes(_ID_SIZE, "little")
        return self._type_ids.setdefault(key, type_id)

    def _get_type_table(self) -> NDArray[np.int64]:
        """Return the term, kind and masks (4, types) of the token types so far."""
        with self._lock:
            if self._new_types:
                self._type_table = np.hstack([self._type_table, np.array(self._new_types).T])
                self._new_types = []
            return self._type_table

    def find_matches(self, texts: Sequence[str]) -> TermMatches:
        """Return every match of a term in `texts`."""
        encoded = self._memo.scan(texts)
        text_starts = np.zeros(len(texts) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, encoded), np.int64) // _ID_SIZE, out=text_starts[1:])
        type_ids = np.frombuffer(b"".join(encoded), "<i4").astype(np.int64)
        table = self._get_type_table()
        terms, kinds = table[0].take(type_ids), table[1].take(type_ids).astype(np.uint8)
        is_word = kinds == _WORD
        lengths = np.ones(len(terms), np.int64)
        if self._phrases.masks:
            starts = _find_phrase_starts(table[2], table[3], type_ids, is_word)
            self._match_phrases(texts, text_starts, starts, type_ids, kinds, terms, lengths)
        first = np.flatnonzero(terms != NO_TERM)
        end = first + lengths[first]
        word_offsets = np.zeros(len(terms) + 1, np.int64)
        np.cumsum(is_word.astype(np.int64), out=word_offsets[1:])
        rows = np.repeat(np.arange(len(texts)), np.diff(text_starts))[first]
        return TermMatches(
            text=rows,
            term=terms[first],
            first_token=first - text_starts[rows],
            end_token=end - text_starts[rows],
            first_word=word_offsets[first],
            words=word_offsets[end] - word_offsets[first],
            word_counts=np.diff(word_offsets[text_starts]),
        )

    def _match_phrases(
        self,
        texts: Sequence[str],
        text_starts: Indices,
        starts: Indices,
        type_ids: Indices,
        kinds: NDArray[np.uint8],
        terms: Indices,
        lengths: Indices,
    ) -> None:
        """Write the phrases that begin at `starts` into the tokens' `terms` and `lengths`."""
        rows = np.searchsorted(text_starts, starts, side="right") - 1
        # Memory views and bytes are much faster to index than arrays.
        type_view, kind_bytes, offsets = type_ids.data, kinds.tobytes(), text_starts.tolist()

        def find_longest(state: PhraseState, start: int, limit: int) -> tuple[int, int]:
            end, term = start, NO_TERM
            for index in range(start, limit):
                if (next_state := state.transitions.get(type_id := type_view[index])) is None:
                    patterns, is_word = self._type_patterns[type_id], kind_bytes[index] == _WORD
                    next_state = state.transitions[type_id] = state.advance(patterns, is_word)
                if (state := next_state) is NO_PHRASE:
                    break
                if state.term != NO_TERM:
                    end, term = index + 1, state.term
            return end, term

        get_boundaries = lru_cache(1)(lambda row: SentenceBoundaries(texts[row]))
        has_lines = ["\n" in text for text in texts]
        previous_end = 0
        for start, row in zip(starts.tolist(), rows.tolist(), strict=True):
            if start < previous_end:
                continue
            end, term = find_longest(self._start_state, start, offsets[row + 1])
            if term == NO_TERM:
                continue
            offset = offsets[row]
            if self._version > 1 and (
                kind_bytes.find(_STOP, start, end) >= 0
                or (
                    has_lines[row]
                    and get_boundaries(row).may_cross_line(self._memo, start - offset, end - offset)
                )
            ):
                # Only a phrase with punctuation of its own can extend beyond its sentence.
                sentence_end = offset + get_boundaries(row).find_end(start - offset)
                end, term = min(
                    find_longest(self._start_state, start, sentence_end),
                    find_longest(self._punctuated_start_state, start, end),
                    key=lambda match: (-match[0], match[1]),
                )
            if term != NO_TERM:
                terms[start:end] = NO_TERM
                terms[start], lengths[start], previous_end = term, end - start, end


def _find_phrase_starts(
    first_masks: Indices, second_masks: Indices, type_ids: Indices, is_word: NDArray[np.bool_]
) -> Indices:
    """Return the tokens that the next token, or a word after punctuation, may continue."""
    starts = np.flatnonzero(first_masks.take(type_ids[:-1]) != 0)
    masks = first_masks.take(type_ids.take(starts))
    is_start = masks & second_masks.take(type_ids.take(starts + 1)) != 0
    before_marks = np.flatnonzero(~is_word.take(starts + 1))
    word_indexes = np.append(np.flatnonzero(is_word), len(type_ids) - 1)
    next_words = word_indexes[np.searchsorted(word_indexes, starts[before_marks] + 1)]
    is_start[before_marks] |= masks[before_marks] & second_masks[type_ids[next_words]] != 0
    return starts[is_start]


class SentenceBoundaries:
    """The sentence boundaries of one text as token indexes, computed on demand."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_ends: list[int] = []

    @cached_property
    def _sentence_ends(self) -> list[int]:
        starts = [start for start, _, _ in iter_token_spans(self._text)]
        ends = [bisect_left(starts, end) for _, end in find_sentence_spans(self._text)]
        return [*ends, len(starts)]

    def find_end(self, token: int) -> int:
        """Return the end token of the sentence that contains `token`."""
        return self._sentence_ends[bisect_right(self._sentence_ends, token)]

    def may_cross_line(self, memo: TokenCache[bytes], start: int, end: int) -> bool:
        """Return False if the tokens are on one line, which is much faster than `find_end`."""
        if not self._line_ends:
            *lines, whole = memo.scan([*self._text.split("\n"), self._text])
            if b"".join(lines) != whole:  # only some lines count as segmented
                lines = [bytes(_ID_SIZE)] * (len(whole) // _ID_SIZE)
            self._line_ends = [*accumulate(len(line) // _ID_SIZE for line in lines)]
        return self._line_ends[bisect_right(self._line_ends, start)] < end
