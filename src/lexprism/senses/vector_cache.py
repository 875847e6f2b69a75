"""Key-value stores for the vectors of dictionary entries and SemCor uses."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexprism.errors import StorageError
from lexprism.storage import load_cached

StoredVector = NDArray[np.float16]


def _encode_keys(keys: Iterable[str]) -> str:
    return json.dumps(list(dict.fromkeys(keys)))


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=120)


class DiskCache:
    """Arrays by key in one SQLite file, which processes may share. Each row has a checksum."""

    def __init__(self, identity: str, root: Path | None = None) -> None:
        self._name, self._root = f"{identity}.sqlite", root

    def find_missing(self, keys: Iterable[str]) -> list[str]:
        """Return the unique `keys` that have no entry."""
        query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT key FROM vectors)"
        with self._open_database() as database:
            return [key for (key,) in database.execute(query, (_encode_keys(keys),))]

    def read(self, keys: Iterable[str]) -> dict[str, StoredVector]:
        """Return the flat array of each key with a valid entry, and delete corrupt entries."""
        query = "SELECT * FROM vectors WHERE key IN (SELECT value FROM json_each(?))"
        arrays: dict[str, StoredVector] = {}
        with self._open_database() as database:
            for key, data, checksum in database.execute(query, (_encode_keys(keys),)).fetchall():
                if zlib.crc32(data) == checksum:
                    arrays[key] = np.frombuffer(data, np.float16)
                else:
                    database.execute("DELETE FROM vectors WHERE key = ?", (key,))
        return arrays

    def write(self, arrays: Mapping[str, StoredVector]) -> None:
        """Add entries in one transaction."""
        rows = [(key, data := array.tobytes(), zlib.crc32(data)) for key, array in arrays.items()]
        with self._open_database() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    @contextmanager
    def _open_database(self) -> Iterator[sqlite3.Connection]:
        def write(path: Path) -> None:
            with closing(_connect(path)) as database:
                database.execute("PRAGMA page_size = 32768")  # A row is at least 3 kB.
                database.execute("CREATE TABLE vectors (key TEXT PRIMARY KEY, data, checksum)")

        def validate(path: Path) -> Path:
            with closing(_connect(path)) as database:
                database.execute("SELECT key FROM vectors LIMIT 1").fetchall()
            return path

        path = load_cached("senses", self._name, write, validate, self._root)
        try:
            with closing(_connect(path)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise StorageError(
                f"Cannot use the cache file {path}: {error}. Delete it, or set LEXPRISM_CACHE to "
                "a writable directory with free space."
            ) from error


class MemoryCache:
    """The same interface in memory. A glossary's examples can be quotes from a user's texts."""

    def __init__(self) -> None:
        self._arrays: dict[str, StoredVector] = {}

    def find_missing(self, keys: Iterable[str]) -> list[str]:
        return [key for key in dict.fromkeys(keys) if key not in self._arrays]

    def read(self, keys: Iterable[str]) -> dict[str, StoredVector]:
        return {key: self._arrays[key].ravel() for key in keys if key in self._arrays}

    def write(self, arrays: Mapping[str, StoredVector]) -> None:
        self._arrays.update(arrays)


type VectorCache = DiskCache | MemoryCache
