"""A disk cache of embeddings, written in shards so that an interrupted run can resume."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from lexprism import progress, storage
from lexprism.errors import emit_warning

SHARD_SIZE = 4096


def hash_items(items: Iterable[object]) -> NDArray[np.uint64]:
    """Return a stable 64-bit hash of each string, or tuple of strings and integers."""
    digests = (hashlib.blake2b(ascii(item).encode(), digest_size=8).digest() for item in items)
    return np.frombuffer(b"".join(digests), "<u8")


def embed_with_cache[Item](
    description: str,
    items: Sequence[Item],
    embed: Callable[[list[Item]], NDArray[np.float32]],
    width: int,
    directory: Path | None,
) -> NDArray[np.float16]:
    """Return a vector for each of the unique `items`, and add new vectors to `directory`."""
    keys = hash_items(items)
    pending = dict(zip(keys.tolist(), range(len(items)), strict=True))
    vectors = np.empty((len(items), width), np.float16)
    for path in sorted(directory.glob("[!.]*.safetensors")) if directory else ():
        try:
            shard = safetensors.numpy.load_file(path)
        except safetensors.SafetensorError:
            emit_warning(f"{path} is corrupt. Its embeddings are being recomputed.")
            path.unlink()
            continue
        rows = np.array([pending.pop(key, -1) for key in shard["keys"].tolist()])
        vectors[rows[rows >= 0]] = shard["vectors"][rows >= 0]
    missing_rows = list(pending.values())
    with progress.track_progress(description, len(missing_rows)) as advance:
        for start in range(0, len(missing_rows), SHARD_SIZE):
            batch = missing_rows[start : start + SHARD_SIZE]
            vectors[batch] = embed([items[row] for row in batch])
            if directory:
                name = storage.compute_fingerprint(keys[batch].tolist())
                with storage.write_atomically(directory / f"{name}.safetensors") as path:
                    storage.write_arrays(path, {"keys": keys[batch], "vectors": vectors[batch]})
            advance(len(batch))
    return vectors
