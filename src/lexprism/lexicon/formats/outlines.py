"""Formats with one entry on each line: WordStat's `.cat`, Lexicoder's `.lc3`, MPQA's `.tff`."""

import re

from lexprism.lexicon.formats.entries import (
    LexiconBuilder,
    Outline,
    build_line_error,
    get_indentation,
    number_lines,
)

_WEIGHT = re.compile(r"\((-?\d+(?:[.,]\d+)?)\)$")


def read_wordstat(text: str, builder: LexiconBuilder) -> None:
    """Read indented headings, and under them entries such as `ICE_CREAM (1)`."""
    lines = number_lines(text)
    outline = Outline()
    has_weights = any(_WEIGHT.search(line.rstrip()) for _, line in lines)
    for (number, line), (_, next_line) in zip(lines, [*lines[1:], (0, "")], strict=False):
        content = line.strip()
        weight = _WEIGHT.search(content)
        path = outline.get_headings(line)
        if get_indentation(next_line) > get_indentation(line) and not (weight and path):
            builder.add_category(number, *outline.push_heading(line, content), is_heading=True)
        elif not weight and (has_weights or not path):
            builder.add_warning(number, "a heading has nothing under it, and is skipped.")
        elif not path:
            raise build_line_error(number, "a term has no category. Indent it under a heading.")
        elif content.startswith("@") and "[" in content:
            builder.add_warning(number, "WordStat's proximity rules are skipped.")
        else:
            term = (content[: weight.start()] if weight else content).replace("_", " ")
            value = float(weight[1].replace(",", ".")) if weight else 1.0
            builder.add_term(number, builder.add_category(number, *path), term, value)


def read_lexicoder(text: str, builder: LexiconBuilder) -> None:
    """Read `+Category`, then a term on each line."""
    category = None
    for number, line in number_lines(text):
        content = line.strip()
        if line.startswith("+") or (category is None and content.startswith("+")):
            name = re.sub(r"#[0-9A-Fa-f]{6}$", "", content[1:])  # Lexicoder's display colour
            category = builder.add_category(number, name)
        elif category is not None:
            builder.add_term(number, category, content)
        elif not content.startswith("#"):
            raise build_line_error(
                number, "a term has no category. Put a line such as +Joy above it."
            )


def is_mpqa(text: str) -> bool:
    """Return whether `text` starts like the MPQA subjectivity lexicon."""
    return bool(re.match(r"\s*type=\w+\s.*word1=", text[:1000]))


def read_mpqa(text: str, builder: LexiconBuilder) -> None:
    """Read lines of `key=value` fields, with `word1` as term and `priorpolarity` as category."""
    for number, line in number_lines(text):
        fields = dict(field.split("=", 1) for field in line.split() if "=" in field)
        if not fields.get("word1") or not fields.get("priorpolarity"):
            raise build_line_error(number, "expected the fields word1= and priorpolarity=.")
        category = builder.add_category(number, fields["priorpolarity"])
        builder.add_term(number, category, fields["word1"])
