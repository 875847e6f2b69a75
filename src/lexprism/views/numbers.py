"""Formatting numbers and user-supplied strings for display."""

import math
import re
from numbers import Integral
from typing import SupportsFloat

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def format_number(value: SupportsFloat | None, digits: int = 2, signed: bool = False) -> str:
    """Format a number with a typographic minus sign, or a dash if it is missing.

    >>> [format_number(value) for value in (-1.256, -0.001, 12000, None)]
    ['−1.26', '0.00', '12,000', '–']
    """
    if value is None or math.isnan(value):
        return "–"
    sign = "+" if signed else ""
    text = f"{value:{sign},}" if isinstance(value, Integral) else f"{value:{sign}z,.{digits}f}"
    return text.replace("-", "−")


def format_coefficient(value: float | None, digits: int = 2) -> str:
    """Format a statistic that cannot exceed 1 without its leading zero, as APA style requires.

    >>> format_coefficient(-0.256)
    '−.26'
    """
    return re.sub(r"^(−?)0\.", r"\1.", format_number(value, digits))


def format_p_value(value: float | None) -> str:
    """Format a p-value in APA style.

    >>> format_p_value(0.0312), format_p_value(1e-9), format_p_value(1.0)
    ('.031', '< .001', '> .999')
    """
    if value is not None and not 0.001 <= value <= 0.999:
        return "< .001" if value < 0.001 else "> .999"
    return format_coefficient(value, 3)


def format_percentage(share: float | None) -> str:
    """Format a share as a percentage with one decimal.

    >>> format_percentage(0.125)
    '12.5%'
    """
    return "–" if share is None else f"{share:.1%}"


def replace_control_characters(text: str) -> str:
    """Replace with spaces the characters that XML forbids or that a terminal interprets."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def sanitize_text(text: str) -> str:
    """Return `text` as one line without control characters."""
    return re.sub(r"[\t\n\r]", " ", replace_control_characters(text))
