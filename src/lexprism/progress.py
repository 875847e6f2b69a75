"""Progress reporting, to a terminal, the explorer or no listener."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
"""Takes the number of units just completed. A listener may raise here to cancel the task."""

Listener = Callable[[str, int | None], AbstractContextManager[Advance]]
"""Takes a task's description and its total, if known, and stays open while the task runs."""


def ignore_progress(description: str, total: int | None) -> AbstractContextManager[Advance]:
    """Discard all progress. This is the default listener."""
    return nullcontext(lambda units: None)


_listener: ContextVar[Listener] = ContextVar("listener", default=ignore_progress)


def track_progress(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Report a task to the current listener. Tasks may be nested.

    >>> with track_progress("Counting", total=2) as advance:
    ...     advance(2)
    """
    return _listener.get()(description, total)


@contextmanager
def use_progress_listener(listener: Listener) -> Iterator[None]:
    """Send the tasks that this thread starts to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
