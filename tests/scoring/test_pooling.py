import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.scoring.pooling import ScorePool

ROWS = st.tuples(st.integers(0, 2), st.floats(-9, 9) | st.just(np.nan), st.integers(1, 50))


@given(st.lists(ROWS, min_size=1), st.integers(1, 5))
def test_means_equal_numpy_average_for_any_batch_size(rows, batch_size):
    groups, scores, weights = map(np.array, zip(*rows, strict=True))
    pool = ScorePool(3, 1)
    for start in range(0, len(rows), batch_size):
        batch = slice(start, start + batch_size)
        pool.add(groups[batch], scores[batch, None], weights[batch])
    for group, (mean,) in enumerate(pool.compute_means()):
        mask = (groups == group) & ~np.isnan(scores)
        expected = np.average(scores[mask], weights=weights[mask]) if mask.any() else np.nan
        assert mean == pytest.approx(expected, abs=1e-5, nan_ok=True)
