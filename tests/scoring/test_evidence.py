import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism import LexprismError, Scorer
from lexprism.scoring import METHODS
from lexprism.senses.wordnet import find_wordnet

LEXICON = {"drinks": ["tea", "coffee", "hot milk"], "noise": ["!", "loud"]}
PIECES = ["tea", "hot milk", "not", "!", "😭", "<b>", "Loud.", "\n", "the " * 45]


@pytest.mark.parametrize("method", METHODS)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(" ".join).filter(str.strip))
def test_contributions_and_baseline_add_up_to_the_score(tiny_model, method, text):
    scorer = Scorer(LEXICON, model=tiny_model, method=method)
    explanation = scorer.explain(text, categories=list(LEXICON))
    assert all(text[word.start : word.end] == word.text for word in explanation.words)
    for evidence, score in zip(explanation.categories, scorer.score_array(text)[0], strict=True):
        assert len(evidence.contributions) == len(explanation.words)
        assert evidence.baseline + sum(evidence.contributions) == pytest.approx(score, abs=1e-3)


def test_the_word_that_carries_a_score_comes_first(small_model):
    explanation = Scorer(model=small_model).explain(
        "On Tuesday we ordered an espresso at the desk.", 194
    )
    evidence = explanation["restaurant"]
    assert explanation.words[np.argmax(evidence.contributions)].text in ("espresso", "ordered")
    assert evidence.baseline == 0
    scores = [category.score for category in explanation.categories]
    assert scores == sorted(scores, reverse=True)


def test_nearest_terms(small_model):
    evidence = Scorer(LEXICON, model=small_model).explain("An espresso, please.")["drinks"]
    assert evidence.nearest_terms[0] == "coffee"


def test_a_word_scores_by_its_context(small_model):
    scorer = Scorer(model=small_model, categories=["money", "water"])
    sentence = "The bank raised its rates. Ducks nested on the muddy bank of the river."
    first, second = (scorer.score_word("bank", sentence, start) for start in (None, 53))
    assert first["money"] > second["money"]
    assert first["water"] < second["water"]
    with pytest.raises(LexprismError, match="not in the sentence"):
        scorer.score_word("ban", sentence)


@pytest.mark.skipif(find_wordnet() is None, reason="needs WordNet")
def test_senses_of_the_driving_words():
    scorer = Scorer()
    explanation = scorer.explain("A mouse ran across the floor.", categories="animal", senses=True)
    assert "rodent" in {sense.word: sense.definition for sense in explanation.senses}["mouse"]


@pytest.mark.parametrize(("text", "message"), [(" ", "nothing to"), ("a " * 20_000, "too long")])
def test_texts_that_cannot_be_explained(text, message):
    with pytest.raises(LexprismError, match=message):
        Scorer().explain(text)


def test_html_in_a_text_stays_text():
    html = Scorer(LEXICON, method="count").explain("<img src=x> tea")._repr_html_()
    assert "<img" not in html
    assert "tea" in html


def test_the_command(run_cli, small_model):
    arguments = ["explain", "[red]I love\x1b my dog", "--model", small_model, "--top", "2"]
    plain, data = run_cli(*arguments), json.loads(run_cli(*arguments, "--json").out)
    assert plain.code == 0
    assert "[red]I love  my dog" in plain.out
    assert [category["name"] in plain.out for category in data["categories"]] == [True, True]
