"""The roles of a corpus's columns."""

from collections.abc import Mapping
from dataclasses import dataclass

WORD_COUNT = "word_count"
TEXT_COUNT = "text_count"


@dataclass(frozen=True, kw_only=True)
class ColumnRoles:
    """The column names that have a role. A role that does not apply is None or empty.

    Args:
        text: The texts. A table of pooled scores has none.
        question: The source column of each text, if there are several text columns.
        row: The input row number, if one input row yields several rows.
        segment: The number of the sentence or segment within its text.
        participant: The author of each text.
        speaker: The speaker of each turn of a transcript.
        conversation: The conversation of each turn of a transcript.
        word_count: The stored word counts of a scored table.
        group_by: The key columns by which rows were pooled.
        scores: The stored scores of a scored table.

    >>> ColumnRoles(text="joy").rename({"joy": "joy_input"}).text
    'joy_input'
    """

    text: str | None = None
    question: str | None = None
    row: str | None = None
    segment: str | None = None
    participant: str | None = None
    speaker: str | None = None
    conversation: str | None = None
    word_count: str | None = None
    group_by: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for role in ("group_by", "scores"):  # JSON gives lists
            object.__setattr__(self, role, tuple(getattr(self, role)))

    def rename(self, new_names: Mapping[str, str | None]) -> ColumnRoles:
        """Return the roles after columns were renamed. A new name of None removes the role."""
        roles = {
            role: tuple(filter(None, (new_names.get(name, name) for name in value)))
            if isinstance(value, tuple)
            else new_names.get(value, value)
            for role, value in vars(self).items()
        }
        return ColumnRoles(**roles)  # type: ignore[arg-type]
