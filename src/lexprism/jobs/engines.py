"""The sources of a batch's scores: a checkpoint, stored embeddings, this process or Ray."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lexprism.corpus import CorpusBatch
from lexprism.errors import InputError
from lexprism.jobs.checkpoints import Checkpoints
from lexprism.jobs.digests import compute_batch_key
from lexprism.jobs.embeddings import EmbeddingsFile
from lexprism.jobs.results import pack_arrays, unpack_arrays
from lexprism.scoring.batches import ScoreArrays, ScorerSet


@dataclass(frozen=True)
class LocalEngine:
    """Scores a batch in this process, unless it has a checkpoint."""

    scorers: ScorerSet
    checkpoints: Checkpoints | None
    keep_embeddings: bool
    stored_embeddings: EmbeddingsFile | None

    def __call__(self, batch: CorpusBatch, start: int) -> ScoreArrays:
        """Return the scores of the batch whose first row has index `start`."""
        key = compute_batch_key(batch)
        if self.checkpoints and (arrays := self.checkpoints.load(key)) is not None:
            return arrays
        stored = self.stored_embeddings
        arrays = self.scorers.score_texts(
            batch.texts.to_list(),
            stored.read(start, len(batch)) if stored else None,
            keep_embeddings=self.keep_embeddings,
        )
        if self.checkpoints:
            self.checkpoints.save(key, pack_arrays(arrays, self.scorers.categories))
        return arrays


@dataclass(frozen=True)
class RemoteEngine:
    """Takes a batch's scores from `results`, which yields keys and packed arrays in any order."""

    results: Iterator[tuple[str, bytes]]
    checkpoints: Checkpoints | None
    pending: dict[str, bytes] = field(default_factory=dict)
    """The results that arrived early, if there are no checkpoints to hold them."""

    def __call__(self, batch: CorpusBatch, start: int) -> ScoreArrays:
        """Return the scores of the batch, waiting for them if necessary."""
        key = compute_batch_key(batch)
        if self.checkpoints and (arrays := self.checkpoints.load(key)) is not None:
            return arrays
        if key in self.pending:
            return unpack_arrays(self.pending.pop(key))
        for result_key, data in self.results:
            if self.checkpoints:
                self.checkpoints.save(result_key, data)
            if result_key == key:
                return unpack_arrays(data)
            if not self.checkpoints:
                self.pending[result_key] = data
        raise InputError(
            "The Ray workers read different texts than this machine. Every node must have the "
            "same input files under the same paths."
        )
