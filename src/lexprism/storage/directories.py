"""Saved objects: a directory with `KIND.json`, `KIND.safetensors`, a version and checksums."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.numpy
from numpy.typing import NDArray

from lexprism.errors import StorageError
from lexprism.storage.arrays import Arrays, write_arrays
from lexprism.storage.atomic import write_atomically
from lexprism.storage.digests import compute_file_checksum, compute_fingerprint

# CSV files in a saved directory are exports that are never read back, so users may edit them.
_EXPORT_SUFFIX = ".csv"


def check_replaceable(directory: str | Path, kind: str) -> None:
    """Raise unless `directory` is missing, empty or an earlier saved `kind`."""
    directory = Path(directory)
    is_occupied = directory.is_file() or (directory.is_dir() and any(directory.iterdir()))
    if is_occupied and not (directory / f"{kind}.json").is_file():
        raise StorageError(f"{directory} exists and is not a saved {kind}. Choose another path.")


@contextmanager
def save_directory(
    directory: str | Path,
    kind: str,
    version: int,
    settings: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    sources: Iterable[str | Path] = (),
) -> Iterator[Path]:
    """Save `settings` and `arrays` atomically, yielding a directory for additional files.

    Files that the user added to an earlier save are kept. `sources` is as in `write_atomically`.
    """
    check_replaceable(directory, kind)
    manifest_path = Path(directory) / f"{kind}.json"
    with write_atomically(directory, sources) as temporary_path:
        temporary_path.mkdir()
        write_arrays(temporary_path / f"{kind}.safetensors", arrays)
        yield temporary_path
        entries = sorted(temporary_path.iterdir())
        file_names = [manifest_path.name, *(entry.name for entry in entries)]
        checksums = {
            entry.name: compute_file_checksum(entry)
            for entry in entries
            if entry.is_file() and entry.suffix != _EXPORT_SUFFIX
        }
        manifest = {"format": version, "files": file_names, "checksums": checksums, **settings}
        # The round trip gives keys the types, and so the order, that they have on loading.
        manifest["checksum"] = compute_fingerprint(json.loads(json.dumps(manifest)))
        (temporary_path / manifest_path.name).write_text(json.dumps(manifest, indent=1), "utf-8")
        if manifest_path.exists():
            replaced_names = {*file_names, *_read_manifest(manifest_path)["files"]}
            shutil.copytree(
                manifest_path.parent,
                temporary_path,
                symlinks=True,
                dirs_exist_ok=True,
                ignore=lambda parent, _: (
                    replaced_names if Path(parent) == manifest_path.parent else ()
                ),
            )


def load_directory(directory: str | Path, kind: str, version: int) -> tuple[dict[str, Any], Arrays]:
    """Load the settings and arrays of a saved `kind` in format `version` or an earlier one."""
    manifest_path = Path(directory) / f"{kind}.json"
    if not manifest_path.is_file():
        raise StorageError(f"{directory} is not a saved {kind}: it has no {manifest_path.name}.")
    manifest = _read_manifest(manifest_path)
    if manifest["format"] > version:
        raise StorageError(f"{directory} was saved by a newer lexprism. Upgrade to open it.")
    try:
        _verify_checksums(manifest, manifest_path)
        return manifest, safetensors.numpy.load_file(manifest_path.with_suffix(".safetensors"))
    except (OSError, ValueError, safetensors.SafetensorError) as error:
        raise StorageError(f"The saved {kind} in {directory} is damaged: {error}.") from error


def _verify_checksums(manifest: dict[str, Any], manifest_path: Path) -> None:
    if not manifest.keys() & {"checksum", "checksums"}:  # saved by lexprism 0.1
        return
    if manifest.pop("checksum", None) != compute_fingerprint(manifest):
        raise ValueError(f"{manifest_path.name} does not match its checksum")
    for name, expected in manifest["checksums"].items():
        if compute_file_checksum(manifest_path.with_name(name)) != expected:
            raise ValueError(f"{name} does not match its checksum")


def _read_manifest(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
        return {**content, "format": int(content["format"]), "files": list(content["files"])}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StorageError(f"{path} is damaged or is not a lexprism file: {error!r}.") from error
