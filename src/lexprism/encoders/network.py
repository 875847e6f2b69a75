"""Execution of a prepared graph on windows, with one batch per thread."""

import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders.config import ModelConfig
from lexprism.encoders.protocol import Vectors, l2_normalize
from lexprism.encoders.runtime import InferenceSession, open_session
from lexprism.encoders.tokenizer import Window
from lexprism.progress import track_progress
from lexprism.threads import get_thread_count, map_parallel

type Indexes = NDArray[np.int64]

# Enough rows for an efficient matrix product, and few enough for its result to stay in the cache.
_BATCH_TOKENS = 400
# A multithreaded session holds a second copy of the weights, so it is opened only after this
# many consecutive single-window calls, as a service or a loop makes them.
_SINGLE_CALL_THRESHOLD = 4
_MAX_OPERATOR_THREADS = 8

_threaded_sessions: WeakKeyDictionary[Network, InferenceSession] = WeakKeyDictionary()
if hasattr(os, "register_at_fork"):
    # A child process that inherited one would hang on exit, joining threads that it does not have.
    os.register_at_fork(before=_threaded_sessions.clear)


class Network:
    """The graph in `directory`, ready to run. `lean` is passed to `open_session`."""

    def __init__(self, directory: Path, config: ModelConfig, *, lean: bool = False) -> None:
        self._config = config
        self._path = directory / "graph.onnx"
        self._session = open_session(self._path, lean=lean)
        self._single_call_count = 0

    def run_batches[T](
        self, windows: Sequence[Window], postprocess: Callable[[list[Vectors], Indexes], T]
    ) -> Iterator[tuple[Indexes, T]]:
        """Yield each batch's window indexes and `postprocess(outputs, window_lengths)`."""
        all_lengths = np.array([len(window.ids) for window in windows], np.int64)
        session = self._select_session(len(windows))

        def run_batch(rows: Indexes) -> tuple[Indexes, T]:
            lengths = all_lengths[rows]
            ids = np.concatenate([windows[row].ids for row in rows.tolist()])
            inputs = {
                "ids": ids,
                "positions": self._config.compute_positions(ids, lengths),
                "groups": _find_groups(lengths),
            }
            return rows, postprocess(session.run(None, inputs), lengths)

        with track_progress("Encoding", total=len(windows)) as advance:
            batches = split_batches(all_lengths, get_thread_count() if len(windows) > 1 else 1)
            for rows, result in map_parallel(run_batch, batches):
                yield rows, result
                advance(len(rows))

    def embed_windows(self, windows: Sequence[Window]) -> Vectors:
        """Return vectors (windows, d), pooled and normalised as the configuration specifies."""
        vectors = np.empty((len(windows), self._config.dimension), np.float32)
        for rows, pooled in self.run_batches(windows, self._pool_tokens):
            vectors[rows] = pooled[:, : self._config.dimension]
        return vectors

    def _pool_tokens(self, outputs: list[Vectors], lengths: Indexes) -> Vectors:
        tokens = outputs[0]
        if self._config.pooling == "cls":
            pooled = tokens[lengths.cumsum() - lengths]
        else:
            groups = [
                tokens[start:end].reshape(-1, length, tokens.shape[1])
                for start, end, length in _find_groups(lengths)
            ]
            pooled = np.concatenate([group.mean(axis=1) for group in groups])
        return l2_normalize(pooled) if self._config.normalize else pooled

    def _select_session(self, window_count: int) -> InferenceSession:
        self._single_call_count = self._single_call_count + 1 if window_count == 1 else 0
        if window_count != 1:
            return self._session
        if self._single_call_count % _SINGLE_CALL_THRESHOLD == 0 and self not in _threaded_sessions:
            thread_count = min(get_thread_count(), _MAX_OPERATOR_THREADS)
            if thread_count > 1:
                with suppress(Exception):  # the cache entry may have been deleted since start-up
                    _threaded_sessions[self] = open_session(self._path, thread_count=thread_count)
        return _threaded_sessions.get(self, self._session)


def split_batches(lengths: Indexes, thread_count: int) -> list[Indexes]:
    """Partition window indexes into batches of similar token counts, longest windows first.

    >>> [batch.tolist() for batch in split_batches(np.array([5, 20, 9, 6]), thread_count=2)]
    [[1], [2, 3, 0]]
    """
    if not len(lengths):
        return []
    order = np.argsort(-lengths, kind="stable")
    token_count = int(lengths.sum())
    batch_count = thread_count * max(1, round(token_count / _BATCH_TOKENS / thread_count))
    midpoints = lengths[order].cumsum() - lengths[order] / 2
    batch_indexes = midpoints * batch_count // token_count
    return np.split(order, np.flatnonzero(np.diff(batch_indexes)) + 1)


def _find_groups(lengths: Indexes) -> Indexes:
    """Return (start token, end token, length) for each run of equal `lengths`."""
    last_indexes = np.flatnonzero(np.diff(lengths, append=-1))
    ends = lengths.cumsum()[last_indexes]
    return np.stack([np.append(0, ends[:-1]), ends, lengths[last_indexes]], axis=1)


def write_checksum(directory: Path) -> None:
    """Record the checksums of the prepared graph in `directory`."""
    for path in list(directory.glob("*.*")):
        (directory / f"{path.stem}-checksum").write_text(_compute_checksum(path))


def open_verified_network(directory: Path, config: ModelConfig) -> Network:
    """Open a prepared graph. Raise ValueError if it is damaged, since it might still run."""
    _verify_checksum(directory / "graph.onnx")
    weights_path = directory / "weights.bin"  # a tiny model has none
    with ThreadPoolExecutor(1) as pool:
        verification = (
            pool.submit(_verify_checksum, weights_path) if weights_path.exists() else None
        )
        network = Network(directory, config)
        if verification:
            verification.result()
    return network


def _verify_checksum(path: Path) -> None:
    if path.with_name(f"{path.stem}-checksum").read_text() != _compute_checksum(path):
        raise ValueError(f"checksum mismatch in {path}")


def _compute_checksum(path: Path) -> str:
    checksum = 0
    buffer = memoryview(bytearray(1 << 18))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(buffer):
            checksum = zlib.crc32(buffer[:size], checksum)
    return str(checksum)
