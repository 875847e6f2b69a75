"""The mask generator and the definition decoder (equations 5 to 21), in every configuration.

Shapes: B uses, T tokens, W the size of a word vector and of the decoder's state, and K dimensions
that receive attention.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from lexprism.senses.xsense.architectures import Architecture
from lexprism.senses.xsense.extractor import Extractor

DROPOUT = 0.15


class Sizes(NamedTuple):
    """The sizes of a network."""

    word: int
    context: int
    dimensions: int
    tokens: int


class Mask(NamedTuple):
    """The dimensions selected for a use, and their attention scores."""

    indices: Tensor  # (B, K)
    scores: Tensor  # (B, K), before the softmax of equation 8
    basis: Tensor  # (B, K, W)


class Network(nn.Module):
    """Generates a definition, token by token, from the vectors of a word and its context."""

    def __init__(self, architecture: Architecture, sizes: Sizes) -> None:
        super().__init__()
        self.architecture, self.sizes = architecture, sizes
        word, context, dimensions, tokens = sizes
        signals = architecture.signals
        if architecture.is_sparse:
            self.extractor = Extractor(word, dimensions).requires_grad_(not architecture.is_aligned)
            self.alignment = nn.Parameter(torch.eye(word, context), architecture.is_aligned)
        if "G" in signals:
            self.gate = nn.Linear(context, word)
        if "E" in signals:
            self.context_encoder = nn.GRU(word, word, 2, batch_first=True)
        signal_size = 0 if signals[2] == "-" else word
        if architecture.is_contextual:
            self.fusion = nn.Parameter(torch.zeros(2 * word, context))
        self.embedding = nn.Parameter(0.3 * torch.randn(tokens, word))
        self.decoder = nn.GRU(word + signal_size, word, 2, batch_first=True)
        self.bias = nn.Parameter(torch.zeros(tokens))
        self.output = nn.Parameter(0.05 * torch.randn(tokens, word))

    def compute_mask(self, word: Tensor, context: Tensor, aligned: Tensor) -> Mask:
        """Equations 5 to 7."""
        source = word
        if self.architecture.is_contextual:
            # A word's own vector can lack a rare sense entirely, unlike its vector in context.
            source = (word + context[:, : self.sizes.word]) / 2
        indices = self.extractor.compute_activations(source).topk(self.architecture.top_k).indices
        basis = functional.embedding(indices, self.extractor.encode.weight)
        return Mask(indices, (basis * aligned[:, None]).sum(-1), basis)

    def condition(self, word: Tensor, context: Tensor) -> tuple[Tensor, Tensor, Mask | None]:
        """Return the decoder's initial state (2, B, W), its input at every step, and the mask."""
        letters = self.architecture.signals
        signals = {"T": word, "-": torch.zeros_like(word)}
        mask = None
        if self.architecture.is_sparse:
            signals["A"] = functional.linear(context, self.alignment).float()
            mask = self.compute_mask(word, context, signals["A"])
            signals["S"] = (mask.scores.softmax(-1)[..., None] * mask.basis).sum(1)
        if "G" in letters:
            signals["G"] = word * self.gate(context).sigmoid()
        if "E" in letters:
            return self.context_encoder(context)[1], signals["-"], mask
        if self.architecture.is_contextual:
            context, width = functional.dropout(context, DROPOUT, self.training), self.sizes.word
            offsets = functional.linear(context, self.fusion).float().reshape(-1, 2, width) / 2
            initial, step = (context[:, None, :width] + offsets).unbind(1)
            return torch.stack([word, initial]), (word + step) / 2 + signals["S"], mask
        first, second, signal = (signals[letter] for letter in letters)
        return torch.stack([first, second]), signal, mask

    def decode(self, tokens: Tensor, state: Tensor, signal: Tensor) -> tuple[Tensor, Tensor]:
        """Equations 13 to 17. Return the outputs (B, T, W) and the final state."""
        inputs = functional.embedding(tokens, self.embedding, sparse=self.training)
        if self.architecture.signals[2] != "-":
            inputs = torch.cat([inputs, signal[:, None].expand(-1, tokens.shape[1], -1)], -1)
        outputs, state = self.decoder(inputs, state)
        return outputs, state

    def compute_logits(
        self, outputs: Tensor, sample: tuple[Tensor, Tensor] | None = None
    ) -> Tensor:
        """Equation 18, for all tokens or for a `sample` of token ids and their logit offsets."""
        if sample is None:
            return functional.linear(outputs, self.output, self.bias)
        token_ids, offsets = sample
        rows = functional.embedding(token_ids, self.output, sparse=True)
        return functional.linear(outputs, rows, self.bias[token_ids] + offsets)
