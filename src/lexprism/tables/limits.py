"""Input limits. docs/files.md lists them."""

from lexprism.errors import InputError

MAX_CHARACTERS = 20_000_000
MAX_COLUMNS = 20_000
MAX_JSON_FIELDS = 2_000  # records are sparse, so rows × fields can far exceed the file size
MAX_NESTING_DEPTH = 200
MAX_SHEET_CELLS = 50_000_000
MAX_ARCHIVE_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_COMPRESSION_RATIO = 200  # spreadsheets reach about 30, and deflate at most 1,032
_MIN_BYTES_FOR_RATIO = 20_000_000


def build_length_error(location: str) -> InputError:
    """Build the error for a text at `location` that exceeds `MAX_CHARACTERS`."""
    return InputError(
        f"{location} has a text of more than {MAX_CHARACTERS:,} characters, which is the limit. "
        "Split it into several texts."
    )


def check_column_count(column_count: int, source_name: str) -> None:
    """Raise `InputError` if `column_count` exceeds `MAX_COLUMNS`."""
    if column_count > MAX_COLUMNS:
        raise InputError(
            f"{source_name} has {column_count:,} columns; the limit is {MAX_COLUMNS:,}. "
            "Remove the unused columns."
        )


def check_unpacked_size(unpacked_bytes: int, packed_bytes: int, source_name: str) -> None:
    """Raise `InputError` if compressed data is too large to unpack into memory."""
    limit = min(MAX_UNPACKED_BYTES, max(_MIN_BYTES_FOR_RATIO, MAX_COMPRESSION_RATIO * packed_bytes))
    if unpacked_bytes > limit:
        raise InputError(
            f"{source_name} unpacks to more than {limit:,} bytes. The limit is "
            f"{MAX_COMPRESSION_RATIO} times the compressed size, and at most "
            f"{MAX_UNPACKED_BYTES:,} bytes. Unpack or split it, or save the data as CSV."
        )
