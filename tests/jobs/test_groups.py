import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism import Scorer
from lexprism.jobs import ScoringJob
from lexprism.tables import MemoryFile

DIARY = """day,person,arm,text
1,zoé,treated,Tea with the dog
1,bob,control,
2, zoe\u0301 ,treated,Coffee
3,zoé,treated,
3,,control,A cat
"""


def score_groups(content, scorer, keys, **options):
    source = MemoryFile("diary.csv", content.encode())
    return pl.concat(ScoringJob(source, scorer, group_by=keys, **options).iter_frames())


@pytest.mark.parametrize("batch_size", [1, 2, 100])
def test_group_rows_keep_constant_columns(counter, batch_size):
    frame = score_groups(DIARY, counter, "Person", batch_size=batch_size)
    assert frame.columns == ["person", "arm", "text_count", "word_count", "drinks", "pets"]
    assert frame.rows() == [
        ("zoé", "treated", 2, 5, 40, 20),
        ("bob", "control", 0, 0, None, None),
        (None, "control", 1, 2, 0, 50),
    ]


def test_group_key_can_have_several_columns(counter):
    assert score_groups(DIARY, counter, ["arm", "day"]).height == 5


def test_contrast_scores_are_averaged_by_words(encoder_scorer):
    each = encoder_scorer.score_array(["Tea with the dog", "Coffee"])
    frame = score_groups(DIARY, encoder_scorer, "person")
    np.testing.assert_allclose(frame.row(0)[-2:], np.average(each, 0, [4, 1]), atol=1e-3)


def test_segments_span_the_texts_of_a_group(counter):
    frame = score_groups("chat,text\na,tea tea tea\nb,x y\na,dog\n", counter.replace(by=2), "chat")
    assert frame.select("chat", "text", "drinks").rows()[:2] == [
        ("a", "tea tea", 100),
        ("a", "tea\ndog", 50),
    ]


@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.lists(st.sampled_from(["tea", "no"]), min_size=1)),
        min_size=1,
        max_size=8,
    )
)
def test_counts_equal_those_of_a_groups_texts_joined(rows):
    content = "person,text\n" + "".join(f"{person},{' '.join(words)}\n" for person, words in rows)
    frame = score_groups(
        content, Scorer({"drinks": ["tea"]}, method="count"), "person", batch_size=3
    )
    for person, share in frame.select("person", "drinks").rows():
        group_words = [word for speaker, words in rows if speaker == person for word in words]
        assert share == pytest.approx(100 * group_words.count("tea") / len(group_words), abs=1e-4)
    assert frame["person"].to_list() == list(dict.fromkeys(person for person, _ in rows))
