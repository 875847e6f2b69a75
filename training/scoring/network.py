"""A transformer whose lower layers are computed once, and whose upper layers have LoRA."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

_LINEAR_NAMES = {
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
}
_CACHE_BATCH_SIZE = 128


class LoraLinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.lora_a = nn.Parameter(torch.randn(rank, base.in_features) / base.in_features**0.5)
        self.lora_b = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, inputs):
        return torch.addmm(self.base(inputs), inputs @ self.lora_a.T, self.lora_b.T)


class Network:
    """Pools the dataset's sentences. Tokens are packed, and padded only inside attention."""

    def __init__(self, model, dataset, layers, frozen_count: int, rank: int) -> None:
        self._model, self._layers, self._frozen_count = model.eval(), layers, frozen_count
        self._lengths = dataset["tokens_counts"].astype(np.int64)
        self._starts = self._lengths.cumsum() - self._lengths
        self._ids = torch.tensor(dataset["tokens"], device=model.device).long()
        model.requires_grad_(False)
        for parent in list(model.encoder.layer[frozen_count : max(layers)].modules()):
            for name, child in list(parent.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(parent, name, LoraLinear(child, rank).to(model.device))
        self.lora = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self._cache_frozen_layers()

    def pool(self, rows: np.ndarray):
        """Return the token means of the output layers (rows, layers * width)."""
        tokens, mask = self._locate_tokens(rows)
        indexes = range(self._frozen_count, max(self._layers))
        _, pooled = self._run_layers(self._states[tokens].float(), mask, indexes)
        return torch.cat([self._frozen_pooled[rows], *pooled], dim=1)

    @torch.no_grad()
    def pool_all(self):
        batches = self._split_by_length()
        return torch.cat([self.pool(rows) for rows in batches])[np.argsort(np.concatenate(batches))]

    @torch.no_grad()
    def _cache_frozen_layers(self) -> None:
        width, device = self._model.config.hidden_size, self._model.device
        frozen_width = width * sum(layer <= self._frozen_count for layer in self._layers)
        self._states = torch.empty(len(self._ids), width, dtype=torch.half, device=device)
        self._frozen_pooled = torch.empty(len(self._lengths), frozen_width, device=device)
        for rows in self._split_by_length():
            tokens, mask = self._locate_tokens(rows)
            ids = torch.full(mask.shape, self._model.config.pad_token_id, device=device)
            states = self._model.embeddings(ids.masked_scatter(mask, self._ids[tokens]))[mask]
            states, pooled = self._run_layers(states, mask, range(self._frozen_count))
            self._states[tokens] = states.half()
            if pooled:
                self._frozen_pooled[rows] = torch.cat(pooled, dim=1)

    def _split_by_length(self):
        return np.array_split(
            np.argsort(self._lengths), len(self._lengths) // _CACHE_BATCH_SIZE + 1
        )

    def _locate_tokens(self, rows):
        positions = np.arange(self._lengths[rows].max())
        mask = positions < self._lengths[rows, None]
        return (self._starts[rows, None] + positions)[mask], torch.tensor(
            mask, device=self._ids.device
        )

    def _run_layers(self, states, mask, indexes):
        config, pooled = self._model.config, []
        bias = torch.where(mask, 0.0, -1e4)[:, None, None]
        if config.model_type == "mpnet":
            bias = bias + self._model.encoder.compute_position_bias(mask[:1, :, None])
        positions = mask.flatten().nonzero()[:, 0]

        def pad(packed):
            padded = packed.new_zeros(mask.numel(), packed.shape[1])
            return padded.index_copy_(0, positions, packed).unflatten(0, mask.shape)

        for index in indexes:
            layer = self._model.encoder.layer[index]
            *inputs, output, norm = map(
                layer.attention.get_submodule, _LINEAR_NAMES[config.model_type]
            )
            shape = (config.num_attention_heads, -1)
            heads = [pad(linear(states)).unflatten(2, shape).transpose(1, 2) for linear in inputs]
            mixed = functional.scaled_dot_product_attention(*heads, attn_mask=bias)
            mixed = mixed.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, positions)
            states = norm(states + output(mixed))
            states = layer.output.LayerNorm(states + layer.output.dense(layer.intermediate(states)))
            if index + 1 in self._layers:
                pooled.append(pad(states).sum(dim=1) / mask.sum(dim=1, keepdim=True))
        return states, pooled
