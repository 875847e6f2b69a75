from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import logsumexp

from lexprism.senses import Sense
from lexprism.senses.candidates import Candidate
from lexprism.senses.evidence import Evidence
from lexprism.senses.features import FEATURES, Query, VectorStatistics, compute_features
from lexprism.senses.ranking import load_weights


def compute_cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_features_match_formulas_and_exclude_own_document():
    rng = np.random.default_rng(0)
    word = rng.normal(size=(3, 8)).astype(np.float32)
    evidence = [
        Evidence(
            rng.normal(size=(4, 8)),
            rng.normal(size=(len(kinds), 2, 8)),
            *np.array([kinds, documents], int),
        )
        for kinds, documents in [([0, 2, 2, 2], [-1, 5, 6, 7]), ([2], [5]), ([], [])]
    ]
    span = ((0, 3),)
    senses = [Sense(f"set#{n}", "set", "noun", "a set", count=n) for n in range(3)]
    query = Query(
        ("set", 0, 3), [Candidate(sense, span) for sense in senses], {span: word}, document=7
    )
    statistics = VectorStatistics(*(np.array([np.zeros((n, 8)), np.ones((n, 8))]) for n in (3, 4)))
    rows = compute_features(
        [query], SimpleNamespace(iter_evidence=lambda senses: evidence), statistics
    )
    first, second, third = (dict(zip(FEATURES, row, strict=True)) for row in rows)

    uses = evidence[0].uses[1:3, 1]
    cosines = [compute_cosine(word[1], use) for use in uses]
    centroid = (uses / np.linalg.norm(uses, axis=1, keepdims=True)).mean(axis=0)
    expected = {
        "definition_sentence": compute_cosine(word[2], evidence[0].entry[1]),
        "related_middle": compute_cosine(word[0], evidence[0].entry[2]),
        "number_semcor": np.log(3),
        "mean_last_semcor": np.mean(cosines),
        "nearest_last_semcor": logsumexp(20 * np.array(cosines)) / 20,
        "centroid_last_semcor": compute_cosine(word[1], centroid),
        "relative_mean_last_semcor": (np.mean(cosines) - second["mean_last_semcor"]) / 2,
        "count": np.log(0.5),
    }
    assert {name: first[name] for name in expected} == pytest.approx(expected, abs=1e-5)
    assert not any(value for name, value in third.items() if "semcor" in name)


def test_shipped_weights_match_feature_names():
    settings, _ = load_weights()
    assert tuple(settings["weights"]["semcor"]) == FEATURES
    assert not any("semcor" in name for name in settings["weights"]["wordnet"])
