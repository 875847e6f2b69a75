"""Output that appears whole or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from lexprism.errors import StorageError
from lexprism.storage.digests import compute_fingerprint

# On Windows, mode 0o700 sets an owner-only ACL that the output would keep after it is moved.
_STAGING_MODE = 0o777 if os.name == "nt" else 0o700


@contextmanager
def write_atomically(path: str | Path, sources: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield a private temporary path for a file or directory, and move it to `path` on success.

    Args:
        path: The destination. If it exists, its permissions are kept.
        sources: The input files. The output is no more readable than any of them.
    """
    target = Path(path).resolve()
    prefix = f".lexprism-{compute_fingerprint(target.name)[:8]}-"
    staging_directory = target.with_name(prefix + secrets.token_hex(4))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        for stale_directory in target.parent.glob(f"{prefix}*"):
            _remove_if_abandoned(stale_directory, target)
        staging_directory.mkdir(_STAGING_MODE)
        with FileLock(staging_directory / "lock"):
            (staging_directory / "new").mkdir()
            temporary_path = staging_directory / "new" / target.name
            yield temporary_path
            if target.exists():
                shutil.copymode(target, temporary_path)
            _restrict_permissions(temporary_path, sources)
            if temporary_path.is_dir() and target.is_dir():
                target.rename(staging_directory / "previous")  # rename cannot replace a directory
            temporary_path.replace(target)
    except OSError as error:
        raise StorageError(f"Can't write {path}: {error.strerror or error}.") from error
    finally:
        _remove_if_abandoned(staging_directory, target)


def _remove_if_abandoned(staging_directory: Path, target: Path) -> None:
    """Remove a staging directory whose lock is free, after rolling back an unfinished swap."""
    if not (staging_directory / "new").is_dir():  # its writer has not taken the lock yet
        return
    with suppress(OSError):  # includes the lock's timeout
        with FileLock(staging_directory / "lock", timeout=0):
            if (staging_directory / "previous").exists() and not target.exists():
                (staging_directory / "previous").rename(target)
        shutil.rmtree(staging_directory)


def _restrict_permissions(path: Path, sources: Iterable[str | Path]) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    for source in filter(Path.exists, map(Path, sources)):
        source_mode = source.stat().st_mode
        if not source_mode & stat.S_IRGRP:
            mode &= ~stat.S_IRWXG
        if not source_mode & stat.S_IROTH:
            mode &= ~stat.S_IRWXO
    if mode != stat.S_IMODE(path.stat().st_mode):
        path.chmod(mode)
