"""The bytes of one input: a file, an archive member or memory, optionally gzipped."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, cast

from lexprism.errors import InputError
from lexprism.tables.decoding import build_decode_error, detect_encoding
from lexprism.tables.limits import MAX_CHARACTERS, build_length_error, check_unpacked_size
from lexprism.tables.options import ReadOptions

_BLOCK_SIZE = 1 << 17  # less than the 200,000 bytes that chardet examines
_MAX_LINE_LENGTH = 7 * MAX_CHARACTERS  # a JSON escape takes six characters
_GZIP_SIGNATURE = b"\x1f\x8b"


@dataclass(frozen=True)
class MemoryFile:
    """A file that is not on disk, such as an upload.

    Args:
        name: The file name, whose extension determines the format.
        data: The content.

    >>> from lexprism.tables import read_table
    >>> read_table(MemoryFile("notes.csv", b"id;text\\n007;Hello")).rows()
    [('007', 'Hello')]
    """

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class MemoryDirectory:
    """A directory that is not on disk. It is read as the same directory on disk would be.

    Args:
        name: The directory name.
        files: Its files, each named by its relative path with `/` as the separator.

    >>> from lexprism.tables import read_table
    >>> read_table(MemoryDirectory("notes", (MemoryFile("a.txt", b"Hello"),)))["text"].to_list()
    ['Hello']
    """

    name: str
    files: tuple[MemoryFile, ...]


@dataclass(frozen=True)
class Source:
    """Bytes that can be read any number of times, with the options for reading them."""

    name: str
    content: Path | bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)

    @cached_property
    def suffix(self) -> str:
        """The extension in lower case, without any `.gz`."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the decompressed bytes as a stream."""
        content = self.content
        try:
            with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as raw:
                is_gzipped = raw.read(2) == _GZIP_SIGNATURE
                raw.seek(0)
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if is_gzipped else raw
        except (OSError, EOFError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read {self.name}: {reason}.") from error

    def read(self, size: int = -1) -> bytes:
        """Read the first `size` bytes, or all of them."""
        with self.open() as stream:
            if size < 0 and isinstance(stream, gzip.GzipFile):
                content = self.content
                packed_bytes = (
                    len(content) if isinstance(content, bytes) else content.stat().st_size
                )
                while stream.read(_BLOCK_SIZE):
                    check_unpacked_size(stream.tell(), packed_bytes, self.name)
                stream.seek(0)
            return stream.read(size)

    def detect_encoding(self) -> str:
        """Detect the encoding from a sample that starts at the first non-ASCII block."""
        with self.open() as stream:
            blocks = iter(partial(stream.read, _BLOCK_SIZE), b"")
            sample = next((block for block in blocks if not block.isascii()), b"")
            sample = sample + stream.read(_BLOCK_SIZE) if sample else self.read(_BLOCK_SIZE)
        return detect_encoding(sample, self.options.encoding, source=self.name)

    @contextmanager
    def open_lines(self, encoding: str) -> Iterator[Iterator[str]]:
        """Iterate over the lines, with their terminators, in bounded memory."""
        try:
            with self.open() as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
                yield chain.from_iterable(self._iter_line_blocks(text))
        except UnicodeError as error:
            raise build_decode_error(self.name, error) from error

    def _iter_line_blocks(self, text: IO[str]) -> Iterator[list[str]]:
        block = text.read(_BLOCK_SIZE).lstrip("\ufeff")
        while block:
            line_end = text.readline(_MAX_LINE_LENGTH)
            if len(line_end) == _MAX_LINE_LENGTH:
                raise build_length_error(self.name)
            lines = io.StringIO(block, newline="").readlines()
            if lines[-1].endswith("\n") or (lines[-1].endswith("\r") and line_end != "\n"):
                lines += [line_end] if line_end else []
            else:
                lines[-1] += line_end
            yield lines
            block = text.read(_BLOCK_SIZE)
