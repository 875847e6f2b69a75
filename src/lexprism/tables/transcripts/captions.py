"""WebVTT and SRT captions."""

import html
import io
import re
from collections import Counter

import webvtt

from lexprism.errors import InputError
from lexprism.tables.transcripts.speakers import is_speaker_name
from lexprism.tables.transcripts.turns import (
    Transcript,
    Turn,
    merge_captions,
    remove_annotations,
    unify_speakers,
)

_TIMING = re.compile(r"^[ \t]*\d[\d:.,]*+[ \t]*-->", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_MARKUP = re.compile(r"</?[A-Za-z\d][^<>]*+>|\{\\[^{}]*+\}|[♪♫]")
_LABEL = re.compile(r"(?:(?:-|>>)\s*)?([^:：\n]{1,80}?)[:：](?:\s+|$)")
_DIALOGUE_MARK = re.compile(r"^(?:-|>>)\s*")


def parse_captions(text: str, source_name: str) -> Transcript:
    """Parse captions. The speaker is a cue's voice tag (Teams) or its `Name:` prefix (Zoom)."""
    text = text.strip()
    is_webvtt = text.startswith("WEBVTT")
    try:
        cues = webvtt.from_buffer(io.StringIO(text), format="vtt" if is_webvtt else "srt").captions
    except (webvtt.WebVTTError, ValueError) as error:
        raise InputError(f"{source_name} is not valid WebVTT or SRT ({error}).") from error
    segments = [
        (cue.start, voice, line.strip())
        for cue in cues
        for voice, content in _split_voices(cue.raw_text)
        for line in html.unescape(_MARKUP.sub("", content)).split("\n")
    ]
    labels = Counter(match[1] for _, _, line in segments if (match := _LABEL.match(line)))
    # Zoom labels every cue, with any display name. Elsewhere a colon can be punctuation.
    is_labelled = labels.total() >= 0.8 * len(cues)
    captions: list[Turn] = []
    for time, speaker, line in segments:
        is_same_cue = bool(captions) and captions[-1].time == time
        match = None if speaker else _LABEL.match(line)
        if match and ((is_labelled and not is_same_cue) or _is_label(match[1], labels)):
            speaker, line = match[1].strip(), line[match.end() :]
        line = _DIALOGUE_MARK.sub("", line)
        if is_same_cue and speaker in (None, captions[-1].speaker):
            captions[-1] = captions[-1]._replace(text=f"{captions[-1].text} {line}")
        else:
            captions.append(Turn(speaker, time, line))
    captions = [caption._replace(text=remove_annotations(caption.text)) for caption in captions]
    transcript = Transcript(
        "WebVTT" if is_webvtt else "SRT", merge_captions(unify_speakers(captions))
    )
    if (unparsed_count := len(_TIMING.findall(text)) - len(cues)) > 0:
        transcript.skipped_counts["cues that are empty or malformed"] = unparsed_count
    return transcript


def _is_label(label: str, counts: Counter[str]) -> bool:
    return is_speaker_name(label) and (counts[label] > 1 or label.isupper())


def _split_voices(cue_text: str) -> list[tuple[str | None, str]]:
    unvoiced, *rest = _VOICE.split(cue_text)
    voices = [html.unescape(name).strip() or None for name in rest[::2]]
    return [(None, unvoiced)] * bool(unvoiced.strip()) + list(zip(voices, rest[1::2], strict=True))
