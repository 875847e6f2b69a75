"""Locations of WordNet's and SemCor's files, and the SQLite indexes built from them."""

import os
import sqlite3
import sys
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lexprism.errors import InputError
from lexprism.storage import compute_fingerprint, load_cached

Directory = Path | zipfile.Path
type Row = tuple[Any, ...]


def list_nltk_directories() -> list[Path]:
    """Return the search path that NLTK uses for its data."""
    paths = [Path(name) for name in os.environ.get("NLTK_DATA", "").split(os.pathsep) if name]
    parents = ["~", sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib"]
    if sys.platform == "win32":
        parents += [os.environ.get("APPDATA", "C:/"), "C:/", "D:/", "E:/"]
    else:
        parents += ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    paths += [Path(parent, "nltk_data") for parent in parents]
    return [path.expanduser() for path in paths]


def find_nltk_corpus(name: str) -> Path | None:
    """Return the first readable directory or zip archive of the corpus `name`, or None."""
    paths = (
        directory / "corpora" / entry
        for directory in list_nltk_directories()
        for entry in (name, f"{name}.zip")
    )
    return next((path for path in paths if os.access(path, os.R_OK)), None)


@contextmanager
def _open_directory(source: Path) -> Iterator[Directory]:
    if source.is_dir():
        yield source
    else:
        with zipfile.ZipFile(source) as archive:
            yield zipfile.Path(archive, f"{source.stem}/")


class CorpusIndex:
    """A corpus as a read-only, thread-safe database in the cache. `populate` builds it once."""

    def __init__(
        self,
        name: str,
        version: int,
        source: Path,
        populate: Callable[[Directory, sqlite3.Connection], None],
    ) -> None:
        def write(path: Path) -> None:
            with closing(sqlite3.connect(path)) as database:
                database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                try:
                    with _open_directory(source) as directory, database:
                        populate(directory, database)
                except InputError:
                    raise
                except (zipfile.BadZipFile, FileNotFoundError, LookupError, ValueError) as error:
                    raise InputError(
                        f"{source} is not a complete copy of {name} ({error!r}). "
                        "Delete it, and lexprism downloads a new copy."
                    ) from error

        def read(path: Path) -> sqlite3.Connection:
            uri = f"{path.resolve().as_uri()}?immutable=1"
            database = sqlite3.connect(uri, uri=True, check_same_thread=False)
            # SQLite rejects a truncated file but accepts an empty one.
            database.execute("SELECT name FROM sqlite_master").fetchall()[0]
            return database

        files = sorted(source.iterdir()) if source.is_dir() else [source]
        metadata = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        self.identity = compute_fingerprint(version, str(source.resolve()), metadata)
        self._database = load_cached(name.lower(), f"{self.identity}.sqlite", write, read)
        self._lock = threading.Lock()

    def fetch_rows(self, query: str, *parameters: object) -> list[Row]:
        """Execute `query` and return all its rows."""
        with self._lock:
            return self._database.execute(query, parameters).fetchall()
