import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError, LexprismWarning, collect_warnings
from lexprism.tables.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "alegría",
        "id,text\n1,I don’t feel happy",
        "It cost £5",
        "café",
        "She said “no” – Größe 5 €.",
    ],
)
def test_common_encodings_give_the_same_text(text, encoding):
    assert decode(text.encode(encoding), source="a file") == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_always_detected(text):
    assert decode(text.encode(), source="a file") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет, как дела? Сегодня хорошая погода.", "cp1251"),
        ("今日はとても楽しかったです。", "shift_jis"),
        ("我今天很高兴，因为天气很好。", "gbk"),
        ("id,text\n1,Czuję żal i złość\n", "cp1250"),
        ("id,text\n1,I don’t feel happy and I can’t sleep\n", "mac-roman"),
        ("No mark at the start.", "utf-16-le"),
    ],
)
def test_legacy_encodings_are_detected(text, encoding):
    assert decode(text.encode(encoding), source="notes.txt") == text
    assert decode(text.encode(encoding), encoding, source="notes.txt") == text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\x1b\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["shift_jis", "cp1251", "latin-1", "utf-16", "gbk"]),
)
def test_named_encoding_does_not_apply_to_unicode(text, actual_encoding, named_encoding):
    with collect_warnings():
        assert decode(text.encode(actual_encoding), named_encoding, source="a file") == text


def test_ignored_encoding_option_warns():
    with pytest.warns(LexprismWarning, match="a.txt is valid UTF-8.* not as cp1251"):
        assert decode("чай".encode(), "cp1251", source="a.txt") == "чай"


@pytest.mark.parametrize("encoding", ["iso2022_jp", "utf-16-be", "utf-32", "shift_jis"])
def test_named_encoding_applies_to_ascii_compatible_bytes(encoding):
    assert decode("猫 and tea".encode(encoding), encoding, source="a file") == "猫 and tea"


@pytest.mark.parametrize("encoding", ["klingon", "base64", "utf-8"])
def test_wrong_encoding_raises(encoding):
    with pytest.raises(InputError, match=encoding):
        decode(b"caf\xe9", encoding, source="notes.txt")


def test_decoding_does_not_import_polars():
    code = "import sys, lexprism.tables.decoding; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("joy,cafés\nanger,fâché\n", "cp1252"), ("joy,楽しい\nanger,怒り\n", "shift_jis")],
)
def test_encoding_hint_does_not_override_windows_1252(text, encoding):
    assert decode(text.encode(encoding), "shift_jis", source="terms.csv", is_hint=True) == text
