import numpy as np
import pytest

from lexprism import Scorer, score_corpus
from lexprism.analysis.browsing import compute_distribution, compute_means, find_rows
from lexprism.corpus import open_corpus
from lexprism.progress import ignore_progress, use_progress_listener

TEXTS = ["tea", "Tea (hot) please", None, "no cat here", "tea", "a cat and some tea"]
CORPUS = open_corpus({"drinks": ["10", "9", "", "2,5", "100", "1"], "text": TEXTS, "^.*$": [0] * 6})
SCORED = score_corpus(CORPUS, Scorer({"drinks": ["tea"], "pets": ["cat"]}, method="count"))


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({}, [0, 1, 2, 3, 4, 5]),
        ({"sort": "drinks", "descending": True}, [0, 4, 1, 5, 3, 2]),
        ({"sort": "drinks"}, [3, 5, 1, 0, 4, 2]),
        ({"sort": "drinks_input"}, [5, 3, 1, 0, 4, 2]),
        ({"sort": "text"}, [5, 3, 0, 4, 1, 2]),
        ({"search": "TEA (h"}, [1]),
        ({"search": "."}, []),
        ({"search": "100"}, [4]),
    ],
)
def test_sort_puts_missing_last_and_search_is_literal(options, rows):
    assert find_rows(SCORED, **options).tolist() == rows


def test_distribution_excludes_missing_rows_and_duplicate_texts():
    distribution = compute_distribution(SCORED, "drinks", text_count=3)
    expected = [100, 100 / 3, 0, 100, 20]
    assert (sum(distribution.counts), distribution.highest, distribution.lowest) == (
        5,
        [0, 1, 5],
        [3, 5, 1],
    )
    assert (distribution.mean, distribution.deviation) == pytest.approx(
        (np.mean(expected), np.std(expected, ddof=1))
    )
    assert compute_means(SCORED)["drinks"] == pytest.approx(np.mean(expected))


def test_highest_rows_skip_duplicates_and_unmatched_texts():
    corpus = open_corpus({"text": ["tea"] * 500 + ["tea too", "no"]})
    assert compute_distribution(score_corpus(corpus, SCORED.get_scorer()), "drinks").highest == [
        0,
        500,
    ]


def test_rescoring_reuses_embeddings_and_equals_direct_scoring(tiny_model):
    first = Scorer({"drinks": ["tea"], "pets": ["cat"]}, model=tiny_model)
    edited = first.replace(lexicon=first.lexicon.add_terms("drinks", ["milk"]))
    scored = score_corpus(CORPUS, first, keep_embeddings=True)
    rescored = score_corpus(score_corpus(scored, first.replace(method="count")), edited)
    assert rescored.arrays.embeddings is scored.arrays.embeddings
    np.testing.assert_allclose(rescored.scores, edited.score_array(TEXTS), atol=1e-3)
    assert not np.allclose(rescored.scores[0], scored.scores[0])
    assert scored.needs_encoding(first.replace(method="cosine"))
    assert scored.needs_encoding(first.replace(precision="exact"))


def test_scoring_reports_one_task_for_all_texts(tiny_model):
    tasks = []
    scorer = Scorer({"drinks": ["tea"], "pets": ["cat"]}, model=tiny_model)
    with use_progress_listener(lambda *task: tasks.append(task) or ignore_progress(*task)):
        score_corpus(open_corpus({"text": ["tea", "cat"] * 5000}), scorer)
    assert 10_000 in [total for _, total in tasks]
