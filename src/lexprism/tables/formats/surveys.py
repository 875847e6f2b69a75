"""The label rows that survey tools write below the header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from lexprism.tables.cleaning import clean_text
from lexprism.tables.columns import normalize_column_name

Row = Sequence[str]

_QUALTRICS_FIELDS = frozenset(
    {"startdate", "enddate", "recordeddate", "duration(inseconds)", "responseid"}
)
_QUESTION_ID = re.compile(r"Q(ID)?\d[\w.#]*")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_SURVEYMONKEY_PLACEHOLDERS = ("Response", "Open-Ended Response")


@dataclass(frozen=True)
class SurveyLabels:
    """The column names and question wording of a survey export."""

    tool: str
    names: Row
    descriptions: Row
    row_count: int
    """The number of label rows below the header."""


def find_survey_labels(header: Row, body: Sequence[Row]) -> SurveyLabels | None:
    """Recognise a Qualtrics or SurveyMonkey export from its header and the rows below it."""
    if not body or not any(body[0]):
        return None
    labels = [label.strip() for label in body[0]]
    descriptions = [" ".join(clean_text(label).split()) for label in labels]
    for index, row in enumerate(body[:2]):
        if any(re.match(r"""\{["']ImportId["']:""", cell) for cell in row):
            return SurveyLabels("Qualtrics", header, descriptions if index else [], index + 1)
    if is_surveymonkey_subheader(header, labels, body[1:]):
        return _merge_surveymonkey_header(header, labels)
    if _is_qualtrics_label_row(header, labels, body[1:]):
        return SurveyLabels("Qualtrics", header, descriptions, 1)
    return None


def _is_qualtrics_label_row(header: Row, labels: Row, body: Sequence[Row]) -> bool:
    keys = zip(map(normalize_column_name, header), map(normalize_column_name, labels), strict=False)
    if ("v1", "responseid") in keys:  # the legacy format
        return True
    if any(map(_NUMBER.fullmatch, labels)):
        return False
    has_question_ids = any(map(_QUESTION_ID.fullmatch, header))
    for index, (name, label) in enumerate(zip(header, labels, strict=False)):
        key = normalize_column_name(name)
        if key in _QUALTRICS_FIELDS and key == normalize_column_name(label):
            return True
        # Labels are translated, and users delete columns. Words above numbers or ids remain.
        cells = [row[index] for row in body if index < len(row) and row[index]]
        is_numeric = cells and all(_NUMBER.fullmatch(c) or c.startswith("R_") for c in cells)
        is_phrase = (
            has_question_ids and all(labels) and (" " in label and label.endswith(("?", ".", ":")))
        )
        is_word = key in _QUALTRICS_FIELDS and len(label) > 4 and not re.search(r"\d|^R_", label)
        if is_numeric and (is_word or is_phrase):
            return True
    questions = [b for a, b in zip(header, labels, strict=False) if _QUESTION_ID.fullmatch(a)]
    return len(questions) > 1 and all(label.endswith("?") for label in questions)


def is_surveymonkey_subheader(header: Row, labels: Row, body: Sequence[Row]) -> bool:
    """Whether `labels` is the second header row of a SurveyMonkey export."""
    if "Open-Ended Response" in labels and sum(map(bool, header)) > 1:
        return True
    # In other languages: the id column is blank in this row only.
    keys = set(map(normalize_column_name, header[:2]))
    has_ids = bool(keys & {"respondentid", "collectorid"}) or "Response" in labels
    return (
        has_ids
        and not any(labels[:1])
        and all(row[0] for row in body if any(row))
        and sum(map(bool, header)) > 1
    )


def _merge_surveymonkey_header(header: Row, labels: Row) -> SurveyLabels:
    """A question with several columns is named in the first; the second row has its options."""
    cells = list(zip_longest(map(str.strip, header), labels, fillvalue=""))
    names, question = [], ""
    for index, (name, label) in enumerate(cells):
        question = name or question
        is_continued = any(not n and option for n, option in cells[index + 1 : index + 2])
        is_option = label and label not in _SURVEYMONKEY_PLACEHOLDERS and (is_continued or not name)
        names.append(f"{question} - {label}" if is_option else name)
    descriptions = [name if label else "" for name, (_, label) in zip(names, cells, strict=True)]
    return SurveyLabels("SurveyMonkey", names, descriptions, 1)
