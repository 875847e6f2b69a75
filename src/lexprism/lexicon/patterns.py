"""Parsing terms into token patterns, and looking up the wildcard patterns that match a word."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lexprism.text.words import iter_token_spans

# In a pattern, wildcards are characters that no token contains, so that `*` and `?` are literal.
ANY_STRING = "\0"
ANY_CHARACTER = "\1"
_WILDCARD = re.compile(f"[{ANY_STRING}{ANY_CHARACTER}]")
_STAR = re.compile(r"\\\*|\*+")
KEY_LENGTH = 3
_MAX_FILTER_SIZE = 30


class TokenPatterns(NamedTuple):
    """A term as one pattern per token. `by_letter` marks the form for unsegmented text."""

    patterns: tuple[str, ...]
    is_all_words: bool = True
    by_letter: bool = False


def mark_wildcards(term: str) -> str:
    r"""Return `term` with `ANY_STRING` and `ANY_CHARACTER` for its wildcards.

    `*` is a wildcard in or beside a word, or alone between two words, and `\*` is a literal star.
    `\?` in a word matches one character.
    """
    if "*" not in term and "\\?" not in term:
        return term
    parts = term.split(" ")
    is_word = [any(map(str.isalnum, part)) for part in parts]
    for index, part in enumerate(parts):
        if is_word[index] or (part == "*" and any(is_word[:index]) and any(is_word[index:])):
            marked = _STAR.sub(lambda star: "*" if star[0] == r"\*" else ANY_STRING, part)
            parts[index] = marked.replace("\\?", ANY_CHARACTER)
        else:
            parts[index] = part.replace(r"\*", "*")
    return " ".join(parts)


def is_wildcard_pattern(pattern: str) -> bool:
    """Return whether a result of `mark_wildcards` contains a wildcard."""
    return ANY_STRING in pattern or ANY_CHARACTER in pattern


def has_wildcard(term: str) -> bool:
    r"""Return whether `term` contains a wildcard.

    >>> has_wildcard("happ*"), has_wildcard(r"f\*ck"), has_wildcard(":*")
    (True, False, False)
    """
    return is_wildcard_pattern(mark_wildcards(term))


def replace_wildcards(pattern: str, replacement: str) -> str:
    """Return `pattern` with `replacement` for each wildcard."""
    return pattern.replace(ANY_STRING, replacement).replace(ANY_CHARACTER, replacement)


def sort_by_precedence(terms: Iterable[str]) -> list[str]:
    """Return exact terms in their order, then wildcards: prefixes before suffixes, long first."""
    exact_terms: list[str] = []
    wildcard_terms: list[str] = []
    for term in terms:
        (wildcard_terms if has_wildcard(term) else exact_terms).append(term)
    return exact_terms + sorted(wildcard_terms, key=lambda term: (term[0] == "*", -len(term), term))


def parse_term(term: str, version: int) -> list[TokenPatterns]:
    """Return the forms of `term`: one, or for a script without spaces, whole and by letter."""
    marked = mark_wildcards(term)
    plain = replace_wildcards(marked, "x")
    if plain.isascii() and plain.isalpha():
        return [TokenPatterns((marked,))]
    forms: list[TokenPatterns] = []
    for by_letter in (False,) if term.isascii() else (False, True):
        patterns, is_all_words, previous_end = [], True, -1
        for start, end, is_word in iter_token_spans(plain, version, by_letter=by_letter):
            # By letter, a wildcard that extended a word becomes a token of its own; drop it.
            is_attached = start == previous_end or marked[end : end + 1].strip()
            if not (by_letter and marked[start:end] == ANY_STRING and is_attached):
                patterns.append(marked[start:end])
            is_all_words, previous_end = is_all_words and is_word, end
        if patterns and not (forms and forms[0].patterns == tuple(patterns)):
            forms.append(TokenPatterns(tuple(patterns), is_all_words, by_letter))
    return forms


class WildcardIndex:
    """Finds the wildcard patterns that match a word, in time independent of their number.

    Each pattern is indexed by its longest literal part, as a prefix or as a substring.

    >>> index = WildcardIndex(map(mark_wildcards, ["happ*", "*ness", "sad*"]))
    >>> [replace_wildcards(pattern, "*") for pattern in index.find_patterns("happiness")]
    ['happ*', '*ness']
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self._by_prefix: dict[str, list[str]] = defaultdict(list)
        self._by_substring: dict[str, list[str]] = defaultdict(list)
        for pattern in patterns:
            prefix, *others = _WILDCARD.split(pattern)
            longest = max(others, key=len)
            if len(prefix) >= len(longest):
                self._by_prefix[prefix].append(pattern)
            else:
                self._by_substring[longest].append(pattern)
        self._prefix_lengths, self._short_prefix_lengths = _index_lengths(self._by_prefix)
        self._substring_lengths, self._short_substring_lengths = _index_lengths(self._by_substring)
        # Most patterns are a prefix and a star, and need no further test.
        self._plain_patterns = {prefix + ANY_STRING for prefix in self._by_prefix}

    def find_patterns(self, word: str) -> list[str]:
        """Return the patterns that match `word`."""
        matches = []
        for length in self._prefix_lengths.get(word[:KEY_LENGTH], self._short_prefix_lengths):
            if (prefix := word[:length]) in self._by_prefix and length <= len(word):
                for pattern in self._by_prefix[prefix]:
                    if pattern in self._plain_patterns or _is_match(pattern, word):
                        matches.append(pattern)
        if self._by_substring:
            get_lengths, short_lengths = self._substring_lengths.get, self._short_substring_lengths
            for substring in dict.fromkeys(
                word[start : start + length]
                for start in range(len(word))
                for length in get_lengths(word[start : start + KEY_LENGTH], short_lengths)
                if word[start : start + length] in self._by_substring
            ):
                matches += [p for p in self._by_substring[substring] if _is_match(p, word)]
        return matches

    def build_prefix_filter(self) -> tuple[dict[str, tuple[str, ...]], tuple[str, ...]]:
        """Return prefixes by a word's first `KEY_LENGTH` letters, and those for any other word.

        A word that starts with none of its prefixes matches no pattern. The empty prefix stands
        for those that would take longer to test than `find_patterns` takes.
        """
        default = (
            ("",)
            if self._by_substring or min(map(len, self._by_prefix), default=KEY_LENGTH) < KEY_LENGTH
            else ()
        )
        prefixes: dict[str, list[str]] = defaultdict(list)
        for prefix in () if default else self._by_prefix:
            prefixes[prefix[:KEY_LENGTH]].append(prefix)
        return {
            k: tuple(v) if len(v) <= _MAX_FILTER_SIZE else ("",) for k, v in prefixes.items()
        }, default


def _index_lengths(literals: Iterable[str]) -> tuple[dict[str, list[int]], list[int]]:
    """Return the lengths to look up for each key of first letters, and those for any other key."""
    lengths: dict[str, set[int]] = defaultdict(set)
    for literal in literals:
        lengths[literal[:KEY_LENGTH]].add(len(literal))
    short_lengths = {len(key) for key in lengths if len(key) < KEY_LENGTH}
    by_key = {key: sorted(values | short_lengths) for key, values in lengths.items()}
    return by_key, sorted(short_lengths)


def _is_match(pattern: str, word: str) -> bool:
    """Match left to right, since a regular expression with several `.*` can backtrack."""
    if ANY_CHARACTER in pattern:
        parts = [re.escape(part).replace(ANY_CHARACTER, ".") for part in pattern.split(ANY_STRING)]
        middle = "".join(f"(?>.*?{part})" for part in parts[1:-1])
        return bool(re.fullmatch(parts[0] + (f"{middle}.*{parts[-1]}" if parts[1:] else ""), word))
    prefix, *infixes, suffix = pattern.split(ANY_STRING)
    offset = len(prefix)
    for infix in infixes:
        if (offset := word.find(infix, offset)) < 0:
            return False
        offset += len(infix)
    return offset <= len(word) - len(suffix) and word.startswith(prefix) and word.endswith(suffix)
