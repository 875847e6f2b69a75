"""Linear corrections of a scorer's categories, as training produces them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lexprism.encoders import Vectors
from lexprism.scoring.methods.protocol import SavedState
from lexprism.storage import Arrays


class Correction(NamedTuple):
    """The new score is `factor` × the old score + `vector` · the unit embedding + `offset`.

    `factor` is positive. `training_digests` identifies the texts that were trained on.
    """

    factor: float
    vector: Vectors
    offset: float
    training_digests: str


def apply_corrections(state: SavedState, corrections: Mapping[str, Correction]) -> Arrays:
    """Return the arrays of `state` with the anchors and hit gains of some categories corrected."""
    arrays = {name: np.array(array, order="C") for name, array in state.arrays.items()}
    vectors = arrays["vectors"].reshape(len(state.categories), -1, arrays["vectors"].shape[1])
    for name, (factor, vector, offset, _) in corrections.items():
        index = state.categories.index(name)
        vectors[index] = factor * vectors[index] + vector
        arrays["offsets"][index] = factor * arrays["offsets"][index] + offset
        if "gains" in arrays:
            arrays["gains"][index] *= factor
    return arrays
