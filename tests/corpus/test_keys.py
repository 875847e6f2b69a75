import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism import Scorer, compare, score_corpus
from lexprism.corpus import index_keys
from lexprism.tables import AmbiguousInputError


@pytest.mark.parametrize(
    "pair", [("001", "1"), ("ann", "Ann"), ("P01", "p1"), ("7", "7.0"), ("a b", "a  b")]
)
def test_spelling_variants_raise_unless_ids_is_given(pair):
    column = pl.Series("person", [*pair, "other"])
    with pytest.raises(AmbiguousInputError, match=r"'person'.*--ids merge") as error:
        index_keys(column)
    assert error.value.option == "ids"
    assert index_keys(column, "exact").tolist() == [0, 1, 2]
    assert index_keys(column, "merge").tolist() == [0, 0, 1]


def test_whitespace_and_unicode_form_never_distinguish_keys():
    assert index_keys(pl.Series(["zoé", " zoe\u0301 ", "", None])).tolist() == [0, 0, -1, -1]


def test_zeros_inside_a_number_are_significant():
    assert len(set(index_keys(pl.Series(["10", "100", "1", "1.05", "1.5", "1.50", "101"])))) == 7


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 4)), min_size=1))
def test_merged_keys_equal_their_integer_values(entries):
    numbers = [number for number, _ in entries]
    column = pl.Series([str(number).zfill(width) for number, width in entries])
    expected = [list(dict.fromkeys(numbers)).index(number) for number in numbers]
    assert index_keys(column, "merge").tolist() == expected


@pytest.mark.parametrize(("ids", "person_count"), [("merge", 8), ("exact", 16)])
def test_group_by_and_cluster_share_the_definition(ids, person_count):
    data = {
        "person": [f"{n:0{width}}" for n in range(8) for width in (1, 3)],
        "arm": ["a"] * 8 + ["b"] * 8,
        "text": [f"{'tea ' * (n % 5)}time" for n in range(16)],
    }
    scorer = Scorer({"drinks": ["tea"]}, method="count")
    assert len(score_corpus(data, scorer, group_by="person", ids=ids)) == person_count
    with pytest.raises(AmbiguousInputError):
        score_corpus(data, scorer, group_by="person")
    with pytest.raises(AmbiguousInputError):
        compare(data, "arm", scorer=scorer, cluster="person")
