"""Resolution of a model name or directory to local files."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lexprism.errors import ModelError, format_suggestion
from lexprism.storage import compute_fingerprint

DEFAULT_MODEL = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_MODEL = "paraphrase-multilingual-MiniLM-L12-v2"
PRIVATE_CACHE = "lexprism-cache"
"""If a model directory has this subdirectory, it replaces the shared cache for that model. A model
fine-tuned on a user's texts has one, because the shared cache must hold nothing derived from them.
"""


@dataclass(frozen=True)
class KnownModel:
    """A model that lexprism is tested with, pinned to the tested revision."""

    name: str
    revision: str
    alias: str
    description: str
    english_only: bool = True


KNOWN_MODELS = (
    KnownModel(
        DEFAULT_MODEL,
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        "mpnet",
        "The most valid scores for English.",
    ),
    KnownModel(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "minilm",
        "Several times faster, and a little less valid.",
    ),
    KnownModel(
        "sentence-transformers/all-distilroberta-v1",
        "842eaed40bee4d61673a81c92d5689a8fed7a09f",
        "distilroberta",
        "Between those two in speed.",
    ),
    KnownModel(
        "google-bert/bert-base-uncased",
        "86b5e0934494bd15c9632b12f734a8a67f723594",
        "bert",
        "A baseline of the SenteCon paper, not trained on sentences.",
    ),
    KnownModel(
        "FacebookAI/roberta-base",
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "roberta",
        "A baseline of the SenteCon paper, not trained on sentences.",
    ),
    KnownModel(
        f"sentence-transformers/{MULTILINGUAL_MODEL}",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "multilingual",
        "For texts in about 50 languages.",
        english_only=False,
    ),
)
_SENTENCE_MODEL_FILES = (
    "1_Pooling/config.json",
    "config.json",
    "config_sentence_transformers.json",
    "model.safetensors",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
)


@dataclass(frozen=True)
class ModelFiles:
    """A model on disk. `revision` is a Hub commit, or a digest of a directory's content."""

    name: str
    revision: str
    directory: Path

    @property
    def cache(self) -> Path | None:
        """The model's private cache directory, or None if it uses the shared cache."""
        directory = self.directory / PRIVATE_CACHE
        return directory if directory.is_dir() else None


def find_known_model(name: str) -> KnownModel | None:
    """Return the tested model with this full name, short name or alias.

    >>> find_known_model("MiniLM").name
    'sentence-transformers/all-MiniLM-L6-v2'
    """
    for model in KNOWN_MODELS:
        if name.lower() in (model.name.lower(), model.name.split("/")[1].lower(), model.alias):
            return model
    return None


def find_model(model: str) -> ModelFiles:
    """Return the files of a directory or a Hub name (`NAME` or `NAME@REVISION`)."""
    path = Path(model).expanduser()
    if (path / "config.json").is_file() or (path / "modules.json").is_file():
        return ModelFiles(str(path.resolve()), _compute_model_digest(path), path.resolve())
    name, _, revision = model.partition("@")
    if known_model := find_known_model(name):
        name, revision = known_model.name, revision or known_model.revision
    elif path.exists():
        raise ModelError(f"{model} is not a model directory: it has no config.json.")
    elif path.is_absolute() or model.startswith(".") or len(Path(name).parts) not in (1, 2):
        raise ModelError(f"There is no model directory {model!r}.")
    elif "/" not in name:
        name = f"sentence-transformers/{name}"
    snapshot = _find_snapshot(name, revision or None)
    return ModelFiles(name, snapshot.name, snapshot)


def _find_snapshot(name: str, revision: str | None) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True  # it may have read the environment earlier
    if any((name, revision) == (model.name, model.revision) for model in KNOWN_MODELS):
        # The files of these are known, which saves the 0.2 s that importing the Hub client takes.
        repository = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
        snapshot = repository.expanduser().resolve() / "snapshots" / str(revision)
        if all((snapshot / path).is_file() for path in _SENTENCE_MODEL_FILES):
            return snapshot
    from lexprism.encoders.download import fetch_snapshot

    short_names = [model.name.split("/")[1] for model in KNOWN_MODELS]
    return fetch_snapshot(name, revision, format_suggestion(name.split("/")[-1], short_names))


def compute_file_digest(path: Path) -> str:
    """Return the SHA-256 of a file, which is read again only after it changes."""
    return _hash_file(path.resolve(), path.stat().st_ctime_ns)


@cache
def _hash_file(path: Path, change_time: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _compute_model_digest(directory: Path) -> str:
    patterns = ["*.json", "*.txt", "*.model", "model*.safetensors", "[0-9]_*/*"]
    paths = sorted(path for pattern in patterns for path in directory.glob(pattern))
    return compute_fingerprint(*(compute_file_digest(path) for path in paths if path.is_file()))
