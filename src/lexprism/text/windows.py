"""Splitting a text that exceeds an encoder's length limit into windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise


def compute_window_bounds(length: int, breaks: Sequence[int], limit: int) -> list[tuple[int, int]]:
    """Split `length` units into windows of at most `limit`, at the sorted `breaks` if possible.

    The windows have about equal lengths: a short last window would have little context, and the
    cost of attention is quadratic in the length.

    >>> compute_window_bounds(13, breaks=[3, 6, 9, 12], limit=10)
    [(0, 6), (6, 13)]
    """
    starts = [0]
    while (remaining := length - starts[-1]) > limit:
        start = starts[-1]
        ideal_end = start + remaining // -(-remaining // limit)
        candidates = breaks[bisect_right(breaks, start) : bisect_left(breaks, start + limit + 1)]
        starts.append(min(candidates, key=lambda end: abs(end - ideal_end), default=ideal_end))
    return list(pairwise([*starts, length]))
