import numpy as np
import polars as pl
import pytest

from lexprism import LexprismWarning, Scorer, compare
from lexprism.analysis.clusters import find_cluster_candidates, resolve_clusters
from lexprism.corpus import open_corpus
from lexprism.errors import InputError
from lexprism.tables import AmbiguousInputError

WRITER = np.repeat(np.arange(6), 10)
GROUP = (WRITER >= 3) * 1.0
NAMES = np.array(["ann", "bob", "cy", "dee", "eve", "flo"])[WRITER]


def build_corpus(**columns):
    return open_corpus(pl.DataFrame({"text": ["A plain day"] * 60, **columns}), text_column="text")


@pytest.mark.parametrize("values", [NAMES, WRITER, WRITER * 1.0])
def test_nested_column_is_detected_whatever_its_name(values):
    with pytest.warns(LexprismWarning, match=r"share a 'q7'.*\(6 clusters\)"):
        (level,) = resolve_clusters(build_corpus(q7=values), GROUP)
    assert level.indices.tolist() == WRITER.tolist()


@pytest.mark.parametrize(
    "columns", [{"Subject No": WRITER}, {"q7": [f"R_{index}x" for index in WRITER]}]
)
def test_ids_are_detected_when_the_outcome_varies_within_them(columns):
    assert find_cluster_candidates(build_corpus(**columns), np.arange(60.0)) == list(columns)


def test_ordinary_columns_are_not_clusters():
    rng = np.random.default_rng(0)
    corpus = build_corpus(
        id=np.arange(60),
        speaker=["therapist", "client"] * 30,
        label=np.where(GROUP, "ill", "well"),
        wave=["t1", "t2", "t3"] * 20,
        age=rng.integers(18, 80, 60),
        duration=[0, *range(59)],
        day=[f"2024-03-{1 + index // 3:02}" for index in range(60)],
    )
    assert resolve_clusters(corpus, GROUP) == ()


def test_equivalent_columns_are_merged_and_distinct_ones_are_ambiguous():
    assert find_cluster_candidates(build_corpus(who=NAMES, person=WRITER), GROUP) == ["person"]
    corpus = build_corpus(who=NAMES, visit=np.arange(60) // 2)
    with pytest.raises(AmbiguousInputError, match="--independent") as error:
        resolve_clusters(corpus, GROUP)
    assert (error.value.option, error.value.choices) == ("cluster", ("who", "visit"))
    assert resolve_clusters(corpus, GROUP, independent=True) == ()


def test_many_repeated_labels_are_ambiguous():
    corpus = build_corpus(who=[chr(97 + index // 3) * 3 for index in range(60)])
    with pytest.raises(AmbiguousInputError, match="'who'"):
        resolve_clusters(corpus, np.arange(60.0))


@pytest.mark.parametrize("names", [(), ("person",)])
@pytest.mark.parametrize("blank", [None, "", "NA"])
def test_ids_on_first_rows_only_are_rejected(names, blank):
    ids = [blank if index % 10 else f"p{index}" for index in range(60)]
    with pytest.raises(InputError, match=r"blank in 54 rows \(2, 3, 4"):
        resolve_clusters(build_corpus(person=ids), GROUP, names)


def test_ids_that_differ_only_in_padding_are_ambiguous():
    ids = [f"{writer:03}" if index % 2 else str(writer) for index, writer in enumerate(WRITER)]
    with pytest.raises(AmbiguousInputError, match=r"'person'.*--ids"):
        resolve_clusters(build_corpus(person=ids), GROUP)


def test_segments_of_one_text_are_clustered_by_row():
    texts = [f"{'so ' * (4 + n % 3)}tea and so {'tea ' * (2 + n % 4)}" for n in range(12)]
    scorer = Scorer({"drinks": ["tea"]}, method="count", by=3)
    with pytest.warns(LexprismWarning):
        result = compare({"id": range(12), "text": texts}, "segment", scorer=scorer)
    assert (result.design.cluster, result.design.level) == ("row", "within")
    assert result.to_dict()["sections"][0]["panels"]["kind"] == "lines"
