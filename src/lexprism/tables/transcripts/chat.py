"""TalkBank's CHAT format."""

import re

import pylangacq

from lexprism.errors import InputError
from lexprism.tables.transcripts.turns import Transcript, Turn

# Dependent tiers are removed, since pylangacq returns no words if %mor is misaligned.
_DEPENDENT_TIER = re.compile(r"^%.*(?:\n[ \t].*)*+\n?", re.MULTILINE)
_TERMINATOR = re.compile(r"\+[^\w\s]+")


def parse_chat(text: str, source_name: str) -> Transcript:
    """Parse the main tiers, without CHAT's codes, retracings and unintelligible words."""
    # Editors replace the tab after the speaker code with spaces.
    text = re.sub(r"^(\*[^\s:]+:) +", "\\1\t", _DEPENDENT_TIER.sub("", text), flags=re.MULTILINE)
    try:
        utterances = pylangacq.CHAT.from_strs([text], strict=False, parallel=False).utterances()
    except ValueError as error:
        raise InputError(f"{source_name} is not valid CHAT ({str(error)[:200]!r}).") from error
    transcript = Transcript("CHAT")
    for utterance in utterances:
        if utterance.participant:
            words = " ".join(_normalize_word(token.word) for token in utterance.tokens or ())
            words = re.sub(r" ([.?!,])", r"\1", words) if re.search(r"\w", words) else ""
            marks = utterance.time_marks
            time = _format_milliseconds(marks[0]) if marks else None
            transcript.turns.append(Turn(utterance.participant, time, words))
    if not transcript.turns:
        raise InputError(f"{source_name} has no CHAT utterances, such as '*CHI:\\tmore juice .'")
    return transcript


def _normalize_word(word: str) -> str:
    """Convert special terminators, compounds (ice+cream) and lengthening (no::)."""
    if _TERMINATOR.fullmatch(word):
        return "?" if word.endswith("?") else "."
    return re.sub(r"[+_]", " ", re.sub(r"[:^]", "", word))


def _format_milliseconds(milliseconds: int) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:03}"
