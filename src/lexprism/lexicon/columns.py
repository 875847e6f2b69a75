"""The options that select the columns of a dictionary table."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class ColumnSelection:
    """Columns by name or by number from 1. It is false if none is selected."""

    term: str | None = None
    category: str | None = None
    weights: tuple[str, ...] = ()

    @classmethod
    def build(
        cls,
        term: str | int | None,
        category: str | int | None,
        weights: str | int | Iterable[str | int] | None,
    ) -> ColumnSelection:
        """Build a selection from the arguments of `Lexicon.load`."""
        weights = [weights] if isinstance(weights, str | int) else weights or ()
        return cls(
            None if term is None else str(term),
            None if category is None else str(category),
            tuple(dict.fromkeys(map(str, weights))),
        )

    def __bool__(self) -> bool:
        return self != ColumnSelection()
