"""Rule-based sentence splitting, in linear time.

sentencex 1.0.32 does not replace this. On EmoBank's sentences, joined in fives, it missed 5.8% of
the boundaries and 5.4% of its own were wrong, against 0.5% and 2.3% here. It also never splits
inside quotation marks or parentheses, or at a line break.
"""

import re
from collections.abc import Iterator

# Abbreviations that seldom end a sentence, in lower case and without their final period.
_ABBREVIATIONS = frozenset(
    """
    mr mrs ms mx dr prof sr sra jr st mt rev fr gen col lt sgt capt gov sen rep hon messrs
    e.g i.e vs cf viz al approx ca fig figs vol pp ch eq dept z.b bzw
    """.split()  # noqa: SIM905
)
# These end a sentence only before a capital: "at 9 a.m. on Monday", "No. 7", "Jan. 5".
_FINAL_ABBREVIATIONS = frozenset(
    """
    etc nos inc ltd co corp bros jan feb mar apr jun jul aug sep sept oct nov dec
    min sec hr hrs ft lb lbs oz ave rd
    """.split()  # noqa: SIM905
)
_CANDIDATE = re.compile(
    r"""
    (?=[.!?…؟।。！？<\n])(?:
      (?<![.!?…؟।])(?P<stop>[.!?…؟।]++)
      (?: (?P<closing>["'”’»)\]]*+)(?=\s|<br) | (?P<unspaced>\)?)(?=[^\W\d_]) )
    | [。！？]++["”’」』）]*+
    | (?P<gap>(?:<br\s?/?>)++ | \n\s*+)
    )""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.'’]*\Z")
_MAX_WORD_LENGTH = 12
_NEXT_CHARACTER = re.compile(r"\s*+(.?)")
_NEXT_WORD = re.compile(r"[^\W\d_]{1,30}")
_ADDRESS_CHARACTERS = re.compile(r"[^\s<>。！？]*+")
_ADDRESS_MARKER = re.compile(r"[@\\_=]|://|www\.|\w\(|\.(?i:com|org|edu|gov|net|html?|pdf)\b")
_MAX_ADDRESS_LENGTH = 200


def find_sentence_spans(text: str, *, require_space: bool = False) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, without the whitespace around it.

    Splitting a sentence again returns it unchanged.

    Args:
        text: The text to split.
        require_space: Whether `.`, `!` and `?` end a sentence only before whitespace. Encoder
            windows and version 1 scorers use this rule.

    >>> text = "Dr. Lee left at 3.30. did she call?No."
    >>> [text[start:end] for start, end in find_sentence_spans(text)]
    ['Dr. Lee left at 3.30.', 'did she call?', 'No.']
    """
    spans = []
    start = 0
    for end, next_start in [*_iter_boundaries(text, require_space), (len(text), len(text))]:
        segment = text[start:end]
        if stripped := segment.strip():
            first = start + len(segment) - len(segment.lstrip())
            spans.append((first, first + len(stripped)))
        start = next_start
    return spans


def _iter_boundaries(text: str, require_space: bool) -> Iterator[tuple[int, int]]:
    """Yield the end of each sentence and the start of the next."""
    context_start = 0  # the word before a period never extends into the previous sentence
    for candidate in _CANDIDATE.finditer(text):
        if candidate["unspaced"] is not None:
            if not require_space and _is_unspaced_boundary(text, candidate, context_start):
                context_start = candidate.end()
                yield context_start, context_start
        elif _is_boundary(text, candidate, context_start):
            yield candidate.span("gap") if candidate["gap"] else (candidate.end(), candidate.end())


def _get_last_word(text: str, end: int, context_start: int) -> str:
    return next(_LAST_WORD.finditer(text, max(context_start, end - _MAX_WORD_LENGTH), end))[0]


def _is_boundary(text: str, candidate: re.Match[str], context_start: int) -> bool:
    next_character = next(_NEXT_CHARACTER.finditer(text, candidate.end()))[1]
    if gap := candidate["gap"]:
        # One line break before a lower-case letter is a wrapped line.
        return not (gap.count("\n") == 1 and next_character.islower())
    stop = candidate["stop"]
    if stop is None:
        return True
    if candidate["closing"] or stop.endswith(("..", "…")):
        return not next_character.islower()  # '"Why?" she asked', "well... maybe"
    if stop != ".":
        return True
    word = _get_last_word(text, candidate.start(), context_start)
    if word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper() and word != "I"):
        return False
    word_start = candidate.start() - len(word)
    if word.isdigit() and (word_start == 0 or text[word_start - 1] == "\n"):
        return False  # the number of a list item
    if "." in word and re.fullmatch(r"(?:[A-Z]\.)+[A-Z]", word):
        return False  # "the U.S. Senate"
    if word.lower() == "no":
        return not next_character.isdigit()
    if word.lower() in _FINAL_ABBREVIATIONS or re.fullmatch(r"(?:[a-z]\.)+[a-z]", word):
        return next_character.isupper()
    return True


def _is_unspaced_boundary(text: str, candidate: re.Match[str], context_start: int) -> bool:
    """Return whether a stop that touches the next word ends a sentence: "It rained.We left"."""
    stop, start, end = candidate["stop"], candidate.start(), candidate.end()
    if stop[-1] in ".…":
        next_word = next(_NEXT_WORD.finditer(text, end))[0]
        # "Ph.D", "ASP.NET" and "file.txt" continue, but "I" and "A" are words.
        is_initial = len(next_word) == 1 and (
            next_word not in "IAЯ" or text.startswith(".", end + 1)
        )
        if is_initial or not next_word.istitle():
            return False
    if stop == ".":
        word = _get_last_word(text, start, context_start)
        last_part = word.rpartition(".")[2]
        is_initial = len(last_part) == 1 and last_part.isupper() and word != "I"
        is_item_number = word.isdigit() and len(word) <= 2
        if is_initial or is_item_number or word.lower() in _ABBREVIATIONS:
            return False
    before = text[max(context_start, end - _MAX_ADDRESS_LENGTH) : end]
    if not any(map(str.isalnum, before)):
        return False
    prefix = next(_ADDRESS_CHARACTERS.finditer(before[::-1]))[0][::-1]
    suffix = next(_ADDRESS_CHARACTERS.finditer(text, end, end + _MAX_ADDRESS_LENGTH))[0]
    return not _ADDRESS_MARKER.search(prefix + suffix)
