"""Checks for values of a numeric column that are probably not measurements."""

import numpy as np
from numpy.typing import NDArray

_HIGH_CODES = (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, 99999, 999999)
_MISSING_CODES = frozenset(
    [-1, -7, -8, -9, -66, -666, *_HIGH_CODES, *(-code for code in _HIGH_CODES)]
)
_MIN_ROW_COUNT = 8
_EXTREME_GAP = 10  # in ranges of the other values


def find_suspect_value(values: NDArray[np.float64]) -> tuple[float, str] | None:
    """Return a value that looks like a missing-value code, a total or a typo, and the reason.

    Args:
        values: The numbers of a column, without NaN.

    >>> find_suspect_value(np.array([1.0, 2, 3, 4, 5, 4, 3, -99]))
    (-99.0, 'looks like a missing-value code')
    """
    distinct = np.unique(values)
    if len(values) < _MIN_ROW_COUNT or len(distinct) < 3:
        return None
    is_code = np.isin(distinct, list(_MISSING_CODES))
    if len(measured := distinct[~is_code]) > 1:
        low, high = measured[0], measured[-1]
        for code in distinct[is_code]:
            # A negative code is suspect in a column that is otherwise never negative.
            is_out_of_sign = code < 0 <= low and (code < -1 or low >= 1)
            if is_out_of_sign or max(low - code, code - high) > high - low:
                return float(code), "looks like a missing-value code"
    for extreme, others in ((distinct[-1], distinct[:-1]), (distinct[0], distinct[1:])):
        if np.sum(values == extreme) > 1:
            continue
        relative_gap = np.abs(others - extreme).min() / np.ptp(others)
        if relative_gap > 1 and np.isclose(extreme, values.sum() - extreme, rtol=1e-4):
            return float(extreme), "is the sum of the other rows"
        if relative_gap > _EXTREME_GAP:
            return float(extreme), "lies far outside the other values"
    return None
