"""A requested use of a word, and the passage that the encoder reads for it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from numbers import Integral
from typing import NamedTuple

from lexprism.errors import InputError
from lexprism.senses import grammar
from lexprism.senses.dictionary import Dictionary
from lexprism.senses.embedding import TextSpan
from lexprism.senses.occurrences import Span, locate_word
from lexprism.tables.limits import MAX_CHARACTERS, build_length_error
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.windows import compute_window_bounds

MAX_PASSAGE_LENGTH = 600
"""A text with more characters is split into passages of whole sentences."""
MAX_WORD_LENGTH = 200


class Use(NamedTuple):
    """The word `sentence[start:end]`, with the user's optional lemma and part of speech."""

    sentence: str
    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    query: str | None = None
    """The word as the user typed it, which can be another form than the one in the sentence."""


def find_use(
    dictionary: Dictionary,
    word: str,
    sentence: str,
    start: int | None = None,
    lemma: str | None = None,
    pos: str | None = None,
) -> tuple[Use, list[Span]]:
    """Validate a request. Return its use and, if `start` is None, the word's other occurrences."""
    for name, value in (("word", word), ("sentence", sentence)):
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"{name} must be a nonempty string, not {value!r:.60}.")
    if len(sentence) > MAX_CHARACTERS:
        raise build_length_error("The sentence")
    if len(word) > min(MAX_WORD_LENGTH, 2 * len(sentence) + 10):
        raise InputError("word is too long. Pass the word first, and then its sentence.")
    if start is not None and not isinstance(start, Integral):
        raise InputError(f"start must be an integer character offset, not {start!r:.60}.")
    word, sentence = _replace_surrogates(word), _replace_surrogates(sentence)
    span, other_spans = locate_word(dictionary, word, sentence, start)
    lemma = " ".join(_replace_surrogates(lemma or "").replace("_", " ").split()) or None
    return Use(sentence, *span, lemma, grammar.parse_pos(pos), word), other_spans


def extract_passages(uses: Sequence[Use]) -> list[TextSpan]:
    """Return the passage around each use, with the word's offsets in that passage."""
    boundaries_by_text: dict[str, list[int]] = {}
    passages = []
    for text, start, end, *_ in uses:
        if not 0 <= start < end <= len(text):
            raise InputError(f"{start}:{end} is not a span of a text of {len(text)} characters.")
        if text not in boundaries_by_text:
            sentences = find_sentence_spans(text) if len(text) > MAX_PASSAGE_LENGTH else []
            windows = compute_window_bounds(
                len(text), [span[1] for span in sentences], MAX_PASSAGE_LENGTH
            )
            boundaries_by_text[text] = [0, *(window[1] for window in windows)]
        boundaries = boundaries_by_text[text]
        first = boundaries[bisect_right(boundaries, start) - 1]
        last = boundaries[bisect_left(boundaries, end)]
        passages.append((_replace_surrogates(text[first:last]), start - first, end - first))
    return passages


def _replace_surrogates(text: str) -> str:
    """Replace each unpaired surrogate with a question mark, which preserves the offsets."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
