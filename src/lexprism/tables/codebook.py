"""The description of an output table's columns and provenance."""

from collections.abc import Mapping
from dataclasses import dataclass, field

CODEBOOK_SHEET = "Codebook"
CODEBOOK_HEADER = ("Column", "Description")


@dataclass(frozen=True)
class Codebook:
    """What xlsx output stores as a second sheet, and SPSS and Stata output as labels.

    Args:
        descriptions: A description for each column that has one.
        facts: Facts about the whole table, such as the lexicon, model and version.

    >>> Codebook({"joy": "Percentage of words in joy"}, {"Lexicon": "psych"}).facts
    {'Lexicon': 'psych'}
    """

    descriptions: Mapping[str, str] = field(default_factory=dict)
    facts: Mapping[str, str] = field(default_factory=dict)
