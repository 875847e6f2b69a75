"""The sparse vector extractor: equations 2, 3, 22 and 23, with the authors' settings."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexprism import progress

NOISE = 0.2
MEAN_ACTIVATION = 0.15
RECONSTRUCTION_WEIGHT = 7.0
BETA = 0.01
BATCH_SIZE = 256
SCALE = 0.5
"""Scales the word vectors to about the norm of word2vec's, which the settings assume."""


class Extractor(nn.Module):
    """An autoencoder whose code is wide, mostly zero, and between 0 and 1."""

    def __init__(self, width: int, dimensions: int) -> None:
        super().__init__()
        self.encode = nn.Linear(width, dimensions)
        self.decode = nn.Linear(dimensions, width)

    def compute_activations(self, vectors: Tensor) -> Tensor:
        """Equation 2 before clamping: the same ranking as the code, without ties at 0 and 1."""
        activations: Tensor = self.encode(SCALE * vectors)
        return activations

    def forward(self, vectors: Tensor) -> Tensor:
        """Equation 2: (words, width) -> (words, dimensions)."""
        return self.compute_activations(vectors).clamp(0, 1)

    def compute_loss(self, vectors: Tensor, noise: float = NOISE) -> Tensor:
        """Return the sum of the denoising, partial-sparsity and mean-activation losses."""
        code = self(vectors + noise / SCALE * torch.randn_like(vectors)).float()
        reconstruction = nn.functional.mse_loss(self.decode(code).float(), SCALE * vectors)
        # Equation 23 is printed with v, but it is the code that should be 0 or 1.
        partial_sparsity = (code * (1 - code)).mean()
        excess = (code.mean(0) - MEAN_ACTIVATION).clamp(min=0).square().mean()
        total: Tensor = RECONSTRUCTION_WEIGHT * reconstruction + partial_sparsity + excess
        return total

    @torch.no_grad()
    def orthogonalize(self) -> None:
        """Take one step toward orthonormal columns: W <- (1 + beta) W - beta W W'W."""
        weight = self.encode.weight
        weight += BETA * (weight - weight @ (weight.T @ weight))


def _initialize_from_clusters(extractor: Extractor, words: Tensor) -> None:
    """Initialize each dimension at a k-means centroid, which makes more of them interpretable."""
    dimensions, width = extractor.encode.weight.shape
    centroids = words[torch.randperm(len(words))[torch.arange(dimensions) % len(words)]]
    for _ in range(6):  # Spherical k-means. An empty cluster keeps its direction.
        centroids = nn.functional.normalize(centroids)
        centroids = (0.01 * centroids).index_add(0, (words @ centroids.T).argmax(1), words)
    length = min(1, width / dimensions) ** 0.5  # The row norm for orthonormal columns.
    centroids = length * nn.functional.normalize(centroids)
    extractor.encode.weight.data, extractor.decode.weight.data = centroids, centroids.T.contiguous()
    extractor.encode.bias.data[:] = -2 * length * SCALE * words.std()


def pretrain_extractor(vectors: NDArray[np.float32], dimensions: int, steps: int) -> Extractor:
    """Fit an extractor to word `vectors`, using torch's global random state."""
    words = torch.from_numpy(vectors)
    extractor = Extractor(words.shape[1], dimensions)
    _initialize_from_clusters(extractor, words)
    optimizer = torch.optim.Adam(extractor.parameters(), 2e-3, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.1, steps)
    with progress.track_progress("Fitting the sparse extractor", steps) as advance:
        for _ in range(steps):
            optimizer.zero_grad()
            torch.autograd.backward(
                extractor.compute_loss(words[torch.randint(len(words), (BATCH_SIZE,))])
            )
            optimizer.step()
            schedule.step()
            extractor.orthogonalize()
            advance(1)
    return extractor
