import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism import Scorer, score_corpus
from lexprism.analysis import sample
from lexprism.analysis.constructs.corpus_labels import read_validation_labels
from lexprism.errors import InputError, LexprismWarning

SCORER = Scorer({"drinks": ["tea"]}, method="count")
FRAME = pl.DataFrame(
    {
        "arm": ["a", "b"] * 100,
        "text": [None if i == 1 else f"{'tea' if i % 25 == 0 else 'bus'} {i}" for i in range(200)],
    }
)
SCORED = score_corpus(FRAME, SCORER)


def fill_sheet(result):
    return result.to_frame().with_columns(drinks=pl.col("text").str.contains("tea").cast(int))


def test_sheet_is_blind_seeded_and_needs_no_model():
    scorer = Scorer({"drinks": ["tea"]}, model="no-such-model")
    sheet = sample(FRAME, 20, scorer=scorer, where="arm=b").to_frame()
    assert sheet.columns == ["row", "text", "drinks", "sampling_probability"]
    assert sheet["text"].to_list() == FRAME["text"].gather(sheet["row"] - 1).to_list()
    assert set(sheet["sampling_probability"]) == {20 / 99}
    assert sheet.equals(sample(FRAME, 20, scorer=scorer, where="arm=b").to_frame())
    assert not sheet.equals(sample(FRAME, 20, scorer=scorer, where="arm=b", seed=1).to_frame())


@given(st.integers(10, 199), st.integers(0, 99))
def test_stratified_probabilities_represent_the_corpus(size, seed):
    result = sample(SCORED, size, design="stratified", seed=seed)
    assert len(set(result.indices)) == size
    assert sum(1 / p for p in result.probabilities) == pytest.approx(199)


def test_stratified_sample_finds_a_rare_category_and_estimates_its_total():
    sheets = [fill_sheet(sample(SCORED, 20, design="stratified", seed=s)) for s in range(60)]
    assert np.mean([sheet["drinks"].sum() for sheet in sheets]) > 4  # 0.8 at random
    totals = [(sheet["drinks"] / sheet["sampling_probability"]).sum() for sheet in sheets]
    assert np.mean(totals) == pytest.approx(8, abs=0.5)


def test_labeled_texts_are_not_drawn_again():
    first = sample(SCORED, 150)
    for labeled in (first.to_frame(), set(first.indices)):
        assert not set(sample(SCORED, 49, labeled=labeled).indices) & set(first.indices)
    with pytest.raises(InputError, match="only 49 texts"):
        sample(SCORED, 50, labeled=set(first.indices))


def test_writers_are_recorded_as_numbers_and_coders_as_columns():
    frame = FRAME.with_columns(participant=pl.format("patient{}", pl.int_range(200) // 10))
    with pytest.warns(LexprismWarning, match="'participant'"):
        sheet = sample(frame, 30, categories="drinks", coders=2, text_column="text").to_frame()
    assert sheet.columns[2:5] == ["drinks_coder1", "drinks_coder2", "cluster"]
    assert (sheet["cluster"] == (sheet["row"] - 1) // 10 + 1).all()


def test_sheet_labels_are_matched_to_their_rows(tmp_path):
    result = sample(SCORED, 40, design="stratified")
    sheet = fill_sheet(result).with_columns(text=pl.col("text").str.to_uppercase() + ".")
    sheet.sort("row").write_csv(tmp_path / "sheet.csv")
    values, probabilities = read_validation_labels(tmp_path / "sheet.csv", SCORED)["drinks"]
    assert values[list(result.indices)].tolist() == sheet["drinks"].to_list()
    assert probabilities[list(result.indices)] == pytest.approx(result.probabilities)
    assert np.isnan(values).sum() == 160
    subset = read_validation_labels(sheet, SCORED.filter(arm="a"))["drinks"].values
    np.testing.assert_array_equal(subset, values[::2])


def test_answers_to_several_questions_are_matched_separately():
    frame = pl.DataFrame({"q1": FRAME["text"], "q2": ["tea"] * 200, "q3": ["tea"] * 200})
    scored = score_corpus(frame, SCORER, text_column=["q1", "q2", "q3"])
    result = sample(scored, 400, independent=True)
    values = read_validation_labels(fill_sheet(result), scored)["drinks"].values
    assert set(np.flatnonzero(~np.isnan(values))) == set(result.indices)


@pytest.mark.parametrize("frame", [FRAME.reverse(), FRAME[5:], FRAME[:100]])
def test_sheet_of_another_corpus_is_rejected(frame):
    with pytest.raises(InputError, match="does not match the corpus"):
        read_validation_labels(fill_sheet(sample(SCORED, 40)), score_corpus(frame, SCORER))


def test_sheets_that_do_not_represent_the_corpus_are_reported():
    sheet = fill_sheet(sample(SCORED.filter(arm="a"), 40))
    with pytest.warns(LexprismWarning, match="represents 100 of the 199"):
        read_validation_labels(sheet, SCORED)
    with pytest.raises(InputError, match="random or stratified sample"):
        read_validation_labels(sheet.with_columns(sampling_probability=None), SCORED)


def test_informative_sample_has_distinct_texts_and_no_probabilities(small_model):
    result = sample(
        FRAME, 30, scorer=Scorer({"drinks": ["tea"]}, model=small_model), design="informative"
    )
    assert (len(set(result.indices)), result.probabilities) == (30, None)
    assert result.to_frame()["sampling_probability"].null_count() == 30
