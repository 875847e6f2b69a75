"""Unicode normalization of encoder input, and replacement of emoji by their names."""

import re
import unicodedata
from collections.abc import Callable

_SYMBOLS = re.compile("[\u200d\u203c\u2049\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]+")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


def canonicalize_text(text: str) -> str:
    r"""Return `text` stripped, in NFC, and with `\n` line endings.

    >>> canonicalize_text(" cafe\u0301\r\nnoir ")
    'café\nnoir'
    """
    text = text.strip().replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def replace_emoji(text: str, known: Callable[[str], bool]) -> str:
    """Return `text` with straight quotes, and a name for each emoji that `known` rejects.

    >>> replace_emoji("it’s over😭😭", known=lambda emoji: False)
    "it's over loudly crying face"
    """
    if text.isascii():
        return text

    def replace_run(run: re.Match[str]) -> str:
        import emoji

        seen: set[str] = set()

        def get_name(symbol: str, data: dict[str, str]) -> str:
            if known(symbol):
                return symbol
            if symbol in seen:  # repeated names would dominate the embedding
                return ""
            seen.add(symbol)
            words = re.sub(r"_(medium|light|dark)[a-z-]*_skin_tone", "", data["en"])
            return f" {words.strip(':').replace('_', ' ')} "

        return emoji.replace_emoji(run[0], get_name)

    return _SYMBOLS.sub(replace_run, text.translate(_PLAIN_QUOTES)).strip()
