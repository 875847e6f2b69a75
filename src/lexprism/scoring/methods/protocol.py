"""What `Scorer` requires of a scoring method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Embeddings, Encoder, Vectors
from lexprism.errors import ModelError
from lexprism.lexicon import Lexicon
from lexprism.scoring.scale import ScoreScale
from lexprism.scoring.settings import Settings
from lexprism.storage import Arrays

type Span = tuple[int, int]
type Contributions = NDArray[np.float64]


class Attribution(NamedTuple):
    """`contributions` (words, categories), and each category's terms that bear on the text."""

    contributions: Contributions
    terms: list[list[str]]


@dataclass(frozen=True)
class SavedState:
    """What a saved scorer fixes: the method's `version` and `arrays`, and what they depend on.

    `arrays` cover `categories`. `dependencies` holds the encoder's revision and other digests.
    """

    version: int | None = None
    arrays: Arrays = field(default_factory=dict)
    categories: tuple[str, ...] = ()
    dependencies: dict[str, str] = field(default_factory=dict)

    def check_dependency(self, name: str, actual: str, description: str) -> None:
        """Raise if the digest `name` was saved with a value other than `actual`."""
        if self.dependencies.get(name, actual) != actual:
            raise ModelError(f"{description} that this scorer was saved with.")


class ScoringMethod(Protocol):
    """One way to score texts on a lexicon. An instance loads what it needs on first use."""

    name: ClassVar[str]
    version: ClassVar[int]
    scale: ClassVar[ScoreScale]
    options: ClassVar[frozenset[str]]
    """The keys of `METHOD_OPTION_DEFAULTS` that the method uses."""
    uses_embeddings: ClassVar[bool]
    uses_model: ClassVar[bool] = True
    max_explained_characters: ClassVar[int | None] = None

    lexicon: Lexicon

    def __init__(self, settings: Settings, lexicon: Lexicon, saved: SavedState) -> None: ...

    @classmethod
    def supports_model(cls, model: object) -> bool:
        """Return whether this version of the method builds new scorers for `model`."""
        return True

    @classmethod
    def select_categories(cls, lexicon: Lexicon, settings: Settings) -> Lexicon:
        """Return `lexicon` without the categories that the method cannot measure, and warn."""

    @property
    def encoder(self) -> Encoder | None:
        """The encoder that the scores depend on, if there is one."""

    def prepare(self) -> None:
        """Load and build everything that `score` needs."""

    def get_fingerprint_parts(self) -> list[str]:
        """Return digests of what shapes the scores, besides the lexicon."""

    def export_state(self) -> SavedState:
        """Return the state that reproduces the scores."""

    def score(
        self, texts: Sequence[str], embeddings: Embeddings | None
    ) -> tuple[NDArray[np.int64], Vectors]:
        """Return word counts (texts,) and scores (texts, categories)."""

    def compute_pooling_weights(
        self, texts: Sequence[str], word_counts: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        """Return each text's weight in the mean that scores several texts as one."""

    def explain(self, text: str, word_spans: Sequence[Span], columns: list[int]) -> Attribution:
        """Attribute the scores of `text` at `columns` to its words."""
