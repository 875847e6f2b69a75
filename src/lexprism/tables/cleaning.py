"""Converting a cell with markup or mojibake to the text that a reader sees."""

import html
import re
import unicodedata
from html.entities import html5
from html.parser import HTMLParser

import polars as pl

_BLOCK_TAGS = frozenset(
    """
    address article aside blockquote body br caption dd div dl dt figcaption figure footer form h1
    h2 h3 h4 h5 h6 header hr html li main nav ol p pre section table tbody td tfoot th thead tr ul
    """.split()  # noqa: SIM905
)
_INLINE_TAGS = frozenset(
    """
    a abbr b big center cite code del em font i img ins link mark meta o:p q s small span strike
    strong sub sup tt u wbr
    """.split()  # noqa: SIM905
)
_HIDDEN_TAGS = frozenset({"script", "style", "title", "template", "noscript", "svg"})

# Only known tags with well-formed attributes, so that "<3", "<sigh>" and "a<b and c>d" are text.
_TAG = re.compile(
    rf"</?({'|'.join(sorted(_BLOCK_TAGS | _INLINE_TAGS))})"
    r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+\s*+/?>""",
    re.IGNORECASE,
)
_HIDDEN_ELEMENT = re.compile(r"<(script|style)\b[^<>]*+>[^<]*+</\1>|<!--[^<>]*-->", re.IGNORECASE)
_ENTITY = re.compile(
    r"&(?:amp;)*+(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)?"
)
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
# Joiners (U+200C, U+200D) stay: emoji sequences and Persian spelling depend on them.
_INVISIBLE_CLASS = (
    r"\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
)
_INVISIBLE = re.compile(f"[{_INVISIBLE_CLASS}]")
# A UTF-8 sequence decoded with a single-byte codec is two or more adjacent non-ASCII characters,
# the first of them Latin, Cyrillic or one of Mac Roman's symbols. "Ã " is "à" without its NBSP.
_MOJIBAKE_PATTERN = (
    r"[\xc2-\xf4\u0102\u0110\u0111\u0139\u0143\u201a\u221a\xac\uf8ff][\x80-\u02ff\u2010-\u25ff]"
    r"|[ÃÂ] |[ВГРСвр][\x80-\xbf\u0402-\u040f\u0452-\u045f\u2010-\u2122]"
)
_MOJIBAKE = re.compile(_MOJIBAKE_PATTERN)
_DIRTY_PATTERN = rf"<[A-Za-z/!]|&#?[A-Za-z0-9]+;|[{_INVISIBLE_CLASS}\x80-\x9f]|{_MOJIBAKE_PATTERN}"
_DIRTY = re.compile(_DIRTY_PATTERN)


def clean_text(text: str) -> str:
    """Return `text` without HTML tags, entities, mojibake and invisible characters.

    Args:
        text: A cell's text. It is returned unchanged if it has none of these.

    >>> clean_text("<p>I donâ€™t mind tea &amp; cake &lt;3</p>")
    'I don’t mind tea & cake <3'
    """
    if not _DIRTY.search(text):
        return text
    cleaned = _HIDDEN_ELEMENT.sub("", text)
    cleaned = _TAG.sub(_replace_tag, _ENTITY.sub(_replace_entity, cleaned))
    if _MOJIBAKE.search(cleaned) or re.search(r"[\x80-\x9f]", cleaned):
        import ftfy

        # Line by line, since a cell can mix lines that were decoded in different ways.
        cleaned = "\n".join(map(ftfy.fix_encoding, cleaned.split("\n")))
    cleaned = _INVISIBLE.sub("", _TERMINAL_ESCAPE.sub("", cleaned))
    return text if cleaned == text else unicodedata.normalize("NFC", cleaned).strip()


def clean_texts(texts: pl.Series) -> pl.Series:
    """Apply `clean_text` to a string column. Only cells that match a vectorised check cost time.

    Args:
        texts: A string column. Nulls stay null, and a cell of only markup becomes empty.

    >>> clean_texts(pl.Series(["tea &amp; cake", None, "plain"])).to_list()
    ['tea & cake', None, 'plain']
    """
    indices = texts.str.contains(_DIRTY_PATTERN).arg_true()
    if indices.is_empty():
        return texts
    return texts.clone().scatter(indices, [clean_text(text) for text in texts.gather(indices)])


def _replace_tag(match: re.Match[str]) -> str:
    tag = match[1].lower()
    return "\n" if tag in _BLOCK_TAGS else " " if tag == "img" else ""


def _replace_entity(match: re.Match[str]) -> str:
    # html.unescape alone also expands prefixes, as in "this&nothing;" or a URL's "&copy=1".
    name = match[1] or ""
    return html.unescape(f"&{name}") if name.startswith("#") or name in html5 else f"&{name}"


class _TextExtractor(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.fragments: list[str] = []
        self._hidden_tag: str | None = None
        self._is_preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden_tag = self._hidden_tag or (tag if tag in _HIDDEN_TAGS else None)
        self._is_preformatted |= tag == "pre"
        self.fragments.append("\n" * (tag in _BLOCK_TAGS))

    def handle_endtag(self, tag: str) -> None:
        self._hidden_tag = None if tag == self._hidden_tag else self._hidden_tag
        self._is_preformatted &= tag != "pre"
        self.fragments.append("\n" * (tag in _BLOCK_TAGS))

    def handle_data(self, data: str) -> None:
        if not self._hidden_tag:
            self.fragments.append(data if self._is_preformatted else re.sub(r"\s+", " ", data))


def extract_html_text(markup: str) -> str:
    """Return the visible text of an HTML document, one line for each block element.

    >>> extract_html_text("<title>x</title><p>One <b>day</b>.<p>Two")
    'One day.\\nTwo'
    """
    extractor = _TextExtractor()
    extractor.feed(markup)
    extractor.close()
    return "\n".join(filter(None, map(str.strip, "".join(extractor.fragments).split("\n"))))
