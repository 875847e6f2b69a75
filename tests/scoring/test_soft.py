import random

import pytest

from lexprism import Scorer

VECTORS = "the 0 0 1\nof 0 0 -1\ntea 1 0 0\ncocoa 0.9 0.1 0\nrain 0 1 0\ncream 1 0.1 0\n"


@pytest.fixture
def scorer(tmp_path):
    (tmp_path / "glove.txt").write_text(VECTORS)
    lexicon = {"drinks": {"tea": 2, "iced cream": 1}, "weather": ["rain", "hail"]}
    return Scorer(lexicon, method="soft", vectors=tmp_path / "glove.txt")


@pytest.mark.parametrize("block_size", [1, 10, 1000])
def test_near_words_count_with_their_terms_weight(scorer, monkeypatch, block_size):
    monkeypatch.setattr("lexprism.scoring.soft._MAX_BLOCK_COSINES", block_size)
    scores = scorer.score_array(["Tea and cocoa, hail", "unknown words", "iced cream"])
    assert scores.tolist() == [[100, 25], [0, 0], [100, 0]]


def test_random_texts_score_as_the_sum_of_their_fragments(scorer):
    # Each fragment's word count, and what it adds to drinks and to weather.
    fragments = {
        "Tea,": (1, 2, 0),
        "COCOA!": (1, 2, 0),
        "(iced cream)": (2, 2, 0),
        "rain/hail": (2, 0, 2),
        "café": (1, 0, 0),
        "...": (0, 0, 0),
        "猫犬": (2, 0, 0),
        "of cream": (2, 2, 0),
    }
    rng = random.Random(0)
    texts = [rng.choices(list(fragments), k=rng.randint(1, 3)) for _ in range(300)]
    texts = [text for text in texts if text.count("猫犬") < 2]  # two would count as segmented
    sums = [
        [sum(column) for column in zip(*map(fragments.get, text), strict=True)] for text in texts
    ]
    expected = [[100 * hits / max(words, 1) for hits in rest] for words, *rest in sums]
    actual = scorer.score_array([" ".join(text) for text in texts])
    assert actual.tolist() == [pytest.approx(row) for row in expected]


def test_explanation_names_nearest_term(scorer):
    evidence = scorer.explain("the cocoa")["drinks"]
    assert (evidence.contributions, evidence.nearest_terms) == ((0, 100), ("tea",))


def test_encoder_vectors(small_model):
    scorer = Scorer({"anger": ["angry"]}, method="soft", model=small_model)
    assert scorer.score_array(["so very enraged today", "a long table"]).tolist() == [[25], [0]]


def test_no_near_match_through_function_words_phrases_or_listed_words(tmp_path):
    vectors = "he 1 0 0\nmy 1 0 0\nguy 1 0 0\nyou 0 1 0\nknow 0 1 0\nmother 0 0 1\nfather 0 0 1\n"
    (tmp_path / "glove.txt").write_text(vectors + "of -1 -1 -1\n")
    lexicon = {"male": ["he", "father"], "female": ["mother"], "filler": ["you know"]}
    scorer = Scorer(lexicon, method="soft", vectors=tmp_path / "glove.txt")
    assert scorer.score_array(["know my mother guy"]).tolist() == [[0, 25, 0]]
