"""Adapters: low-rank weight updates, and the layers whose outputs form the embedding."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from lexprism.encoders.hub import compute_file_digest
from lexprism.encoders.protocol import Vectors
from lexprism.errors import ModelError

_LORA_A, _LORA_B, _DELTA = ".lora_a", ".lora_b", ".delta"


@dataclass(frozen=True)
class Adapter:
    """An adapter file. `layers` are numbered from 1, and `digest` is the file's SHA-256."""

    path: Path = field(compare=False)
    digest: str
    layers: tuple[int, ...]

    @cached_property
    def targets(self) -> dict[str, list[str]]:
        """Each updated checkpoint tensor's name, mapped to the adapter tensors that update it."""
        targets: dict[str, list[str]] = {}
        with safe_open(self.path, "numpy") as file:
            names = [name for name in file.keys() if not name.startswith("head.")]  # noqa: SIM118
        for name in names:
            stem = name.rpartition(".")[0]
            if name.endswith(_DELTA):
                targets.setdefault(stem, []).append(name)
            elif not {name, stem + _LORA_A, stem + _LORA_B} <= {*names} or not name.endswith(
                (_LORA_A, _LORA_B)
            ):
                raise ModelError(
                    f"The adapter {self.path} has an invalid tensor {name!r}. Expected pairs "
                    "NAME.lora_a and NAME.lora_b, TENSOR.delta or head.*."
                )
            elif name.endswith(_LORA_A):
                targets.setdefault(f"{stem}.weight", []).append(name)
        return targets

    def apply_updates(self, name: str, tensor: Vectors) -> Vectors:
        """Return the checkpoint tensor `name` with this adapter's updates added."""
        for source in self.targets.get(name, []):
            update = self._read_tensor(source)
            if source.endswith(_LORA_A):
                lora_b = self._read_tensor(source.removesuffix(_LORA_A) + _LORA_B)
                if not (update.ndim == lora_b.ndim == 2 and lora_b.shape[1] == len(update)):
                    raise ModelError(
                        f"The adapter {self.path} has lora_a {update.shape} and lora_b "
                        f"{lora_b.shape} for {name}. Expected (rank, in) and (out, rank)."
                    )
                update = lora_b @ update
            if update.shape != tensor.shape or not np.isfinite(update).all():
                raise ModelError(
                    f"The adapter {self.path} does not fit this model: its update of {name} has "
                    f"shape {update.shape}; expected finite values of shape {tensor.shape}."
                )
            tensor = tensor + update
        return tensor

    def _read_tensor(self, name: str) -> Vectors:
        with safe_open(self.path, "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)


def read_adapter(path: str | Path) -> Adapter:
    """Read the metadata of an adapter file. Its tensors are read when a model needs them."""
    path = Path(path).expanduser().resolve()
    try:
        with safe_open(path, "numpy") as file:
            setting = (file.metadata() or {}).get("layers", "")
    except (OSError, SafetensorError) as error:
        raise ModelError(f"Cannot read the adapter {path}: {error}.") from error
    numbers = [number.strip() for number in setting.split(",")]
    if not all(number.isdecimal() and int(number) >= 1 for number in numbers):
        raise ModelError(
            f"The adapter {path} has metadata layers={setting!r}. "
            "Expected layer numbers from 1, such as '2,4,6'."
        )
    return Adapter(path, compute_file_digest(path), tuple(map(int, numbers)))
