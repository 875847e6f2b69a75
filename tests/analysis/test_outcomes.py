from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.analysis.outcomes import parse_outcome
from lexprism.errors import InputError, LexprismWarning
from lexprism.tables import AmbiguousInputError


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series])
def test_words_are_classes_in_any_container(container):
    outcome = parse_outcome(container(["well", "ill"] * 10))
    assert outcome.classes == ("ill", "well")
    assert outcome.values.tolist() == [1, 0] * 10


@pytest.mark.parametrize("marker", [None, "", "  ", "NA", "n/a", float("nan"), pd.NA, "-", "#N/A"])
def test_missing_marker_is_excluded(marker):
    with pytest.warns(LexprismWarning, match="Left out 3 rows with no value"):
        outcome = parse_outcome(["a", "b"] * 10 + [marker] * 3)
    assert outcome.classes == ("a", "b")
    assert outcome.known.tolist() == [True] * 20 + [False] * 3


@pytest.mark.parametrize("others", [["mild", "severe"], ["1"], ["1", "2"]])
def test_none_is_a_class_among_classes(others):
    assert "none" in parse_outcome(["none", *others] * 10, kind="classes").classes


def test_none_is_missing_among_numbers():
    with pytest.warns(LexprismWarning, match="Left out 1 row"):
        assert parse_outcome(["1.5", "2", "3", "None"]).known.tolist() == [True, True, True, False]


def test_spellings_merge_under_the_most_frequent():
    with pytest.warns(LexprismWarning, match="Spellings"):
        outcome = parse_outcome(["Control", "patient"] * 10 + ["control ", "PATIENT"])
    assert outcome.classes == ("Control", "patient")
    assert outcome.values[-2:].tolist() == [0, 1]


@pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")
@pytest.mark.parametrize(
    ("column", "classes"),
    [
        ([0, 1], (0, 1)),
        ([0.0, 1.0, np.nan], (0, 1)),
        ([True, False], (False, True)),
        (["10", "9"], ("9", "10")),
        (["1", "1.0", "0"], ("0", "1")),
    ],
)
def test_two_values_are_classes_that_keep_their_type(column, classes):
    actual = parse_outcome(column * 10).classes
    assert repr(actual) == repr(classes)


def test_a_few_integers_are_a_scale_unless_called_classes():
    with pytest.warns(LexprismWarning, match="set the kind to classes"):
        assert parse_outcome([1, 2, 3] * 10).classes == ()
    assert parse_outcome([1, 2, 3] * 10, kind="classes").classes == (1, 2, 3)


@given(st.lists(st.integers(-99_999, 99_999), min_size=6, unique=True))
def test_decimal_commas_give_the_same_numbers(hundredths):
    strings = [f"{value / 100:.2f}".replace(".", ",") for value in hundredths]
    assert parse_outcome(strings).values.tolist() == [value / 100 for value in hundredths]


def test_typo_among_numbers_is_reported_with_its_row():
    with pytest.raises(InputError, match="row 31: 'seven'"):
        parse_outcome(["1", "2", "3"] * 10 + ["seven"])


def test_tiny_classes_are_excluded_and_small_ones_flagged():
    with pytest.warns(LexprismWarning) as warnings:
        outcome = parse_outcome(["a", "b"] * 10 + ["c"] * 4 + ["typo"])
    assert outcome.classes == ("a", "b", "c")
    assert not outcome.known[-1]
    assert "Left out 'typo' (1 row)" in str(warnings[0].message)
    assert "'c' (4 rows) rest on few rows" in str(warnings[1].message)


@pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")
@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        (["a"] * 9, {}, "Every row has the same"),
        ([2.5] * 9, {}, "Every row has the same"),
        (["a"] * 9 + ["b"], {}, "too few rows of 'b'"),
        ([f"id{n}" for n in range(30)], {}, "too few rows"),
        ([None, ""], {}, "No row has both"),
        ([], {}, "No row has both"),
        ([1.0, 2.0, np.inf], {}, "finite"),
        (["a", "b"] * 5, {"kind": "numbers"}, "not a number"),
        (["a", "b"] * 5, {"kind": "class"}, "Did you mean 'classes'"),
        (["a", "b"] * 5, {"usable": np.ones(3, bool)}, "3 texts, but 10 values"),
        (["a", "b"] * 5, {"usable": np.array([True, False] * 5)}, "Every row has the same"),
        ("mood", {}, "one value a row"),
        ([["a"], ["a", "b"]], {}, "one value a row"),
    ],
)
def test_unusable_column_is_rejected_with_its_cause(column, options, message):
    with pytest.raises(InputError, match=message):
        parse_outcome(column, **options)


def test_minus_is_a_class_beside_plus():
    assert parse_outcome(["+", "-", "0"] * 10).classes == ("+", "-", "0")


@pytest.mark.parametrize(
    "column",
    [
        ["2024-02-28", "2024-03-01", "2024-03-13"],
        ["28.02.2024", "1.3.2024", "13.03.2024"],
        ["2/28/2024", "3/1/2024", "3/13/2024"],
        ["28/02/24", "01/03/24", "13/03/24"],
        ["2024-02-28T02:00:00+02:00", "2024-03-01 00:00:00Z", "2024-03-12T20:30-0330"],
        ["2/28/2024 12:00 AM", "3/1/2024 12:00 AM", "3/13/2024 12:00 AM"],
        pl.Series([date(2024, 2, 28), date(2024, 3, 1), date(2024, 3, 13)]),
        pd.Series([datetime(2024, 2, 28), datetime(2024, 3, 1), datetime(2024, 3, 13)]),
    ],
)
def test_dates_are_days_since_the_epoch(column):
    outcome, start = parse_outcome(column), (date(2024, 2, 28) - date(1970, 1, 1)).days
    assert outcome.kind == "dates"
    assert (outcome.values - start).tolist() == pytest.approx([0, 2, 14])


def test_ambiguous_or_invalid_dates_are_rejected():
    with pytest.raises(InputError, match="day or the month first"):
        parse_outcome(["01/03/2024", "02/03/2024", "03/04/2024"])
    with pytest.raises(InputError, match="'2024-02-31' is not a valid date"):
        parse_outcome(["2024-02-01", "2024-02-02", "2024-02-03", "2024-02-31"])


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ([-99], "missing-value code"),
        ([999, -9, 999], "missing-value code"),
        ([-1], "missing-value code"),
        ([165], "sum of the other rows"),
        ([450], "far outside"),
    ],
)
def test_probable_code_or_total_is_rejected_unless_accepted(extra, reason):
    column = [*range(1, 11)] * 3 + extra
    with pytest.raises(AmbiguousInputError, match=rf"row 3\d .*{reason}.*--missing"):
        parse_outcome(column)
    with pytest.warns(LexprismWarning, match=reason):
        assert parse_outcome(column, accept_extremes=True).values.tolist() == column


@pytest.mark.parametrize("column", [range(100), range(-9, 10), range(60, 100), [-1, *range(9)]])
def test_code_inside_a_scale_is_a_number(column):
    assert parse_outcome(list(column)).known.all()
