import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.errors import InputError
from lexprism.tables.numbers import parse_numbers


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", " 2.5 ", "-3e2", "+.5"], [1, 2.5, -300, 0.5]),
        (["1,5", "1,250", "−2"], [1.5, 1.25, -2]),
        (["1,200.5", "3,000"], [1200.5, 3000]),
        (["1.200,5", "3.000"], [1200.5, 3000]),
        (["1 200,5", "1'000"], [1200.5, 1000]),
        (["NA", "n/a", ".", "", None, "#NULL!", "4"], [None] * 6 + [4]),
        (["1.125", "2", "3.375"], [1.125, 2, 3.375]),
        (["1.200", "3.450"], [1.2, 3.45]),
        ([1.5, float("nan")], [1.5, None]),
        ([True, False], [1, 0]),
    ],
)
def test_local_notations_are_parsed(cells, expected):
    assert parse_numbers(pl.Series("mood", cells)).to_list() == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "high"], "'mood', row 2: 'high' is not a number"),
        (["1,250", "7"], "row 1: '1,250' could have a decimal comma"),
        (["950", "1.200"], "row 2: '1.200' could have a decimal point or a thousands"),
        (["1,5", "2.5"], "row 2: '2.5' has a decimal point"),
        (["1e999"], "not a finite number"),
        (["１２"], "not a number"),
    ],
)
def test_ambiguous_or_invalid_number_raises_with_its_row(cells, message):
    with pytest.raises(InputError, match=message):
        parse_numbers(pl.Series("mood", cells))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_float_repr_round_trips(numbers):
    assert parse_numbers(pl.Series([repr(number) for number in numbers])).to_list() == numbers
