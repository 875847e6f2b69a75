"""Stage 1: trains a low-rank adapter, a concept unit per category, and a topic projection.

The topic projection reproduces the published model's embedding from the adapted layers. It keeps
the similarities that the labels do not cover, on which users' own categories depend.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from network import Network
from torch import nn
from torch.nn import functional

TOPIC_SCALE = 1 / 16  # targets have length 1, so their weights need smaller steps than logits
GENDERED_CATEGORIES = ("male", "female", "masculine", "feminine")
SOURCE_WEIGHTS = {"rubric": 1.0, "psych": 1.0, "empath": 0.7, "goemotions": 1.0, "xed": 0.5}


@dataclass(frozen=True)
class Recipe:
    layers: tuple[int, ...]
    frozen_count: int
    rank: int = 16
    epochs: int = 1
    head_epochs: int = 6
    batch_size: int = 64
    adapter_rate: float = 1.5e-3
    head_rate: float = 5e-4
    head_decay: float = 0.5
    dropout: float = 0.1
    topic_weight: float = 10.0
    name_weight: float = 30.0
    explicit_zero_weight: float = 5.0
    brighter_weight: float = 8.0
    uses_prior: bool = True
    holds_out: bool = True
    """Whether to withhold a tenth of the examples and of the categories, for development."""


class Head(nn.Module):
    """Pooled layers to concept logits and topic vectors. Both are linear in the input."""

    def __init__(self, width, directions, base_rates, source_count, recipe) -> None:
        super().__init__()
        self.normalization = nn.BatchNorm1d(width, affine=False, momentum=0.02)
        self.dropout = nn.Dropout(recipe.dropout)
        self.concepts = nn.Linear(width, len(directions))
        self.topics = nn.Linear(width, directions.shape[1], bias=False)
        nn.init.zeros_(self.concepts.weight)
        nn.init.zeros_(self.topics.weight)
        self.concepts.bias.data = torch.logit(base_rates, 1e-3)
        # A category's definition gives its unit a direction before any label does.
        self.register_buffer("directions", directions * recipe.uses_prior)
        self.prior_scale = nn.Parameter(torch.tensor(2.0))
        # Each source has its own base rates and reliability.
        self.source_shifts = nn.Parameter(torch.zeros(source_count, len(directions)))
        self.source_scales = nn.Parameter(torch.zeros(source_count, len(directions)))

    def forward(self, pooled):
        features = self.normalization(pooled)
        topics = self.topics(features) * TOPIC_SCALE
        prior = self.prior_scale.exp() * topics @ self.directions.T
        return self.concepts(self.dropout(features)) + prior, topics

    @torch.no_grad()
    def export_arrays(self):
        topic_weights = self.topics.weight.T * TOPIC_SCALE
        prior_weights = self.prior_scale.exp() * topic_weights @ self.directions.T
        return {
            "feature_mean": self.normalization.running_mean,
            "feature_scale": (self.normalization.running_var + self.normalization.eps).rsqrt(),
            "concept_weights": self.concepts.weight.T + prior_weights,
            "concept_bias": self.concepts.bias.data,
            "topic_weights": topic_weights,
        }


def get_trained_categories(dataset, recipe: Recipe) -> np.ndarray:
    indexes = np.arange(len(dataset["categories"]))
    return ~(recipe.holds_out & (dataset["category_sources"] != "psych") & (indexes % 7 == 3))


class Objective:
    """The loss of a batch: labels, topic distillation, and invariance to personal names."""

    def __init__(self, dataset, recipe: Recipe, device) -> None:
        self._dataset, self._recipe, sources = dataset, recipe, dataset["sources"]
        self.topic_targets = torch.tensor(dataset["topic_targets"], device=device).float()
        source_weights = np.array([SOURCE_WEIGHTS.get(s, recipe.brighter_weight) for s in sources])
        masks = dataset["source_masks"] * get_trained_categories(dataset, recipe)
        weights = (masks * source_weights[:, None])[dataset["example_sources"]]
        weights = weights * np.where(dataset["explicit_zeros"], recipe.explicit_zero_weight, 1)
        self._weights = torch.tensor(weights, device=device).float()
        self.labels = torch.tensor(dataset["labels"], device=device) / 100
        # The rubric and BRIGHTER define the scale; the other sources are calibrated to it.
        is_calibrated = [source in SOURCE_WEIGHTS and source != "rubric" for source in sources]
        self._is_calibrated = torch.tensor(is_calibrated, device=device)[:, None]
        is_gendered = np.isin(dataset["categories"], GENDERED_CATEGORIES)
        self._ungendered = torch.tensor(~is_gendered, device=device)
        counts = dataset["example_sentences_counts"]
        self._rows = np.split(dataset["example_sentences"], counts.cumsum()[:-1])
        self._unlabelled_rows = np.concatenate([dataset["words"], dataset["term_rows"].ravel()])
        self._unlabelled_rows = self._unlabelled_rows[self._unlabelled_rows >= 0]

    def compute_loss(self, forward, head: Head, indexes: np.ndarray, step: int):
        dataset, recipe = self._dataset, self._recipe
        counts = dataset["example_sentences_counts"][indexes]
        owners = np.repeat(np.arange(len(indexes)), counts)
        rows = np.concatenate([self._rows[index] for index in indexes])
        named = np.flatnonzero(dataset["variant_rows"][indexes][owners] >= 0)
        neutral_rows = rows.copy()
        neutral_rows[named] = dataset["neutral_rows"][indexes][owners][named]
        variant_rows = dataset["variant_rows"][indexes][owners][named]
        word_rows = np.random.default_rng(step).choice(self._unlabelled_rows, len(indexes) // 8)
        logits, topics = forward(np.concatenate([rows, variant_rows, word_rows]))
        targets = self.topic_targets[np.concatenate([neutral_rows, neutral_rows[named], word_rows])]
        topic_loss = ((topics - targets).square().sum(dim=1) * targets.any(dim=1)).mean()

        sources = dataset["example_sources"][indexes][owners]
        scales = (head.source_scales * self._is_calibrated).exp()[sources]
        shifts = (head.source_shifts * self._is_calibrated)[sources]
        probabilities = torch.sigmoid(logits[: len(rows)] * scales + shifts)
        pooling = (owners == np.arange(len(indexes))[:, None]) / counts[:, None]
        pooled = torch.tensor(pooling, device=logits.device).float() @ probabilities
        label_loss = functional.binary_cross_entropy(
            pooled.clamp(1e-7, 1 - 1e-6),
            self.labels[indexes],
            self._weights[indexes],
            reduction="sum",
        )

        variants = slice(len(rows), len(rows) + len(named))
        concept_gaps = torch.sigmoid(logits[named] / 2) - torch.sigmoid(logits[variants] / 2)
        name_loss = concept_gaps[:, self._ungendered].square().sum()
        name_loss = name_loss + (topics[named] - topics[variants]).square().sum()
        example_loss = (label_loss + recipe.name_weight * name_loss) / len(indexes)
        return example_loss + recipe.topic_weight * topic_loss


def create_head(objective: Objective, dataset, width: int, recipe: Recipe) -> Head:
    targets = objective.topic_targets
    term_rows = torch.tensor(dataset["term_rows"], device=targets.device)
    means = functional.normalize((targets[term_rows] * (term_rows >= 0)[..., None]).sum(dim=1))
    directions = functional.normalize(means - means.mean(dim=0))
    base_rates = objective.labels[dataset["example_sources"] == 0].mean(dim=0)
    return Head(width, directions, base_rates, len(dataset["sources"]), recipe).to(targets.device)


def optimize(pool, lora, width, dataset, recipe: Recipe, device, checkpoint_path=None) -> Head:
    """Train a new head, and the `lora` parameters on which `pool` depends."""
    torch.manual_seed(0)
    objective = Objective(dataset, recipe, device)
    head = create_head(objective, dataset, width, recipe)
    vectors = [head.concepts.bias, head.prior_scale, head.source_shifts, head.source_scales]
    rates = [recipe.adapter_rate, recipe.head_rate, 10 * recipe.head_rate]
    groups = [
        {"params": list(lora.values()), "weight_decay": 0.01},
        {"params": [head.concepts.weight, head.topics.weight], "weight_decay": recipe.head_decay},
        {"params": vectors, "weight_decay": 0.0},
    ]
    optimizer, rng = torch.optim.AdamW(groups, fused=True), np.random.default_rng(0)
    # The adapter sees minimal pairs three times per epoch, and BRIGHTER's English twice.
    is_pair = (dataset["pair_groups"] >= 0) | dataset["explicit_zeros"].any(axis=1)
    is_brighter = dataset["sources"][dataset["example_sources"]] == "brighter_eng"
    repeats = (1 + bool(lora) * (2 * is_pair + is_brighter)) * ~(
        dataset["held_out"] & recipe.holds_out
    )
    indexes = np.repeat(np.arange(len(repeats)), repeats)
    batches = [
        batch
        for _ in range(recipe.epochs)
        for batch in np.array_split(rng.permutation(indexes), len(indexes) // recipe.batch_size)
    ]
    first_step = 0
    if checkpoint_path and checkpoint_path.exists():
        checkpoint = torch.load(checkpoint_path, weights_only=True)
        for name, parameter in lora.items():
            parameter.data.copy_(checkpoint["lora"][name])
        head.load_state_dict(checkpoint["head"])
        optimizer.load_state_dict(checkpoint["optimizer"])
        first_step = checkpoint["step"]
    for step in range(first_step, len(batches)):
        progress = (step + 1) / len(batches)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(progress / 0.05, (1 - progress) / 0.95)
        loss = objective.compute_loss(lambda rows: head(pool(rows)), head, batches[step], step)
        optimizer.zero_grad()
        loss.backward()
        if lora:
            nn.utils.clip_grad_norm_(lora.values(), 1.0)
        optimizer.step()
        if checkpoint_path and (step + 1) % 50 == 0:
            print(f"step {step + 1} of {len(batches)}: loss {loss.item():.2f}", flush=True)
            state = {"lora": lora, "head": head.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save(state | {"step": step + 1}, checkpoint_path.with_suffix(".tmp"))
            checkpoint_path.with_suffix(".tmp").replace(checkpoint_path)
    return head


def train_adapter(model, dataset, recipe: Recipe, checkpoint_path: Path):
    """Return the adapter's tensors, and the pooled layers of every sentence through it."""
    torch.manual_seed(0)
    network = Network(model, dataset, recipe.layers, recipe.frozen_count, recipe.rank)
    width = model.config.hidden_size * len(recipe.layers)
    optimize(network.pool, network.lora, width, dataset, recipe, model.device, checkpoint_path)
    return network.lora, network.pool_all()


def train_head(features, dataset, recipe: Recipe):
    """Return the tensors of a head that is trained anew on cached `features`."""
    recipe = replace(recipe, epochs=recipe.head_epochs, batch_size=256)
    head = optimize(features.__getitem__, {}, features.shape[1], dataset, recipe, features.device)
    return head.export_arrays()
