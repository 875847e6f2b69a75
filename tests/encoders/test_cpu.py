"""The ONNX back end, against sentence-transformers."""

import csv
import multiprocessing
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexprism.encoders import cpu, l2_normalize, load_encoder, loading, network, preparation
from lexprism.encoders.hub import KNOWN_MODELS, PRIVATE_CACHE
from lexprism.errors import LexprismWarning

with (Path(__file__).parents[2] / "examples" / "diary.csv").open(encoding="utf-8") as file:
    DIARY = [row["text"] for row in csv.DictReader(file)]
EDGE_CASES = ["Why?", "a", "Ça va? 你好 😭", "a <pad> b [SEP] c </s>", "tab\tand\nline", "x" * 300]
TEXTS = [*DIARY[:6], *EDGE_CASES, " ".join(DIARY[:40])]  # the last exceeds every model's limit


def compute_cosines(first, second):
    return (l2_normalize(first) * l2_normalize(second)).sum(axis=-1)


def load_reference(directory):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(directory), device="cpu")


@pytest.fixture
def model_copy(tiny_model, tmp_path, monkeypatch):
    """A model directory and a cache that a test may modify."""
    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path / "cache"))
    return Path(shutil.copytree(tiny_model, tmp_path / "model"))


@pytest.mark.parametrize("model", [model.alias for model in KNOWN_MODELS])
def test_known_models_match_sentence_transformers(model):
    exact, fast = load_encoder(model, "exact"), load_encoder(model, "fast")
    reference = load_reference(exact.folder)
    expected, actual = reference.encode(TEXTS, batch_size=1), exact.embed(TEXTS)
    assert isinstance(exact, cpu.CpuEncoder)
    assert exact.max_tokens == reference.max_seq_length
    assert not exact.tokenizer.overrides  # these would change the identity
    assert compute_cosines(actual, expected).min() >= 0.99999
    assert np.linalg.norm(actual, axis=1) == pytest.approx(np.linalg.norm(expected, axis=1), 1e-3)
    if fast.identity != exact.identity:
        cosines = compute_cosines(fast.embed(TEXTS), expected)
        assert cosines.mean() >= 0.997
        assert cosines.min() >= 0.98


@pytest.mark.parametrize("precision", ["fast", "exact"])
def test_token_vectors_and_offsets_match_transformers(small_model, precision):
    encoder = load_encoder(small_model, precision)
    text = "  Unbelievably, the bass sang."
    actual = encoder.embed_tokens(["Why?", text, *DIARY[:3]])[1]
    reference = load_reference(encoder.folder)
    inputs = reference.tokenizer(text, return_tensors="pt")
    layers = reference[0].auto_model(**inputs, output_hidden_states=True).hidden_states
    assert compute_cosines(actual.vectors, layers[-1][0].detach().numpy()).min() > 0.99
    assert compute_cosines(actual.middle, layers[2][0].detach().numpy()).min() > 0.99
    assert "".join(text[start:end] for start, end in actual.offsets) == text.replace(" ", "")


def test_vector_is_independent_of_batch_and_thread_count(small_model, monkeypatch):
    monkeypatch.setenv("LEXPRISM_THREADS", "2")
    encoder = load_encoder(small_model)
    expected = np.vstack([encoder.embed([text]) for text in DIARY])
    assert np.abs(encoder.embed(DIARY[::-1] * 2)[: len(DIARY)][::-1] - expected).max() < 1e-6


@given(st.lists(st.integers(2, 512)), st.integers(1, 16))
def test_batches_partition_windows_with_bounded_size(lengths, thread_count):
    lengths = np.array(lengths, np.int64)
    batches = network.split_batches(lengths, thread_count)
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    assert all(0 < lengths[batch].sum() <= 600 + lengths[batch].max() for batch in batches)


@pytest.mark.parametrize("failing_check", ["has_exact_int8_products", "is_within_tolerance"])
def test_fast_falls_back_to_float32(model_copy, monkeypatch, failing_check):
    for module, name in [(cpu, "has_exact_int8_products"), (preparation, "is_within_tolerance")]:
        monkeypatch.setattr(module, name, lambda *_, name=name: name != failing_check)
    fast, exact = (load_encoder(model_copy, precision) for precision in ("fast", "exact"))
    assert np.array_equal(fast.embed(DIARY[:3]), exact.embed(DIARY[:3]))


@pytest.mark.parametrize("name", ["graph.onnx", "weights.bin"])
def test_damaged_graph_is_rebuilt(model_copy, tmp_path, monkeypatch, name):
    monkeypatch.setattr("lexprism.encoders.graph._ALIGNMENT", 4096)  # store weights externally
    expected = load_encoder(model_copy, "exact").embed(DIARY[:2])
    loading._create_encoder.cache_clear()
    (path,) = (tmp_path / "cache").rglob(name)
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)
    with pytest.warns(LexprismWarning, match="damaged"):
        assert np.array_equal(load_encoder(model_copy, "exact").embed(DIARY[:2]), expected)


def test_private_cache_replaces_shared_cache(model_copy, tmp_path):
    (model_copy / PRIVATE_CACHE).mkdir()
    load_encoder(model_copy).embed(["tea"])
    assert list((model_copy / PRIVATE_CACHE).rglob("graph.onnx"))
    assert not list((tmp_path / "cache").rglob("graph.onnx"))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_encoder_is_fork_safe(tiny_model, monkeypatch):
    monkeypatch.setenv("LEXPRISM_THREADS", "2")
    encoder = load_encoder(tiny_model)
    expected = encoder.embed(DIARY)

    def check_vectors():
        assert not network._threaded_sessions.get(encoder._network)
        assert np.array_equal(encoder.embed(DIARY), expected)
        for row in range(8):  # enough calls to open the multithreaded session
            assert encoder.embed([DIARY[row]])[0] == pytest.approx(expected[row], abs=1e-6)
        assert network._threaded_sessions.get(encoder._network)

    network._threaded_sessions.clear()
    check_vectors()
    child = multiprocessing.get_context("fork").Process(target=check_vectors, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
