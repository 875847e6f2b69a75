"""The loss, the optimizers and checkpoints: one training loop for every variant."""

import math
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy, pad

from lexprism import progress, storage
from lexprism.errors import ModelError, emit_warning
from lexprism.senses.xsense.dataset import PADDING, Dataset, Examples
from lexprism.senses.xsense.features import compute_sif_weights, rescale_rows
from lexprism.senses.xsense.network import Network, Sizes
from lexprism.senses.xsense.recipe import Recipe
from lexprism.senses.xsense.vocabulary import END, UNKNOWN

CHECKPOINT_STEPS = 200
CHECKPOINT_FORMAT = 1
SOFTMAX_SAMPLE_SIZE = 1536
"""The size of the sampled softmax: the batch's targets, and a sample of the rest."""
MEAN_DEFINITION_LENGTH = 10
ATTENTION_LOSS_WEIGHT = 0.2
"""The weight of the loss that directs attention to the dimensions of the definition's words."""
ATTENTION_TARGET_SCALE = 4
WEIGHT_DECAY = 0.03


def build_network(dataset: Dataset, examples: Examples, recipe: Recipe) -> Network:
    """Return an initialized network that contains its pretrained components."""
    torch.manual_seed(recipe.seed)
    input_sizes = examples.words.table.shape[1], examples.contexts.table.shape[1]
    sizes = Sizes(*input_sizes, recipe.dimensions, len(dataset.tokens))
    network = Network(recipe.architecture, sizes)
    network.bias.data = torch.from_numpy(np.log(dataset.frequencies))
    if recipe.architecture.is_sparse:
        weights = dataset.load_extractor_weights(recipe.seed)
        network.extractor.load_state_dict({k: torch.tensor(v) for k, v in weights.items()})
    if recipe.architecture.is_contextual:
        has_vector = torch.from_numpy(dataset.token_vectors.any(1))
        vectors = torch.from_numpy(dataset.token_vectors)[has_vector]
        network.embedding.data[has_vector], network.output.data[has_vector] = vectors, vectors / 3
    return network


def sample_tokens(targets: Tensor, frequencies: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Return token ids for a sampled softmax, and logit offsets that make its sum unbiased.

    This is priority sampling (Duffield, Lund and Thorup), and always includes `targets`.
    """
    weights = frequencies.clone()
    weights[targets] = math.inf
    size = max(size, int(weights.isinf().sum()) + size // 8)
    if size >= len(weights):
        return torch.arange(len(weights)), torch.zeros(len(weights))
    priorities, token_ids = (weights / torch.rand(len(weights))).topk(size + 1)
    token_ids = token_ids[:-1].sort().values
    return token_ids, -(weights[token_ids] / priorities[-1]).clamp(max=1).log()


def _create_optimizers(network: Network) -> list[torch.optim.Optimizer]:
    """Return Muon for the hidden matrices, and Adam for the other parameters."""
    blocks, others = [], []
    for name, weight in network.named_parameters():
        if not weight.requires_grad:
            continue
        weight.grad = torch.zeros_like(weight)  # Persistent: sparse gradients accumulate into it.
        if weight.ndim == 1 or name.startswith(("embedding", "output", "extractor")):
            others.append(weight)
            continue
        # Split matrices, because Muon's cost is quadratic in the shorter side.
        block_size = network.sizes.word
        for start in range(0, len(weight), block_size):
            blocks.append(weight.detach()[start : start + block_size])
            blocks[-1].grad = weight.grad[start : start + block_size]
    muon = torch.optim.Muon(
        blocks, weight_decay=WEIGHT_DECAY, momentum=0.9, ns_steps=3, adjust_lr_fn="match_rms_adamw"
    )
    return [muon, torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)]


class Trainer:
    """A network with its optimizers. `history` has the losses at each checkpoint, per token."""

    def __init__(self, dataset: Dataset, examples: Examples, recipe: Recipe) -> None:
        self.dataset, self.examples, self.recipe = dataset, examples, recipe
        self.network = build_network(dataset, examples, recipe)
        self.step = 0
        self.history: list[dict[str, float]] = []
        self._use_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self._optimizers = _create_optimizers(self.network)
        if recipe.architecture.is_contextual:
            vectors = dataset.token_vectors * compute_sif_weights(dataset.frequencies)[:, None]
            vectors[: UNKNOWN + 1] = 0
            self._sif_vectors = vectors

    def run(self, checkpoint: Path | None = None) -> None:
        """Train to the recipe's last step, resuming from `checkpoint` if it exists."""
        recipe = self.recipe
        if checkpoint and checkpoint.exists():
            self._load_checkpoint(checkpoint)
            emit_warning(f"Resuming from step {self.step:,} of {recipe.steps:,} in {checkpoint}.")
        batches = self.dataset.iter_batches(recipe.batch, recipe.seed)
        total_loss, token_count = 0.0, 0
        with progress.track_progress(f"Training {recipe.variant}", recipe.steps) as advance:
            advance(self.step)
            for rows in islice(batches, self.step, recipe.steps):
                loss, batch_token_count = self._train_batch(rows)
                total_loss, token_count = total_loss + loss, token_count + batch_token_count
                self.step += 1
                if self.step % CHECKPOINT_STEPS == 0 or self.step == recipe.steps:
                    self._record_losses(total_loss / token_count)
                    total_loss, token_count = 0.0, 0
                    if checkpoint:
                        self._save_checkpoint(checkpoint)
                advance(1)
        self.network.eval()

    def _train_batch(self, rows: NDArray[np.intp]) -> tuple[float, int]:
        recipe = self.recipe
        # A seed for each step makes a resumed run identical to an uninterrupted one.
        torch.manual_seed(int(np.random.default_rng([recipe.seed, self.step]).integers(2**32)))
        warmup = (self.step + 1) / min(30, recipe.steps)
        decay = (recipe.steps - self.step) / (0.7 * recipe.steps)
        self.network.train()
        loss, token_count, auxiliary_loss = self._compute_losses(rows)
        torch.autograd.backward(loss / (len(rows) * MEAN_DEFINITION_LENGTH) + auxiliary_loss)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(warmup, 1, decay)
            optimizer.step()
            optimizer.zero_grad(set_to_none=False)
        if not recipe.architecture.is_aligned:
            self.network.extractor.orthogonalize()
        return loss.item(), token_count

    def _compute_losses(self, rows: NDArray[np.intp]) -> tuple[Tensor, int, Tensor | float]:
        """Return equation 24 summed over `rows`, their token count, and the auxiliary loss."""
        network, examples = self.network, self.examples
        padded = examples.targets[rows]
        padded = padded[:, : (padded != PADDING).sum(1).max()]
        positions = torch.from_numpy(np.flatnonzero(padded != PADDING))
        token_ids = torch.from_numpy(padded.clip(0))
        word = torch.from_numpy(examples.words.take(rows))
        context = torch.from_numpy(examples.contexts.take(rows))
        targets, sample = token_ids.flatten()[positions], None
        if network.training:
            frequencies = torch.from_numpy(self.dataset.frequencies)
            sample = sample_tokens(targets, frequencies, SOFTMAX_SAMPLE_SIZE)
            targets = torch.searchsorted(sample[0], targets)
        with torch.autocast("cpu", enabled=self._use_bfloat16):
            state, signal, mask = network.condition(word, context)
            outputs, _ = network.decode(pad(token_ids[:, :-1], (1, 0), value=END), state, signal)
            logits = network.compute_logits(
                outputs.flatten(0, 1).index_select(0, positions), sample
            )
        auxiliary_loss: Tensor | float = 0.0
        if mask and network.architecture.is_contextual:
            definition = torch.from_numpy(rescale_rows(self._sif_vectors[padded.clip(0)].sum(1)))
            relevance = (mask.basis * definition[:, None]).sum(-1) * ATTENTION_TARGET_SCALE
            attention_loss = cross_entropy(mask.scores, relevance.softmax(-1))
            auxiliary_loss = ATTENTION_LOSS_WEIGHT * attention_loss
        if not network.architecture.is_aligned:
            auxiliary_loss = network.extractor.compute_loss(word)
        return cross_entropy(logits.float(), targets, reduction="sum"), len(targets), auxiliary_loss

    @torch.no_grad()
    def _record_losses(self, training_loss: float) -> None:
        if not math.isfinite(training_loss):
            raise ModelError(f"Training diverged by step {self.step}. Reduce learning_rate.")
        self.network.eval()
        record = {"step": self.step, "training": round(training_loss, 4)}
        rows = np.arange(len(self.dataset.training), len(self.examples.targets))
        rows = rows[np.argsort((self.examples.targets[rows] != PADDING).sum(1), kind="stable")]
        results = [self._compute_losses(rows[start:][:512]) for start in range(0, len(rows), 512)]
        if results:
            loss = sum(float(result[0]) for result in results) / sum(r[1] for r in results)
            record["validation"] = round(loss, 4)
        self.history.append(record)

    def _save_checkpoint(self, directory: Path) -> None:
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        for index, optimizer in enumerate(self._optimizers):
            for parameter, state in optimizer.state_dict()["state"].items():
                tensors |= {f"{index}/{parameter}/{name}": value for name, value in state.items()}
        settings = {"step": self.step, "history": self.history}
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        with storage.save_directory(directory, "checkpoint", CHECKPOINT_FORMAT, settings, arrays):
            pass

    def _load_checkpoint(self, directory: Path) -> None:
        settings, arrays = storage.load_directory(directory, "checkpoint", CHECKPOINT_FORMAT)
        self.step, self.history = settings["step"], settings["history"]
        weights = {}
        states: list[dict[int, dict[str, Tensor]]] = [{} for _ in self._optimizers]
        for name, array in arrays.items():
            owner, *path = name.split("/")
            if owner == "network":
                weights[path[0]] = torch.tensor(array)
            else:
                states[int(owner)].setdefault(int(path[0]), {})[path[1]] = torch.tensor(array)
        self.network.load_state_dict(weights)
        for optimizer, state in zip(self._optimizers, states, strict=True):
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
