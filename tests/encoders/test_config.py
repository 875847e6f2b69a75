"""Model settings on both back ends, against sentence-transformers."""

import json
import shutil

import pytest

from lexprism.encoders import embed_document_tokens, load_encoder
from lexprism.encoders.config import read_model_config
from lexprism.encoders.cpu import CpuEncoder
from lexprism.storage import compute_fingerprint

TEXTS = ["Tea at the café, Mr Smith?", "Why?", "A long text. " * 20]
PROMPT = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
SETTINGS = {
    "cls": {"1_Pooling/config.json": {"word_embedding_dimension": 32, "pooling_mode": "cls"}},
    "limit": {"sentence_bert_config.json": {"max_seq_length": 20, "do_lower_case": True}},
    "roberta_config": {"sentence_roberta_config.json": {"max_seq_length": 20}},
    "prompt": {"config_sentence_transformers.json": PROMPT},
    "truncate_dim": {"config_sentence_transformers.json": {"truncate_dim": 8}},
    "strip_accents": {"tokenizer_config.json": {"strip_accents": False}},
    "cased": {"tokenizer_config.json": {"do_lower_case": False}},
}


def write_model(source, directory, files):
    """Copy the model `source` as a sentence-transformers model with these JSON `files`."""
    shutil.copytree(source, directory)
    (directory / "1_Pooling").mkdir()
    parts = [("", "Transformer"), ("1_Pooling", "Pooling"), ("2_Normalize", "Normalize")]
    defaults = {
        "modules.json": [
            {"name": kind, "path": path, "type": f"sentence_transformers.models.{kind}"}
            for path, kind in parts
        ],
        "1_Pooling/config.json": {"word_embedding_dimension": 32, "pooling_mode_mean_tokens": True},
    }
    for name, content in (defaults | files).items():
        (directory / name).write_text(json.dumps(content))
    return directory


def assert_matches_reference(directory):
    from sentence_transformers import SentenceTransformer

    from lexprism.encoders.gpu import GpuEncoder

    expected = SentenceTransformer(str(directory), device="cpu").encode(TEXTS)
    encoder = load_encoder(directory, "exact")
    assert isinstance(encoder, CpuEncoder)
    assert encoder.embed(TEXTS) == pytest.approx(expected, abs=1e-5)
    torch_encoder = GpuEncoder(encoder.files, read_model_config(directory), "exact", "cpu")
    assert torch_encoder.embed(TEXTS) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("setting", SETTINGS)
def test_setting_matches_sentence_transformers(tiny_model, tmp_path, setting):
    directory = write_model(tiny_model, tmp_path / "model", SETTINGS[setting])
    assert_matches_reference(directory)
    # Version 0.1.0 applied only the first two settings, so the others must not reuse its identity.
    encoder = load_encoder(directory, "exact")
    is_unchanged = encoder.identity == compute_fingerprint(encoder.revision, False, 2)
    assert is_unchanged == (setting in ("cls", "limit"))


def test_vocab_txt_replaces_tokenizer_json(tiny_model, tmp_path):
    directory = write_model(tiny_model, tmp_path / "model", {})
    vocabulary = json.loads((directory / "tokenizer.json").read_text())["model"]["vocab"]
    (directory / "vocab.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)))
    (directory / "tokenizer.json").unlink()
    assert_matches_reference(directory)


def test_prompt_is_in_every_window_and_has_no_span(tiny_model, tmp_path):
    encoder = load_encoder(write_model(tiny_model, tmp_path / "model", SETTINGS["prompt"]))
    text = TEXTS[2]
    (windows,) = encoder.tokenizer.windows([text])
    assert len(windows) == 2
    for window in windows:
        (expected,) = load_encoder(tiny_model).tokenizer.cut([f"query: {window.text}"])
        assert window.ids.tolist() == expected.ids.tolist()
    (tokens,) = embed_document_tokens(encoder, [text])
    assert "".join(text[start:end] for start, end in tokens.offsets) == text.replace(" ", "")
