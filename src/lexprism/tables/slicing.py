"""Splitting a sequence of texts into batches of bounded size."""

from collections.abc import Iterator, Sequence

_MAX_BATCH_TEXTS, _MAX_BATCH_CHARACTERS = 4096, 1_000_000


def iter_batch_slices(texts: Sequence[str | None]) -> Iterator[slice]:
    """Yield slices of bounded size. An empty sequence gives one empty slice.

    >>> list(iter_batch_slices(["tea"] * 5000))
    [slice(0, 4096, None), slice(4096, 5000, None)]
    """
    start = size = 0
    for row, text in enumerate(texts):
        if row - start >= _MAX_BATCH_TEXTS or size >= _MAX_BATCH_CHARACTERS:
            yield slice(start, row)
            start, size = row, 0
        size += len(text or "")
    yield slice(start, len(texts))
