import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from lexprism.errors import LexprismWarning
from lexprism.senses.vector_cache import DiskCache

WRITER = """
import sys, pathlib, numpy as np
from lexprism.senses.vector_cache import DiskCache
cache = DiskCache("shared", pathlib.Path(sys.argv[1]))
for n in range(30):
    cache.write({key: np.full(900, n, np.float16) for key in (f"both {n}", f"{sys.argv[2]} {n}")})
"""


def test_concurrent_writes(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    expected = {f"{name} {n}": n for name in ("a", "b", "c", "both") for n in range(30)}
    arrays = DiskCache("shared", tmp_path).read(expected)
    assert {key: array.mean() for key, array in arrays.items()} == expected


def test_corrupt_entry_is_discarded(tmp_path):
    cache = DiskCache("one", tmp_path)
    cache.write({key: np.ones(4, np.float16) for key in "ab"})
    [path] = tmp_path.rglob("*.sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE vectors SET data = zeroblob(8) WHERE key = 'a'")
    assert list(cache.read("ab")) == ["b"]
    assert cache.find_missing("abca") == ["a", "c"]
    path.write_bytes(b"not a database")
    with pytest.warns(LexprismWarning, match=r"damaged|corrupt"):
        assert cache.find_missing("b") == ["b"]
