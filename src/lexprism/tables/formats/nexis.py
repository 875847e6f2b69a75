"""News archives exported from Nexis, in the classic text layout and that of Nexis Uni."""

import re
from typing import NamedTuple

_CLASSIC_SEPARATOR = re.compile(
    r"^[^\S\n]*+(?:\d+ of \d+ DOCUMENTS?"
    r"|(?:Dokument|Document) \d+ (?:von|de|van|of) \d+)[^\S\n]*+$",
    re.MULTILINE,
)
_UNI_SEPARATOR = re.compile(r"^[^\S\n]*+End of Document[^\S\n]*+$", re.MULTILINE)
_UNI_BODY = re.compile(r"^[^\S\n]*+Body[^\S\n]*+$", re.MULTILINE)
_UNI_TRAILER = re.compile(
    r"^[^\S\n]*+(?:(?:Classification|Graphic)[^\S\n]*+$|Load-Date:)", re.MULTILINE
)
_LEADING_FIELD = re.compile(
    r"(byline|section|length|dateline|highlight|autor|rubrik|länge):\s*(.*)",
    re.IGNORECASE | re.DOTALL,
)
_TRAILING_FIELD = re.compile(
    r"(LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GRAPHIC|URL|SUBJECT|"
    r"UPDATE|SPRACHE|PUBLICATION-TYP|GRAFIK):|Copyright (© ?)?\d{4}"
)
_DATE = re.compile(r"\d{1,2}(, |\.? [^\W\d]+\.? )\d{4}\b")


class Article(NamedTuple):
    """One article. Only `text` is scored."""

    source: str | None
    date: str | None
    headline: str | None
    byline: str | None
    section: str | None
    text: str | None


def is_nexis(text: str) -> bool:
    """Whether `text` has the article markers of a Nexis export."""
    if "End of Document" in text and _UNI_SEPARATOR.search(text) and _UNI_BODY.search(text):
        return True
    return bool(_CLASSIC_SEPARATOR.search(text, 0, 5000) and re.search(r"(LENGTH|LÄNGE): ", text))


def parse_nexis(text: str) -> list[Article]:
    """Split an export into articles. A cover page is not one."""
    if _UNI_SEPARATOR.search(text) and _UNI_BODY.search(text):
        return [_parse_uni(block) for block in _UNI_SEPARATOR.split(text) if block.strip()]
    return [_parse_classic(block) for block in _CLASSIC_SEPARATOR.split(text)[1:]]


def _parse_classic(block: str) -> Article:
    """Centred source and date, a headline, fields, the body, then more fields."""
    raw_paragraphs = [p.strip("\n") for p in re.split(r"\n[^\S\n]*+\n", block) if p.strip()]
    paragraphs = [" ".join(paragraph.split()) for paragraph in raw_paragraphs]
    field_indices = [i for i, text in enumerate(paragraphs[:12]) if _LEADING_FIELD.match(text)]
    centred_count = next((i for i, p in enumerate(raw_paragraphs) if not p.startswith("   ")), 0)
    start = field_indices[-1] + 1 if field_indices else centred_count
    trailers = (i for i in range(start, len(paragraphs)) if _TRAILING_FIELD.match(paragraphs[i]))
    head = [text for text in paragraphs[:start] if not _LEADING_FIELD.match(text)]
    date = next((text for text in head[1:] if _DATE.search(text)), None)
    headline = " ".join(text for text in head[1:] if text is not date)
    body = "\n".join(paragraphs[start : next(trailers, None)])
    return _build_article(head[0] if head else None, date, headline, paragraphs[:start], body)


def _parse_uni(block: str) -> Article:
    """Headline, source, date, copyright and fields, then "Body", the body and a trailer."""
    head_text, *body = _UNI_BODY.split(block, maxsplit=1)
    head = [" ".join(line.split()) for line in head_text.split("\n") if line.strip()]
    # The first article follows the cover page, so count back from its date.
    end = max((i for i, line in enumerate(head) if line.startswith("Copyright")), default=len(head))
    dates = [
        i for i in range(2, end) if _DATE.search(head[i]) and not _LEADING_FIELD.match(head[i])
    ]
    start = dates[-1] - 2 if dates else 0
    headline, source, date = [*head[start:end], None, None, None][:3]
    lines = _UNI_TRAILER.split("".join(body), maxsplit=1)[0].split("\n")
    text = "\n".join(filter(None, map(str.strip, lines)))
    return _build_article(source, date if dates else None, headline, head[start:], text)


def _build_article(
    source: str | None, date: str | None, headline: str | None, head: list[str], text: str
) -> Article:
    fields = {m[1].lower(): m[2] for line in head if (m := _LEADING_FIELD.match(line))}
    byline = fields.get("byline") or fields.get("autor")
    section = fields.get("section") or fields.get("rubrik")
    return Article(source, date, headline or None, byline, section, text or None)
