"""The sentences of a text as `contrast` encodes them: normalized, and of bounded length."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import product

from lexprism.encoders.vocabulary import load_common_words
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.spelling import canonicalize_text, replace_emoji
from lexprism.text.windows import compute_window_bounds

MAX_SENTENCE_WORDS = 60
_CHUNK_WORDS = 30  # the length to which a longer sentence, such as unpunctuated speech, is split
_MAX_STRETCHED_RUNS = 3

_ADDRESS = re.compile(
    r"""
      \b(?:https?://|www\.)\S*[^\s.,;:!?)"'”]
    | (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
    | (?<![\w@])(?:@\w+(?:\.\w+)*|/?u/[\w-]+):?
    | (?<![\w.@/-])[\w-]{1,63}(?:\.[\w-]{1,63}){0,3}\.(?:com|org|net|edu|gov|io|ly|co|uk)/\S*
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Every heart but the broken one. Their Unicode names, such as "beating heart", read as anatomy.
_HEARTS = re.compile("(?:(?:[♥♡❣❤💓💕-💟🖤🤍🤎🧡🩵-🩷]|(?<!\\S)<3+(?![\\d.]\\d|\\d))\ufe0f? ?)+")
_STRETCHED_WORD = re.compile(r"\b[a-z]{0,20}?([a-z])\1\1[a-z]*\b", re.IGNORECASE)
_LETTER_RUN = re.compile(r"([a-z])\1{2,}", re.IGNORECASE)
_WORD = re.compile(r"\S+")


def find_unit_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans of the sentences of `text`, with overlong sentences split evenly.

    >>> len(find_unit_spans("It rained. We left.")), len(find_unit_spans("and so on " * 30))
    (2, 3)
    """
    spans = []
    for start, end in find_sentence_spans(text):
        is_short = end - start <= 2 * MAX_SENTENCE_WORDS
        words = [] if is_short else [word.span() for word in _WORD.finditer(text, start, end)]
        if len(words) <= MAX_SENTENCE_WORDS:
            spans.append((start, end))
            continue
        chunks = compute_window_bounds(len(words), [], _CHUNK_WORDS)
        spans += [(words[first][0], words[last - 1][1]) for first, last in chunks]
    return spans


def mask_addresses(text: str) -> str:
    """Return `text` with its links, handles and email addresses overwritten by spaces."""
    if "@" in text or "/" in text or "www." in text.lower():
        return _ADDRESS.sub(lambda address: " " * len(address[0]), text)
    return text


def count_sentences(text: str) -> int:
    """Return the number of sentences that the score of `text` is the mean of."""
    return len(split_sentences(text, lambda _: True))


def normalize_sentence(sentence: str, is_known_symbol: Callable[[str], bool]) -> str:
    """Return `sentence` in plain spelling, without links, handles and email addresses.

    >>> normalize_sentence("@ann so saaaad, terriﬁed https://example.org/x", lambda _: False)
    'so sad, terrified'
    """
    sentence = unicodedata.normalize("NFKC", canonicalize_text(mask_addresses(sentence)))
    if _LETTER_RUN.search(sentence):
        sentence = _STRETCHED_WORD.sub(lambda word: _shorten_letter_runs(word[0]), sentence)
    return " ".join(replace_emoji(_HEARTS.sub(" love heart ", sentence), is_known_symbol).split())


def split_sentences(text: str, is_known_symbol: Callable[[str], bool]) -> list[str]:
    """Return the normalized sentences of `text`, without those that normalization empties."""
    sentences = (normalize_sentence(text[a:b], is_known_symbol) for a, b in find_unit_spans(text))
    return [sentence for sentence in sentences if sentence]


def _shorten_letter_runs(word: str) -> str:
    """Return the commonest word that `word` stretches, or else `word` with runs of two."""
    ranks, run_count = _load_word_ranks(), len(_LETTER_RUN.findall(word))
    if word.lower() in ranks and not re.search("[aeouy]", word, re.IGNORECASE):  # "www", "viii"
        return word

    def shorten(lengths: tuple[int, ...]) -> str:
        remaining = iter(lengths)
        return _LETTER_RUN.sub(lambda run: run[0][: next(remaining, 1)], word)

    candidates = map(shorten, product((2, 1), repeat=min(run_count, _MAX_STRETCHED_RUNS)))
    return min(candidates, key=lambda candidate: ranks.get(candidate.lower(), len(ranks)))


@cache
def _load_word_ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(load_common_words(30_000))}
