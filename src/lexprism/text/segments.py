"""Splitting a text into the segments that each get a row of scores."""

from itertools import pairwise

from lexprism.errors import InputError
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.words import find_word_spans

MAX_SEGMENTS = 10_000


def check_unit(by: str | int) -> str | int:
    """Return `by` as "document", "sentence" or a segment count, or raise `InputError`.

    >>> check_unit("3")
    3
    """
    if by in ("document", "sentence"):
        return by
    if str(by).isdecimal() and 1 <= int(by) <= MAX_SEGMENTS:
        return int(by)
    raise InputError(
        f"by is {by!r}. Use 'document', 'sentence' or a number of segments "
        f"from 1 to {MAX_SEGMENTS:,}."
    )


def split_text(text: str, by: str | int, version: int = 2) -> list[str]:
    """Return `text` whole, by sentence, or in `by` segments with equal word counts.

    The result has at least one item. With a segment count it has exactly `by` items, some of which
    are empty if the text has too few words.

    Args:
        text: The text to split.
        by: "document", "sentence" or a segment count.
        version: The version of the scoring method. Version 1 has its own boundaries.

    >>> split_text("One two three. Four five six.", 3)
    ['One two', 'three. Four', 'five six.']
    """
    by = check_unit(by)
    if by == "sentence":
        spans = find_sentence_spans(text, require_space=version == 1)
        return [text[start:end] for start, end in spans] or [text]
    if isinstance(by, str):
        return [text]
    starts = [start for start, _ in find_word_spans(text, version)] + [len(text)]
    first_words = (-(-index * (len(starts) - 1) // by) for index in range(1, by))
    boundaries = [0, *(starts[word] for word in first_words), len(text)]
    return [text[start:end].strip() for start, end in pairwise(boundaries)]
