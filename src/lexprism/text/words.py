"""Tokenization by LIWC's rules, for any script. It never depends on a lexicon.

A *token* is a word or a punctuation mark. No token contains whitespace, so a text can be split at
whitespace into *chunks*, and each distinct chunk tokenized once. `version` is that of the scoring
method: in version 1, the emoticon `:*` is two marks.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

_LETTER = r"[\p{L}\p{N}]"
_RUN = r"[\p{L}\p{N}\p{M}\u00ad\u200c\u200d]*+"
_EMOJI = r"\p{Extended_Pictographic}[\p{M}\p{Emoji_Modifier}]*+"
_WORD = rf"""
    (?i:https?://|www\.)[^\p{{Z}}\p{{C}}<>"]*[\p{{L}}\p{{N}}/]
  | \p{{L}}\p{{M}}*+(?:\.\p{{L}}\p{{M}}*+(?!{_LETTER}))++                # u.s, e.g
  | \p{{L}}{_RUN}(?:['’‘´`‐‑-]\p{{L}}{_RUN}|_++{_LETTER}{_RUN})*+         # don't, well-known
  | \d++(?:[,./:-]\d++)++                                                # 3.5, 9/11
  | [@\#]?{_LETTER}{_RUN}(?:_++{_LETTER}{_RUN})*+                        # 2nd, #tag, @name
  | [<>]?[:;=][-o*'’]?[][()dDpP/\\|{{}}@](?![\p{{L}}\p{{N}}/])            # :-)
  | (?<!{_LETTER})[][()]-?[:;=](?!{_LETTER})                             # (:
  | </?3(?!\d) | [>^*+~-][_.][<^*+~-]                                    # <3, ^_^
  | (?![©®™]){_EMOJI}(?:\u200d{_EMOJI})*+ | \p{{Regional_Indicator}}{{1,2}} # an emoji, a flag
"""
_KISS_EMOTICON = r"| (?<![\p{L}\p{N}])[:;=]-?\*(?![\p{L}\p{N}*])"
_MARK = r"\.{2,}+|[^\p{Z}\p{C}\p{M}]"
# A letter of a script that is written without spaces between its words.
_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]&&\p{L}]\p{M}*"
_MAY_BE_UNSPACED = re.compile("[^\0-\u0dff\u2000-\u2dff]")
_TRAILING_MARKS = ',.!?")'
_REPLACEMENTS = str.maketrans(
    dict.fromkeys("’‘´`ʼ", "'")
    | dict.fromkeys("‐‑", "-")
    | {"İ": "i"}
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\ufe0e\ufe0f\ufeff🏻🏼🏽🏾🏿")
)
_MAX_CACHED_CHUNKS = 100_000
_MAX_CACHED_LENGTH = 40


@cache
def _compile_token_pattern(version: int) -> regex.Pattern[str]:
    return regex.compile(f"({_WORD}{_KISS_EMOTICON * (version > 1)})|({_MARK})", regex.VERBOSE)


@cache
def _compile_ascii_pattern(version: int) -> re.Pattern[str]:
    """Return the token pattern restricted to ASCII, for `re`, which is faster than `regex`."""
    source = _compile_token_pattern(version).pattern
    source = source.replace(r"\p{L}\p{N}", "A-Za-z0-9").replace(r"\p{L}", "[A-Za-z]")
    source = source.replace(r"\p{Z}\p{C}", r"\x00-\x20\x7f")
    return re.compile(re.sub(r"\\p\{\w+\}", r"\\x80", source), re.VERBOSE)


@cache
def _compile_unspaced_patterns() -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """Return patterns for one unspaced letter, and for whitespace between two of them."""
    gap = rf"{_UNSPACED}\s++(?={_UNSPACED})"
    return regex.compile(_UNSPACED, regex.V1), regex.compile(gap, regex.V1)


def normalize_text(text: str) -> str:
    """Return the form in which words are compared: lower case and NFKC, with plain apostrophes.

    >>> normalize_text("DON’T")
    "don't"
    """
    if text.isascii():
        return text.lower().replace("`", "'")
    return unicodedata.normalize("NFKC", text.translate(_REPLACEMENTS)).lower()


def is_unspaced_letter(token: str) -> bool:
    """Return whether `token` is one letter of a script without spaces, such as Chinese or Thai."""
    return bool(_compile_unspaced_patterns()[0].fullmatch(token))


def _is_unsegmented(text: str) -> bool:
    """Return whether `text` is in a script without spaces, and no segmenter has added them."""
    if text.isascii() or not _MAY_BE_UNSPACED.search(text):
        return False
    letter, gap = _compile_unspaced_patterns()
    letter_count = len(letter.findall(text))
    return letter_count > 0 and letter_count > 4 * len(gap.findall(text))


def iter_token_spans(
    text: str, version: int = 2, *, by_letter: bool | None = None
) -> Iterator[tuple[int, int, bool]]:
    """Yield each token's start and end, and whether it is a word.

    With `by_letter`, each letter of a script without spaces is a word. By default that applies
    unless the text is segmented.

    >>> list(iter_token_spans("Hi, you"))
    [(0, 2, True), (2, 3, False), (4, 7, True)]
    """
    start = 0
    if _is_unsegmented(text) if by_letter is None else by_letter:
        for letter in _compile_unspaced_patterns()[0].finditer(text):
            yield from _find_token_spans(text, start, letter.start(), version)
            yield letter.start(), letter.end(), True
            start = letter.end()
    yield from _find_token_spans(text, start, len(text), version)


def _find_token_spans(text: str, start: int, end: int, version: int) -> list[tuple[int, int, bool]]:
    tokens = _compile_token_pattern(version).finditer(text[start:end])
    return [(start + token.start(), start + token.end(), token.lastindex == 1) for token in tokens]


def find_word_spans(text: str, version: int = 2) -> list[tuple[int, int]]:
    """Return the start and end of each word in `text`.

    >>> find_word_spans("Over the moon!")
    [(0, 4), (5, 8), (9, 13)]
    """
    return [(start, end) for start, end, is_word in iter_token_spans(text, version) if is_word]


def words(text: str, version: int = 2) -> list[str]:
    """Return the normalized words of `text`.

    >>> words("Don’t pay $3.5 for a well-known #tag :)")
    ["don't", 'pay', '3.5', 'for', 'a', 'well-known', '#tag', ':)']
    """
    return [normalize_text(text[start:end]) for start, end in find_word_spans(text, version)]


class TokenCache[T](dict[str, T]):
    """A bounded cache from chunks to the joined encodings of their tokens.

    Args:
        encode_token: Encodes a normalized token, given whether it is a word.
        join: Combines encodings in order.
        version: The version of the scoring method.

    >>> TokenCache(lambda token, is_word: token[0], "".join).scan(["Well, well done"])
    ['w,wd']
    """

    def __init__(
        self,
        encode_token: Callable[[str, bool], T],
        join: Callable[[Iterable[T]], T],
        version: int = 2,
    ) -> None:
        self._encode_token, self._join, self._version = encode_token, join, version
        self._ascii_pattern = _compile_ascii_pattern(version)

    def __missing__(self, chunk: str) -> T:
        # ASCII words and `_TRAILING_MARKS` are tokens in any context, so they need no regex.
        if not chunk.isascii():
            encoding = self._encode_tokens(_compile_token_pattern(self._version).findall(chunk))
        elif chunk.isalpha():
            encoding = self._encode_token(chunk.lower(), True)
        elif chunk[-1] in _TRAILING_MARKS and (word := chunk[:-1]).isalpha():
            encoding = self._join((self[word], self[chunk[-1]]))
        else:
            encoding = self._encode_tokens(self._ascii_pattern.findall(chunk))
        if len(chunk) <= _MAX_CACHED_LENGTH:
            self[chunk] = encoding
        return encoding

    def _encode_tokens(self, tokens: list[tuple[str, str]]) -> T:
        if len(tokens) == 1:
            word, mark = tokens[0]
            return self._encode_token(normalize_text(word or mark), not mark)
        return self._join(
            [
                self[token]
                if len(token := word or mark) == 1 or token.isalpha()
                else self._encode_token(normalize_text(token), not mark)
                for word, mark in tokens
            ]
        )

    def scan(self, texts: Iterable[str]) -> list[T]:
        """Return the joined encodings of each text's tokens."""
        join, encode_chunk = self._join, self.__getitem__
        encodings = [
            join(
                map(encode_chunk, (text.lower() if text.isascii() else _prepare_text(text)).split())
            )
            for text in texts
        ]
        if len(self) > _MAX_CACHED_CHUNKS:
            self.clear()
        return encodings


def _prepare_text(text: str) -> str:
    """Return non-ASCII `text` with spaces around the letters of unsegmented scripts."""
    if (plain := text.replace("’", "'")).isascii():  # the usual reason for non-ASCII English
        return plain.lower()
    if not _is_unsegmented(text):
        return text
    return _compile_unspaced_patterns()[0].sub(r" \g<0> ", text)


@cache
def _get_word_counter(version: int) -> TokenCache[int]:
    return TokenCache[int](lambda token, is_word: int(is_word), sum, version)


def count_words(texts: Sequence[str], version: int = 2) -> NDArray[np.int64]:
    """Return the number of words in each text.

    >>> count_words(["over the moon", "..."]).tolist()
    [3, 0]
    """
    return np.array(_get_word_counter(version).scan(texts), np.int64)
