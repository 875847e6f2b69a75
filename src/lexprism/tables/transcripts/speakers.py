"""Transcripts in which a label starts each turn: `Therapist: ...`, Zoom, Teams and Otter."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from lexprism.tables.transcripts.turns import (
    CLOCK,
    Transcript,
    Turn,
    merge_captions,
    remove_annotations,
    unify_speakers,
)

_TIME = rf"(?P<time>{CLOCK}(?: ?[AP]M)?)"
_NAME = r"(?P<name>[^\W\d_][^:：\t\[\]]{0,59}?)"
_COLON = r"(?:\*\*)? ?(?::(?:\*\*)?(?:\s+|$|(?=[^\W\d_]))|：\s*)"
_ROLE = (
    r"(?:therapist|client|patient|counsell?or|interviewer|interviewee|participant|respondent|"
    r"moderator|facilitator|researcher|speaker|doctor|teacher|student|user|assistant|caller|"
    r"agent|customer)(?:[ _]?(?:\d{1,3}|[A-Z]))?"
)
_ROLE_NAME = re.compile(_ROLE, re.IGNORECASE)
_ZOOM_CAPTION = re.compile(rf"\[(?P<name>[^\[\]]{{1,80}})\] {_TIME}$")
_ZOOM_CHAT = re.compile(
    rf"(?:\d{{4}}-\d\d-\d\d )?{_TIME}\s++From\s++"
    rf"(?P<name>[^:]{{1,80}}?)(?:\s+[Tt]o\s[^:]{{1,80}})? ?:\s*"
)
_LABEL_PATTERNS = (
    _ZOOM_CAPTION,
    _ZOOM_CHAT,
    re.compile(rf"[\[(]?{_TIME}[\])]?\s++(?:- )?(?:\*\*)?{_NAME}{_COLON}"),
    re.compile(rf"(?:\*\*)?{_NAME}:? {{0,4}}[\[(]{_TIME}[\])](?:{_COLON}|\s+|$)"),
    re.compile(rf"{_NAME}[ \t]{{1,8}}{_TIME}$"),  # Teams and Otter: the text is on the next line
    re.compile(rf"(?:\d{{1,4}}[.)]?\s++)?(?:\*\*)?{_NAME}{_COLON}"),
    re.compile(rf"(?P<name>{_ROLE})(?:\t|$)", re.IGNORECASE),  # a cell of a Word table
)
_TIMING_LINE = re.compile(r"(\d[\d:.,]*+) --> \d[\d:.,]*+")
_TIMESTAMP_LINE = re.compile(rf"[\[(]?{CLOCK}(?: ?[-–] ?{CLOCK})?[\])]?")
_TEAMS_SYSTEM_LINE = re.compile(
    r".{0,60}(?:(?:started|stopped) transcription|(?:joined|left) the meeting)"
)
_FIELD_NAMES = frozenset(
    """
    date time day week title subject note notes location place name id age gender from to cc re
    duration length source author entry mood topic summary edit update ps http https example pros
    cons rt breaking tip step file transcript
    """.split()  # noqa: SIM905
)
_NAME_PARTICLES = frozenset({"de", "del", "van", "von", "der", "da", "la", "al", "bin", "of"})


class _Label(NamedTuple):
    name: str
    time: str | None
    text: str
    is_certain: bool
    """Whether the line's form alone shows that it starts a turn."""


def is_speaker_name(label: str) -> bool:
    """Whether `label` is capitalised like a name, and is not a form field such as "Date".

    >>> [is_speaker_name(label) for label in ("Dr. van Dijk", "The thing is", "Date")]
    [True, False, False]
    """
    words = re.sub(r"\([^()]*\)", "", label).split()
    if not 0 < len(words) <= 5 or re.sub(r"[\s\d]+$", "", label).casefold() in _FIELD_NAMES:
        return False
    if re.search(r"[?!;]", label) or words[0][0].islower():
        return False
    return all(not word[0].islower() or word in _NAME_PARTICLES for word in words)


def _match_label(line: str) -> _Label | None:
    if ":" not in line and "：" not in line and not _ROLE_NAME.match(line):
        return None
    for pattern in _LABEL_PATTERNS:
        if match := pattern.match(line):
            name, time = match["name"].strip(), match.groupdict().get("time")
            is_certain = pattern in (_ZOOM_CAPTION, _ZOOM_CHAT)
            if is_certain or time is None or is_speaker_name(name) or len(name.split()) == 1:
                return _Label(name, time, line[match.end() :], is_certain)
    return None


def _find_labels(lines: list[str]) -> dict[int, _Label]:
    """Return the lines that start a turn, by index."""
    labels = {}
    for index, line in enumerate(lines):
        if _TIMING_LINE.fullmatch(line) and index + 2 < len(lines) and lines[index + 2]:
            # An older Teams layout: timing, name, text.
            labels[index + 1] = _Label(lines[index + 1], line.split()[0], "", True)
        elif index not in labels and (label := _match_label(line)):
            labels[index] = label
    if any(label.is_certain for label in labels.values()):
        return {index: label for index, label in labels.items() if label.is_certain}
    counts = Counter(label.name for label in labels.values())

    capitalised = {name.casefold() for name in counts if is_speaker_name(name)}

    def is_speaker(name: str) -> bool:
        is_recurring = counts[name] > 1 and len(name.split()) <= 2
        is_lower_case_name = is_recurring and is_speaker_name(name.title())
        return (
            name.casefold() in capitalised or is_lower_case_name or bool(_ROLE_NAME.fullmatch(name))
        )

    labels = {index: label for index, label in labels.items() if is_speaker(label.name)}
    timed = {index: label for index, label in labels.items() if label.time}
    if 2 * len(timed) > len(labels) and not any(label.text for label in timed.values()):
        return timed  # labels have their own lines, so a colon in a text is punctuation
    return labels


def classify_lines(lines: list[str]) -> Literal["transcript", "ambiguous", "other"]:
    """Decide whether labelled turns make up the text."""
    lines = [line.strip().lstrip("\ufeff\u200b\u200e") for line in lines]
    labels = list(_find_labels(lines).values())
    counts = Counter(label.name for label in labels)
    share = len(labels) / max(sum(map(bool, lines)), 1)
    if share >= 0.1 and any(label.is_certain for label in labels):
        return "transcript"
    role_count = sum(bool(_ROLE_NAME.fullmatch(name)) for name in counts)
    recurring = [count for count in counts.values() if count > 1]
    is_timed = all(label.time for label in labels) and not any(n.endswith("day") for n in counts)
    if len(counts) < 2:
        return "transcript" if share >= 0.3 and role_count and len(labels) > 1 else "other"
    if role_count >= 2 and (share >= 0.2 or (len(recurring) >= 2 and share >= 0.02)):
        return "transcript"
    if share >= 0.3 and (is_timed or 2 * sum(recurring) >= len(labels)):
        return "transcript"
    is_dialogue = len(recurring) >= 2 and 4 * sum(recurring) >= 3 * len(labels) and share >= 0.05
    return "ambiguous" if is_dialogue or (share == 1 and len(labels) < 5) else "other"


def parse_labelled_turns(lines: list[str]) -> Transcript:
    """Parse one turn for each label. A line without a label continues the previous turn."""
    lines = [line.strip().lstrip("\ufeff\u200b\u200e") for line in lines]
    labels = _find_labels(lines)
    if not labels:
        return Transcript("text without speakers", [Turn(None, None, "\n".join(lines).strip())])
    transcript = Transcript("transcript")
    turns: list[tuple[str, str | None, list[str]]] = []
    pending_time = None
    for index, line in enumerate(lines):
        if label := labels.get(index):
            turns.append((label.name, label.time or pending_time, [label.text]))
            pending_time = None
        elif _TIMESTAMP_LINE.fullmatch(line) or _TIMING_LINE.fullmatch(line):
            pending_time = line.strip("[]()").split()[0]
        elif line and not turns:
            transcript.skipped["before the first turn"].append(index + 1)
        elif _TEAMS_SYSTEM_LINE.fullmatch(line) or line.startswith("Transcribed by http"):
            transcript.skipped["system lines"].append(index + 1)
        elif line:
            turns[-1][2].append(line)
    transcript.turns = [Turn(n, t, remove_annotations("\n".join(text))) for n, t, text in turns]
    transcript.turns = unify_speakers(transcript.turns)
    if any(map(_ZOOM_CAPTION.match, lines)):
        transcript.turns = merge_captions(transcript.turns)
    return transcript
