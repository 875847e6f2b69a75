"""The training loop: a task loss, a drift loss, early stopping and checkpoints.

A score is the product of a text's embedding and an anchor, which is built from embeddings. So a
penalty on the drift of task texts and general words and sentences bounds that of every score.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexprism.analysis.models.linear import compute_baseline_outputs
from lexprism.analysis.models.targets import encode_targets, has_softmax
from lexprism.analysis.models.tuning.network import Network, split_microbatches
from lexprism.analysis.models.tuning.split import TuningSplit
from lexprism.analysis.outcomes import Floats, Indices, Outcome
from lexprism.encoders import Encoder
from lexprism.errors import ModelError, emit_warning
from lexprism.progress import track_progress
from lexprism.storage import load_directory, save_directory, write_atomically

DRIFT_WEIGHT = 0.3
"""The weight of an embedding's squared distance from its original, relative to the task loss."""

_MAX_REJECTED_EVALUATIONS = 3  # consecutive; there are two evaluations per epoch
_CHECKPOINT_INTERVAL = 100


@dataclass(frozen=True)
class TrainingTask:
    """The data and settings of a run. `general_texts` have no labels, and only bound the drift."""

    texts: Sequence[str]
    outcome: Outcome
    split: TuningSplit
    general_texts: Sequence[str]
    plain: bool
    epochs: int
    seed: int


@dataclass
class History:
    """The step count, each evaluation's validation error, and the index of the accepted one."""

    step: int = 0
    errors: list[float] = field(default_factory=list)
    accepted_index: int = 0

    @property
    def should_stop(self) -> bool:
        """Whether too many consecutive evaluations were rejected."""
        return len(self.errors) - self.accepted_index > _MAX_REJECTED_EVALUATIONS

    def record_evaluation(self, row_errors: NDArray[np.floating]) -> bool:
        """Add an evaluation, and return whether its weights are accepted.

        The validation rows are few, and the learning rate decays to the end. So later weights are
        accepted unless they are over one standard error worse than the best.

        >>> history = History()
        >>> [history.record_evaluation(np.array(rows)) for rows in ([0, 2], [0, 3], [5, 6])]
        [True, True, False]
        """
        self.errors.append(float(row_errors.mean()))
        if self.errors[-1] > min(self.errors) + row_errors.std() / len(row_errors) ** 0.5:
            return False
        self.accepted_index = len(self.errors) - 1
        return True


def train_encoder(
    encoder: Encoder,
    task: TrainingTask,
    checkpoint_directory: Path,
    run_key: str,
    output_directory: Path,
) -> History:
    """Train `encoder` and save it, resuming from a checkpoint that has the same `run_key`."""
    with torch.random.fork_rng():
        torch.manual_seed(task.seed)
        trainer = _Trainer(Network(encoder, use_lora=not task.plain), task)
    if not trainer.load_checkpoint(checkpoint_directory, run_key):
        trainer.initialize_head()
    history, batches = trainer.history, trainer.batches
    evaluation_steps = np.linspace(0, len(batches), 2 * task.epochs + 1).round()
    with track_progress("Fine-tuning", len(batches)) as advance:
        advance(history.step)
        while history.step < len(batches) and not history.should_stop:
            trainer.train_batch(batches[history.step])
            history.step += 1
            if history.step in evaluation_steps:
                trainer.evaluate_weights()
            if history.step in evaluation_steps or history.step % _CHECKPOINT_INTERVAL == 0:
                trainer.save_checkpoint(checkpoint_directory, run_key)
            advance(1)
    for weight, best_weight in zip(trainer.parameters, trainer.best_weights, strict=True):
        weight.data.copy_(best_weight)
    with write_atomically(output_directory) as temporary_path:
        trainer.network.save(temporary_path)
    return history


class _Trainer:
    def __init__(self, network: Network, task: TrainingTask) -> None:
        self.network, self.task, self.history = network, task, History()
        # The general texts follow the training texts, so that one row index covers both.
        self.texts = [*(task.texts[row] for row in task.split.train), *task.general_texts]
        self.token_counts = network.count_tokens(self.texts)
        self.labelled_count = len(task.split.train)
        if long_count := (self.token_counts[: self.labelled_count] >= network.max_tokens).sum():
            emit_warning(
                f"{long_count:,} texts are longer than the encoder's {network.max_tokens} tokens. "
                "Fine-tuning truncates them; scores cover the whole text."
            )
        self.batches = _build_batches(self.token_counts, self.labelled_count, task)
        targets = encode_targets(task.outcome)
        if not task.outcome.classes:
            targets = (targets - targets.mean()) / targets.std()
        self.targets = torch.tensor(targets, dtype=torch.float32, device=network.device)
        self.original = network(self.texts[:1]).detach()
        self.head = nn.Linear(self.original.shape[1], targets.shape[1], device=network.device)
        # A trainable head could solve the task with changes too small to affect the scores.
        self.head.weight.requires_grad_(task.plain)
        self.parameters = [*network.parameters, self.head.weight, self.head.bias]
        self.best_weights: list[Tensor] = []
        self.peak_rate = 2e-5 if task.plain else 1.5e-3
        self.optimizer = torch.optim.Adam(self.parameters, self.peak_rate, fused=True)

    def initialize_head(self) -> None:
        """Compute the original embeddings, and align the head with the task's directions."""
        self.original = self.network.embed_original(self.texts)
        labelled, general = np.split(self.original.double().cpu().numpy(), [self.labelled_count])
        outcome = self.task.outcome.take(self.task.split.train)
        # With these norms, the target deviation of the texts along a direction is about 0.25.
        norm = 12.0 if outcome.classes else 3.5
        weights = norm * compute_task_directions(labelled, outcome, general)
        intercepts = compute_baseline_outputs(outcome) if outcome.classes else 0.0
        self.head.weight.data.copy_(torch.tensor(weights.T))
        self.head.bias.data.copy_(torch.tensor(intercepts - labelled.mean(axis=0) @ weights))

    def train_batch(self, batch: Indices) -> None:
        """Take one optimizer step on a batch of labelled and general rows."""
        progress = (self.history.step + 0.5) / len(self.batches)
        rate = self.peak_rate * min(progress / 0.08, (1 - progress) / 0.92)
        self.optimizer.param_groups[0]["lr"] = rate
        labelled_count = int((batch < self.labelled_count).sum())
        for rows in split_microbatches(batch, self.token_counts):
            vectors = self.network([self.texts[row] for row in rows])
            is_labelled = torch.tensor(rows < self.labelled_count)
            targets = self.targets[self.task.split.train[rows[rows < self.labelled_count]]]
            loss = (
                self._compute_task_loss(self.head(vectors[is_labelled]), targets) / labelled_count
            )
            if not self.task.plain:
                drift = DRIFT_WEIGHT * ((vectors - self.original[rows]) ** 2).sum(dim=1)
                loss += drift[is_labelled].sum() / labelled_count
                loss += drift[~is_labelled].sum() / (len(batch) - labelled_count)
            loss.backward()  # type: ignore[no-untyped-call]
        if not nn.utils.clip_grad_norm_(self.parameters, 1.0).isfinite():
            raise ModelError("Fine-tuning diverged with this encoder. Try another one.")
        self.optimizer.step()
        self.optimizer.zero_grad()

    @torch.no_grad()
    def evaluate_weights(self) -> None:
        """Record the squared error on the validation rows, and copy the weights if accepted."""
        rows, outcome = self.task.split.validation, self.task.outcome
        outputs = self.head(self.network.embed([self.task.texts[row] for row in rows]))
        if outcome.classes:  # the log loss can rise with confidence while accuracy improves
            outputs = outputs.softmax(dim=1) if has_softmax(outcome) else outputs.sigmoid()
        errors = ((outputs - self.targets[rows]) ** 2).sum(dim=1)
        if self.history.record_evaluation(errors.cpu().numpy()):
            self.best_weights = [weight.detach().to("cpu", copy=True) for weight in self.parameters]

    def save_checkpoint(self, directory: Path, run_key: str) -> None:
        """Write the state from which a resumed run equals an uninterrupted one."""
        tensors = {"original": self.original}
        tensors |= {f"weight.{index}": weight for index, weight in enumerate(self.parameters)}
        tensors |= {f"best.{index}": weight for index, weight in enumerate(self.best_weights)}
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"adam.{index}.{name}": value for name, value in state.items()}
        arrays = {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}
        with save_directory(
            directory, "checkpoint", 1, {"key": run_key, **asdict(self.history)}, arrays
        ):
            pass

    def load_checkpoint(self, directory: Path, run_key: str) -> bool:
        """Restore the checkpoint in `directory` if it has `run_key`, and return whether it had."""
        if not directory.exists():
            return False
        settings, arrays = load_directory(directory, "checkpoint", 1)
        if settings["key"] != run_key:
            emit_warning("The checkpoint is for other data or settings, so fine-tuning restarts.")
            return False
        tensors = {name: torch.tensor(array) for name, array in arrays.items()}
        self.history = History(settings["step"], settings["errors"], settings["accepted_index"])
        self.original = tensors["original"].to(self.network.device)
        states: dict[int, dict[str, Tensor]] = {}
        for index, weight in enumerate(self.parameters):
            weight.data.copy_(tensors[f"weight.{index}"])
            if self.history.errors:
                self.best_weights.append(tensors[f"best.{index}"])
            if f"adam.{index}.step" in tensors:
                names = ("step", "exp_avg", "exp_avg_sq")
                states[index] = {name: tensors[f"adam.{index}.{name}"] for name in names}
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": states})
        emit_warning(f"Fine-tuning resumes at step {self.history.step:,} of {len(self.batches):,}.")
        return True

    def _compute_task_loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        if not self.task.outcome.classes:
            return nn.functional.mse_loss(outputs, targets, reduction="sum")
        if has_softmax(self.task.outcome):
            return nn.functional.cross_entropy(outputs, targets, reduction="sum")
        return nn.functional.binary_cross_entropy_with_logits(outputs, targets, reduction="sum")


def compute_task_directions(vectors: Floats, outcome: Outcome, general_vectors: Floats) -> Floats:
    """Return a unit vector per output, (dimension, outputs), that a lexicon's anchors can express.

    It is ridge regression on each text's similarities to the general words and sentences, which
    represent the anchors of any lexicon, solved in the embedding space.
    """
    prior, targets = np.cov(general_vectors.T), encode_targets(outcome)
    system = prior @ np.cov(vectors.T)
    system += 3e-4 * np.trace(system) * np.eye(len(prior))
    weights = np.linalg.solve(system, prior @ vectors.T @ (targets - targets.mean(axis=0)))
    return np.asarray(weights / np.maximum(np.linalg.norm(weights, axis=0), 1e-12))


def _build_batches(token_counts: Indices, labelled_count: int, task: TrainingTask) -> list[Indices]:
    """Return each step's rows by length: texts of similar length, and shorter general texts."""
    rng = np.random.default_rng(task.seed)
    batch_size, batches = 32 if labelled_count > 3000 else 16, []
    for _ in range(task.epochs):
        order = np.argsort(token_counts[:labelled_count] * rng.uniform(1, 1.1, labelled_count))
        epoch_batches = np.array_split(order, max(labelled_count // batch_size, 1))
        for index in rng.permutation(len(epoch_batches)):
            rows = epoch_batches[index]
            if not task.plain:
                gaps = token_counts[rows].max() - token_counts[labelled_count:]
                costs = np.where(gaps < 0, 100 - gaps, np.minimum(gaps, 12))
                general_rows = np.argsort(costs + rng.uniform(0, 14, len(gaps)))[: batch_size // 8]
                rows = np.r_[rows, labelled_count + general_rows]
            batches.append(rows[np.argsort(token_counts[rows], kind="stable")])
    return batches
