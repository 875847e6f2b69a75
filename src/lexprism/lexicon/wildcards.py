"""Expanding wildcards to real words, which an encoder can embed."""

from collections import defaultdict
from collections.abc import Collection
from itertools import chain, islice, product

from lexprism.lexicon.lexicon import Lexicon
from lexprism.lexicon.patterns import (
    ANY_STRING,
    WildcardIndex,
    is_wildcard_pattern,
    mark_wildcards,
    replace_wildcards,
)

_VOCABULARY_SIZE = 60_000
_MAX_EXPANSIONS = 5
_SAMPLE_SIZE = 200
_MIN_COVERAGE_GAIN = 0.25  # over English, for another language to be selected
_MAX_RANK_RATIO = 30  # between the frequency ranks of an expansion and of the first one


def expand_wildcards(lexicon: Lexicon) -> dict[str, tuple[str, ...]]:
    """Return the words or phrases that each term stands for, most frequent first.

    A wildcard expands to at most five frequent words of the lexicon's language, except those that
    an exact term or a longer wildcard matches. Without any, it expands to its stem.

    >>> expand_wildcards(Lexicon({"joy": ["happi*", "glee"]}))
    {'happi*': ('happiness', 'happily', 'happier', 'happiest'), 'glee': ('glee',)}
    """
    unscored_terms = (term for category in lexicon.unscored for term in category.terms)
    marked = {term: mark_wildcards(term) for term in (*lexicon.terms, *unscored_terms)}
    parts = {part for term in filter(is_wildcard_pattern, marked.values()) for part in term.split()}
    patterns = set(filter(is_wildcard_pattern, parts)) - {ANY_STRING}
    matching, counted = _find_words(patterns, set(marked.values())) if patterns else ({}, {})

    def expand_term(term: str) -> tuple[str, ...]:
        if not is_wildcard_pattern(term):
            return (term,)
        if term in counted:
            return tuple(counted[term])
        choices = [
            matching.get(part) or [replace_wildcards(part, "").strip("-")]
            for part in term.split(" ")
            if part != ANY_STRING
        ]
        return tuple(" ".join(phrase) for phrase in islice(product(*choices), _MAX_EXPANSIONS))

    return {term: expand_term(marked[term]) for term in lexicon.terms}


def _find_words(
    patterns: Collection[str], terms: Collection[str]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Return the frequent words that match each pattern, and those that count as each term."""
    index = WildcardIndex(patterns)
    matching: dict[str, list[tuple[int, str]]] = defaultdict(list)
    counted: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for rank, word in enumerate(_load_vocabulary(terms), start=1):
        # wordfreq writes digits as zeros.
        if word.endswith("'s") or "0" in word or not (matches := index.find_patterns(word)):
            continue
        for pattern in matches:
            matching[pattern].append((rank, word))
        if word not in terms and (candidates := [match for match in matches if match in terms]):
            best = min(candidates, key=lambda term: (term[0] == ANY_STRING, -len(term), term))
            counted[best].append((rank, word))
    return _select_frequent(matching), _select_frequent(counted)


def _load_vocabulary(terms: Collection[str]) -> list[str]:
    """Return the frequent words of English, or of a language that covers many more `terms`."""
    # An English list of our own would save wordfreq's 58 MB. But of 200 Spanish and 200 German
    # stems, it expands only 34% and 29% to a word of their language, against 100% with wordfreq.
    import wordfreq

    single_words = sorted(term for term in terms if replace_wildcards(term, "").isalpha())
    sample = set(single_words[:: len(single_words) // _SAMPLE_SIZE + 1])
    index = WildcardIndex(filter(is_wildcard_pattern, sample))

    def compute_coverage(words: list[str]) -> float:
        matched = {pattern for word in words for pattern in index.find_patterns(word)}
        return len(matched | sample.intersection(words)) / len(sample) if sample else 1.0

    best = list(islice(wordfreq.iter_wordlist("en"), _VOCABULARY_SIZE))
    if (threshold := compute_coverage(best) + _MIN_COVERAGE_GAIN) < 1:
        for _, path in sorted(wordfreq.available_languages("small").items()):
            words = list(islice(chain.from_iterable(wordfreq.read_cBpack(path)), _VOCABULARY_SIZE))
            if (coverage := compute_coverage(words)) > threshold:
                best, threshold = words, coverage
    return best


def _select_frequent(ranked_words: dict[str, list[tuple[int, str]]]) -> dict[str, list[str]]:
    return {
        pattern: [
            word
            for rank, word in words[:_MAX_EXPANSIONS]
            if rank <= _MAX_RANK_RATIO * max(words[0][0], 500)
        ]
        for pattern, words in ranked_words.items()
    }
