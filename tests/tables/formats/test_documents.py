import textwrap

import docx
import pypdf
import pytest
from docx.oxml import OxmlElement
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from lexprism.errors import InputError, LexprismWarning
from lexprism.tables import AmbiguousInputError, MemoryFile, read_table


def write_pdf(path, text):
    def build_dictionary(**pairs):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in pairs.items()})

    writer, content = pypdf.PdfWriter(), StreamObject()
    page = writer.add_blank_page(300, 300)
    font = build_dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = build_dictionary(Font=build_dictionary(F=font))
    content.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    writer.write(path)


def test_directory_gives_one_row_per_document(tmp_path):
    (tmp_path / "wave 2").mkdir()
    (tmp_path / "a.txt").write_bytes("Café first.\r\nThen home.\r\n".encode("cp1252"))
    (tmp_path / "blank.txt").write_text("")
    write_pdf(tmp_path / "wave 2" / "c.PDF", "From a page.")
    document = docx.Document()
    document.add_paragraph("From Word.")
    document.add_table(1, 1).cell(0, 0).text = "In a table."
    document.save(tmp_path / "b.docx")
    for name in (".DS_Store", "~$b.docx", "._a.txt", "photo.jpg"):
        (tmp_path / name).write_bytes(b"\0\1")
    with pytest.warns(LexprismWarning, match=r"photo\.jpg"):
        frame = read_table(tmp_path)
    assert frame.rows() == [
        ("a.txt", None, "Café first.\nThen home."),
        ("b.docx", None, "From Word.\nIn a table."),
        ("blank.txt", None, None),
        ("wave 2/c.PDF", "wave 2", "From a page."),
    ]


def test_tracked_changes_are_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("I am ")
    for tag, text in [("w:del", "happy"), ("w:ins", "sad")]:
        change = OxmlElement(tag)
        change.append(paragraph.add_run(text)._r)
        paragraph._p.append(change)
    document.save(tmp_path / "a.docx")
    assert read_table(tmp_path / "a.docx")["text"].item() == "I am sad"


def test_several_text_files_give_one_row_each():
    files = [MemoryFile("a.txt", b"One.\nTwo."), MemoryFile("b.txt", b"Three.")]
    assert read_table(files).rows() == [("a.txt", "One.\nTwo."), ("b.txt", "Three.")]


def test_scanned_pdf_is_missing_with_a_warning(tmp_path):
    write_pdf(tmp_path / "scan.pdf", "")
    with pytest.warns(LexprismWarning, match="OCR"):
        assert read_table(tmp_path)["text"].item() is None


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.odt", "a.rtf"])
def test_damaged_document_raises_with_its_name(name):
    with pytest.raises(InputError, match=f"{name} is damaged"):
        read_table(MemoryFile(name, b"not a document"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("form.docx", "How do you feel? I am sad and I cry."),
        ("note.odt", "What a splendid morning."),
        ("hyphens.pdf", "I was deeply disappointed and"),
        ("aes.pdf", "I was deeply disappointed and"),
    ],
)
def test_fixture_text_is_extracted(fixture_directory, name, expected):
    assert read_table(fixture_directory / name)["text"].item().startswith(expected)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rtf", r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}Caf\'e9 {\b first}.\par Then \u8364? 5}"),
        (
            "a.html",
            "<head><title>x</title><style>p{}</style></head><p>Caf&eacute;\n<b>first</b>."
            "<script>if(a<b)c()</script><div>Then € 5",
        ),
    ],
)
def test_markup_is_removed(open_file, name, content):
    assert open_file(content, name).read()["text"].item() == "Café first.\nThen € 5"


def test_text_box_is_read_once(open_file, build_zip):
    box = "<w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent>"
    xml = (
        "<w:document><w:p><w:r><w:t>Before</w:t><w:instrText>PAGE</w:instrText>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p></w:document>"
    )
    table = open_file(build_zip({"word/document.xml": xml}), "a.docx")
    assert table.read()["text"].item() == "Before\nIn a box"


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ("<a>" + "<w:p/>" * 4_000_000 + "</a>", "unpacks to more than"),
        ("<a>" * 300, "deeper than 200"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entity declarations"),
    ],
    ids=range(3),
)
def test_document_over_a_limit_raises(open_file, build_zip, xml, message):
    with pytest.raises(InputError, match=message):
        open_file(build_zip({"word/document.xml": xml}), "a.docx")


PARAGRAPH = (
    "It was a long and happy summer, and nobody in the house was sad for more than an hour at a "
    "time. We swam in the mornings, slept through the heat, and ate whatever the garden gave us "
    "until the beans ran out in August."
)


@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_hard_wrapped_prose_needs_the_layout_option(open_file, width):
    content = "\n\n".join([textwrap.fill(PARAGRAPH, width)] * 2)
    with pytest.raises(AmbiguousInputError, match="--layout document"):
        open_file(content, "a.txt")
    assert open_file(content, "a.txt", layout="document").read()["text"].item() == content
    paragraphs = open_file(content, "a.txt", layout="paragraphs").read()["text"]
    assert paragraphs.to_list() == [PARAGRAPH] * 2
    assert open_file(content, "a.txt", layout="lines").rows == len(content.splitlines())


CLASSIC_ARTICLE = """
                 {} of 2 DOCUMENTS

                 The Valley Post

              March 3, 2024 Sunday

Fair draws a crowd

BYLINE: A. Reporter

SECTION: NEWS; Pg. 2

LENGTH: 12 words

A splendid crowd came to the
fair.

LONDON: It rained later.

LOAD-DATE: March 4, 2024

LANGUAGE: ENGLISH

              Copyright 2024 The Valley Post
"""
UNI_ARTICLE = """Fair draws a crowd
The Valley Post
March 3, 2024 Sunday
Copyright 2024 The Valley Post All Rights Reserved
Section:\xa0NEWS; Pg. 2
Length:\xa012 words
Byline:\xa0A. Reporter
Body

A splendid crowd came to the fair.
LONDON: It rained later.
Classification
Language: ENGLISH
Load-Date: March 4, 2024
End of Document
"""


@pytest.mark.parametrize(
    "content",
    [
        "Download Request: All\n" + CLASSIC_ARTICLE.format(1) + CLASSIC_ARTICLE.format(2),
        "Job Number: 1\nDocuments (2)\n1. Fair draws a crowd\n" + UNI_ARTICLE * 2,
    ],
    ids=["classic", "uni"],
)
def test_nexis_export_gives_one_row_per_article(open_file, content):
    fields = ("The Valley Post", "March 3, 2024 Sunday", "Fair draws a crowd", "A. Reporter")
    text = "A splendid crowd came to the fair.\nLONDON: It rained later."
    expected = [("a.txt", number, *fields, "NEWS; Pg. 2", text) for number in (1, 2)]
    assert open_file(content, "a.txt").read().rows() == expected
