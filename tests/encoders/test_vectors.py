import gzip
import struct

import pytest

from lexprism.encoders.vectors import load_vectors
from lexprism.errors import InputError

GLOVE = "Tea 1 0.5\nice_cream -2 0\ncafé 0 3e0\n"
ENTRIES = [("Tea", 1, 0.5), ("ice_cream", -2, 0), ("café", 0, 3)]
BINARY = b"3 2\n" + b"".join(
    w.encode() + b" " + struct.pack("<2f", *v) + b"\n" for w, *v in ENTRIES
)
FILES = {
    "glove.txt": GLOVE.encode(),
    "windows.txt": GLOVE.replace("\n", " \r\n").encode("utf-8-sig") + b"\r\n",
    "word2vec.vec": f"3 2\n{GLOVE}".encode(),
    "glove.txt.gz": gzip.compress(GLOVE.encode()),
    "word2vec.bin": BINARY,
    "word2vec.bin.gz": gzip.compress(BINARY),
}


@pytest.mark.parametrize("name", FILES)
def test_all_formats_give_same_vectors(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    actual = load_vectors(tmp_path / name).lookup(["tea", "ice cream", "café", "unknown"])
    assert actual.tolist() == [[1, 0.5], [-2, 0], [0, 3], [0, 0]]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", b""),
        ("a.txt", b"tea 1 2\njam 1\n"),
        ("a.txt", b"just words"),
        ("a.bin", BINARY[:-6]),
    ],
)
def test_invalid_file_raises_input_error(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match="not a word2vec or GloVe file"):
        load_vectors(tmp_path / name)
