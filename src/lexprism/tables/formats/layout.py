"""Deciding what a row of a text file or document is, and splitting it into rows."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from lexprism.tables.formats.batching import Record
from lexprism.tables.formats.nexis import is_nexis, parse_nexis
from lexprism.tables.inputs import TRANSCRIPT_SUFFIXES
from lexprism.tables.report import ReadLog
from lexprism.tables.transcripts.speakers import classify_lines, parse_labelled_turns
from lexprism.tables.transcripts.turns import Transcript
from lexprism.tables.transcripts.whatsapp import is_whatsapp, parse_whatsapp

TextLayout = Literal["lines", "paragraphs", "document", "turns", "articles"]

_SAMPLE_LINES = 400
_SAMPLE_CHARACTERS = 200_000
_SRT_START = re.compile(r"\s*+\d+\s*\n\d+:\d\d:\d\d[,.]\d+ --> ")
_SENTENCE_END = re.compile(r"""[.!?…]["'”’)]*$""")


@dataclass(frozen=True)
class DocumentText:
    """The extracted text of one file."""

    text: str
    suffix: str

    def detect_structure(self) -> Literal["turns", "articles", "ambiguous", "none"]:
        """Detect turns or articles. "ambiguous" means that some lines look like turns."""
        if self._get_transcript_suffix():
            return "turns"
        if is_nexis(self.text):
            return "articles"
        lines = self.text[:_SAMPLE_CHARACTERS].split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
        if len(lines) == 1 and not lines[0][:2].strip("[\u200e").isdigit():
            return "none"
        kind = "transcript" if is_whatsapp(lines) else classify_lines(lines)
        return "turns" if kind == "transcript" else "none" if kind == "other" else kind

    def split_rows(self, layout: TextLayout, log: ReadLog) -> list[Record]:
        """Return the rows without the file's name. The last cell of each is its text."""
        if layout == "articles":
            log.format = "Nexis export"
            return [(number, *row) for number, row in enumerate(parse_nexis(self.text), 1)]
        if layout == "turns":
            turns = enumerate(self._parse_transcript(log).turns, 1)
            return [(number, turn.speaker, turn.time, turn.text or None) for number, turn in turns]
        text = self.text
        if self._get_transcript_suffix():  # cue numbers and timestamps are never text
            text = "\n".join(turn.text for turn in self._parse_transcript(log).turns)
        if layout == "document":
            return [(text.strip() or None,)]
        # In a word processor's file, each line is a paragraph.
        is_wrapped = layout == "paragraphs" and self.suffix in ("", ".txt", ".md", ".pdf")
        segments = re.split(r"\n[^\S\n]*+\n" if is_wrapped else r"\n", text)
        return list(enumerate(filter(None, (" ".join(s.split()) for s in segments)), 1))

    def _get_transcript_suffix(self) -> str | None:
        if self.suffix in TRANSCRIPT_SUFFIXES:
            return self.suffix
        if self.text.startswith("WEBVTT") or _SRT_START.match(self.text):
            return ".vtt"
        return ".cha" if self.text.startswith(("@UTF8\n", "@Begin\n")) else None

    def _parse_transcript(self, log: ReadLog) -> Transcript:
        if (suffix := self._get_transcript_suffix()) == ".cha":
            from lexprism.tables.transcripts.chat import parse_chat

            transcript = parse_chat(self.text, log.name)
        elif suffix:
            from lexprism.tables.transcripts.captions import parse_captions

            transcript = parse_captions(self.text, log.name)
        else:
            lines = self.text.split("\n")
            is_chat_export = is_whatsapp(lines[:_SAMPLE_LINES])
            transcript = parse_whatsapp(lines) if is_chat_export else parse_labelled_turns(lines)
        log.format = transcript.format
        for reason, line_numbers in transcript.skipped.items():
            log.record_skipped(reason, line_numbers)
        for reason, count in transcript.skipped_counts.items():
            log.record_skipped(reason, [], count)
        return transcript


def is_hard_wrapped(lines: list[str]) -> bool:
    """Whether lines end where the next word would not fit, rather than where a text ends."""
    lines = [line.rstrip() for line in lines[:_SAMPLE_LINES]]
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    if len(pairs) < 2 or not re.search(r"[.!?]", "".join(lines)):
        return False
    width = sorted(len(line) for line, _ in pairs)[len(pairs) * 9 // 10]
    full = [(a, b) for a, b in pairs if 0.85 * width < len(a) + 1 + len(b.split()[0])]
    continued = [a for a, b in full if not _SENTENCE_END.search(a) and b.lstrip()[0].islower()]
    has_sentences = any(map(_SENTENCE_END.search, lines))
    is_full = 30 <= width <= 135 and len(full) >= 0.7 * len(pairs)
    return is_full and has_sentences and len(continued) >= 0.4 * len(pairs)
