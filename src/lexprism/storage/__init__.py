"""Atomic writes, versioned directories with checksums, and the cache."""

from lexprism.storage.arrays import Arrays, write_arrays
from lexprism.storage.atomic import write_atomically
from lexprism.storage.cache import get_cache_directory, load_cached, load_cached_arrays
from lexprism.storage.digests import compute_file_checksum, compute_fingerprint, hash_arrays
from lexprism.storage.directories import check_replaceable, load_directory, save_directory

__all__ = [
    "Arrays",
    "check_replaceable",
    "compute_file_checksum",
    "compute_fingerprint",
    "get_cache_directory",
    "hash_arrays",
    "load_cached",
    "load_cached_arrays",
    "load_directory",
    "save_directory",
    "write_arrays",
    "write_atomically",
]
