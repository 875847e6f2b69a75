"""Vectors of isolated words, from an encoder or from a word2vec or GloVe file."""

import gzip
import hashlib
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Protocol

import numpy as np

from lexprism.encoders.protocol import Encoder, Vectors
from lexprism.errors import InputError
from lexprism.progress import track_progress


class WordVectors(Protocol):
    """A vector for each word."""

    identity: str
    dimension: int

    def lookup(self, words: Sequence[str]) -> Vectors:
        """Return vectors (words, d), with zeros for a word that has no vector."""


class EncoderVectors:
    """Embeds each word as a separate text, so that no word is out of vocabulary."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.identity = encoder.identity
        self.dimension = encoder.dimension

    def lookup(self, words: Sequence[str]) -> Vectors:
        """Return vectors (words, d)."""
        return self.encoder.embed(words)


class FileVectors:
    """The vectors of a file. `words` are in the file's order, most frequent first."""

    def __init__(self, words: list[str], vectors: Vectors, identity: str) -> None:
        self.words = words
        self.identity = identity
        self.dimension = vectors.shape[1]
        self._vectors = vectors
        # Lowercase keys are a fallback for words that the file has only with capitals.
        self._rows = {word.lower(): row for row, word in reversed(list(enumerate(words)))}
        self._rows.update((word, row) for row, word in enumerate(words))

    def lookup(self, words: Sequence[str]) -> Vectors:
        """Return vectors (words, d), with zeros for unknown words. Spaces match underscores."""
        keys = (word.replace(" ", "_") for word in words)
        rows = np.array([self._rows.get(key, self._rows.get(key.lower(), -1)) for key in keys], int)
        return np.asarray(self._vectors[rows] * (rows >= 0)[:, None], np.float32)


def load_vectors(path: str | Path) -> FileVectors:
    """Read GloVe or word2vec text, or word2vec's `.bin`; any of them may be gzipped."""
    path = Path(path)
    words: list[str] = []
    data = bytearray()
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rb") as file, track_progress(f"Reading {path.name}"):
            read_entries = _read_binary if ".bin" in path.suffixes else _read_text
            for word, vector in read_entries(file):
                words.append(word.decode(errors="replace"))  # word2vec truncates by bytes
                data += vector
        vectors = np.frombuffer(data, np.float32).reshape(len(words), -1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (ValueError, EOFError) as error:
        raise InputError(
            f"{path} is not a word2vec or GloVe file: entry {len(words) + 1} is not a word and its "
            "numbers. A binary word2vec file's name must end in .bin or .bin.gz."
        ) from error
    digest = hashlib.sha256(data)
    digest.update("\n".join(words).encode())
    return FileVectors(words, vectors, digest.hexdigest()[:24])


def _read_text(file: BufferedIOBase) -> Iterator[tuple[bytes, bytes]]:
    first_line = file.readline().removeprefix(b"\xef\xbb\xbf")
    fields = first_line.split()
    has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
    dimension = int(fields[1]) if has_header else len(fields) - 1
    for line in chain([] if has_header else [first_line], file):
        if line.strip():
            word, *values = line.rsplit(None, dimension)  # some GloVe words contain spaces
            vector = np.array(values, np.float32)
            if len(values) != dimension or not dimension or not np.isfinite(vector).all():
                raise ValueError("invalid vector")
            yield word, vector.tobytes()


def _read_binary(file: BufferedIOBase) -> Iterator[tuple[bytes, bytes]]:
    count, dimension = map(int, file.readline().split())
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        vector = file.read(4 * dimension)
        if len(vector) < 4 * dimension:
            raise EOFError
        yield bytes(word.lstrip(b"\n")), vector
