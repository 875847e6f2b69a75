"""The open lexicons. An edit is written to disk before it takes effect, and can be undone."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Literal

from filelock import FileLock

from lexprism.errors import InputError, LexprismError, format_suggestion
from lexprism.lexicon import Lexicon
from lexprism.lexicon.builtin import LEXICONS
from lexprism.scoring import Scorer
from lexprism.storage import compute_fingerprint
from lexprism.web.user_data import build_file_stem, create_private_directory

type LexiconKind = Literal["builtin", "file", "draft", "trained"]

_MAX_UNDO_STEPS = 100
_DRAFT_SUFFIX = " (edited)"


class ConflictError(InputError):
    """A request that names a lexicon revision or a corpus that is no longer current."""


@dataclass(frozen=True, eq=False)
class Revision:
    """One version of a lexicon.

    Args:
        id: A built-in lexicon's name, or else a digest of the content.
        name: The lexicon's name.
        load: Returns the lexicon. Built-in ones are loaded on first use.
        argument: The value of `--lexicon` that selects it.
        change: The edit that produced this revision.
        scorer: The scorer of a trained lexicon, which fixes its model and method.
    """

    id: str
    name: str
    load: Callable[[], Lexicon]
    argument: str
    change: str = ""
    scorer: Scorer | None = None

    @classmethod
    def build(cls, lexicon: Lexicon, argument: str, change: str = "") -> Revision:
        """Return the revision of a lexicon that is in memory."""
        return cls(lexicon.fingerprint, lexicon.name, lambda: lexicon, argument, change)


@dataclass(eq=False)
class LexiconEntry:
    """A named lexicon and its history. Only a draft is edited in place and stored on disk."""

    kind: LexiconKind
    current: Revision
    undo_stack: deque[Revision] = field(default_factory=partial(deque, maxlen=_MAX_UNDO_STEPS))
    redo_stack: list[Revision] = field(default_factory=list)


class LexiconRegistry:
    """Lexicons by name or revision id. Several processes can share `directory`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.load_errors: dict[Path, str] = {}
        self._entries = {
            name: LexiconEntry("builtin", Revision(name, name, partial(Lexicon.load, name), name))
            for name in LEXICONS
        }
        self._file_versions: dict[Path, tuple[int, int]] = {}
        self._lock = threading.RLock()

    def list_entries(self) -> list[LexiconEntry]:
        """Return all entries, including the drafts that other processes have written."""
        with self._lock:
            for path in sorted(self.directory.glob("*.json")):
                self._load_if_modified(path)
            return list(self._entries.values())

    def get_revision(self, reference: str) -> Revision:
        """Return the revision with this id, or the current one of this name. Never a path."""
        return self._find(reference)[1]

    def add_file(self, lexicon: Lexicon, argument: str) -> Revision:
        """Register a lexicon that was read from the file `argument`, unless it is registered."""
        with self._lock:
            if lexicon.name in LEXICONS and Lexicon.load(lexicon.name) == lexicon:
                return self._entries[lexicon.name].current
            for entry in self.list_entries():
                if entry.current.id == lexicon.fingerprint:
                    return entry.current
            # Only the entry is renamed, because the lexicon's name is part of its fingerprint.
            name = self._assign_name(lexicon, lexicon.name).name
            revision = replace(Revision.build(lexicon, argument), name=name)
            self._entries[revision.name] = LexiconEntry("file", revision)
            return revision

    def add_trained(self, scorer: Scorer, name: str) -> Revision:
        """Register a trained or saved scorer under an unused name, unless it is registered."""
        with self._lock:
            revision_id = compute_fingerprint("scorer", scorer.fingerprint)
            for entry in self.list_entries():
                if entry.current.id == revision_id:
                    return entry.current
            lexicon = self._assign_name(scorer.lexicon, name)
            argument = build_file_stem(lexicon.name)  # the directory in its download
            revision = Revision(revision_id, lexicon.name, lambda: lexicon, argument, scorer=scorer)
            self._entries[lexicon.name] = LexiconEntry("trained", revision)
            return revision

    def add_draft(self, lexicon: Lexicon) -> Revision:
        """Store a new lexicon under an unused name."""
        with self._lock_for_writing():
            revision = self._write(self._assign_name(lexicon, lexicon.name))
            self._entries[revision.name] = LexiconEntry("draft", revision)
            return revision

    def edit(self, reference: str, edit: Callable[[Lexicon], tuple[Lexicon, str]]) -> Revision:
        """Apply `edit`, which returns the new lexicon and a description of the change.

        Editing a lexicon that is not a draft creates a draft copy of it.
        """
        with self._lock_for_writing():
            entry = self._get_current_entry(reference)
            if entry.kind == "trained":
                raise InputError("A trained lexicon cannot be edited. Edit its source lexicon.")
            original = entry.current.load()
            edited, change = edit(original)
            if edited == original:
                return entry.current
            if entry.kind != "draft":
                name = original.name.removesuffix(_DRAFT_SUFFIX) + _DRAFT_SUFFIX
                edited = self._assign_name(edited, name)
                copy = replace(original, name=edited.name)
                entry = LexiconEntry("draft", Revision.build(copy, str(self._get_path(copy.name))))
            revision = self._write(edited, change)
            entry.undo_stack.append(entry.current)
            entry.redo_stack.clear()
            entry.current, self._entries[edited.name] = revision, entry
            return revision

    def move_in_history(self, reference: str, action: str) -> tuple[Revision, str]:
        """Apply "undo" or "redo", and return the new revision and the affected change."""
        with self._lock_for_writing():
            entry = self._get_current_entry(reference)
            stacks = [entry.undo_stack, entry.redo_stack]
            source, destination = stacks if action == "undo" else reversed(stacks)
            if not source:
                raise InputError(f"There is no edit to {action}.")
            previous = entry.current
            entry.current = self._write(source[-1].load(), source[-1].change)
            source.pop()
            destination.append(previous)
            return entry.current, (previous if action == "undo" else entry.current).change

    def rename(self, reference: str, name: str) -> Revision:
        """Rename a draft. Its history is kept."""
        with self._lock_for_writing():
            entry = self._get_current_entry(reference)
            if entry.kind != "draft":
                raise InputError("Only an edited or new lexicon can be renamed.")
            if name == (old_name := entry.current.name):
                return entry.current
            if name in self._entries:
                raise InputError(f"A lexicon named {name!r} exists. Choose another name.")

            def rename_revision(old: Revision) -> Revision:
                return Revision.build(replace(old.load(), name=name), argument, old.change)

            argument = str(self._get_path(name))
            entry.current = self._write(rename_revision(entry.current).load(), entry.current.change)
            entry.undo_stack = deque(map(rename_revision, entry.undo_stack), _MAX_UNDO_STEPS)
            entry.redo_stack = list(map(rename_revision, entry.redo_stack))
            self._entries[name] = self._entries.pop(old_name)
            self._get_path(old_name).unlink(missing_ok=True)
            return entry.current

    def remove(self, reference: str) -> None:
        """Close a lexicon, and delete its file if it is a draft."""
        with self._lock:
            entry = self._get_current_entry(reference)
            if entry.kind == "builtin":
                raise InputError("A built-in lexicon cannot be removed.")
            if entry.kind == "draft":
                self._get_path(entry.current.name).unlink(missing_ok=True)
            del self._entries[entry.current.name]

    def _find(self, reference: str) -> tuple[LexiconEntry, Revision]:
        with self._lock:
            entries = self.list_entries()
            current = ((entry, entry.current) for entry in entries)
            superseded = ((e, old) for e in entries for old in (*e.undo_stack, *e.redo_stack))
            for entry, revision in chain(current, superseded):
                if reference in (revision.id, revision.name):
                    return entry, revision
            suggestion = format_suggestion(reference, self._entries)
        raise InputError(f"No lexicon {reference!r} is open. {suggestion}")

    def _get_current_entry(self, reference: str) -> LexiconEntry:
        entry, revision = self._find(reference)
        if revision is not entry.current:
            raise ConflictError(
                f"{revision.name} was changed in another window. Check it, then repeat the edit."
            )
        return entry

    def _assign_name(self, lexicon: Lexicon, name: str) -> Lexicon:
        names = (name if number == 1 else f"{name} {number}" for number in count(1))
        return replace(lexicon, name=next(n for n in names if n not in self._entries))

    def _get_path(self, name: str) -> Path:
        return self.directory / f"{build_file_stem(name)}.json"

    @contextmanager
    def _lock_for_writing(self) -> Iterator[None]:
        with self._lock, FileLock(create_private_directory(self.directory) / ".lock"):
            self.list_entries()
            yield

    def _write(self, lexicon: Lexicon, change: str = "") -> Revision:
        lexicon.save(path := self._get_path(lexicon.name))
        self._file_versions[path] = _get_file_version(path)
        return Revision.build(lexicon, str(path), change)

    def _load_if_modified(self, path: Path) -> None:
        try:
            if (file_version := _get_file_version(path)) == self._file_versions.get(path):
                return
            self._file_versions[path] = file_version
            revision = Revision.build(Lexicon.load(path), str(path), "edits from another explorer")
        except (OSError, LexprismError) as error:
            self.load_errors[path] = f"Cannot open the saved lexicon {path}: {error}"
            return
        self.load_errors.pop(path, None)
        if path != self._get_path(revision.name):  # a file that the user copied here
            return
        entry = self._entries.setdefault(revision.name, LexiconEntry("draft", revision))
        if entry.kind == "draft" and entry.current.id != revision.id:
            entry.undo_stack.append(entry.current)
            entry.redo_stack.clear()
            entry.current = revision


def _get_file_version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
