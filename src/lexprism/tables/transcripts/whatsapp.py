"""WhatsApp's chat exports from Android and iPhone, in any date format."""

import re

from lexprism.tables.transcripts.turns import Transcript, Turn

_DATE = r"\d{1,4}\u200f?[./-] ?\d{1,2}\u200f?[./-] ?\d{1,4}"
# Up to 12 characters around the clock cover ", ", " à ", " klo ", "下午" and " p. m.".
_TIMESTAMP = rf"(?:{_DATE}[^\d\[\]]{{1,12}}\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?[^\d\[\]–-]{{0,16}}?)"
_TIME_FIRST = rf"\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?[^\d\[\]]{{1,12}}{_DATE}"
_PREFIX = re.compile(
    rf"[\u200e\u200f\ufeff]*+(?:\[({_TIMESTAMP}|{_TIME_FIRST})\] "
    rf"|({_TIMESTAMP}|{_TIME_FIRST}) [-–] )"
)
# A system line can quote a group's name, which can contain a colon.
_SENDER = re.compile(r'([^:"“„«]{1,60}?(?:["“][^:"“”]{1,30}["”][^:"“]{0,30}?)?)\s?:(?: |$)')
_DIRECTION_MARKS = re.compile(r"[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_PLACEHOLDER = re.compile(
    r"<[^\W\d][^<>]{3,60}>|null|\S+\.\w{3,4} \([^()]{3,30}\)|\w+: https://maps\.google\S+"
    r"|(this message was deleted|you deleted this message|missed (group )?(voice|video) call"
    r"|waiting for this message|live location shared|(image|video|audio|sticker|gif) omitted"
    r"|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht"
    r"|se eliminó este mensaje|eliminaste este mensaje|ce message a été supprimé"
    r"|vous avez supprimé ce message|mensagem apagada|questo messaggio è stato eliminato"
    r"|dit bericht is verwijderd)\.?",
    re.IGNORECASE,
)
_EDIT_MARKER = re.compile(r" ?<[^\W\d][^<>]{8,60}(edited|bearbeitet|mensaje|modifié|editada)\.?>$")


def is_whatsapp(lines: list[str]) -> bool:
    """Whether the lines start with a timestamp, and most timestamps have a sender."""
    lines = [line for line in lines if line.strip()]
    remainders = [line[match.end() :] for line in lines if (match := _PREFIX.match(line))]
    message_count = sum(bool(_SENDER.match(remainder)) for remainder in remainders)
    return any(map(_PREFIX.match, lines[:3])) and 4 * message_count >= len(remainders)


def parse_whatsapp(lines: list[str]) -> Transcript:
    """Parse one turn for each message, without system lines and placeholders for media."""
    transcript = Transcript("WhatsApp chat")
    messages: list[tuple[int, str, list[str]]] = []
    for line_number, line in enumerate(lines, 1):
        if match := _PREFIX.match(line):
            messages.append((line_number, match[1] or match[2], [line[match.end() :]]))
        elif messages:
            messages[-1][2].append(line)
        elif line.strip():
            transcript.skipped["before the first turn"].append(line_number)
    for line_number, time, (first_line, *other_lines) in messages:
        sender = _SENDER.match(first_line)
        # iPhone puts a left-to-right mark before all that the app wrote, in every language.
        first_line = first_line[sender.end() :].partition("\u200e")[0].strip() if sender else ""
        if _PLACEHOLDER.fullmatch(first_line):
            first_line = ""  # an attachment's caption is on the following lines
        other_lines = [line.partition("\u200e")[0] for line in other_lines]
        text = _EDIT_MARKER.sub("", "\n".join([first_line, *other_lines]).strip())
        if sender and text:
            speaker = _DIRECTION_MARKS.sub("", sender[1]).strip("~ \u202f\xa0")
            time = " ".join(_DIRECTION_MARKS.sub("", time).split())
            transcript.turns.append(Turn(speaker, time, text))
        else:
            transcript.skipped["system lines and attachments"].append(line_number)
    return transcript
