"""Digests that tie checkpoints and stored embeddings to their texts."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl

from lexprism.corpus import Corpus, CorpusBatch
from lexprism.progress import track_progress


class TextDigest:
    """A digest of a sequence of texts that does not depend on their division into batches."""

    def __init__(self) -> None:
        self._lengths, self._content = hashlib.sha256(), hashlib.sha256()

    def update(self, texts: pl.Series) -> None:
        """Append `texts` to the sequence."""
        self._lengths.update(texts.str.len_bytes().fill_null(0).to_numpy().astype("<u4").tobytes())
        self._content.update(texts.str.join("").cast(pl.Binary).item())

    def hexdigest(self) -> str:
        """Return the digest of the texts so far."""
        return hashlib.sha256(self._lengths.digest() + self._content.digest()).hexdigest()[:24]


def compute_batch_key(batch: CorpusBatch) -> str:
    """Return a key from the batch's position and texts, equal in every run and on every worker."""
    digest = TextDigest()
    digest.update(batch.raw_texts)
    return f"{batch.key}-{digest.hexdigest()}"


@dataclass(frozen=True)
class CorpusStats:
    """The size of a corpus and the digest of its texts."""

    row_count: int
    batch_count: int
    digest: str


def compute_corpus_stats(
    corpus: Corpus,
    batch_size: int,
    check_rows: Callable[[pl.DataFrame, int], None] | None = None,
    *,
    detect_language: bool = False,
) -> CorpusStats:
    """Read the corpus once, so that an invalid row is rejected before scoring starts.

    `check_rows` receives each batch's rows and the number of rows before them. With
    `detect_language`, the same pass finds the corpus's non-English rows.
    """
    row_count, batch_count, digest = 0, 0, TextDigest()

    def iter_checked_batches() -> Iterator[CorpusBatch]:
        nonlocal row_count, batch_count
        for batch in corpus.iter_batches(batch_size):
            if check_rows:
                check_rows(batch.rows, row_count)
            digest.update(batch.raw_texts)
            row_count, batch_count = row_count + len(batch), batch_count + 1
            yield batch

    if detect_language:
        corpus.find_non_english_rows(iter_checked_batches())
    else:
        with track_progress("Checking the input") as advance:
            for batch in iter_checked_batches():
                advance(len(batch))
    return CorpusStats(row_count, batch_count, digest.hexdigest())
