"""The GPU back end's logic, run on the CPU, against the ONNX back end."""

import numpy as np
import pytest

from lexprism.encoders import load_encoder
from lexprism.encoders.config import read_model_config
from lexprism.errors import ModelError

TEXTS = ["Why?", "a <pad> b [SEP] c", "Tea for two. " * 30, "How?", "", "It rained all day."]


@pytest.mark.parametrize("max_batch_tokens", [1, 30, 32_768])
def test_vectors_match_onnx_for_any_batch_size(small_model, monkeypatch, max_batch_tokens):
    from lexprism.encoders import gpu

    monkeypatch.setattr(gpu, "MAX_BATCH_TOKENS", max_batch_tokens)
    monkeypatch.setattr(gpu, "_MAX_CALL_WINDOWS", 4)
    reference = load_encoder(small_model, "exact")
    encoder = gpu.GpuEncoder(reference.files, read_model_config(reference.folder), "exact", "cpu")
    assert encoder.embed(TEXTS) == pytest.approx(reference.embed(TEXTS), abs=1e-5)
    assert encoder.embed([]).shape == (0, 384)
    pairs = zip(encoder.embed_tokens(TEXTS), reference.embed_tokens(TEXTS), strict=True)
    for actual, expected in pairs:
        np.testing.assert_allclose(actual.vectors, expected.vectors, atol=1e-3)
        np.testing.assert_allclose(actual.middle, expected.middle, atol=1e-3)
        np.testing.assert_equal(actual.offsets, expected.offsets)


def test_invalid_device_raises_model_error(tiny_model, monkeypatch):
    monkeypatch.setenv("LEXPRISM_DEVICE", "nonexistent")
    with pytest.raises(ModelError, match=r"Cannot load the model .* on nonexistent"):
        load_encoder(tiny_model)
