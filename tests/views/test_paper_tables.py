import io

import docx
from markdown_it import MarkdownIt
from markupsafe import Markup

from lexprism.views.paper_tables import PaperTable, format_paper_tables

LABEL = r"<b>a|b</b> & *50%* \input{x}_$y$ [link](z)"
TABLE = PaperTable(
    f"Title {LABEL}",
    ["Category", f"M, {LABEL}", "p", "ΔR²"],
    [[LABEL, "−1.50", "< .001", ".010"], ["[joy]\x1b", "0.20", ".450", ".002"]],
    LABEL,
)


def test_docx_opens_with_the_same_cells_and_italic_symbols():
    document = docx.Document(io.BytesIO(format_paper_tables([TABLE, TABLE], ".docx")))
    header, first, second = document.tables[1].rows
    assert [cell.text for cell in header.cells] == TABLE.headers
    assert [cell.text for cell in first.cells] == TABLE.rows[0]
    assert second.cells[0].text == "[joy] "
    assert [run.italic for run in header.cells[1].paragraphs[0].runs][:2] == [True, None]
    expected = ["Table 2", TABLE.title, f"Note. {LABEL}"]
    assert [paragraph.text for paragraph in document.paragraphs[3:]] == expected


def test_markdown_renders_labels_as_text():
    source = format_paper_tables([TABLE], ".md").decode()
    page = MarkdownIt().enable("table").render(source)
    cells = [Markup(cell.partition(">")[2]).striptags() for cell in page.split("<td")[1:5]]
    assert cells == TABLE.rows[0]
    assert "<b>" not in page
    assert "<a" not in page


def test_latex_escapes_labels():
    lines = format_paper_tables([TABLE], ".tex").decode().splitlines()
    assert (
        r"{}$<$b$>$a$|$b$<$/b$>$ \& *50\%* \textbackslash{}input\{x\}\_\$y\$ [link](z)"
        r" & $-$1.50 & $<$ .001 & .010 \\"
    ) in lines
    assert all(line.isascii() and r"\input" not in line for line in lines)
