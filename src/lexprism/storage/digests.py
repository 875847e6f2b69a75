"""Digests for cache keys and checksums."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def compute_fingerprint(*parts: object) -> str:
    """Return a short, stable digest of JSON-serializable values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def compute_file_checksum(path: Path) -> str:
    """Return the SHA-256 digest of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Return the SHA-256 digest of the arrays' values, in the order of their names."""
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(np.asarray(arrays[name]).tobytes())
    return digest.digest()
