"""An encoder that caches its embeddings in the work directory."""

import hashlib
from pathlib import Path

import numpy as np
import safetensors.numpy

from lexprism.encoders import Encoder
from lexprism.storage import write_arrays, write_atomically

WINDOWS_PER_FILE = 1000


class CachingEncoder(Encoder):
    """Wraps `encoder`. Corpora, reference corpora and terms all use the cache."""

    def __init__(self, encoder: Encoder, cache_directory: Path):
        self.encoder, self.cache_directory = encoder, cache_directory / encoder.identity
        self.files, self.identity = encoder.files, encoder.identity
        self.dimension, self.tokenizer = encoder.dimension, encoder.tokenizer
        self.vectors = {}
        for path in sorted(self.cache_directory.glob("[!.]*.safetensors")):
            saved = safetensors.numpy.load_file(path)
            self.vectors.update(zip(map(bytes, saved["keys"]), saved["vectors"], strict=True))

    def embed_windows(self, windows):
        keys = [hashlib.blake2b(w.ids.tobytes(), digest_size=16).digest() for w in windows]
        uncached = {k: w for k, w in zip(keys, windows, strict=True) if k not in self.vectors}
        order = sorted(uncached, key=lambda key: len(uncached[key].ids))
        for start in range(0, len(order), WINDOWS_PER_FILE):
            batch = order[start : start + WINDOWS_PER_FILE]
            vectors = self.encoder.embed_windows([uncached[key] for key in batch])
            self.vectors.update(zip(batch, vectors, strict=True))
            packed_keys = np.frombuffer(b"".join(batch), np.uint8).reshape(len(batch), -1)
            with write_atomically(self.cache_directory / f"{batch[0].hex()}.safetensors") as path:
                write_arrays(path, {"keys": packed_keys, "vectors": vectors})
        return np.array([self.vectors[key] for key in keys], np.float32).reshape(-1, self.dimension)

    def embed_window_tokens(self, windows):
        return self.encoder.embed_window_tokens(windows)
