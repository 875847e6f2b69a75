"""The labels that a user gives to texts. Each is written to disk at once, without its text."""

import json
import threading
from pathlib import Path

from filelock import FileLock

from lexprism.errors import StorageError
from lexprism.storage import write_atomically
from lexprism.web.user_data import create_private_directory

type Labels = dict[str, dict[int, int]]
"""For each category, the label (0 or 1) of each labelled row index, in labelling order."""

_FORMAT_VERSION = 1


class LabelStore:
    """One JSON file of labels for each corpus, named by the digest of the corpus's texts."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._lock = threading.Lock()

    def load(self, text_digest: str) -> Labels:
        """Return the labels of a corpus."""
        path = self._directory / f"{text_digest}.json"
        if not path.exists():
            return {}
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            if content["format"] > _FORMAT_VERSION:
                raise StorageError(f"{path} was saved by a newer lexprism. Upgrade to open it.")
            return {category: dict(pairs) for category, pairs in content["labels"].items()}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StorageError(f"The labels in {path} are damaged: {error!r}.") from error

    def set_label(self, text_digest: str, category: str, index: int, label: int | None) -> None:
        """Set the label of the row `index`, or remove it if `label` is None."""
        with self._lock, self._lock_directory():
            labels = self.load(text_digest)
            labels.setdefault(category, {}).pop(index, None)
            if label is not None:
                labels[category][index] = label
            self._write(text_digest, labels)

    def add_missing(self, text_digest: str, new_labels: Labels) -> None:
        """Add those of `new_labels` whose rows have no label."""
        with self._lock, self._lock_directory():
            labels = self.load(text_digest)
            for category, values in new_labels.items():
                labels[category] = values | labels.get(category, {})
            self._write(text_digest, labels)

    def _lock_directory(self) -> FileLock:
        return FileLock(create_private_directory(self._directory) / ".lock")

    def _write(self, text_digest: str, labels: Labels) -> None:
        pairs = {category: list(values.items()) for category, values in labels.items() if values}
        with write_atomically(self._directory / f"{text_digest}.json") as temporary_path:
            temporary_path.write_text(json.dumps({"format": _FORMAT_VERSION, "labels": pairs}))
