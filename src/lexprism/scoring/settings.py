"""The arguments of `Scorer`, validated and normalized."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from lexprism.encoders import TextEncoder
from lexprism.encoders.loading import check_precision
from lexprism.errors import InputError
from lexprism.lexicon import Lexicon
from lexprism.scoring.reference import Reference
from lexprism.text.segments import check_unit

type LexiconSource = str | Path | Lexicon | Mapping[str, object]

METHOD_OPTION_DEFAULTS = {"reference": None, "centroids": 1, "vectors": None}
"""The options that only some methods use, with their defaults."""


@dataclass(frozen=True)
class Settings:
    """The arguments of `Scorer`, which documents them."""

    lexicon: LexiconSource
    model: str | Path | TextEncoder
    method: str
    reference: Reference | None
    centroids: int
    precision: str
    by: str | int
    categories: Iterable[str] | None
    exclude: Iterable[str] | None
    vectors: str | Path | None

    def __post_init__(self) -> None:
        if not isinstance(self.centroids, Integral) or self.centroids < 1:
            raise InputError(f"centroids is {self.centroids!r}. Use an integer, 1 or more.")
        check_precision(self.precision)
        lexicon = self.lexicon
        if (
            lexicon.is_stylistic
            if isinstance(lexicon, Lexicon)
            else isinstance(lexicon, str) and lexicon.lower() == "style"
        ):
            object.__setattr__(self, "method", "count")  # no encoder measures style
        object.__setattr__(self, "by", check_unit(self.by))
        for option in ("categories", "exclude"):
            if (names := getattr(self, option)) is not None:
                names = (names,) if isinstance(names, str) else tuple(names)
                object.__setattr__(self, option, names)
        if isinstance(self.reference, Iterator):  # an iterator can be read only once
            object.__setattr__(self, "reference", list(self.reference))

    def get_method_options(self) -> list[str]:
        """Return the method-specific options that differ from their defaults."""
        return [
            option
            for option, default in METHOD_OPTION_DEFAULTS.items()
            if (value := getattr(self, option)) is not None
            and (default is None or value != default)
        ]
