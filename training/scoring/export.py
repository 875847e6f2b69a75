"""Stage 3: writes a model directory, with the background's moments and the built-in directions."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from examples import ALIASES
from lexprism import Lexicon
from lexprism.encoders import load_encoder
from lexprism.encoders.hub import find_model
from lexprism.scoring.adapted.adapters import ADAPTER_FILE_NAME
from lexprism.scoring.adapted.embedder import SentenceEmbedder
from lexprism.scoring.adapted.head import Head, Moments
from lexprism.scoring.adapted.mapping import hash_definition
from lexprism.scoring.background import load_background_texts

TOPIC_SHARE = 0.2
_HALF_PRECISION = ("weights", "prototypes", "background_factor", "builtin_directions")


def export_adapter(
    model: str, trained_path: Path, names: list[str], output_directory: Path
) -> None:
    """Complete the adapter at `trained_path`, whose concept units have `names`."""
    with safe_open(trained_path, "numpy") as file:
        tensors, metadata = {name: file.get_tensor(name) for name in file.keys()}, file.metadata()  # noqa: SIM118
    arrays = {name[5:]: tensors.pop(name) for name in list(tensors) if name.startswith("head.")}
    empty = np.zeros(0, np.uint8)
    placeholders = ("background_mean", "background_factor", "builtin_keys", "builtin_directions")
    head = Head.from_arrays(arrays | dict.fromkeys(placeholders, empty))
    encoder = load_encoder(model, "exact", adapter=trained_path)
    embeddings = SentenceEmbedder(encoder, head.projection).embed(load_background_texts()).vectors
    head = replace(head, background=Moments.from_embeddings(embeddings))
    # A built-in category mixes its own unit with the topic direction of its training definition.
    units = np.eye(len(names), embeddings.shape[1])
    topics = np.pad(arrays["topic_anchors"], ((0, 0), (len(names), 0)))
    directions = sum(
        share * part / head.background.compute_deviations(part)[:, None]
        for share, part in ((1 - TOPIC_SHARE, units), (TOPIC_SHARE, topics))
    )
    for category in (*Lexicon.load("psych"), *Lexicon.load("empath")):
        index = names.index(ALIASES.get(category.name, category.name))
        head.builtin_directions[hash_definition(category)] = directions[index]
    for name, array in head.to_arrays().items():
        tensors[f"head.{name}"] = np.ascontiguousarray(
            array, np.float16 if name in _HALF_PRECISION else None
        )
    shutil.copytree(find_model(model).directory, output_directory, dirs_exist_ok=True)
    (output_directory / ADAPTER_FILE_NAME).write_bytes(save(tensors, metadata))
