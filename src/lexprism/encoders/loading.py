"""Selection of a back end for a model."""

import os
import shutil
import sys
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from lexprism.encoders.adapter import Adapter, read_adapter
from lexprism.encoders.config import read_model_config
from lexprism.encoders.custom import CustomEncoder
from lexprism.encoders.hub import DEFAULT_MODEL, ModelFiles, find_model
from lexprism.encoders.protocol import Encoder, TextEncoder
from lexprism.encoders.tokenizer import check_tokenizers_version
from lexprism.errors import InputError, ModelError, require_extra

PRECISIONS = ("fast", "exact")


def load_encoder(
    model: str | Path | TextEncoder = DEFAULT_MODEL,
    precision: str = "fast",
    adapter: str | Path | None = None,
) -> Encoder:
    """Return the encoder for a model. Calls with the same files and options share one instance.

    Args:
        model: A Hugging Face name, a model directory, or an object with `embed(texts)`.
        precision: "exact" for float32, or "fast" to allow 8-bit or float16 arithmetic.
        adapter: A safetensors file of weight updates, which also selects the output layers.

    >>> load_encoder("all-MiniLM-L6-v2").embed(["Good morning."]).shape
    (1, 384)
    """
    check_precision(precision)
    if isinstance(model, str | os.PathLike):
        loaded_adapter = None if adapter is None else read_adapter(adapter)
        return _create_encoder(find_model(str(model)), precision, choose_device(), loaded_adapter)
    if not callable(getattr(model, "embed", None)):
        raise InputError(
            f"model has type {type(model).__name__}. Expected a model name, a directory, "
            "or an object with a method embed(texts) that returns one vector per text."
        )
    if adapter is not None:
        raise InputError("adapter requires model to be a name or a directory, not an object.")
    return model if isinstance(model, Encoder) else CustomEncoder(model)


def check_precision(precision: str) -> None:
    """Raise InputError unless `precision` is one of `PRECISIONS`."""
    if precision not in PRECISIONS:
        raise InputError(f"precision is {precision!r}. Use 'fast' or 'exact'.")


@lru_cache(maxsize=4)
def _create_encoder(
    files: ModelFiles, precision: str, device: str, adapter: Adapter | None
) -> Encoder:
    check_tokenizers_version()
    if not any(files.directory.rglob("*.safetensors")):
        raise ModelError(
            f"{files.name} has no safetensors weights, and other formats can execute code when "
            "they are loaded. Save it again with sentence-transformers."
        )
    config = read_model_config(files.directory)
    if config is None:
        if adapter:
            raise ModelError(
                f"adapter requires a BERT, RoBERTa or MPNet model, which {files.name} is not."
            )
        require_extra("torch", f"Running {files.name}", "sentence_transformers")
        from lexprism.encoders.fallback import FallbackEncoder

        return FallbackEncoder(files, precision, device)
    if adapter:
        config = config.select_layers(adapter.layers)
    if device == "cpu":
        from lexprism.encoders.cpu import CpuEncoder

        return CpuEncoder(files, config, precision, adapter)
    require_extra("torch", f"Running {files.name} on {device}", "torch")
    from lexprism.encoders.gpu import GpuEncoder

    return GpuEncoder(files, config, precision, device, adapter)


def choose_device() -> str:
    """Return `LEXPRISM_DEVICE`, or else the accelerator that torch finds, or else "cpu"."""
    if device := os.environ.get("LEXPRISM_DEVICE"):
        return device
    # Importing torch takes seconds, so skip it on machines that cannot have a GPU.
    has_driver = sys.platform == "darwin" or shutil.which("nvidia-smi") or shutil.which("rocm-smi")
    if not (has_driver and find_spec("torch")):
        return "cpu"
    import torch

    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return accelerator.type if accelerator else "cpu"
