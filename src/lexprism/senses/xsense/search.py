"""Decoding of definitions: greedy decoding (equations 20 and 21), and beam search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprism.senses.xsense.vocabulary import END, MAX_LENGTH, UNKNOWN

Array = NDArray[Any]
Step = Callable[[Array, Array, Array], Sequence[Array]]
"""(tokens (n,), state (2, n, W), signal) -> top tokens (n, P), log probabilities, state."""

FUNCTION_WORD_COUNT = 14
"""The number of most frequent tokens ("a", "of", "or" ...), which a definition may repeat."""
_MASK_PENALTY = -1e4  # Finite, so that decoding continues even if every proposal is masked.


@dataclass(frozen=True)
class Search:
    """A decoding strategy. With one beam and no `rewards`, it is greedy."""

    beams: int = 1
    rewards: Array | None = None
    """Added to each token's log likelihood. If set, content words cannot repeat."""

    def __call__(self, step: Step, state: Array, signal: Array, banned: Array) -> list[list[int]]:
        """Return the best token ids for each use, excluding its row of `banned` (uses, any)."""
        use_count, beams = len(signal), self.beams
        use_indices = np.repeat(np.arange(use_count), beams)
        state = state[:, use_indices]
        prefixes = np.full((use_count * beams, 1), END)
        scores = np.where(np.arange(use_count * beams) % beams, -np.inf, 0.0)
        finished = np.zeros(use_count * beams, bool)
        for length in range(MAX_LENGTH):
            active = np.flatnonzero(~finished & np.isfinite(scores))
            if not len(active):
                break
            proposed, increments, state[:, active] = step(
                prefixes[active, -1], state[:, active], signal[use_indices[active]]
            )
            masked = (proposed == UNKNOWN) | ((proposed == END) & (length == 0))
            masked |= (proposed[..., None] == banned[use_indices[active], None]).any(-1)
            if self.rewards is not None:
                masked |= _find_repeats(prefixes[active], proposed)
                increments = increments + self.rewards[proposed]
            # A finished hypothesis stays in the beam as its own only continuation.
            tokens = np.full((use_count * beams, proposed.shape[1]), END)
            totals = np.full(tokens.shape, -np.inf)
            totals[:, 0] = scores
            tokens[active], totals[active] = (
                proposed,
                scores[active, None] + increments + _MASK_PENALTY * masked,
            )
            best = np.argsort(-totals.reshape(use_count, -1), 1, kind="stable")[:, :beams].ravel()
            parent, choice = np.divmod(best, tokens.shape[1])
            parent += use_indices * beams
            prefixes = np.column_stack([prefixes[parent], tokens[parent, choice]])
            scores, state, finished = (
                totals[parent, choice],
                state[:, parent],
                prefixes[:, -1] == END,
            )
        return [row[row != END].tolist() for row in prefixes[::beams]]


def _find_repeats(prefixes: Array, proposed: Array) -> Array:
    """Return a mask of the proposals that repeat a content word or a bigram."""
    is_repeat = proposed[..., None] == prefixes[:, None, 1:]
    same_previous = (prefixes[:, :-1] == prefixes[:, -1:])[:, None]
    content = (proposed > UNKNOWN + FUNCTION_WORD_COUNT)[..., None]
    return np.asarray((is_repeat & (content | same_previous)).any(-1))
