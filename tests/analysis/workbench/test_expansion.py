import json

import numpy as np
import pytest

from lexprism.analysis.workbench.expansion import expand
from lexprism.errors import InputError, LexprismWarning
from lexprism.lexicon import Category
from lexprism.storage import get_cache_directory

CORPUS = [
    "We ordered a latte and a cappuccino, then another latte.",
    "Beer and whisky at the pub; coffees and teapots at home.",
    None,
    "The train to the airport was late, so we took a taxi.",
]


@pytest.fixture
def glove(tmp_path):
    """Drinks share one dimension, and all other values are noise."""
    rng = np.random.default_rng(0)
    words = ["tea", "coffee", "Cocoa", "ice_water", *(f"word{n}" for n in range(40))]
    vectors = rng.normal(size=(len(words), 20))
    vectors[:4, 0] += 15
    path = tmp_path / "vectors.txt"
    path.write_text(
        "".join(f"{w} {' '.join(map(str, v))}\n" for w, v in zip(words, vectors, strict=True))
    )
    return path


def test_suggestions_from_two_seeds(small_model):
    result = expand(["tea", "coffee"], top=30, model=small_model)
    assert {"beverage", "drinks"} < set(result.terms)
    assert not {"tea", "coffee"} & set(result.terms)
    assert (len(result.terms), result.source) == (30, "vocabulary")
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_suggestions_from_a_corpus(small_model):
    result = expand("tea*, coffee*", corpus=CORPUS, top=5, model=small_model)
    assert {"beer", "cappuccino"} < set(result.terms)
    all_suggestions = expand("tea*, coffee*", corpus=CORPUS, model=small_model)
    counts = dict(all_suggestions.to_frame()["term", "count"].rows())
    assert counts["latte"] == 2
    assert not {"coffees", "teapots"} & set(counts)  # the wildcards count them already


def test_corpus_words_are_not_cached(small_model):
    expand("tea", corpus=["warming up"], model=small_model)
    before = set(get_cache_directory().glob("words/*")) | set(
        get_cache_directory().glob("vocabulary/*")
    )
    expand("tea", corpus=CORPUS, model=small_model)
    assert before == set(get_cache_directory().glob("words/*")) | set(
        get_cache_directory().glob("vocabulary/*")
    )


def test_avoided_words_lower_the_rank_of_neighbours(small_model):
    assert "beer" in expand("drink", top=15, model=small_model).terms
    filtered_terms = expand("drink", top=15, avoid=["wine", "vodka"], model=small_model).terms
    assert "beer" not in filtered_terms
    assert "water" in filtered_terms


def test_sentences_serve_as_seeds(small_model):
    travel = Category("travel", sentences=("I caught the bus to the station.",))
    assert "train" in expand(travel, corpus=CORPUS, top=3, model=small_model).terms


def test_description_disambiguates_the_terms(small_model):
    def suggest_terms(description):
        category = Category("cold", {"cold": 1, "distant": 1}, description=description)
        return set(expand(category, top=12, model=small_model).terms)

    emotional, wintry = suggest_terms("emotionally unavailable"), suggest_terms("wintry weather")
    assert {"emotions", "loneliness"} < emotional
    assert {"snow", "winter"} < wintry
    assert not emotional & wintry


def test_word_vectors_from_a_file(glove):
    with pytest.warns(LexprismWarning, match="no vector for mead"):
        result = expand(["tea", "coffee", "mead"], top=2, vectors=glove)
    assert set(result.terms) == {"cocoa", "ice water"}
    with pytest.raises(InputError, match="no vector for mead"):
        expand("mead", vectors=glove)


def test_missing_seeds_or_texts_are_rejected(glove):
    with pytest.raises(InputError, match="no seeds"):
        expand([])
    with pytest.raises(InputError, match="no texts"):
        expand("tea", corpus=[None, " "])
    assert expand("tea", corpus=["123 !"], vectors=glove).terms == []
