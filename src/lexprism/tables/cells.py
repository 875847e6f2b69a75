"""Formatting typed cell values as strings."""

from datetime import timedelta


def format_cell(cell: object) -> str:
    """Format a value without loss.

    >>> [format_cell(cell) for cell in (3.0, 1e-10, None, timedelta(hours=30))]
    ['3', '1e-10', '', '30:00:00']
    """
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).lower()
        case float() if cell.is_integer() and abs(cell) < 1e21:
            return str(int(cell))
        case timedelta():
            minutes, remainder = divmod(abs(cell), timedelta(minutes=1))
            seconds = f"{remainder.total_seconds():09.6f}".rstrip("0").rstrip(".")
            return f"{'-' * (cell < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds}"
    return str(cell)
