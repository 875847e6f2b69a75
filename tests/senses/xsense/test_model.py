import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lexprism.errors import InputError, StorageError
from lexprism.senses.xsense import load_model
from lexprism.senses.xsense.model import SHIPPED_DIRECTORY
from lexprism.senses.xsense.slurs import is_slur


def make_use(word, sentence):
    return word, sentence, sentence.index(word), sentence.index(word) + len(word)


FISH = make_use("bass", "We caught two bass in the lake before noon.")
VOICE = make_use("bass", "He sings bass in the church choir.")


def test_shipped_model_separates_fish_from_voice():
    fish, voice = load_model().explain([FISH, VOICE])
    fish_words, voice_words = (
        {w for d in item.dimensions for w in d.words} for item in (fish, voice)
    )
    assert "fish" in fish_words - voice_words
    assert "vocals" in voice_words
    assert fish.definition != voice.definition
    assert "music" in voice.definition
    weights = [dimension.weight for dimension in fish.dimensions]
    assert weights == sorted(weights, reverse=True)
    assert 0.4 < sum(weights) <= 1.0001


def test_shipped_model_is_small_and_has_no_slur():
    model = load_model()
    assert sum(path.stat().st_size for path in SHIPPED_DIRECTORY.iterdir()) <= 15_000_000
    displayed = [word for index in range(1000) for word in model.words(index)]
    assert not any(map(is_slur, displayed + model.settings["tokens"].split()))
    assert not any(word.startswith(("masturb", "porn")) for word in displayed)


def test_result_is_independent_of_batch_and_precomputed_vectors(trained_model):
    (alone,) = trained_model.explain([FISH])
    vectors = trained_model.embedder.embed_spans([FISH[1:]])
    for other in (
        trained_model.explain([VOICE] * 70 + [FISH])[-1],
        *trained_model.explain([FISH], vectors),
    ):
        assert other.definition == alone.definition
        assert [d.index for d in other.dimensions] == [d.index for d in alone.dimensions]
        assert other.dimensions[0].weight == pytest.approx(alone.dimensions[0].weight, abs=1e-3)


def test_beam_search_excludes_headword(trained_model):
    model = load_model(trained_model.directory)
    model.search = model.beam_search()
    voice, circular = model.explain([VOICE, ("singing", *VOICE[1:])])
    assert voice.definition == "the lowest singing voice"
    assert "singing" not in circular.definition


def test_word_beyond_encoder_window_keeps_its_context(trained_model):
    late = make_use(
        "bass", "and so on " * 200 + ". " + "the choir and the soprano praised the bass"
    )
    assert trained_model.explain([late])[0].definition == "the lowest singing voice"


def test_empty_input_and_invalid_span(trained_model):
    assert trained_model.explain([]) == []
    for invalid in (("bass", "a bass", 2, 60), ("bass", "a bass", 2, 2), (" ", "a bass", 2, 6)):
        with pytest.raises(InputError, match="There is no word"):
            trained_model.explain([invalid])


def test_top_word_activates_its_dimension(trained_model):
    index = trained_model.dimensions("water")[0].index
    assert index in [
        item.index for item in trained_model.dimensions(trained_model.words(index)[0], top=3)
    ]


@pytest.mark.parametrize("name", ["xsense.json", "xsense.safetensors", "step.onnx", "tokens"])
def test_corrupt_model_is_rejected(trained_model, tmp_path, name):
    directory = shutil.copytree(trained_model.directory, tmp_path / "model")
    if name == "tokens":
        (directory / "xsense.json").write_text(
            json.dumps(trained_model.settings | {"tokens": None})
        )
    else:
        (directory / name).write_bytes((directory / name).read_bytes()[:200])
    with pytest.raises(StorageError, match=r"damaged|checksum"):
        load_model(directory).explain([FISH])


def test_inference_imports_no_torch(trained_model):
    program = (
        "import sys; from lexprism.senses.xsense import load_model;"
        f"load_model({str(trained_model.directory)!r}).explain([{FISH!r}]);"
        "print({'torch', 'polars', 'wordfreq'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize("variant", ["contextual", "TAS"])
def test_format_1_model_gives_its_recorded_results(variant):
    directory = Path(__file__).parents[2] / "fixtures" / "xsense-format-1"
    model = load_model(directory / variant)
    for case in json.loads((directory / "expected.json").read_text())[variant]:
        [account] = model.explain([tuple(case["use"])])
        assert account.definition == case["definition"]
        assert account.dimensions[0].index == case["indices"][0]
        assert [d.weight for d in account.dimensions] == pytest.approx(case["weights"], abs=0.02)
