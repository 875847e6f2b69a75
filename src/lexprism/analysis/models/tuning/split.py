"""The training, validation and test rows of fine-tuning. This module needs no torch."""

from dataclasses import dataclass

import numpy as np

from lexprism.analysis.models.heldout import Split, assign_folds
from lexprism.analysis.outcomes import Indices, Outcome


@dataclass(frozen=True, eq=False)
class TuningSplit:
    """Row indices. `validation` decides when to stop, and `test` only measures the result."""

    train: Indices
    validation: Indices
    test: Indices

    @classmethod
    def sample(cls, outcome: Outcome, groups: Indices, seed: int) -> TuningSplit:
        """Assign 5% of the rows to validation and 10% to the test (5% from 5,000 rows)."""
        folds = assign_folds(outcome, groups, 20, seed)
        test_fold_count = 2 if len(folds) < 5000 and folds.max() == 19 else 1
        masks = (folds > test_fold_count, folds == 0, (folds > 0) & (folds <= test_fold_count))
        return cls(*map(np.flatnonzero, masks))

    @property
    def splits(self) -> list[Split]:
        """The splits that replace cross-validation, whose folds the encoder was trained on."""
        return [(self.train, self.validation), (self.train, self.test)]


def get_default_epochs(row_count: int) -> int:
    """Return the number of epochs, which is higher for fewer rows.

    >>> get_default_epochs(1000), get_default_epochs(9000)
    (4, 2)
    """
    return 4 if row_count < 2000 else 3 if row_count < 7000 else 2
