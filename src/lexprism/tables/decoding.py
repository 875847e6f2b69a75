"""Decoding bytes to text."""

import codecs

import chardet

from lexprism.errors import InputError, emit_warning
from lexprism.tables.options import validate_encoding

_UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# What spreadsheets and editors save. With all its encodings enabled, chardet takes a short
# Windows-1252 text for a rare one: "don’t" becomes "donít" and "£5" becomes "μ5".
_LEGACY_ENCODINGS = [
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("mac-roman", "koi8-r", "cp932", "euc-jp", "iso2022_jp", "gb18030", "big5", "cp949"),
]


def detect_encoding(
    data: bytes, encoding: str | None = None, *, source: str, is_hint: bool = False
) -> str:
    """Return the codec name for `data`.

    One `encoding` is given for all files of a run, so it does not apply to those in Unicode.
    With `is_hint`, it was given for other files, and competes with Windows-1252 too.
    """
    encoding = encoding and validate_encoding(encoding)
    is_plain_ascii = data.isascii() and b"\0" not in data and b"\x1b" not in data
    candidates = [encoding, "cp1252"] if encoding and is_hint else _LEGACY_ENCODINGS
    detected = chardet.detect(
        data, include_encodings=["ascii", *_UNICODE_ENCODINGS, *candidates], compat_names=False
    )["encoding"]
    codec = codecs.lookup(detected or "utf-8").name
    codec = "utf-8" if codec in ("ascii", "utf-8-sig") else codec
    if not encoding or is_hint or is_plain_ascii or codec in ("utf-16", "utf-32"):
        return codec
    if codec == "utf-8" and detected and not data.isascii():
        if encoding != codec:
            emit_warning(f"{source} is valid UTF-8, so it is read as UTF-8 and not as {encoding}.")
        return codec
    return encoding


def build_decode_error(source: str, error: UnicodeError) -> InputError:
    """Build the error for bytes that the selected codec rejects."""
    detail = str(error)
    if isinstance(error, UnicodeDecodeError):
        context = error.object[max(error.start - 30, 0) : error.end + 10]
        detail = f"invalid {error.encoding} in {bytes(context)!r}"
    return InputError(
        f"Cannot decode {source}: {detail}. It is binary, mixes encodings or has another one. "
        "Save it as UTF-8, or pass --encoding."
    )


def decode(data: bytes, encoding: str | None = None, *, source: str, is_hint: bool = False) -> str:
    """Decode `data` and remove any byte-order mark. `source` names the file in errors.

    >>> decode("Größe in €".encode("cp1252"), source="notes.txt")
    'Größe in €'
    """
    codec = detect_encoding(data, encoding, source=source, is_hint=is_hint)
    return decode_with_codec(data, codec, source)


def decode_with_codec(data: bytes, codec: str, source: str) -> str:
    """Decode `data` with a known codec and remove any byte-order mark."""
    try:
        return data.decode(codec).lstrip("\ufeff")
    except UnicodeError as error:
        raise build_decode_error(source, error) from error
