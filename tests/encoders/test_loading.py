"""Model resolution, and the sentence-transformers back end for other architectures."""

import shutil

import numpy as np
import pytest
import tokenizers

from lexprism import Scorer, errors
from lexprism.encoders import embed_document_tokens, load_encoder
from lexprism.encoders.hub import find_model
from lexprism.errors import MissingExtraError, ModelError


@pytest.fixture
def distilbert(tiny_model, tmp_path):
    """A seeded model of an architecture that lexprism does not implement."""
    import torch
    from transformers import DistilBertConfig, DistilBertModel

    torch.manual_seed(0)
    config = DistilBertConfig(
        vocab_size=120, dim=16, hidden_dim=32, n_layers=3, n_heads=2, max_position_embeddings=64
    )
    DistilBertModel(config).save_pretrained(tmp_path)
    shutil.copy(f"{tiny_model}/tokenizer.json", tmp_path)
    return tmp_path


@pytest.fixture
def model_copy(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "copy")


def test_other_architecture_uses_sentence_transformers(distilbert):
    from sentence_transformers import SentenceTransformer

    encoder, texts = load_encoder(distilbert), ["Tea for two.", "Rain"]
    reference = SentenceTransformer(str(distilbert))
    assert encoder.embed(texts) == pytest.approx(reference.encode(texts), abs=1e-5)
    (tokens,) = embed_document_tokens(encoder, ["Rain"])
    assert tokens.vectors.mean(axis=0) == pytest.approx(reference.encode("Rain"), abs=1e-5)
    scorer = Scorer({"drinks": ["tea"]}, model=distilbert, method="cosine")
    assert np.isfinite(scorer.score_array(["Tea for two. " * 40])).all()


def test_missing_torch_error_names_extra(distilbert, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"extra 'torch'.*pip install"):
        load_encoder(distilbert)


def test_aliases_resolve_to_same_files(small_model):
    names = [small_model, "minilm", f"sentence-transformers/{small_model}", small_model.lower()]
    assert len({find_model(name) for name in names}) == 1


def test_directory_revision_depends_on_content(tiny_model, model_copy):
    assert find_model(str(model_copy)).revision == find_model(tiny_model).revision
    (model_copy / "config.json").write_text((model_copy / "config.json").read_text() + " ")
    assert find_model(str(model_copy)).revision != find_model(tiny_model).revision


def test_missing_directory_is_reported():
    with pytest.raises(ModelError, match="no model directory"):
        load_encoder("./nowhere")


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_damaged_file_is_named(model_copy, name):
    (model_copy / name).write_bytes((model_copy / name).read_bytes()[:50])
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        load_encoder(model_copy).embed(["tea"])


def test_tokenizers_without_offsets_is_reported(model_copy, monkeypatch):
    monkeypatch.setattr(tokenizers, "__version__", "1.0.0")
    with pytest.raises(ModelError, match=r'tokenizers 1\.0\.0 .* "tokenizers<0\.24"'):
        load_encoder(model_copy)


def test_pickled_weights_are_rejected(model_copy):
    (model_copy / "model.safetensors").rename(model_copy / "pytorch_model.bin")
    with pytest.raises(ModelError, match="no safetensors"):
        load_encoder(model_copy)
