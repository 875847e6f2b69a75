"""Zip containers (archives, Office and OpenDocument files), opened within the limits."""

import io
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile, ZipInfo

from lexprism.errors import InputError, LexprismError
from lexprism.tables.limits import MAX_ARCHIVE_MEMBERS, check_unpacked_size

# zipfile raises RuntimeError for encryption, and KeyError for an absent member.
_ARCHIVE_ERRORS = (
    *(BadZipFile, zlib.error, lzma.LZMAError, expat.ExpatError),
    *(RuntimeError, LookupError, ValueError, EOFError, OSError, OverflowError),
)


@contextmanager
def open_archive(data: bytes | IO[bytes], source_name: str, kind: str) -> Iterator[ZipFile]:
    """Open a zip container, and convert errors in reading it to `InputError`."""
    try:
        with ZipFile(io.BytesIO(data) if isinstance(data, bytes) else data) as archive:
            if len(archive.filelist) > MAX_ARCHIVE_MEMBERS:
                raise InputError(
                    f"{source_name} has {len(archive.filelist):,} members; the limit is "
                    f"{MAX_ARCHIVE_MEMBERS:,}. Unpack it and pass the directory."
                )
            yield archive
    except LexprismError:
        raise
    except _ARCHIVE_ERRORS as error:
        raise build_damaged_error(source_name, kind, error) from error


def build_damaged_error(source_name: str, kind: str, error: BaseException) -> InputError:
    """Build the error for a file that its parser rejects."""
    reason = (str(error) or type(error).__name__).splitlines()[0][:200]
    return InputError(f"{source_name} is damaged, has a password, or is not {kind} ({reason}).")


def check_member_sizes(members: Iterable[ZipInfo], source_name: str) -> None:
    """Check the declared sizes. `zipfile` never returns more than a member declares."""
    members = list(members)
    unpacked_bytes = sum(member.file_size for member in members)
    check_unpacked_size(unpacked_bytes, sum(m.compress_size for m in members), source_name)


def parse_xml(
    stream: IO[bytes],
    on_start: Callable[[str, dict[str, str]], object],
    on_end: Callable[[str], object] | None = None,
    on_text: Callable[[str], object] | None = None,
) -> None:
    """Stream XML through callbacks, in constant memory. Names keep their prefixes."""

    def reject_entity(*_: object) -> None:
        raise ValueError("XML entity declarations are not allowed")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = reject_entity
    parser.StartElementHandler = on_start
    parser.EndElementHandler = on_end
    parser.CharacterDataHandler = on_text
    while block := stream.read(1 << 20):
        parser.Parse(block)
    parser.Parse(b"", True)
