"""Reading and writing batches in background threads, while the calling thread scores."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from queue import Full, Queue


def prefetch[T](items: Iterable[T]) -> Generator[T]:
    """Yield `items`, fetching each while the previous one is in use. No item may be None."""
    iterator, context = iter(items), copy_context()

    def fetch_item() -> T | None:
        return next(iterator, None)

    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(context.run, fetch_item)
        while (item := future.result()) is not None:
            future = executor.submit(context.run, fetch_item)
            yield item


def write_in_background[T](items: Iterable[T], write: Callable[[Iterator[T]], object]) -> None:
    """Produce `items` in this thread and pass them to `write` in another. An error stops both."""
    queue: Queue[tuple[T] | bool] = Queue(1)  # an item, or finally whether the producer succeeded

    def iter_queued_items() -> Iterator[T]:
        while isinstance(message := queue.get(), tuple):
            yield message[0]
        if not message:
            raise CancelledError

    def send_message(message: tuple[T] | bool) -> None:
        while not future.done():
            with suppress(Full):
                queue.put(message, timeout=0.1)
                return

    with ThreadPoolExecutor(1) as executor:
        future, is_complete = executor.submit(copy_context().run, write, iter_queued_items()), False
        try:
            for item in items:
                send_message((item,))
                if future.done():
                    break
            is_complete = True
        finally:
            send_message(is_complete)
        future.result()
