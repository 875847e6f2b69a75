"""User-facing errors and warnings. Each message states the cause, the location and a remedy."""

import os
import re
import shutil
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from importlib.util import find_spec


class LexprismError(Exception):
    """Base class of errors that the user can correct. The message is one line."""


class InputError(LexprismError, ValueError):
    """An invalid file, column, text or option."""


class LexiconError(InputError):
    """A lexicon that cannot be read, written or used."""


class ModelError(LexprismError):
    """A model that cannot be found, downloaded or run."""


class StorageError(LexprismError):
    """A failure to write an output or to open saved data."""


class MissingExtraError(LexprismError, ImportError):
    """A feature whose optional packages are not installed."""


class LexprismWarning(UserWarning):
    """A condition that affects how a result should be interpreted."""


_collected_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


def emit_warning(message: str) -> None:
    """Issue a LexprismWarning, or append `message` to the list of `collect_warnings`."""
    collected = _collected_warnings.get()
    if collected is None:
        warnings.warn(message, LexprismWarning, stacklevel=3)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Collect this thread's warning messages in a list instead of issuing them.

    >>> with collect_warnings() as messages:
    ...     emit_warning("Two rows were blank.")
    >>> messages
    ['Two rows were blank.']
    """
    collected: list[str] = []
    token = _collected_warnings.set(collected)
    try:
        yield collected
    finally:
        _collected_warnings.reset(token)


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise MissingExtraError with the install command unless all `modules` are installed."""
    if all(find_spec(module) for module in modules):
        return
    from importlib.metadata import distributions

    # Name the extra's packages: "lexprism[extra]" would be looked up on a package index.
    requirements = [
        requirement.partition(";")[0].strip()
        for distribution in distributions(name="lexprism")
        for requirement in distribution.requires or []
        if re.search(rf"""extra == ['"]{extra}['"]""", requirement)
    ]
    command = format_install_command(*dict.fromkeys(requirements or [f".[{extra}]"]))
    raise MissingExtraError(f"{purpose} needs the extra '{extra}'. Run: {command}")


def format_install_command(*requirements: str) -> str:
    """Return a shell command that installs `requirements` into the running environment."""
    pip_install = _join_arguments(sys.executable, "-m", "pip", "install", *requirements)
    if find_spec("pip"):
        return pip_install
    # Environments that uv creates have no pip. `uv run` sets UV to its own path.
    if uv := os.environ.get("UV") or shutil.which("uv"):
        return _join_arguments(uv, "pip", "install", "--python", sys.executable, *requirements)
    return f"{_join_arguments(sys.executable, '-m', 'ensurepip')} && {pip_install}"


def _join_arguments(*arguments: str) -> str:
    """Join `arguments` with double quotes where needed, which POSIX and Windows shells share."""
    return " ".join(
        argument if re.fullmatch(r"[\w./:\\-]+", argument) else f'"{argument}"'
        for argument in arguments
    )


def format_names(names: Collection[str], max_count: int = 8) -> str:
    """Join `names` for a message, truncated to `max_count`.

    >>> format_names(["anger", "fear", "joy"], max_count=2)
    'anger, fear and 1 more'
    """
    suffix = f" and {len(names) - max_count:,} more" if len(names) > max_count else ""
    return ", ".join(list(names)[:max_count]) + suffix


def format_suggestion(name: str, valid_names: Collection[str], max_count: int = 12) -> str:
    """Return a sentence with the closest of `valid_names`, or a list of them.

    >>> format_suggestion("angr", ["anger", "joy"])
    "Did you mean 'anger'?"
    >>> format_suggestion("tea", ["anger", "joy"])
    'Choose from: anger, joy.'
    """
    if matches := get_close_matches(name, valid_names, n=1, cutoff=0.75):
        return f"Did you mean {matches[0]!r}?"
    return f"Choose from: {format_names(valid_names, max_count)}."
