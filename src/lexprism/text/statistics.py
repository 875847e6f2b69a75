"""Statistics of a text's form: word and sentence length, vocabulary, readability, punctuation."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from lexprism.text.sentences import find_sentence_spans
from lexprism.text.words import TokenCache

type Values = NDArray[np.float64]

_LONG_WORD_LETTERS = 7
_DIVERSITY_WINDOW = 50  # words
_WORD_RECORD = Struct("=qq")  # the word's hash and its number of letters
_SENTENCE_STOPS = tuple(".!?…؟।。！？")
_CLOSING_MARKS = "\"'”’»)]」』）"
_PUNCTUATION = {
    "period": ".…",
    "comma": ",",
    "colon": ":",
    "semicolon": ";",
    "question_mark": "?",
    "exclamation_mark": "!",
    "dash": "-–—",
    "quotation_mark": '"“”«»„',
    "apostrophe": "'‘’",
    "parenthesis": "()",
    "other_punctuation": "#$%&*+/<=>@[\\]^_`{|}~",
}


def _encode_word(token: str, is_word: bool) -> bytes:
    letter_count = len(token) if token.isalpha() else sum(map(str.isalpha, token))
    return _WORD_RECORD.pack(hash(token), letter_count) if is_word else b""


@cache
def _get_word_memo() -> TokenCache[bytes]:
    return TokenCache[bytes](_encode_word, b"".join)


def count_sentences(text: str) -> int:
    """Return the number of sentences that end in a stop or end the text, and contain a word.

    As in LIWC, a line break alone does not end a sentence here.

    >>> count_sentences("Dear Dr. Lee\\nIt rained. We left")
    2
    """
    count, has_word = 0, False
    for start, end in find_sentence_spans(text):
        sentence = text[start:end]
        has_word = has_word or any(map(str.isalnum, sentence))
        if has_word and sentence.rstrip(_CLOSING_MARKS).endswith(_SENTENCE_STOPS):
            count, has_word = count + 1, False
    return max(1, count + has_word)


class TextStatistics:
    """The statistics of a batch of texts. Intermediate counts are computed once, on demand.

    >>> TextStatistics(["It rained. We stayed in."]).compute("words_per_sentence").tolist()
    [2.5]
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        records = _get_word_memo().scan(texts)
        self._word_counts = np.fromiter(map(len, records), np.int64) // _WORD_RECORD.size
        self._hashes, self._letters = np.frombuffer(b"".join(records), np.int64).reshape(-1, 2).T
        self._rows = np.repeat(np.arange(len(texts)), self._word_counts)

    def compute(self, statistic: str) -> Values:
        """Return one of `STATISTICS` for each text, with NaN for a text without words."""
        return np.where(self._word_counts > 0, STATISTICS[statistic](self), np.nan)

    @cached_property
    def sentence_counts(self) -> Values:
        """The number of sentences in each text."""
        return np.fromiter(map(count_sentences, self._texts), np.float64)

    def _divide_by_words(self, values: Values) -> Values:
        return np.asarray(values / np.maximum(self._word_counts, 1))

    def _sum_by_text(self, word_values: NDArray[np.generic]) -> Values:
        return np.bincount(self._rows, word_values.astype(float), len(self._texts)).astype(float)

    def _compute_long_words(self) -> Values:
        return self._divide_by_words(100 * self._sum_by_text(self._letters >= _LONG_WORD_LETTERS))

    def _compute_words_per_sentence(self) -> Values:
        return 1 / self._divide_by_words(self.sentence_counts)

    def _compute_readability(self) -> Values:
        """Return the Coleman-Liau index (1975), a school grade."""
        letter_counts = self._sum_by_text(self._letters)
        return self._divide_by_words(5.88 * letter_counts - 29.6 * self.sentence_counts) - 15.8

    def _compute_lexical_diversity(self) -> Values:
        """Return the moving-average type-token ratio (Covington and McFall 2010)."""
        counts, rows = self._word_counts, self._rows
        positions = np.arange(len(rows)) - (counts.cumsum() - counts)[rows]
        order = np.argsort(self._hashes, kind="stable")
        is_repeat = (np.diff(self._hashes[order]) == 0) & (np.diff(rows[order]) == 0)
        previous = np.full(len(rows), -1)
        previous[order[1:][is_repeat]] = positions[order[:-1][is_repeat]]
        # A word adds a type to each window that contains it but not its previous occurrence.
        widths = np.clip(counts, 1, _DIVERSITY_WINDOW)
        first_windows = np.maximum(previous + 1, positions - widths[rows] + 1)
        last_windows = np.minimum(positions, (counts - widths)[rows])
        type_counts = self._sum_by_text(np.maximum(last_windows - first_windows + 1, 0))
        return np.asarray(type_counts / (widths * np.maximum(counts - widths + 1, 1)))

    @cached_property
    def _mark_counts(self) -> dict[str, Values]:
        codes = np.frombuffer("".join(self._texts).encode("utf-32-le", "surrogatepass"), np.uint32)
        table = np.zeros(max(map(ord, "".join(_PUNCTUATION.values()))) + 2, np.uint8)
        for number, marks in enumerate(_PUNCTUATION.values(), 1):
            table[list(map(ord, marks))] = number
        numbers = table.take(codes, mode="clip")
        offsets = np.flatnonzero(numbers)
        rows = np.searchsorted(np.cumsum([*map(len, self._texts)]), offsets, side="right")
        counts = np.zeros((len(_PUNCTUATION), len(self._texts)))
        np.add.at(counts, (numbers[offsets] - 1, rows), 1.0)
        return dict(zip(_PUNCTUATION, counts, strict=True)) | {"punctuation": counts.sum(axis=0)}

    def _compute_mark_rate(self, name: str) -> Values:
        return self._divide_by_words(100 * self._mark_counts[name])


STATISTICS: dict[str, Callable[[TextStatistics], Values]] = {
    "long_words": TextStatistics._compute_long_words,
    "words_per_sentence": TextStatistics._compute_words_per_sentence,
    "lexical_diversity": TextStatistics._compute_lexical_diversity,
    "readability": TextStatistics._compute_readability,
    # The constant of the categorical-dynamic index, whose other summands are weighted terms.
    "analytic": lambda statistics: np.full(len(statistics._texts), 30.0),
    **{
        name: partial(TextStatistics._compute_mark_rate, name=name)
        for name in ("punctuation", *_PUNCTUATION)
    },
}
