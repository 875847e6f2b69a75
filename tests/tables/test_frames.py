import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from lexprism.errors import InputError
from lexprism.tables.frames import convert_to_input_type, convert_to_texts, to_polars
from lexprism.tables.limits import MAX_CHARACTERS

CELLS = ["hi there", None, "", "   ", "NA"]


@pytest.mark.parametrize(
    "container",
    [
        list,
        tuple,
        iter,
        pl.Series,
        pd.Series,
        pa.array,
        np.array,
        lambda cells: pd.Series(cells, dtype="string"),
        lambda cells: pd.Series(cells, dtype="category"),
        lambda cells: np.array(cells).reshape(-1, 1),
        lambda cells: pd.DataFrame({"id": range(5), "text": cells}),
        lambda cells: pl.LazyFrame({"id": range(5), "text": cells}),
    ],
)
def test_all_containers_give_the_same_list(container):
    assert convert_to_texts(container(CELLS)) == ["hi there", None, None, None, "NA"]


def test_missing_values_of_each_library_are_none():
    assert convert_to_texts([float("nan"), np.float32("nan"), pd.NA, pd.NaT, 42]) == [None] * 4 + [
        "42"
    ]


def test_unpaired_surrogate_is_replaced():
    assert convert_to_texts("so sad \ud83d") == ["so sad \ufffd"]


@pytest.mark.parametrize("texts", [b"bytes", {"a": "b"}, {"unordered"}, 7, [["a", "b"]], [b"a"]])
def test_non_text_raises(texts):
    with pytest.raises(InputError):
        convert_to_texts(texts)


def test_text_over_the_limit_raises():
    with pytest.raises(InputError, match=r"Row 2 .*20,000,000"):
        convert_to_texts(["fine", "a" * (MAX_CHARACTERS + 1)])


def test_pandas_input_gives_pandas_output_with_its_index():
    scores = pl.DataFrame({"joy": [1.0, None, 3.0]})
    result = convert_to_input_type(pd.Series(["a", "b", "c"], index=[0, 2, 7]), scores)
    pd.testing.assert_frame_equal(result, pd.DataFrame({"joy": [1, np.nan, 3]}, index=[0, 2, 7]))
    assert convert_to_input_type(["a", "b", "c"], scores) is scores


def test_mixed_pandas_column_converts():
    frame = to_polars(pd.DataFrame({"answer": ["yes", 42, None], 3: [1.5, np.nan, 2.0]}))
    assert frame.to_dict(as_series=False) == {"answer": ["yes", "42", None], "3": [1.5, None, 2]}
