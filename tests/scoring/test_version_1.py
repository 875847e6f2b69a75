"""Scorers saved by lexprism 0.1 give the scores that it gave, which `expected.json` records."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from lexprism import Scorer, score_corpus

DIRECTORY = Path(__file__).parents[1] / "fixtures" / "scorer-version-1"
EXPECTED = json.loads((DIRECTORY / "expected.json").read_text(encoding="utf-8"))
# The contrast scorer was saved with precision "fast", whose results depend on the processor.
TOLERANCES = {"../scorer-format-1": 0.2}


def get_scores(frame, scorer):
    return frame.select("word_count", *scorer.categories).to_numpy()


@pytest.mark.parametrize("name", EXPECTED["scores"])
def test_saved_scorer_gives_same_scores_also_after_saving_again(name, tmp_path):
    scorer = Scorer.load(DIRECTORY / name)
    scorer.save(tmp_path / "copy")
    for copy in (scorer, Scorer.load(tmp_path / "copy"), pickle.loads(pickle.dumps(scorer))):
        actual = get_scores(copy.score(EXPECTED["texts"]), copy)
        np.testing.assert_allclose(
            actual, EXPECTED["scores"][name], atol=TOLERANCES.get(name, 1e-4)
        )


def test_corpus_is_split_at_version_1_boundaries():
    scorer = Scorer.load(DIRECTORY / "count-by-sentence")
    actual = get_scores(score_corpus(EXPECTED["texts"], scorer).to_frame(), scorer)
    np.testing.assert_allclose(actual, EXPECTED["scores"]["count-by-sentence"], atol=1e-4)


def test_new_scorer_uses_current_rules():
    saved = Scorer.load(DIRECTORY / "count")
    new = Scorer(saved.whole_lexicon.drop("hope"), method="count")
    assert (saved.method_version, new.method_version) == (1, 2)
    texts = EXPECTED["texts"][:6]
    assert (saved.score_array(texts)[:, :3] != new.score_array(texts)).any(axis=1).all()
