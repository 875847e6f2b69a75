"""The values that all transcript parsers return."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

CLOCK = r"\d{1,2}:\d{2}(?::\d{2})?(?:[.,]\d{1,3})?"
# A transcriber's annotation such as [laughs] or [inaudible 00:12], or a timestamp in parentheses.
_ANNOTATION = re.compile(rf"\[[^\[\]\n]{{1,60}}\]|\({CLOCK}\)|#\d\d:\d\d:\d\d-\d#")


class Turn(NamedTuple):
    """One speaker's contribution. `time` is as written in the file."""

    speaker: str | None
    time: str | None
    text: str


@dataclass
class Transcript:
    """The turns of one conversation, and the line numbers that were skipped, by reason."""

    format: str
    turns: list[Turn] = field(default_factory=list)
    skipped: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    skipped_counts: dict[str, int] = field(default_factory=dict)
    """As `skipped`, where the parser gives no line numbers."""


def remove_annotations(text: str) -> str:
    """Remove bracketed annotations and timestamps, which nobody said.

    >>> remove_annotations("Well [laughs] yes. (00:12)")
    'Well yes.'
    """
    lines = (" ".join(line.split()) for line in _ANNOTATION.sub("", text).split("\n"))
    return "\n".join(filter(None, lines))


def unify_speakers(turns: list[Turn]) -> list[Turn]:
    """Give names that differ only in case or spacing their most frequent spelling.

    >>> [turn.speaker for turn in unify_speakers([Turn(n, None, "") for n in ("Al", "AL", "Al")])]
    ['Al', 'Al', 'Al']
    """
    spellings: dict[str, str] = {}
    names: dict[str | None, str] = {}
    for speaker, _ in Counter(turn.speaker for turn in turns).most_common():
        if speaker:
            name = " ".join(speaker.split())
            names[speaker] = spellings.setdefault(name.casefold(), name)
    return [Turn(names.get(turn.speaker), turn.time, turn.text) for turn in turns]


def merge_captions(captions: list[Turn]) -> list[Turn]:
    """Join consecutive captions of one speaker, since captions split sentences anywhere."""
    turns: list[Turn] = []
    for speaker, group in groupby((c for c in captions if c.text), key=lambda c: c.speaker):
        run = list(group)
        if speaker is None:
            turns += run
        else:
            turns.append(Turn(speaker, run[0].time, " ".join(caption.text for caption in run)))
    return turns
