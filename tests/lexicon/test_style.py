import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism import Lexicon, Scorer, score_corpus
from lexprism.errors import InputError

SCORER = Scorer("style")


def get_scores(text):
    return SCORER.score(text).row(0, named=True)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("I’m", {"i", "personal_pronoun", "pronoun", "auxiliary"}),
        ("they'll", {"they", "personal_pronoun", "pronoun", "auxiliary"}),
        ("it's", {"impersonal_pronoun", "pronoun", "auxiliary"}),
        ("won't", {"auxiliary", "negation"}),
        ("dont", {"auxiliary", "negation"}),
        ("someone's", {"impersonal_pronoun", "pronoun"}),
        ("without", {"preposition", "negation"}),
        ("an", {"article"}),
    ],
)
def test_word_is_in_all_its_classes(word, expected):
    scores = get_scores(word)
    classes = {c.name for c in SCORER.lexicon if not c.statistic and scores[c.name] == 100}
    assert (scores["word_count"], classes) == (1, expected | {"function_words"})


def test_statistics_of_worked_example():
    scores = get_scores("Dr. Lee didn't see the elephant, sadly. Did the elephant see (her)?")
    expected = {
        "word_count": 12,
        "words_per_sentence": 6,
        "long_words": 100 * 2 / 12,
        "lexical_diversity": 9 / 12,
        "readability": 0.0588 * (100 * 49 / 12) - 0.296 * (100 * 2 / 12) - 15.8,
        "analytic": 30 + 100 * (2 - 1 - 2 - 1) / 12,
        "period": 100 * 2 / 12,
        "parenthesis": 100 * 2 / 12,
        "punctuation": 100 * 7 / 12,
    }
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=1e-4)


texts = st.lists(
    st.sampled_from([*Lexicon.load("style").terms[::7], "elephant,", "sun.", "Oh!"]),
    min_size=1,
    max_size=120,
).map(" ".join)


@given(texts)
def test_analytic_equals_published_formula(text):
    scores = get_scores(text)
    names = [
        "personal_pronoun",
        "impersonal_pronoun",
        "auxiliary",
        "conjunction",
        "adverb",
        "negation",
    ]
    expected = 30 + scores["article"] + scores["preposition"] - sum(map(scores.get, names))
    assert scores["analytic"] == pytest.approx(expected, abs=1e-3)
    assert SCORER.replace(categories="analytic").score_array(text)[0, 0] == scores["analytic"]


@given(
    st.lists(st.lists(st.sampled_from("bcdefgh"), min_size=1, max_size=70), min_size=1, max_size=3)
)
def test_lexical_diversity_is_mean_over_windows(word_lists):
    expected = [
        np.mean(
            [len({*words[i : i + 50]}) / len(words[:50]) for i in range(max(1, len(words) - 49))]
        )
        for words in word_lists
    ]
    actual = SCORER.score([" ".join(words) for words in word_lists])["lexical_diversity"]
    assert actual.to_list() == pytest.approx(expected)


def test_group_scores_equal_scores_of_joined_texts():
    texts = ["Yes. No. I can't!", "We walked through the enormous garden, and then we left.", None]
    frame = pl.DataFrame({"person": "a", "text": texts})
    scorers = [Scorer({"walk": ["walk*"]}, method="count"), SCORER]
    pooled = score_corpus(frame, scorers, group_by="person").to_frame().row(0, named=True)
    expected = get_scores(" ".join(texts[:2])) | {"walk": 100 / 14}
    del expected["lexical_diversity"]
    assert {name: pooled[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_text_without_words_has_no_statistics():
    assert get_scores("?!")["words_per_sentence"] is get_scores("?!")["analytic"] is None


def test_style_is_counted_under_any_method(tmp_path):
    scorer = Scorer(Lexicon.load("style").select("i"), method="cosine", model="no/such-model")
    scorer.save(tmp_path / "scorer")
    assert Scorer.load(tmp_path / "scorer").score("I see").rows() == [(2, 50)]


def test_saved_copy_needs_count(tmp_path):
    Lexicon.load("style").save(path := tmp_path / "style.yaml")
    assert Scorer(path, method="count").score("I see.").equals(SCORER.score("I see."))
    with pytest.raises(InputError, match="Only the method 'count'"):
        Scorer(path).score("I see.")
