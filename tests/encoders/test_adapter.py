"""Adapters on every back end, against transformers."""

import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from lexprism.encoders import cpu, l2_normalize, load_encoder, preparation
from lexprism.encoders.adapter import read_adapter
from lexprism.encoders.config import read_model_config
from lexprism.encoders.hub import find_model
from lexprism.errors import ModelError
from lexprism.storage import compute_fingerprint

TEXTS = ["I never feel alone here.", "Why?", "Tea for two, and two for tea.", "How?"]
LAYERS = (1, 3)
QUERY = "encoder.layer.0.attention.self.query"


@pytest.fixture(scope="module", params=["bert", "mpnet"])
def adapted_model(request, tiny_model, tmp_path_factory):
    """A model directory, an adapter file, and the token vectors that transformers computes."""
    import torch
    import transformers

    torch.manual_seed(0)
    directory = tmp_path_factory.mktemp("adapted")
    config = transformers.AutoConfig.for_model(
        request.param,
        vocab_size=120,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=4,
        num_attention_heads=2,
        max_position_embeddings=128,
        initializer_range=0.1,
    )
    model = transformers.AutoModel.from_config(config).eval().requires_grad_(False)
    model.save_pretrained(directory)
    shutil.copy(f"{tiny_model}/tokenizer.json", directory)
    tensors = {"head.weight": torch.ones(3)}
    for name, parameter in model.named_parameters():
        if name.startswith("encoder.layer") and parameter.ndim == 2:
            lora_a = (0.1 * torch.randn(4, parameter.shape[1])).half()
            lora_b = (0.1 * torch.randn(parameter.shape[0], 4)).half()
            stem = name.removesuffix(".weight")
            tensors |= {f"{stem}.lora_a": lora_a, f"{stem}.lora_b": lora_b}
            parameter += lora_b.float() @ lora_a.float()
        else:
            tensors[f"{name}.delta"] = 0.05 * torch.randn_like(parameter)
            parameter += tensors[f"{name}.delta"]
    path = tmp_path_factory.mktemp("adapter") / "adapter.safetensors"
    save_file({name: tensor.numpy() for name, tensor in tensors.items()}, path, {"layers": "1,3"})
    expected = []
    for window in load_encoder(directory).tokenizer.cut(TEXTS):
        states = model(torch.tensor(window.ids[None]).long(), output_hidden_states=True)
        expected.append(np.hstack([states.hidden_states[layer][0].numpy() for layer in LAYERS]))
    return directory, path, expected


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_float32_vectors_match_transformers(adapted_model, backend):
    from lexprism.encoders.gpu import GpuEncoder

    directory, path, expected = adapted_model
    if backend == "onnx":
        encoder = load_encoder(directory, "exact", adapter=path)
    else:
        config = read_model_config(directory).select_layers(LAYERS)
        encoder = GpuEncoder(find_model(str(directory)), config, "exact", "cpu", read_adapter(path))
    assert encoder.dimension == 64
    means = np.array([tokens.mean(axis=0) for tokens in expected])
    assert encoder.embed(TEXTS) == pytest.approx(means, abs=1e-4)
    for actual, tokens in zip(encoder.embed_tokens(TEXTS), expected, strict=True):
        assert actual.vectors == pytest.approx(tokens, abs=1e-4)


def test_int8_vectors_match_transformers(adapted_model, monkeypatch, tmp_path):
    from lexprism.encoders import arithmetic

    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path))
    if not cpu.has_exact_int8_products():
        # Weights of 7 bits cannot saturate, so the 8-bit graph is testable without VNNI.
        monkeypatch.setattr(arithmetic, "_MAX_WEIGHT", 63)
    monkeypatch.setattr(cpu, "has_exact_int8_products", lambda: True)
    monkeypatch.setattr(preparation, "is_within_tolerance", lambda *arguments: True)
    directory, path, expected = adapted_model
    actual = load_encoder(directory, "fast", adapter=path).embed(TEXTS)
    means = np.array([tokens.mean(axis=0) for tokens in expected])
    assert np.abs(actual - means).max() > 1e-4
    assert (l2_normalize(actual) * l2_normalize(means)).sum(axis=1).min() > 0.999


def test_identity_depends_on_adapter_content_only(tiny_model, tmp_path):
    plain = load_encoder(tiny_model, "exact")
    assert plain.identity == compute_fingerprint(plain.revision, False, 2)  # stored by 0.1.0
    identities = []
    for name, layers in [("a", "1"), ("b", "1"), ("c", "2")]:
        save_file({}, tmp_path / name, {"layers": layers})
        identities.append(load_encoder(tiny_model, "exact", tmp_path / name).identity)
    assert identities[0] == identities[1]
    assert len({plain.identity, *identities}) == 3


@pytest.mark.parametrize(
    ("shapes", "layers", "message"),
    [
        ({}, "", "metadata layers=''"),
        ({}, "0,1", "metadata layers='0,1'"),
        ({}, "3", "selects layer 3, but the model has 2"),
        ({f"{QUERY}.lora_a": (2, 32)}, "2", "invalid tensor"),
        ({f"{QUERY}.weight": (32, 32)}, "2", "invalid tensor"),
        ({"missing.bias.delta": (32,)}, "2", "no tensor missing.bias"),
        ({f"{QUERY}.bias.delta": (1,)}, "2", r"shape \(1,\)"),
        ({f"{QUERY}.lora_a": (2, 32), f"{QUERY}.lora_b": (32, 3)}, "2", r"Expected \(rank, in\)"),
    ],
)
def test_invalid_adapter_is_rejected(tiny_model, tmp_path, shapes, layers, message):
    tensors = {name: np.ones(shape, np.float32) for name, shape in shapes.items()}
    save_file(tensors, tmp_path / "adapter", {"layers": layers})
    with pytest.raises(ModelError, match=message):
        load_encoder(tiny_model, adapter=tmp_path / "adapter").embed(TEXTS)
