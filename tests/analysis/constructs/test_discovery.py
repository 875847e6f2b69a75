import itertools
import json

import numpy as np
import pytest

from lexprism import Lexicon, Scorer
from lexprism.analysis import discover
from lexprism.errors import InputError

SUBJECTS = [
    ["soup", "bread", "oven", "garlic", "recipe", "butter"],
    ["goal", "striker", "referee", "league", "penalty", "stadium"],
    ["loan", "mortgage", "bank", "debt", "savings", "taxes"],
]
TEXTS = [
    f"We talked about the {a}, the {b} and the {c}."
    for subject in SUBJECTS
    for a, b, c in itertools.combinations(subject, 3)
]


@pytest.fixture(scope="module")
def scorer(small_model):
    return Scorer({"tea": ["tea"]}, model=small_model)


def test_topics_are_counted_named_and_score_their_texts(scorer, tmp_path):
    result = discover([*TEXTS, None, *[TEXTS[0]] * 30], scorer=scorer)
    assert {frozenset(topic.terms) for topic in result.topics} == set(map(frozenset, SUBJECTS))
    assert [topic.share for topic in result.topics] == pytest.approx([1 / 3] * 3)
    result.lexicon.save(tmp_path / "topics.yaml")
    assert "talked" not in (tmp_path / "topics.yaml").read_text()
    scores = scorer.replace(lexicon=Lexicon.load(tmp_path / "topics.yaml")).score_array(TEXTS)
    for column, topic in enumerate(result.topics):
        assert (scores[list(topic.indices)].argmax(axis=1) == column).all()
    assert np.bincount(scores.argmax(axis=1)).tolist() == [20, 20, 20]
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert result.topics[0].name in result._repr_html_()


def test_result_is_seeded(scorer):
    assert discover(TEXTS, 2, scorer=scorer, seed=3) == discover(TEXTS, 2, scorer=scorer, seed=3)


@pytest.mark.parametrize(
    ("texts", "count", "message"),
    [
        (TEXTS, 1, "--count must be from 2"),
        (TEXTS, 20, "need at least 100"),
        (["Same"] * 50, None, "1 distinct texts"),
        ([str(number) for number in range(100, 120)], 2, "No word recurs"),
    ],
)
def test_insufficient_input_is_rejected(scorer, texts, count, message):
    with pytest.raises(InputError, match=message):
        discover(texts, count, scorer=scorer)
