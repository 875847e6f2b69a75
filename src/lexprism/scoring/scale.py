"""What the scores of a method mean, for views and analyses."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ScoreScale:
    """The scale of a method's scores. `dataclasses.asdict` makes it JSON-serializable.

    Attributes:
        unit: The unit, for an axis label.
        description: One or two sentences that explain a score to a reader.
        methods_phrase: Completes "Scores are given ..." in a methods section.
        value_template: Explains one score, whose formatted value replaces `{}`.
        typical: The score of an ordinary text, if the scale defines one.
        strong: The lowest score that fills a bar; 0 scales bars to the highest score.
        presence_threshold: The score above which a text expresses a category, if one is defined.
        counts_words: Whether a score is a share of words, so that 0 means no match.
        background_version: The version of the texts that the scale is standardized on, if any.
    """

    unit: str
    description: str
    methods_phrase: str
    value_template: str
    typical: float | None = None
    strong: float = 0.0
    presence_threshold: float | None = None
    counts_words: bool = False
    background_version: int | None = None


STANDARD_SCALE = ScoreScale(
    unit="standard deviations",
    description="Scores are standard deviations from ordinary text: 0 is typical, "
    "and 1.3 is 1.3 standard deviations above that.",
    methods_phrase="in standard deviations from a background of ordinary text",
    value_template="{} standard deviations from ordinary text",
    typical=0.0,
    strong=3.0,
    presence_threshold=2.0,
    background_version=1,
)
