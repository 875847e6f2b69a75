"""The serialized form of a batch's scores, in checkpoints and between Ray workers."""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from lexprism.encoders import Embeddings
from lexprism.scoring.batches import ScoreArrays

_EMBEDDINGS_COLUMN = " embeddings"  # no category name starts with a space


def pack_frame(frame: pl.DataFrame) -> bytes:
    """Return a frame as a CRC-32 followed by an Arrow file.

    >>> unpack_frame(pack_frame(pl.DataFrame({"joy": [1.5]}))).item()
    1.5
    """
    arrow = frame.write_ipc(None, compression="lz4").getvalue()
    return zlib.crc32(arrow).to_bytes(4) + arrow


def unpack_frame(data: bytes) -> pl.DataFrame:
    """Return the frame that `pack_frame` serialized. Damaged bytes raise ValueError."""
    arrow = data[4:]
    if not arrow or zlib.crc32(arrow).to_bytes(4) != data[:4]:
        raise ValueError("checksum mismatch")
    return pl.read_ipc(arrow)


def pack_arrays(arrays: ScoreArrays, categories: Sequence[str]) -> bytes:
    """Serialize a batch's word counts, scores and any embeddings."""
    frame = arrays.to_frame(categories)
    if arrays.embeddings is not None:
        frame = frame.with_columns(
            convert_to_frame(arrays.embeddings).to_struct(_EMBEDDINGS_COLUMN)
        )
    return pack_frame(frame)


def unpack_arrays(data: bytes) -> ScoreArrays:
    """Return what `pack_arrays` serialized. Damaged bytes raise ValueError."""
    word_counts, *columns = unpack_frame(data)
    embeddings = None
    if columns[-1].name == _EMBEDDINGS_COLUMN:
        embeddings = convert_to_embeddings(columns.pop().struct.unnest())
    scores = pl.DataFrame(columns).to_numpy().astype(np.float32, copy=False)
    return ScoreArrays(word_counts.fill_null(0).to_numpy(), scores, embeddings)


def convert_to_frame(embeddings: Embeddings) -> pl.DataFrame:
    """Return embeddings as the columns `embedding`, `tokens` and `windows`."""
    return pl.DataFrame(
        {
            "embedding": embeddings.vectors,
            "tokens": embeddings.tokens,
            "windows": embeddings.windows,
        }
    )


def convert_to_embeddings(frame: pl.DataFrame) -> Embeddings:
    """Invert `convert_to_frame`."""
    return Embeddings(*(frame[name].to_numpy() for name in ("embedding", "tokens", "windows")))
