"""The method `contrast` on a model directory with a seeded, untrained adapter."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from lexprism import Lexicon, LexprismError, Scorer
from lexprism.scoring.adapted.adapters import ADAPTER_FILE_NAME
from lexprism.scoring.adapted.head import Head, Moments
from lexprism.scoring.adapted.mapping import map_definitions
from lexprism.scoring.background import load_background_texts
from lexprism.scoring.phrases import load_spellings

torch = pytest.importorskip("torch")

LEXICON = {"drinks": ["tea", "coffee"], "calm": {"sentences": ["I am at ease."]}}
SENTENCES = ["I was so frightened.", "The bus came at six.", "Thanks!", "We had soup for lunch."]
WIDTH, CONCEPT_COUNT, TOPIC_COUNT = 64, 4, 6
TRAINING_DIRECTORY = Path(__file__).parents[3] / "training" / "scoring"


@pytest.fixture(scope="module")
def trained_mixer():
    """The training code's mixer and head tensors, after a few steps on random features."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(TRAINING_DIRECTORY)
        from mixer import train_mixer
    torch.manual_seed(0)
    head = {
        "feature_mean": torch.zeros(WIDTH),
        "feature_scale": torch.ones(WIDTH),
        "concept_weights": torch.randn(WIDTH, CONCEPT_COUNT) / 4,
        "concept_bias": torch.zeros(CONCEPT_COUNT),
        "topic_weights": torch.randn(WIDTH, TOPIC_COUNT),
    }
    rows = np.arange(200)
    dataset = {
        "term_rows": rows[:12].reshape(4, 3),
        "sentence_rows": rows[12:20].reshape(4, 2),
        "description_rows": rows[20:24].reshape(4, 1),
        "background": rows,
        "example_sentences": rows,
        "example_sentences_counts": np.ones(200, int),
        "example_sources": np.zeros(200, int),
        "labels": np.random.default_rng(0).integers(0, 100, (200, CONCEPT_COUNT)),
    }
    trained = np.ones(CONCEPT_COUNT, bool)
    mixer = train_mixer(torch.randn(200, WIDTH), head, dataset, trained, rows >= 0, steps=5)
    arrays = {name: value.detach().numpy() for name, value in mixer.export_arrays(head).items()}
    moments = Moments.from_embeddings(mixer.embeddings.numpy())
    arrays |= {"background_mean": moments.mean, "background_factor": moments.factor}
    arrays |= dict.fromkeys(["builtin_keys", "builtin_directions"], np.zeros(0, np.uint8))
    return mixer, arrays


@pytest.fixture(scope="module")
def adapted_model(trained_mixer, tiny_model, tmp_path_factory):
    directory = shutil.copytree(tiny_model, tmp_path_factory.mktemp("adapted") / "model")
    tensors = {f"head.{name}": np.ascontiguousarray(a) for name, a in trained_mixer[1].items()}
    save_file(tensors, directory / ADAPTER_FILE_NAME, {"layers": "1,2"})
    return directory


@pytest.fixture(scope="module")
def scorer(adapted_model):
    return Scorer(LEXICON, model=adapted_model, precision="exact")


def test_the_mapping_equals_the_one_that_training_optimizes(trained_mixer):
    mixer, arrays = trained_mixer
    expected = mixer([rows >= 0 for rows in mixer.item_rows], ~mixer.trained)[0][0].detach().numpy()
    lexicon = Lexicon(
        {"x": {"terms": ["0", "1", "2"], "sentences": ["12", "13"], "description": "20"}}
    )
    (direction,) = map_definitions(
        lexicon.categories,
        load_spellings(lexicon),
        Head.from_arrays(arrays),
        lambda rows: mixer.embeddings.numpy()[[*map(int, rows)]],
    )
    assert direction / np.linalg.norm(direction) == pytest.approx(
        expected / np.linalg.norm(expected), abs=2e-3
    )


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=6), st.integers(0, 6))
def test_a_score_is_the_mean_of_its_sentences_however_they_are_grouped(scorer, sentences, cut):
    expected = scorer.score_array(sentences).mean(axis=0)
    assert scorer.score_array(" ".join(sentences[::-1]))[0] == pytest.approx(expected, abs=1e-4)
    rows = [" ".join(part) for part in (sentences[:cut], sentences[cut:]) if part]
    word_counts, scores = scorer.score_batch(rows)
    weights = scorer.compute_pooling_weights(rows, word_counts)
    assert np.average(scores, axis=0, weights=weights) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("plain", "variant"),
    [
        ("The meeting is at noon.", "@grief_and_tears The meeting is at noon."),
        ("The meeting is at noon.", "The meeting is at noon. https://example.org/funeral-notices"),
        ("I am so sad", "I am so saaaaad"),
        ("I was terrified of the flight.", "I was terriﬁed of the ﬂight."),
        ("Lunch with my sister 💗", "Lunch with my sister 💓💓💓"),
    ],
)
def test_spelling_variants_and_addresses_change_no_score(scorer, plain, variant):
    plain_scores, variant_scores = scorer.score_array([plain, variant])
    assert variant_scores == pytest.approx(plain_scores, abs=1e-4)


def test_a_reference_corpus_sets_the_scale(scorer):
    texts = load_background_texts()[:120]
    scores = scorer.replace(reference=texts).score_array(texts)
    assert scores.mean(axis=0) == pytest.approx(0, abs=0.01)
    assert scores.std(axis=0) == pytest.approx(1, abs=0.01)


def test_each_sentence_of_a_long_text_contributes_its_share(scorer):
    sentences = SENTENCES * 300
    evidence = scorer.explain(" ".join(sentences), categories="drinks")["drinks"]
    expected = scorer.score_array(sentences)[:, 0] / len(sentences)
    assert evidence.sentence_contributions == pytest.approx(expected, abs=1e-6)
    assert sum(evidence.contributions) == pytest.approx(evidence.score, abs=1e-3)


def test_the_words_of_a_link_contribute_nothing(scorer):
    evidence = scorer.explain("See https://example.org/funeral today", categories="calm")["calm"]
    assert not any(evidence.contributions[1:-1])
    assert evidence.baseline == pytest.approx(0, abs=1e-3)


def test_a_saved_scorer_keeps_its_scores_and_refuses_another_adapter(
    scorer, adapted_model, tmp_path
):
    scorer.save(tmp_path / "scorer")
    loaded = Scorer.load(tmp_path / "scorer")
    assert loaded.describe()["method_version"] == 3
    assert loaded.score_array(SENTENCES) == pytest.approx(scorer.score_array(SENTENCES), abs=1e-5)
    path = shutil.copytree(adapted_model, tmp_path / "model") / ADAPTER_FILE_NAME
    path.write_bytes(path.read_bytes()[:-1] + b"\x01")
    with pytest.raises(LexprismError, match="adapter is not the one"):
        Scorer.load(tmp_path / "scorer", model=path.parent).score("tea")
