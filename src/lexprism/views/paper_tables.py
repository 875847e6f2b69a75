"""Tables in APA style, as Word, LaTeX or Markdown files."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from lexprism.views.figure_files import GENERATOR_MARK
from lexprism.views.markup import render_template
from lexprism.views.numbers import sanitize_text

PAPER_SUFFIXES = (".docx", ".tex", ".md")

_SYMBOL = re.compile(r"\b(SE|SD|M|[drpqn])\b|(?<=Δ)(R)")
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "–": "--", "Δ": r"$\Delta$", "²": "$^2$"}
    | {"’": "'", "“": "``", "”": "''", "×": r"$\times$", "≤": r"$\leq$", "≥": r"$\geq$"}
)
_DOCX_PARTS = {
    "[Content_Types].xml": (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        '<Override PartName="/word/document.xml" ContentType="application/'
        'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
    ),
    "_rels/.rels": (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        '<Relationship Id="rId1" Target="word/document.xml" Type="http://schemas.'
        'openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>'
    ),
}
_MAX_PORTRAIT_COLUMNS = 7


@dataclass(frozen=True)
class PaperTable:
    """A table of formatted cells, whose first column contains the row labels.

    Args:
        title: The title, without a number.
        headers: The column headings. Statistical symbols in them are italicized.
        rows: The cells.
        note: The general note below the table.
    """

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str


def format_paper_tables(tables: Sequence[PaperTable], suffix: str) -> bytes:
    """Return the content of a .docx, .tex or .md file with `tables`, numbered from 1.

    >>> table = PaperTable("Means", ["Category", "M"], [["joy", "1.50"]], "Two texts.")
    >>> format_paper_tables([table], ".md").decode().splitlines()[4:7]
    ['| Category | *M* |', '|:--|--:|', '| joy | 1.50 |']
    """
    if suffix == ".docx":
        return _format_docx(tables)
    if suffix == ".tex":
        header = f"% {GENERATOR_MARK}. Requires \\usepackage{{booktabs,longtable}}.\n"
        return (header + "\n".join(map(_format_latex, tables))).encode()
    parts = [_format_markdown(table, number) for number, table in enumerate(tables, 1)]
    return "\n".join([*parts, f"<!-- {GENERATOR_MARK} -->\n"]).encode()


def _split_symbols(header: str) -> list[tuple[str, bool]]:
    """Return the runs of `header`, and whether each is a statistical symbol."""
    runs = _SYMBOL.split(sanitize_text(header))
    return [(run, index % 3 > 0) for index, run in enumerate(runs) if run]


def _escape_markdown(text: str) -> str:
    pattern = r"([\\`*_|$~&]|<(?! )|\](?=[(\[:]))"
    return re.sub(pattern, r"\\\1", sanitize_text(text))


def _format_markdown(table: PaperTable, number: int) -> str:
    headers = [
        "".join(f"*{run}*" if is_symbol else _escape_markdown(run) for run, is_symbol in runs)
        for runs in map(_split_symbols, table.headers)
    ]
    lines = [f"**Table {number}**", "", f"*{_escape_markdown(table.title)}*", ""]
    lines += [f"| {' | '.join(headers)} |", "|:--|" + "--:|" * (len(headers) - 1)]
    lines += [f"| {' | '.join(map(_escape_markdown, row))} |" for row in table.rows]
    return "\n".join([*lines, "", f"*Note.* {_escape_markdown(table.note)}", ""])


def _escape_latex(text: str) -> str:
    return sanitize_text(text).translate(_LATEX_ESCAPES)


def _format_latex(table: PaperTable) -> str:
    headers = [
        "".join(
            rf"\textit{{{run}}}" if is_symbol else _escape_latex(run) for run, is_symbol in runs
        )
        for runs in map(_split_symbols, table.headers)
    ]
    header = rf"\toprule {{}}{' & '.join(headers)} \\ \midrule"
    lines = [
        r"\begingroup\small",
        rf"\begin{{longtable}}{{l{'r' * (len(headers) - 1)}}}",
        rf"\caption{{{_escape_latex(table.title)}}} \\",
        rf"{header} \endfirsthead",
        rf"{header} \endhead",
        # The braces keep a leading [ or * from becoming an argument of the previous \\.
        *(rf"{{}}{' & '.join(map(_escape_latex, row))} \\" for row in table.rows),
        r"\bottomrule",
        r"\end{longtable}",
        rf"\noindent\textit{{Note.}} {_escape_latex(table.note)}\par",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _format_docx(tables: Sequence[PaperTable]) -> bytes:
    is_landscape = max(len(table.headers) for table in tables) > _MAX_PORTRAIT_COLUMNS
    document = render_template(
        "paper_tables.xml", tables=tables, split_symbols=_split_symbols, is_landscape=is_landscape
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = GENERATOR_MARK.encode()
        for name, content in {**_DOCX_PARTS, "word/document.xml": str(document)}.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>{content}')
    return stream.getvalue()
