"""Say what a text is about, and what a word in it means, in terms that a person can read."""

from typing import TYPE_CHECKING

from lexprism.lazy import lazy_names

if TYPE_CHECKING:
    from lexprism.analysis.comparing.comparison import compare
    from lexprism.analysis.models.readable import ReadableModel
    from lexprism.errors import LexprismError, LexprismWarning
    from lexprism.lexicon import Lexicon
    from lexprism.scoring import Scorer
    from lexprism.senses import define

__all__ = [
    "Lexicon",
    "LexprismError",
    "LexprismWarning",
    "ReadableModel",
    "Scorer",
    "compare",
    "define",
]
__getattr__ = lazy_names(
    __name__,
    {
        "analysis.comparing.comparison": "compare",
        "analysis.models.readable": "ReadableModel",
        "errors": "LexprismError LexprismWarning",
        "lexicon": "Lexicon",
        "scoring": "Scorer",
        "senses": "define",
    },
)


def __dir__() -> list[str]:
    return list(__all__)
