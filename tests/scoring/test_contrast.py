from pathlib import Path

import numpy as np
import polars as pl
import pytest

from lexprism import Lexicon, LexprismWarning, Scorer
from lexprism.lexicon import CodedSample
from lexprism.scoring.background import load_background_texts
from lexprism.scoring.contrast.hits import HitCounter

DIARY = pl.read_csv(Path(__file__).parents[2] / "examples" / "diary.csv")


@pytest.fixture(scope="module", params=["empath", "psych"])
def default_scorer(request):
    return Scorer(request.param)


@pytest.fixture
def score(small_model):
    return lambda lexicon, *texts, **settings: Scorer(
        lexicon, model=small_model, **settings
    ).score_array(list(texts))


def test_an_ending_moves_the_score_of_a_long_text(default_scorer):
    neutral = "The committee met on Tuesday and reviewed the schedule for the building. " * 50
    sadness = default_scorer.score([neutral, f"{neutral} My dog died and I can't stop crying."])[
        "sadness"
    ]
    assert sadness[1] > sadness[0] + 0.1


def test_negation_lowers_joy(default_scorer):
    joy = default_scorer.score(["I am not pleased", "I am pleased"])["joy"]
    assert joy[0] < joy[1] - 1


@pytest.mark.parametrize("gap", [" ", ""])
def test_emoji_count(default_scorer, gap):
    scores = default_scorer.score([f"today{gap}😭", f"today{gap}😊"])
    assert scores["sadness"][0] > scores["sadness"][1]
    assert scores["joy"][0] < scores["joy"][1]


def test_a_stray_term_does_not_carry_its_category(default_scorer):
    scores = default_scorer.score("My wife and son threw me a party").row(0, named=True)
    assert scores["family"] > 2
    assert scores["death"] < 1


def test_fast_scores_track_exact_ones(small_model):
    fast, exact = (
        Scorer("psych", model=small_model, precision=precision).score_array(DIARY["text"])
        for precision in ("fast", "exact")
    )
    assert min(np.corrcoef(a, b)[0, 1] for a, b in zip(fast.T, exact.T, strict=True)) >= 0.995


def test_spanish_with_the_multilingual_model():
    scores = Scorer(model="multilingual", categories=["joy", "sadness"]).score_array(
        ["Estoy muy feliz", "Estoy muy triste"]
    )
    assert scores.argmax(axis=1).tolist() == [0, 1]


def test_the_background_has_mean_0_and_deviation_1(score):
    scores = score({"drinks": ["tea", "coffee"]}, *load_background_texts())
    assert (scores.mean(), scores.std()) == pytest.approx((0, 1), abs=0.01)


def test_a_reference_corpus_sets_the_scale(score):
    texts = [*DIARY["text"], *load_background_texts()[:10]]
    scores = score("psych", *texts, reference=texts)
    assert scores.mean(axis=0) == pytest.approx(0, abs=0.01)
    assert scores.std(axis=0) == pytest.approx(1, abs=0.01)


def test_a_tiny_reference_corpus_keeps_the_background_scale(score):
    with pytest.warns(LexprismWarning, match="only 1 distinct"):
        adapted = score("psych", *DIARY["text"], reference=["Hello."])
    assert adapted == pytest.approx(score("psych", *DIARY["text"]), abs=0.5)


@pytest.mark.parametrize(
    "definition",
    [
        ["tea", "coffee"],
        ["tea*", "coffe*"],
        {"description": "Hot drinks such as tea and coffee."},
        {"sentences": ["I drink a lot of coffee.", "I often make a pot of tea."]},
    ],
)
@pytest.mark.parametrize("name", ["drinks", "cat_07", "traffic"])
def test_any_definition_works_whatever_the_name(score, name, definition):
    related, other = score({name: definition}, "An espresso, please.", "The traffic was slow.")[
        :, 0
    ]
    assert related > 1.5
    assert abs(other) < 1.5


@pytest.mark.parametrize(
    "definition",
    [
        {"hot": 1, "warm": 1, "cold": -1, "icy": -1},
        {"terms": ["hot", "warm"], "opposite": {"terms": ["cold", "icy"]}},
    ],
)
def test_a_scale_with_two_ends(score, definition):
    high, low = score({"x": definition}, "The sun was hot.", "A freezing afternoon.")[:, 0]
    assert high > 0.5
    assert low < -0.5


def test_an_added_term_counts_in_a_large_category(score):
    psych, text = Lexicon.load("psych").select("joy"), "What a stoater."
    assert score(psych.add_terms("joy", "stoater"), text) > score(psych, text) + 0.05


def test_counterexamples_and_coded_texts_move_the_anchor(score):
    plain, text = {"terms": ["bank", "money"]}, "We sat on the river bank."
    coded = CodedSample((text, "We are short of cash.", "Good morning."), {"x": (0, 1, 0)})
    before = score({"x": plain}, text)
    assert score({"x": plain | {"counterexamples": ["Reeds line the river bank."]}}, text) < before
    assert score(Lexicon({"x": plain}, coded=[coded]), text) < before


def test_hits_follow_their_formula_and_skip_negated_terms():
    counter = HitCounter(
        Lexicon({"joy": ["glad", "happy"]}), [np.array([1.0, 0.5], np.float32)], version=2
    )
    texts = ["glad and happy", "I don't feel glad", "not that I mind, glad", "not", "glad", ""]
    expected = np.tanh([20 * 1.5 / 11, 0, 20 / 13, 0, 20 / 9, 0])
    assert counter.compute_rates(texts)[:, 0] == pytest.approx(expected)
