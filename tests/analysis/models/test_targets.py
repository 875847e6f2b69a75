import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import MultiLabelBinarizer

from lexprism.analysis.models.targets import MultilabelOutcome, parse_target
from lexprism.errors import LexprismWarning

pytestmark = pytest.mark.filterwarnings("ignore::lexprism.errors.LexprismWarning")


def parse_cells(cells, kind="auto"):
    return parse_target(cells, kind, np.ones(len(cells), bool))


@given(
    st.lists(st.lists(st.sampled_from(["a", "b c", "d"]), min_size=1, unique=True), max_size=20),
    st.sampled_from([";".join, "; ".join, "|".join, ",".join, ", ".join, str, list]),
)
def test_labels_match_scikit_learn_in_any_order_and_notation(rows, format_labels):
    rows = [*rows, *[["a"], ["b c"], ["d"], ["d", "a"]] * 3]
    outcome = parse_cells(pl.Series([format_labels(row) for row in rows]))
    assert outcome.classes == ("a", "b c", "d")
    np.testing.assert_equal(outcome.values, MultiLabelBinarizer().fit_transform(rows))


def test_none_is_an_empty_set_and_a_blank_is_missing():
    outcome = parse_cells(["Work", "work;home", "None", "", "home"] * 3 + ["rare;work"])
    assert outcome.classes == ("home", "Work")
    np.testing.assert_equal(outcome.values[:4], [[0, 1], [1, 1], [0, 0], [np.nan, np.nan]])


@pytest.mark.parametrize(
    ("cells", "kind", "is_multilabel"),
    [
        (["1", "1,5", "5", "4,5"], "auto", False),
        (["1,000,500", "2,000", "500"], "auto", False),
        (["1", "1,2", "1,2,3", "2"], "auto", True),
        (["1", "1;2", "2"], "auto", True),
        (["1", "1,2", "2"], "labels", True),
        (["a", "a;b", "b"], "classes", False),
        (["good; very", "bad"], "auto", False),
    ],
)
def test_separator_detection(cells, kind, is_multilabel):
    assert isinstance(parse_cells(cells * 10, kind), MultilabelOutcome) == is_multilabel


def test_commas_inside_classes_emit_a_warning():
    with pytest.warns(LexprismWarning, match="--kind labels"):
        outcome = parse_cells(["Yes, often", "Yes, rarely", "No"] * 10)
    assert outcome.classes == ("No", "Yes, often", "Yes, rarely")
