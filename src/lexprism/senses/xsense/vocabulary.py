"""The decoder's vocabulary and the tokenization of definitions."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from lexprism.senses.xsense.slurs import is_slur
from lexprism.text.words import words

END, UNKNOWN = 0, 1
"""`END` is also the start token."""
MAX_LENGTH = 24
_PARENTHESES = re.compile(r"\([^()]*\)")
_SEPARATORS = (",", ";")


def tokenize_definition(definition: str) -> list[str]:
    """Return the tokens of `definition` outside parentheses, truncated at a clause if too long.

    >>> tokenize_definition("(music) the lowest part; a deep voice.")
    ['the', 'lowest', 'part', ';', 'a', 'deep', 'voice']
    """
    tokens: list[str] = []
    for text in (_PARENTHESES.sub(" ", definition), definition):
        for segment in re.split("([,;])", text):
            if segment not in _SEPARATORS:
                tokens += words(segment)
            elif tokens and tokens[-1] not in _SEPARATORS:
                tokens.append(segment)
        if tokens:
            break
    if len(tokens) > MAX_LENGTH:
        boundaries = [index for index, token in enumerate(tokens[: MAX_LENGTH + 1]) if token == ";"]
        tokens = tokens[: boundaries[-1] if boundaries else MAX_LENGTH]
    return tokens[:-1] if tokens and tokens[-1] in _SEPARATORS else tokens


def build_vocabulary(definitions: Iterable[Sequence[str]], size: int) -> list[str]:
    """Return `END`, `UNKNOWN` and the most frequent tokens of `definitions`, `size` in all.

    >>> build_vocabulary([["a", "fish"], ["a", "voice"]], 4)
    ['<end>', '<unknown>', 'a', 'fish']
    """
    counts = Counter(token for tokens in definitions for token in tokens)
    allowed = [token for token, _ in counts.most_common() if not is_slur(token)]
    return ["<end>", "<unknown>", *allowed][:size]


def detokenize(tokens: Iterable[str]) -> str:
    """Join `tokens` into text.

    >>> detokenize(["low", ";", "deep", ","])
    'low; deep'
    """
    return re.sub(" ([,;])", r"\1", " ".join(tokens)).strip(",; ")
