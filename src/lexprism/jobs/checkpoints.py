"""The scores of finished batches, stored next to the output until it is complete."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lexprism.errors import LexprismError, StorageError, emit_warning
from lexprism.jobs.results import unpack_arrays
from lexprism.scoring.batches import ScoreArrays
from lexprism.storage import write_atomically
from lexprism.tables.reading import RESUME_SUFFIX

FORMAT_VERSION = 1

# On Windows, mode 0o700 sets an owner-only ACL that the output would keep after it is moved.
_DIRECTORY_MODE = 0o777 if os.name == "nt" else 0o700


class Checkpoints:
    """Serialized results by batch key. They hold scores and embeddings, never texts."""

    def __init__(self, directory: Path) -> None:
        self.batch_directory = directory / "batches"
        self.temporary_directory = directory / "drafts"
        """Holds incomplete outputs. It is emptied for each run."""

    def list_keys(self) -> set[str]:
        """Return the keys of the finished batches."""
        return {path.stem for path in self.batch_directory.glob("[0-9]*.batch")}

    def load(self, key: str) -> ScoreArrays | None:
        """Return a batch's result, or None if it is missing or damaged."""
        try:
            return unpack_arrays((self.batch_directory / f"{key}.batch").read_bytes())
        except OSError, ValueError:
            return None

    def save(self, key: str, data: bytes) -> None:
        """Store the result that `pack_arrays` serialized."""
        self.batch_directory.mkdir(exist_ok=True)
        (temporary_path := self.temporary_directory / key).write_bytes(data)
        temporary_path.replace(self.batch_directory / f"{key}.batch")


@contextmanager
def open_checkpoints(output: Path, settings_digest: str, text_digest: str) -> Iterator[Checkpoints]:
    """Yield the checkpoints of the run with these digests. They are kept only if the run fails."""
    directory = output.with_name(output.name + RESUME_SUFFIX)
    lock_path, manifest_path = directory / "resume.lock", directory / "resume.json"
    is_foreign = any(directory.glob("*")) and not (lock_path.exists() or manifest_path.exists())
    if directory.is_file() or is_foreign:
        raise StorageError(
            f"{directory} exists and is not a resume directory of lexprism. Move or rename it."
        )
    checkpoints, is_complete, is_disposable = Checkpoints(directory), False, False
    manifest = {"format": FORMAT_VERSION, "settings": settings_digest, "texts": text_digest}

    def format_resume_hint() -> str:
        hint = f" The finished batches are in {directory}. Run the same command to resume."
        return hint if checkpoints.list_keys() else ""

    try:
        directory.mkdir(mode=_DIRECTORY_MODE, parents=True, exist_ok=True)
        with FileLock(lock_path, timeout=0):
            try:
                _prepare_directory(checkpoints, manifest_path, manifest)
                yield checkpoints
                is_complete = True
            finally:
                shutil.rmtree(checkpoints.temporary_directory, ignore_errors=True)
                if is_disposable := is_complete or not checkpoints.list_keys():
                    shutil.rmtree(checkpoints.batch_directory, ignore_errors=True)
                    manifest_path.unlink(missing_ok=True)
    except Timeout as error:
        raise StorageError(
            f"Another run is writing {output}. Wait for it, or pass another output name."
        ) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise StorageError(f"Cannot write {output}: {reason}.{format_resume_hint()}") from error
    except LexprismError as error:
        error.args = (f"{error}{format_resume_hint()}",)
        raise
    except KeyboardInterrupt:
        emit_warning(f"Interrupted.{format_resume_hint()}")
        raise
    finally:
        if is_disposable:  # after the lock is released, because Windows cannot delete an open file
            shutil.rmtree(directory, ignore_errors=True)


def _prepare_directory(
    checkpoints: Checkpoints, manifest_path: Path, manifest: Mapping[str, object]
) -> None:
    previous = {}
    with suppress(OSError, ValueError, TypeError):
        previous = dict(json.loads(manifest_path.read_bytes()))
    if finished_count := len(checkpoints.list_keys()):
        if {**previous, "texts": manifest["texts"]} != manifest:
            emit_warning("The settings differ from those of the interrupted run. Restarting it.")
            shutil.rmtree(checkpoints.batch_directory)
        elif previous != manifest:
            emit_warning(
                "The input has changed since the interrupted run. Changed batches are rescored."
            )
        else:
            emit_warning(f"Resuming an interrupted run. Finished batches: {finished_count:,}.")
    with write_atomically(manifest_path) as temporary_path:
        temporary_path.write_text(json.dumps(manifest), encoding="utf-8")
    shutil.rmtree(checkpoints.temporary_directory, ignore_errors=True)
    checkpoints.temporary_directory.mkdir()
