import numpy as np
import pytest

from lexprism import Lexicon, Scorer, score_corpus
from lexprism.errors import InputError, LexprismWarning
from lexprism.scoring.embedder import Embedder

TEXTS = ["Tea with the dog", None, "My cat sleeps all day"]
SPANISH = "Estoy muy triste y no puedo dormir por la noche."
FIRST = Lexicon.load({"drinks": ["tea"], "pets": ["dog"]})
SECOND = Lexicon.load({"rest": ["sleep"], "time": ["day"]})


def test_lexicons_share_one_encoder_pass_and_keep_their_methods(tiny_model, monkeypatch):
    scorers = [Scorer(lexicon, model=tiny_model) for lexicon in (FIRST, SECOND)]
    scorers.append(Scorer({"cats": ["cat"]}, method="count"))
    expected = np.hstack([scorer.score_array(TEXTS) for scorer in scorers])
    calls, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda *args: calls.append(1) or embed(*args))
    scored = score_corpus(TEXTS, scorers)
    assert len(calls) == 1
    assert scored.categories == ("drinks", "pets", "rest", "time", "cats")
    np.testing.assert_allclose(scored.scores, expected, atol=1e-4)
    assert (scored.get_scale("cats").counts_words, scored.get_scale("rest").counts_words) == (
        True,
        False,
    )


def test_shared_category_names_get_the_lexicon_name():
    scorers = [
        Scorer(Lexicon(Lexicon.load({"joy": [term], term: [term]}), name=name), method="count")
        for name, term in (("a", "tea"), ("b", "dog"))
    ]
    assert score_corpus(TEXTS, scorers).categories == ("a_joy", "tea", "b_joy", "dog")
    with pytest.raises(InputError, match="Two lexicons"):
        score_corpus(TEXTS, [scorers[0]] * 2)


def test_non_english_rows_are_missing_only_for_english_only_scorers():
    scorers = [
        Scorer("empath", method="count", categories=["death"]),
        Scorer({"tristeza": ["triste"]}, method="count"),
    ]
    with pytest.warns(LexprismWarning, match="1 of 4 rows are not in English"):
        scored = score_corpus([SPANISH, "meh", "No idea, sorry", "We all die"], scorers)
    assert np.isnan(scored.scores).tolist() == [[True, False]] + [[False, False]] * 3
    assert (scored.report.non_english_count, scored.scores[0, 1]) == (1, 10)


@pytest.mark.parametrize("method", ["count", "contrast"])
def test_mostly_non_english_corpus_is_rejected_with_the_remedy(method):
    texts = ["Ich weiß nicht, warum die Kinder heute so müde sind.", SPANISH, "Fine."]
    with pytest.raises(InputError, match=r"2 of 3 texts are not in English.*--model multilingual"):
        score_corpus(texts, Scorer("empath", method=method))


def test_language_check_can_be_disabled():
    scored = score_corpus([SPANISH], Scorer("empath", method="count"), check_language=False)
    assert not np.isnan(scored.scores).any()
