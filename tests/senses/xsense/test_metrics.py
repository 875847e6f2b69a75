from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.senses.xsense.metrics import compute_bleu, compute_rouge_l

BOAT = "a small boat used for fishing"
tokens = st.lists(st.sampled_from("abcd"), max_size=8)


@pytest.mark.parametrize(
    ("hypothesis", "reference", "moses"),
    [
        (BOAT, BOAT, 1),
        ("a small boat used on rivers", BOAT, 0.614788),
        ("a boat", BOAT, 0.113803),
        ("boat", BOAT, 0.00673795),
        ("a very small wooden boat that is used for fishing at sea", BOAT, 0.222425),
        ("loud sudden noise", BOAT, 0.166208),
        ("the the the the", "the edge of the water", 0.309679),
        ("fishing for used boat small a", BOAT, 0.302138),
        ("A Small boat, used for fishing.", BOAT, 0.290715),
        ("to move quickly on foot", "move fast on foot", 0.386097),
    ],
)
def test_bleu_matches_moses(hypothesis, reference, moses):
    assert compute_bleu(hypothesis.split(), reference.split()) == pytest.approx(moses, rel=1e-5)


def test_empty_hypothesis_scores_zero():
    assert compute_bleu([], ["a"]) == compute_rouge_l([], ["a"]) == compute_rouge_l([], []) == 0


@given(tokens, tokens)
def test_rouge_l_is_f1_of_longest_common_subsequence(hypothesis, reference):
    @cache
    def compute_lcs(i, j):
        if i == len(hypothesis) or j == len(reference):
            return 0
        if hypothesis[i] == reference[j]:
            return 1 + compute_lcs(i + 1, j + 1)
        return max(compute_lcs(i + 1, j), compute_lcs(i, j + 1))

    length = compute_lcs(0, 0)
    expected = length and 2 / (len(hypothesis) / length + len(reference) / length)
    assert compute_rouge_l(hypothesis, reference) == pytest.approx(expected)
