"""Trains adapters for `contrast`, as model directories in `--work`. An interrupted run resumes.

python training/scoring/train.py --data DIR --work WORK [--models mpnet]
"""

import argparse
from dataclasses import replace
from pathlib import Path

import torch
from adapter import Recipe, get_trained_categories, train_adapter, train_head
from dataset import build_dataset
from development import measure_builtin_anchors, measure_mapping
from export import TOPIC_SHARE, export_adapter
from mixer import TEMPERATURE, train_mixer
from safetensors.torch import save_file
from transformers import AutoModel

from lexprism.encoders.hub import find_model

RECIPES = {
    "mpnet": Recipe(layers=(4, 6, 8), frozen_count=6),
    "minilm": Recipe(
        layers=(2, 4, 6), frozen_count=3, rank=32, adapter_rate=2.5e-3, head_rate=8e-4
    ),
    "multilingual": Recipe(layers=(6, 9, 12), frozen_count=9),
}
LANGUAGES = {"multilingual": ["eng", "deu", "esp", "rus", "chn"]}


def train_head_and_mixer(features, dataset, recipe: Recipe):
    head, trained = train_head(features, dataset, recipe), get_trained_categories(dataset, recipe)
    example_mask = ~(dataset["held_out"] & recipe.holds_out)
    return head, train_mixer(features, head, dataset, trained, example_mask), trained


def save_trained(lora, head_arrays, layers, path: Path) -> None:
    tensors = {name: value.half() for name, value in lora.items()}
    tensors |= {f"head.{name}": value for name, value in head_arrays.items()}
    tensors = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
    save_file(tensors, path, {"layers": ",".join(map(str, layers))})


def train_model(name: str, data_directory: Path, work_directory: Path) -> None:
    """Train the adapter without the development split, measure, and fit the head to all data."""
    recipe, trained_path = RECIPES[name], work_directory / f"{name}.safetensors"
    dataset = build_dataset(name, data_directory, LANGUAGES.get(name, ["eng"]), work_directory)
    if not trained_path.exists():
        device = "cuda" if torch.cuda.is_available() else "cpu"
        model = AutoModel.from_pretrained(find_model(name).directory).to(device)
        lora, features = train_adapter(model, dataset, recipe, work_directory / f"{name}.pt")
        _, mixer, trained = train_head_and_mixer(features, dataset, recipe)
        print(measure_builtin_anchors(mixer, dataset, trained, TEMPERATURE, TOPIC_SHARE))
        print(measure_mapping(mixer, dataset, trained))
        head, mixer, _ = train_head_and_mixer(features, dataset, replace(recipe, holds_out=False))
        save_trained(lora, mixer.export_arrays(head), recipe.layers, trained_path)
    concept_names = dataset["categories"].tolist()
    export_adapter(name, trained_path, concept_names, work_directory / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the public corpora")
    parser.add_argument("--work", type=Path, required=True, help="the directory for checkpoints")
    parser.add_argument("--models", nargs="+", choices=RECIPES, default=list(RECIPES))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.models:
        train_model(name, arguments.data, arguments.work)


if __name__ == "__main__":
    main()
