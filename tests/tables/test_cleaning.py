import html

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.tables import clean_text, clean_texts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don&#39;t mind tea &amp; cake &lt;3", "I don't mind tea & cake <3"),
        ("tea &amp;amp; cake &amp;#x27;", "tea & cake '"),
        ("<p>one</p><P CLASS='a'>two<br/>t<b>hre</b>e</P>", "one\n\ntwo\nthree"),
        ('<style>p {color: red}</style>a <a href="x?a=1&amp;b">link</a>', "a link"),
        ("\x1b[32mhappy\x1b[0m hap\xadpy hap\u200bpy", "happy happy happy"),
        ("I donâ\x80\x99t know ð\x9f\x98\xad", "I don’t know 😭"),
        ("I donÃ¢â‚¬â„¢t", "I don’t"),
        ("I don\x92t", "I don’t"),
        ("<br>", ""),
    ],
)
def test_markup_and_mojibake_are_repaired(text, expected):
    assert clean_text(text) == expected
    assert clean_texts(pl.Series(["plain", text, None])).to_list() == ["plain", expected, None]


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "mac-roman", "cp1251", "cp1250"])
@pytest.mark.parametrize("text", ["I can’t sleep", "He said “no” — twice"])
def test_utf8_decoded_with_a_legacy_codec_is_repaired(text, encoding):
    garbled = "".join(bytes([b]).decode(encoding, "ignore") or chr(b) for b in text.encode())
    assert clean_text(garbled) == text


@pytest.mark.parametrize(
    "text",
    ["a<b and c>d <3 <sigh> ", "R&D; x.org?a&copy=1 this&nothing;", "👨‍👩‍👧 Größe «É» ação", "“é”"],
)
def test_ordinary_text_is_unchanged(text):
    assert clean_text(text) == text


@given(st.text(st.sampled_from("xy <>&\"'é😊")).map(str.strip))
def test_html_escaping_is_reversed(text):
    assert clean_text(html.escape(text)) == text


@given(st.lists(st.sampled_from(["&", "amp;", "#9;", "<", "b>", "Ã", "©", " ", "\xad", "é"])))
def test_vectorised_check_agrees_with_clean_text(fragments):
    text = "".join(fragments)
    assert clean_texts(pl.Series([text])).item() == clean_text(text)
