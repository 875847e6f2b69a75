"""Stage 2: trains the mapping from a category's definition to its anchor, on cached features.

An anchor is a convex mix of the concept units and one direction in the topic space. Each step
samples a short definition of every category, hides the category's own unit half of the time, and
maximizes the correlation of the resulting scores with the labels.
`lexprism.scoring.adapted.mapping` is the same mapping in NumPy.
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

ITEM_KINDS = ("term", "sentence", "description")
TEMPERATURE = 1.5


class Mixer(nn.Module):
    def __init__(self, features, head, dataset, trained: np.ndarray, rows, labels) -> None:
        super().__init__()
        features, device = (
            (features - head["feature_mean"]) * head["feature_scale"],
            features.device,
        )
        self.logits = features @ head["concept_weights"] + head["concept_bias"]
        self.concepts = torch.sigmoid(self.logits / TEMPERATURE)
        topics = functional.normalize(features @ head["topic_weights"])
        self.embeddings = torch.cat([self.concepts, topics], dim=1)
        self.trained = torch.tensor(trained, device=device)
        self.item_rows = [
            torch.tensor(dataset[f"{kind}_rows"], device=device) for kind in ITEM_KINDS
        ]
        self.kind_means = torch.stack(
            [self.embeddings[r[r >= 0]].mean(dim=0) for r in self.item_rows]
        )
        self.prototypes = functional.normalize(labels.T @ (topics[rows] - topics[rows].mean(dim=0)))
        self.concept_deviations = self.concepts[dataset["background"]].std(dim=0)
        self.topic_covariance = topics[dataset["background"]].T.cov()
        self.kind_weights = nn.Parameter(torch.zeros(len(ITEM_KINDS)))
        self.unit_gate = nn.Sequential(nn.Linear(11, 24), nn.ReLU(), nn.Linear(24, 1))
        self.topic_gate = nn.Linear(4, 1)
        self.to(device)

    def sample_items(self, max_counts, min_counts=(0, 0, 0)):
        """Return, for each kind, a random mask over every category's items."""
        masks = []
        for rows, low, high in zip(self.item_rows, min_counts, max_counts, strict=True):
            counts = torch.randint(low, high + 1, (len(rows), 1), device=rows.device)
            ranks = (torch.rand(rows.shape, device=rows.device) + (rows < 0)).argsort().argsort()
            masks.append((ranks < counts) & (rows >= 0))
        if min_counts == (0, 0, 0):  # many definitions have only one kind of item
            keeps = torch.rand(3, len(masks[0]), 1, device=rows.device) < 0.6
            masks = [mask & keep for mask, keep in zip(masks, keeps, strict=True)]
        masks[0][:, :3] |= ~torch.cat(masks, dim=1).any(dim=1, keepdim=True)
        return masks

    def forward(self, masks, hides_own_unit, use_units=True):
        """Return anchors (categories, concepts + topics), and their topic parts alone."""
        embeddings, kind_means, prototypes = self.embeddings, self.kind_means, self.prototypes
        unit_count = self.concepts.shape[1]
        counts = torch.stack([mask.sum(dim=1) for mask in masks], dim=1).float()
        sums = [
            (embeddings[rows] * mask[..., None]).sum(dim=1)
            for rows, mask in zip(self.item_rows, masks, strict=True)
        ]
        means = torch.stack(sums, dim=1) / counts.clamp(min=1)[..., None]
        means = (means - kind_means) * (counts > 0)[..., None]
        evidence = counts / (counts + 2)
        shares = evidence * self.kind_weights.exp()
        mean = (means * (shares / shares.sum(dim=1, keepdim=True))[..., None]).sum(dim=1)
        direction = functional.normalize(mean[:, unit_count:])
        hidden = ~self.trained | torch.diag(hides_own_unit)
        similarities = (direction @ prototypes.T).masked_fill(hidden, -1)
        activations = mean[:, :unit_count].masked_fill(hidden, 0)
        best = similarities.amax(dim=1, keepdim=True)
        inputs = [
            *means[..., :unit_count].unbind(dim=1),
            activations,
            activations - activations.amax(dim=1, keepdim=True),
            similarities,
            similarities - best,
            self.concept_deviations,
            *evidence[..., None].unbind(dim=1),
        ]
        inputs = torch.stack(torch.broadcast_tensors(*inputs), dim=2)
        unit_logits = 5 * (self.unit_gate(3 * inputs)[..., 0] + inputs[..., 4] + inputs[..., 6])
        topic_logits = self.topic_gate(torch.cat([3 * best, evidence], dim=1))
        unit_logits = unit_logits.masked_fill(hidden | (not use_units), -1e4)
        mix = torch.softmax(torch.cat([unit_logits, topic_logits], dim=1), dim=1)
        spread = (direction @ self.topic_covariance * direction).sum(dim=1).sqrt()
        topic_anchors = direction / spread[:, None]
        anchors = [mix[:, :-1] / self.concept_deviations, mix[:, -1:] * topic_anchors]
        return torch.cat(anchors, dim=1), topic_anchors

    @torch.no_grad()
    def export_arrays(self, head):
        _, topic_anchors = self([rows >= 0 for rows in self.item_rows], ~self.trained)
        weights = torch.cat([head["concept_weights"] / TEMPERATURE, head["topic_weights"]], dim=1)
        return {
            "feature_mean": head["feature_mean"],
            "feature_scale": head["feature_scale"],
            "weights": weights,
            "concept_bias": head["concept_bias"] / TEMPERATURE,
            "kind_means": self.kind_means,
            "prototypes": self.prototypes,
            "topic_anchors": topic_anchors,
            "mixer.kind_weights": self.kind_weights.exp(),
            "mixer.hidden_weights": self.unit_gate[0].weight,
            "mixer.hidden_bias": self.unit_gate[0].bias,
            "mixer.output_weights": self.unit_gate[2].weight[0],
            "mixer.topic_weights": self.topic_gate.weight[0],
            "mixer.topic_bias": self.topic_gate.bias - 5 * self.unit_gate[2].bias,
        }


def correlate_columns(first, second):
    first, second = (functional.normalize(x - x.mean(dim=0), dim=0) for x in (first, second))
    return (first * second).sum(dim=0)


def train_mixer(features, head, dataset, trained, example_mask, steps=200):
    """Fit a `Mixer` to the rubric's examples that `example_mask` selects."""
    torch.manual_seed(0)
    counts = dataset["example_sentences_counts"]
    selected = example_mask & (dataset["example_sources"] == 0)
    rows = dataset["example_sentences"][(counts.cumsum() - counts)[selected]]
    rows = torch.tensor(rows, device=features.device).long()
    labels = torch.tensor(dataset["labels"][selected] * trained, device=features.device) / 100
    mixer = Mixer(features, head, dataset, trained, rows, labels)
    inputs = mixer.embeddings[rows] - mixer.embeddings[rows].mean(dim=0)
    gram, products = (
        inputs.T @ inputs,
        functional.normalize((labels - labels.mean(dim=0)).T) @ inputs,
    )
    optimizer = torch.optim.AdamW(mixer.parameters(), lr=1e-2)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    for _ in range(steps):
        hides_own_unit = torch.rand(len(trained), device=features.device) < 0.5
        anchors, _ = mixer(mixer.sample_items((10, 5, 1)), hides_own_unit)
        correlations = (anchors * products).sum(dim=1) / (anchors @ gram * anchors).sum(
            dim=1
        ).sqrt()
        optimizer.zero_grad()
        (-correlations[mixer.trained].mean()).backward()
        optimizer.step()
        schedule.step()
    return mixer
