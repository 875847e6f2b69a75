"""The hyperparameters of a training run."""

from dataclasses import dataclass

from lexprism.errors import InputError
from lexprism.senses.xsense.architectures import ARCHITECTURES, Architecture, find_variant

_MINIMUMS = {
    "steps": 1,
    "seed": 0,
    "batch": 1,
    "width": 2,
    "dimensions": 8,
    "tokens": 8,
    "words": 50,
    "extractor_steps": 1,
}


@dataclass(frozen=True)
class Recipe:
    """The variant, sizes and duration of a training run. The default sizes are the paper's.

    Args:
        variant: A key of `ARCHITECTURES`.
        steps: The number of batches.
        seed: The seed of the initial weights and of the batch order.
        batch: The number of triples in a batch.
        learning_rate: The peak learning rate.
        width: The size of word vectors and of the decoder's state. Smaller vectors reduce it.
        dimensions: The size of the sparse code.
        tokens: The maximum size of the decoder's vocabulary.
        words: The number of common words that train the extractor and label its dimensions.
        extractor_steps: The number of batches for the extractor.

    >>> Recipe("tas", steps=500).variant
    'TAS'
    """

    variant: str = "contextual"
    steps: int = 2000
    seed: int = 0
    batch: int = 256
    learning_rate: float = 0.014
    width: int = 300
    dimensions: int = 1000
    tokens: int = 12000
    words: int = 30000
    extractor_steps: int = 600

    def __post_init__(self) -> None:
        object.__setattr__(self, "variant", find_variant(self.variant))
        for name, minimum in _MINIMUMS.items():
            if getattr(self, name) < minimum:
                raise InputError(f"{name} must be at least {minimum}, not {getattr(self, name)}.")
        if not 0 < self.learning_rate <= 1:
            raise InputError(
                f"learning_rate must be above 0 and at most 1, not {self.learning_rate}."
            )

    @property
    def architecture(self) -> Architecture:
        """The components of the variant."""
        return ARCHITECTURES[self.variant]
