import sys
from contextlib import nullcontext

import numpy as np
import pytest
import torch

from lexprism import progress
from lexprism.encoders.vocabulary import load_common_words
from lexprism.errors import InputError, LexprismWarning, MissingExtraError, ModelError, StorageError
from lexprism.senses.xsense import Recipe, fitting, load_model, train, trainer
from lexprism.senses.xsense.architectures import ARCHITECTURES

USES = [
    ("bass", "the angler hooked a bass", 20, 24),
    ("bass", "the choir has no bass", 17, 21),
    ("net", "Nets!", 0, 4),
]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_model_separates_senses_in_new_sentences(trained_model):
    fish, voice, _ = trained_model.explain(USES)
    assert fish.definition == "a spiny fish of lakes"
    assert voice.definition == "the lowest singing voice"


@pytest.mark.parametrize("variant", ARCHITECTURES)
def test_exported_graphs_match_torch(
    variant, triples_path, make_recipe, tiny_model, tmp_path, monkeypatch
):
    networks, export = [], fitting.export_network
    monkeypatch.setattr(
        fitting, "export_network", lambda n, *rest: (networks.append(n), export(n, *rest))
    )
    width = 32 if variant == "contextual" else 16
    model = train(
        triples_path, tmp_path / "model", make_recipe(variant, width=width), model=tiny_model
    )
    word = model.featurizer.encode_words(model.embedder, [use[0] for use in USES]).take(slice(None))
    context = model.featurizer.encode_contexts(model.embedder, USES).take(slice(None))
    with torch.no_grad():
        state, signal, mask = networks[0].condition(torch.tensor(word), torch.tensor(context))
        hidden, _ = networks[0].decode(torch.tensor([[0, 3]] * 3), state, signal)
        expected = networks[0].compute_logits(hidden).log_softmax(-1).numpy()
    state, signal, *_ = model._run_condition(word, context)
    for position, token in enumerate([0, 3]):
        tokens, likelihoods, state = model._run_step(np.full(3, token), state, signal)
        expected_values = np.take_along_axis(expected[:, position], tokens, 1)
        assert likelihoods == pytest.approx(expected_values, abs=0.02)

    accounts = model.explain(USES)
    assert all(account.definition for account in accounts)
    weights = np.array([[d.weight for d in account.dimensions] for account in accounts])
    attention = mask.scores.softmax(-1).topk(3).values.numpy() if mask else np.empty((3, 0))
    assert weights == pytest.approx(attention, abs=0.01)


def test_resumed_run_equals_uninterrupted_run(
    triples_path, make_recipe, tiny_model, tmp_path, monkeypatch
):
    monkeypatch.setattr(trainer, "CHECKPOINT_STEPS", 2)
    recipe, increments = make_recipe(steps=7, seed=5), []

    def stop_at_step_5(units):
        increments.append(units)
        if sum(increments) == 5:
            raise KeyboardInterrupt

    def listener(description, total):
        return nullcontext(stop_at_step_5 if description.startswith("Training") else lambda _: None)

    with progress.use_progress_listener(listener), pytest.raises(KeyboardInterrupt):
        train(triples_path, tmp_path / "stopped", recipe, model=tiny_model)
    assert [path.name for path in tmp_path.iterdir()] == ["stopped.xsense-resume"]
    with pytest.warns(LexprismWarning, match="from step 4 of 7"):
        train(triples_path, tmp_path / "stopped", recipe, model=tiny_model)
    train(triples_path, tmp_path / "whole", recipe, model=tiny_model)
    train(triples_path, tmp_path / "other", make_recipe(steps=7, seed=6), model=tiny_model)
    assert read_files(tmp_path / "stopped") == read_files(tmp_path / "whole")
    assert (
        read_files(tmp_path / "other")["step.onnx"] != read_files(tmp_path / "whole")["step.onnx"]
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other", "stopped", "whole"]


def test_cache_is_independent_of_user_data(make_recipe, tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path / "cache"))
    cache_files = []
    for secret in ("quince", "medlar"):
        text = "".join(f"{secret} ; I hid {n} {secret}s ; a {secret} fruit\n" for n in range(30))
        (tmp_path / "mine.txt").write_text(text)
        train(tmp_path / "mine.txt", tmp_path / secret, make_recipe(), model=tiny_model)
        cache_files.append(set((tmp_path / "cache").rglob("*")))
    assert cache_files[0] == cache_files[1]


@pytest.mark.parametrize("variant", ["TAS", "contextual"])
def test_word_vectors_from_file(variant, triples_path, make_recipe, tiny_model, tmp_path):
    path, random = tmp_path / "glove.txt", np.random.default_rng(0)
    rows = [
        " ".join([w, *map(str, random.normal(size=10))]) for w in ["bass", *load_common_words(90)]
    ]
    path.write_text("\n".join(rows))
    model = train(
        triples_path, tmp_path / "model", make_recipe(variant), model=tiny_model, vectors=path
    )
    assert model.featurizer.word_projection.axes.shape == (10, 10)
    assert all(account.definition for account in model.explain(USES))
    with pytest.raises(InputError, match="do not contain 'net'"):
        model.dimensions("net")
    path.write_text("\n".join(rows[1:]))
    with pytest.raises(ModelError, match=r"glove\.txt has changed"):
        load_model(tmp_path / "model").explain(USES)


def test_unrelated_directory_is_not_replaced(triples_path):
    with pytest.raises(StorageError, match="not a saved xsense"):
        train(triples_path, triples_path.parent)
    assert triples_path.exists()


def test_missing_torch_names_extra(triples_path, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtraError, match="torch"):
        train(triples_path, tmp_path / "model")


@pytest.mark.parametrize(
    "settings", [{"variant": "TSA"}, {"steps": 0}, {"seed": -1}, {"learning_rate": float("nan")}]
)
def test_invalid_recipe_names_parameter(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Recipe(**settings)
