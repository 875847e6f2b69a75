"""The evidence behind a text's scores, as a value."""

from dataclasses import asdict, dataclass
from typing import Any

from lexprism.errors import InputError, format_suggestion
from lexprism.scoring.scale import ScoreScale


@dataclass(frozen=True)
class Word:
    """A word and its character offsets in the text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class CategoryEvidence:
    """A score, which is the `baseline` plus the `contributions`, one per word.

    `sentence_contributions` holds their sums by sentence.
    """

    name: str
    score: float
    baseline: float
    contributions: tuple[float, ...]
    nearest_terms: tuple[str, ...]
    sentence_contributions: tuple[float, ...] = ()

    def drivers(self, max_count: int = 3) -> list[int]:
        """Return the indexes of the top words, without any under a fifth of the largest.

        >>> CategoryEvidence("joy", 3.0, 0.0, (1.0, -0.1, 2.0, 0.1), ()).drivers()
        [2, 0]
        """
        contributions = self.contributions
        ranked = sorted(range(len(contributions)), key=lambda index: -contributions[index])[
            :max_count
        ]
        return [
            index
            for index in ranked
            if contributions[index] > max(0.0, contributions[ranked[0]] / 5)
        ]


@dataclass(frozen=True)
class WordSense:
    """The dictionary sense in which a word is used."""

    start: int
    end: int
    word: str
    sense: str
    definition: str


@dataclass(frozen=True)
class Explanation:
    """Why a text got its scores. In Jupyter it shows as coloured words."""

    text: str
    method: str
    scale: ScoreScale
    words: tuple[Word, ...]
    sentence_spans: tuple[tuple[int, int], ...]
    categories: tuple[CategoryEvidence, ...]
    senses: tuple[WordSense, ...] = ()

    def __getitem__(self, name: str) -> CategoryEvidence:
        by_name = {category.name: category for category in self.categories}
        if name not in by_name:
            raise InputError(
                f"{name!r} is not among those explained. {format_suggestion(name, by_name)}"
            )
        return by_name[name]

    def __repr__(self) -> str:
        lines = [repr(self.text if len(self.text) < 200 else f"{self.text[:200]}…")]
        width = max((len(category.name) for category in self.categories), default=0)
        for category in self.categories:
            drivers = ", ".join(
                f"{self.words[index].text} {category.contributions[index]:+.2f}"
                for index in category.drivers()
            )
            lines.append(f"{category.name:{width}} {category.score:6.2f}  {drivers}".rstrip())
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """Return the explanation as JSON-serializable data."""
        return asdict(self)

    def _repr_html_(self) -> str:
        from lexprism.views.highlight import render_explanation

        return render_explanation(self.to_dict())
