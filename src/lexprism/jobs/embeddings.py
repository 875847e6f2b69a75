"""A corpus's embeddings in a Parquet file, tied to their encoder and texts."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexprism.encoders import Embeddings
from lexprism.errors import StorageError
from lexprism.jobs.results import convert_to_embeddings, convert_to_frame
from lexprism.storage import compute_fingerprint
from lexprism.tables.parquet_writing import write_parquet

FORMAT_VERSION = 2  # version 1 has no checksum

_METADATA_KEY = "lexprism.embeddings"
_ADVICE = "Pass another file name to --embeddings."
_CHECKSUM_BATCH_SIZE = 4096


@dataclass(frozen=True)
class EmbeddingsFile:
    """A row for each scored row: `embedding`, and the `tokens` and `windows` of its text."""

    path: Path
    embedding_identity: str
    text_digest: str

    def validate(self) -> None:
        """Reject a file that is damaged, or that belongs to other texts or another encoder."""
        with self._convert_errors():
            with self.path.open("rb") as stream:
                metadata = json.loads(pl.read_parquet_metadata(stream)[_METADATA_KEY])
            if metadata["format"] > FORMAT_VERSION:
                raise StorageError(
                    f"{self.path} was saved by a newer lexprism. Upgrade to open it."
                )
            if metadata["texts"] != self.text_digest:
                raise StorageError(
                    f"{self.path} holds the embeddings of other texts, or of the same texts in "
                    f"another order or with another --by or filter. {_ADVICE}"
                )
            if metadata["encoder"] != self.embedding_identity:
                raise StorageError(
                    f"{self.path} was made with another model, precision or method. {_ADVICE}"
                )
            if metadata["format"] > 1:
                row_count = self._scan().select(pl.len()).collect().item()
                starts = range(0, row_count, _CHECKSUM_BATCH_SIZE)
                batches = (self.read(start, _CHECKSUM_BATCH_SIZE) for start in starts)
                if _compute_checksum(batches) != metadata["checksum"]:
                    raise StorageError(f"{self.path} is damaged: checksum mismatch. {_ADVICE}")

    def read(self, start: int, row_count: int) -> Embeddings:
        """Return the embeddings of `row_count` rows from index `start`."""
        with self._convert_errors():
            return convert_to_embeddings(self._scan().slice(start, row_count).collect())

    def write(self, iter_batches: Callable[[], Iterable[Embeddings]], temporary_path: Path) -> None:
        """Write one or more batches to `temporary_path`. They are read twice."""
        metadata = {
            "format": FORMAT_VERSION,
            "encoder": self.embedding_identity,
            "texts": self.text_digest,
            "checksum": _compute_checksum(iter_batches()),
        }
        with temporary_path.open("wb") as stream:
            frames = map(convert_to_frame, iter_batches())
            write_parquet(frames, stream, metadata={_METADATA_KEY: json.dumps(metadata)})

    def _scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.path.absolute(), glob=False, hive_partitioning=False)

    @contextmanager
    def _convert_errors(self) -> Iterator[None]:
        try:
            yield
        except (
            pl.exceptions.PolarsError,
            pl.exceptions.PanicException,
            OSError,
            KeyError,
            ValueError,
        ) as error:
            raise StorageError(
                f"{self.path} is damaged, or is not a file of lexprism's embeddings. {_ADVICE}"
            ) from error


def _compute_checksum(batches: Iterable[Embeddings]) -> str:
    """One digest for each array makes the result independent of the batch size."""
    digests = [hashlib.sha256() for _ in range(3)]
    for embeddings in batches:
        for digest, array in zip(digests, vars(embeddings).values(), strict=True):
            digest.update(array.tobytes())
    return compute_fingerprint(*(digest.hexdigest() for digest in digests))
