"""Scoring a corpus's batches on Ray Data."""

import logging
import os
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexprism.corpus import Corpus
from lexprism.errors import LexprismError, ModelError, collect_warnings, emit_warning
from lexprism.jobs.digests import compute_batch_key
from lexprism.jobs.ray_session import open_ray_session
from lexprism.jobs.results import pack_arrays, pack_frame, unpack_frame
from lexprism.scoring.batches import ScorerSet

if TYPE_CHECKING:
    import pyarrow

type RayBatch = Mapping[str, NDArray[np.object_]]

_WORKERS_PER_READER = 16


@dataclass(frozen=True)
class RayTask:
    """What to score. Batches whose key is in `finished_keys` are skipped."""

    corpus: Corpus
    scorers: ScorerSet
    batch_size: int
    keep_embeddings: bool
    finished_keys: frozenset[str]


def score_on_ray(
    task: RayTask, batch_count: int, address: str | None
) -> Generator[tuple[str, bytes]]:
    """Yield the key and packed result of each unfinished batch, in order of completion.

    Reader tasks iterate over the shards, and a worker on each CPU scores their batches. Ray
    restarts a worker that dies and retries its batch. The scorers must be prepared, so that their
    anchors are built once and pickled with them.
    """
    with open_ray_session(address):
        import ray
        import ray.data

        worker_count = max(1, min(batch_count, int(ray.cluster_resources().get("CPU", 1))))
        shards = [{"part": index} for index in range(len(task.corpus.table.parts))]
        dataset = ray.data.from_items(shards, override_num_blocks=len(shards))
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        dataset.context.enable_progress_bars = False
        dataset.context.target_max_block_size = 1  # in bytes, so that each batch is one block
        results = dataset.map_batches(
            partial(_read_shards, task.corpus, task.batch_size, task.finished_keys),
            batch_size=None,
            num_cpus=0,
            compute=ray.data.TaskPoolStrategy(size=1 + worker_count // _WORKERS_PER_READER),
        ).map_batches(
            _Worker,
            fn_constructor_args=(task.scorers, task.keep_embeddings),
            batch_size=None,
            num_cpus=1,
            compute=ray.data.ActorPoolStrategy(size=worker_count, max_tasks_in_flight_per_actor=2),
        )
        try:
            for row in results.iter_rows():
                for message in row["warnings"].splitlines():
                    emit_warning(message)
                yield row["key"], row["result"]
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            while cause.__cause__ and not isinstance(cause, LexprismError):
                cause = cause.__cause__
            reason = str(cause).strip().splitlines()[-1]
            raise ModelError(f"A Ray worker failed: {reason}") from error


def _read_shards(
    corpus: Corpus, batch_size: int, finished_keys: frozenset[str], shards: RayBatch
) -> Iterator[pyarrow.Table]:
    import pyarrow

    for batch in corpus.iter_batches(batch_size, shards["part"].tolist()):
        if (key := compute_batch_key(batch)) not in finished_keys:
            yield pyarrow.table({"key": [key], "texts": [pack_frame(batch.texts.to_frame("text"))]})


class _Worker:
    """Holds the scorers, whose models load with the first batch."""

    def __init__(self, scorers: ScorerSet, keep_embeddings: bool) -> None:
        os.environ["LEXPRISM_THREADS"] = "1"
        self._scorers, self._keep_embeddings = scorers, keep_embeddings

    def __call__(self, batches: RayBatch) -> Iterator[pyarrow.Table]:
        import pyarrow

        for key, data in zip(batches["key"], batches["texts"], strict=True):
            texts = unpack_frame(data).to_series().to_list()
            with collect_warnings() as messages:
                arrays = self._scorers.score_texts(texts, keep_embeddings=self._keep_embeddings)
            result = pack_arrays(arrays, self._scorers.categories)
            yield pyarrow.table(
                {"key": [key], "result": [result], "warnings": ["\n".join(messages)]}
            )
