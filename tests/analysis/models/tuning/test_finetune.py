import shutil
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
import safetensors.numpy
import torch
from sentence_transformers import SentenceTransformer

from lexprism import Scorer
from lexprism.analysis.models.targets import MultilabelOutcome
from lexprism.analysis.models.tuning import finetune as tuning
from lexprism.analysis.models.tuning import training
from lexprism.analysis.models.tuning.network import RANK, Network, split_microbatches
from lexprism.analysis.models.tuning.split import TuningSplit
from lexprism.analysis.outcomes import Outcome
from lexprism.encoders import l2_normalize, load_encoder
from lexprism.errors import InputError, LexprismWarning
from lexprism.progress import use_progress_listener
from lexprism.scoring.adapted.adapters import ADAPTER_FILE_NAME

WORDS = ["the", "day", "we", "went", "home", "and", "it", "was", "late", "again"]
random = np.random.default_rng(0)
LABELS = np.arange(160) % 2
TEXTS = [" ".join([*random.choice(WORDS, 5), ("bad", "good")[label]]) for label in LABELS]
OUTCOME = Outcome("y", LABELS * 1.0, (0, 1))
SPLIT = TuningSplit.sample(OUTCOME, np.arange(160), 0)
LEXICON = {"praise": ["good", "great"], "blame": ["bad", "awful"], "time": ["day", "late"]}


def run_training(source, directory, *, outcome=OUTCOME, plain=False, epochs=2, key="key"):
    task = training.TrainingTask(TEXTS, outcome, SPLIT, WORDS, plain, epochs, 0)
    return training.train_encoder(
        source, task, directory / "checkpoint", key, directory / "encoder"
    )


def load_weights(directory):
    return safetensors.numpy.load_file(directory / "encoder" / "model.safetensors")


@contextmanager
def expect_interrupt(step_count):
    @contextmanager
    def listener(description, total):
        increments = []

        def advance(units):
            increments.append(units)
            if description == "Fine-tuning" and sum(increments) >= step_count:
                raise KeyboardInterrupt

        yield advance

    with use_progress_listener(listener), pytest.raises(KeyboardInterrupt):
        yield


@pytest.fixture(scope="module")
def source(tiny_model):
    return load_encoder(tiny_model)


def test_split_keeps_groups_disjoint():
    people = np.arange(160) // 4
    split = TuningSplit.sample(OUTCOME, people, 0)
    assert sorted([*split.train, *split.validation, *split.test]) == list(range(160))
    assert [len(set(people[rows])) for rows in (split.train, split.validation, split.test)] == [
        34,
        2,
        4,
    ]


def test_microbatches_bound_the_padded_size():
    lengths = np.array([10] * 4 + [500] * 8)
    assert [len(rows) for rows in split_microbatches(np.arange(12), lengths)] == [4, 4, 4]


@pytest.mark.parametrize("bf16", [False, True])
def test_saved_encoder_matches_the_trained_network(source, tmp_path, monkeypatch, bf16):
    monkeypatch.setattr(
        "lexprism.analysis.models.tuning.network._supports_bf16", lambda device: bf16
    )
    network = Network(source, use_lora=True)
    assert {min(weight.shape) for weight in network.parameters} == {RANK}
    before = network.embed(TEXTS[:8]).numpy()
    torch.manual_seed(0)
    for weight in network.parameters:
        weight.data += torch.randn_like(weight) * 0.1
    after = network.embed(TEXTS[:8]).numpy()
    network.save(tmp_path / "encoder")
    actual = l2_normalize(load_encoder(tmp_path / "encoder", "exact").embed(TEXTS[:8]))
    expected = l2_normalize(SentenceTransformer(str(tmp_path / "encoder")).encode(TEXTS[:8]))
    np.testing.assert_allclose(actual, expected, atol=1e-4)
    assert np.linalg.norm(actual - after) < 0.1 * np.linalg.norm(before - after)


@pytest.mark.parametrize("plain", [False, True])
def test_resumed_run_equals_uninterrupted_run(source, tmp_path, plain):
    complete = run_training(source, tmp_path / "complete", plain=plain)
    with expect_interrupt(step_count=10):
        run_training(source, tmp_path / "resumed", plain=plain)
    with pytest.warns(LexprismWarning, match="resumes at step 8 of 16"):
        assert run_training(source, tmp_path / "resumed", plain=plain) == complete
    np.testing.assert_equal(load_weights(tmp_path / "resumed"), load_weights(tmp_path / "complete"))


def test_a_checkpoint_of_another_run_is_not_used(source, tmp_path):
    run_training(source, tmp_path, epochs=1)
    with pytest.warns(LexprismWarning, match="restarts"):
        assert run_training(source, tmp_path, epochs=2, key="other").step == 16


def test_training_stops_early_and_keeps_the_best_weights(source, tmp_path):
    flipped = OUTCOME.values.copy()
    flipped[SPLIT.validation] = (
        1 - flipped[SPLIT.validation]
    )  # training then raises the validation error
    history = run_training(source, tmp_path, outcome=Outcome("y", flipped, (0, 1)), epochs=10)
    assert history.step < 80
    assert len(history.errors) == history.accepted_index + 4
    saved = safetensors.numpy.load_file(tmp_path / "checkpoint" / "checkpoint.safetensors")
    name = "encoder.layer.0.attention.self.query.weight"
    original = safetensors.numpy.load_file(source.folder / "model.safetensors")[name]
    change = (saved["best.0"] @ saved["best.1"]).T
    np.testing.assert_allclose(load_weights(tmp_path)[name] - original, change, atol=1e-6)


def test_drift_loss_reduces_drift(source, tmp_path, monkeypatch):
    drifts = []
    for weight in (training.DRIFT_WEIGHT, 0.0):
        monkeypatch.setattr(training, "DRIFT_WEIGHT", weight)
        history = run_training(source, tmp_path / str(weight), epochs=6)
        assert min(history.errors) < 0.5 * history.errors[0]
        pair = [
            l2_normalize(load_encoder(f, "exact").embed(WORDS))
            for f in (source.folder, tmp_path / str(weight) / "encoder")
        ]
        drifts.append(np.linalg.norm(pair[0] - pair[1]))
    assert drifts[0] < drifts[1]


def test_tuned_model_is_relocatable_and_needs_no_torch_or_cache(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path / "cache"))
    scorer = Scorer(LEXICON, model=tiny_model)
    scorer.score(TEXTS[:1])
    cached = set((tmp_path / "cache").rglob("*.safetensors"))
    model = tuning.finetune(TEXTS, LABELS, tmp_path / "model", scorer=scorer, epochs=6)
    assert model.held_out.rows == len(SPLIT.test)
    assert model.held_out.metrics[0].model > 0.9
    assert "Fine-tuned" in model.summary()
    expected = model.predict(TEXTS[:4]).write_json()
    assert set((tmp_path / "cache").rglob("*.safetensors")) == cached
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["cache", "model"]
    shutil.move(tmp_path / "model", tmp_path / "moved")
    code = (
        "import sys; from lexprism.analysis.models.readable import ReadableModel as M;"
        "print(M.load(sys.argv[1]).predict(sys.argv[2:]).write_json(), 'torch' in sys.modules)"
    )
    command = [sys.executable, "-c", code, tmp_path / "moved", *TEXTS[:4]]
    assert subprocess.check_output(command, text=True).strip() == f"{expected} False"


def test_unrelated_directory_at_the_checkpoint_path_is_preserved(tiny_model, tmp_path):
    (tmp_path / "model.checkpoint").mkdir()
    (tmp_path / "model.checkpoint" / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a checkpoint"):
        tuning.finetune(
            TEXTS,
            LABELS,
            tmp_path / "model",
            scorer=Scorer(LEXICON, model=tiny_model, method="cosine"),
        )
    assert (tmp_path / "model.checkpoint" / "notes.txt").read_text() == "mine"


def test_multilabel_target_is_learned(source, tmp_path):
    values = np.c_[LABELS, ["home" in text for text in TEXTS]] * 1.0
    history = run_training(
        source, tmp_path, outcome=MultilabelOutcome("y", values, (0, 1)), epochs=4
    )
    assert history.errors[-1] < history.errors[0]


def test_model_with_an_adapter_is_rejected(tiny_model, tmp_path):
    directory = shutil.copytree(tiny_model, tmp_path / "adapted")
    (directory / ADAPTER_FILE_NAME).touch()
    with pytest.raises(InputError, match=r"adapter .* cannot be fine-tuned"):
        tuning.finetune(TEXTS, LABELS, tmp_path / "model", scorer=Scorer(LEXICON, model=directory))
