"""The user's data directory, which holds edited lexicons, labels and saved workspaces."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from lexprism.errors import StorageError
from lexprism.storage import compute_fingerprint


def get_data_directory() -> Path:
    """Return `LEXPRISM_DATA`, or else the platform's data directory for lexprism."""
    return Path(os.environ.get("LEXPRISM_DATA") or user_data_path("lexprism", appauthor=False))


def create_private_directory(directory: Path) -> Path:
    """Create `directory` if it is missing, make it accessible only to its owner, and return it."""
    try:
        directory.mkdir(0o700, parents=True, exist_ok=True)
        directory.chmod(0o700)
    except OSError as error:
        raise StorageError(
            f"Cannot write to {directory}: {error.strerror or error}. "
            "Set LEXPRISM_DATA to a writable directory."
        ) from error
    return directory


def build_file_stem(name: str) -> str:
    """Return a file name that is valid on every platform and distinct for each `name`.

    >>> build_file_stem("../Wave 1 (edited)")
    'wave-1-edited-...'
    """
    slug = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40]
    return f"{slug}-{compute_fingerprint(name)[:8]}".lstrip("-")
