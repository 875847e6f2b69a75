"""The on-disk cache. Nothing derived from a user's texts may be stored in it."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path

from lexprism.errors import LexprismError, StorageError, emit_warning
from lexprism.storage.arrays import Arrays, write_arrays
from lexprism.storage.atomic import write_atomically
from lexprism.storage.digests import hash_arrays


def get_cache_directory() -> Path:
    """Return `LEXPRISM_CACHE`, or else the platform's cache directory for lexprism."""
    return Path(os.environ.get("LEXPRISM_CACHE") or user_cache_path("lexprism", appauthor=False))


def load_cached[T](
    kind: str,
    key: str,
    write: Callable[[Path], object],
    read: Callable[[Path], T],
    root: Path | None = None,
) -> T:
    """Read a cache entry (a file or a directory), calling `write` first if it is missing.

    Of concurrent processes, one writes and the others wait. An entry on which `read` raises is
    rebuilt. `root` replaces the cache directory: pass the encoder's for anything it computes.
    """
    entry_path = (root or get_cache_directory()) / kind / key
    damaged_mtime = None
    if entry_path.exists():
        try:
            return read(entry_path)
        except LexprismError:
            raise
        except Exception:  # each reader's library has its own exception types
            emit_warning(f"The cache entry {entry_path} is damaged and is being rebuilt.")
            damaged_mtime = entry_path.stat().st_mtime_ns
    try:
        entry_path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry_path.with_name(f"{key}.lock")):
            if not entry_path.exists() or entry_path.stat().st_mtime_ns == damaged_mtime:
                with write_atomically(entry_path) as temporary_path:
                    write(temporary_path)
    except OSError as error:
        raise StorageError(
            f"Cannot write to the cache {entry_path.parent}: {error.strerror or error}. "
            "Set LEXPRISM_CACHE to a writable directory."
        ) from error
    return read(entry_path)


def load_cached_arrays(
    kind: str, key: str, build: Callable[[], Mapping[str, NDArray[Any]]], root: Path | None = None
) -> Arrays:
    """Read named arrays from the cache, calling `build` if they are missing or damaged."""

    def write_entry(path: Path) -> None:
        arrays = build()
        write_arrays(path, {**arrays, "checksum": np.frombuffer(hash_arrays(arrays), np.uint8)})

    def read_entry(path: Path) -> Arrays:
        arrays = safetensors.numpy.load_file(path)
        if arrays.pop("checksum").tobytes() != hash_arrays(arrays):
            raise ValueError("checksum mismatch")
        return arrays

    return load_cached(kind, f"{key}.safetensors", write_entry, read_entry, root)
