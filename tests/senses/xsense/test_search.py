import itertools

import numpy as np
import pytest

from lexprism.senses.xsense.search import FUNCTION_WORD_COUNT, Search
from lexprism.senses.xsense.vocabulary import END, MAX_LENGTH, UNKNOWN


def build_decoder(log_probs):
    """A decoder whose next token has the likelihoods log_probs[use, position, last token]."""

    def step(tokens, state, signal):
        position = np.minimum(state[0, :, 0].astype(int), log_probs.shape[1] - 1)
        scores = log_probs[signal[:, 0], position, tokens]
        order = np.argsort(-scores, 1)
        return order, np.take_along_axis(scores, order, 1), state + 1

    def run(search, banned=UNKNOWN):
        uses = len(log_probs)
        signal = np.arange(uses)[:, None]
        return search(step, np.zeros((2, uses, 1)), signal, np.full((uses, 1), banned))

    return run


@pytest.fixture
def log_probs():
    log_probs = np.log(np.random.default_rng(0).dirichlet(np.ones(5), (20, 4, 5)))
    log_probs[:, 3] = np.where(np.arange(5) == END, 0, -99)  # three tokens at most
    return log_probs


def test_single_beam_is_greedy(log_probs):
    for table, actual in zip(log_probs, build_decoder(log_probs)(Search()), strict=True):
        expected = [max((2, 3, 4), key=lambda token: table[0, END, token])]
        while token := max((END, 2, 3, 4), key=lambda t: table[len(expected), expected[-1], t]):
            expected.append(token)
        assert actual == expected


def test_wide_beam_finds_most_probable_sequence(log_probs):
    sequences = [list(p) for n in (1, 2, 3) for p in itertools.product((2, 3, 4), repeat=n)]
    actual = build_decoder(log_probs)(Search(40))
    for table, best in zip(log_probs, actual, strict=True):
        totals = [table[range(len(p) + 1), [END, *p], [*p, END]].sum() for p in sequences]
        assert best == sequences[np.argmax(totals)]
    assert actual != build_decoder(log_probs)(Search())


def test_banned_token_is_never_generated(log_probs):
    assert all(
        actual and 3 not in actual for actual in build_decoder(log_probs)(Search(3), banned=3)
    )


def test_repetition_is_truncated_or_masked():
    size = FUNCTION_WORD_COUNT + 4
    log_probs = np.full((1, 1, size, size), -9.0)
    log_probs[..., [size - 1, 2, END]] = -0.1, -0.2, -3
    assert build_decoder(log_probs)(Search()) == [[size - 1] * MAX_LENGTH]
    assert build_decoder(log_probs)(Search(1, np.zeros(size))) == [[size - 1, 2, 2]]
