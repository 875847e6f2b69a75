import io
import json
import signal
import string
import sys
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import settings
from safetensors.numpy import save_file
from tokenizers import BertWordPieceTokenizer

from lexprism.cli import main

# A shell starts background jobs with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run_cli(capfd, monkeypatch):
    """Run the command line in this process."""

    def run(*arguments, stdin=None):
        if stdin is not None:
            data = stdin.encode() if isinstance(stdin, str) else stdin
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        capfd.readouterr()
        with pytest.raises(SystemExit) as exit_info:
            main([str(argument) for argument in arguments])
        sys.stdout.flush()
        return Run(exit_info.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def small_model():
    """The fastest real encoder."""
    return "all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The directory of a seeded two-layer BERT that spells words out letter by letter."""
    directory = tmp_path_factory.mktemp("tiny-bert")
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    tokens += [f"##{letter}" for letter in letters]
    BertWordPieceTokenizer({token: index for index, token in enumerate(tokens)}).save(
        str(directory / "tokenizer.json")
    )
    width, inner, positions = 32, 64, 128
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": width,
        "intermediate_size": inner,
        "max_position_embeddings": positions,
        "num_attention_heads": 2,
        "num_hidden_layers": 2,
        "vocab_size": len(tokens),
    }
    (directory / "config.json").write_text(json.dumps(config))
    rng = np.random.default_rng(0)
    weights = {
        "embeddings.word_embeddings.weight": rng.normal(0, 1, (len(tokens), width)),
        "embeddings.position_embeddings.weight": rng.normal(0, 0.1, (positions, width)),
        "embeddings.token_type_embeddings.weight": rng.normal(0, 0.1, (2, width)),
    }
    norms, layers = ["embeddings.LayerNorm"], {"pooler.dense": (width, width)}
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            layers[f"{layer}.attention.{part}"] = (width, width)
        layers[f"{layer}.intermediate.dense"] = (inner, width)
        layers[f"{layer}.output.dense"] = (width, inner)
    for name, shape in layers.items():
        weights[f"{name}.weight"] = rng.normal(0, 0.1, shape)
        weights[f"{name}.bias"] = rng.normal(0, 0.02, shape[0])
    for name in norms:
        weights[f"{name}.weight"] = rng.normal(1, 0.1, width)
        weights[f"{name}.bias"] = rng.normal(0, 0.02, width)
    arrays = {name: array.astype(np.float32) for name, array in weights.items()}
    save_file(arrays, directory / "model.safetensors", metadata={"format": "pt"})
    return str(directory)
