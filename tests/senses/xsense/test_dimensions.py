import codecs

import numpy as np
import pytest

from lexprism.senses.xsense.dimensions import find_top_words, measure_word_intrusion
from lexprism.senses.xsense.vocabulary import build_vocabulary

WORDS = [f"w{row}" for row in range(600)]


def test_intrusion_rate_separates_topics_from_noise():
    random = np.random.default_rng(0)
    topics = np.eye(60)[np.arange(600) % 60]
    judge_vectors = topics + random.normal(0, 0.05, topics.shape)
    assert measure_word_intrusion(topics, WORDS, judge_vectors) > 0.98
    assert measure_word_intrusion(
        random.normal(size=(600, 200)), WORDS, judge_vectors
    ) == pytest.approx(1 / 6, abs=0.05)


@pytest.mark.parametrize("encoded", ["snttbg", "snttbgf", "zbgureshpxre", "ovgpurf"])
def test_slur_is_neither_displayed_nor_generated(encoded):
    slur = codecs.decode(encoded, "rot13")
    assert find_top_words(np.array([[0.9], [0.5]]), [slur, "insult"]) == [["insult"]]
    assert slur not in build_vocabulary([[slur, "insult"]], 10)
