"""Training of one variant on a dataset, and serialization of the result."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from lexprism import storage
from lexprism.senses.xsense.dataset import Dataset
from lexprism.senses.xsense.dimensions import find_top_words
from lexprism.senses.xsense.export import export_network
from lexprism.senses.xsense.features import Featurizer
from lexprism.senses.xsense.model import FORMAT, KIND
from lexprism.senses.xsense.recipe import Recipe
from lexprism.senses.xsense.splits import hash_texts
from lexprism.senses.xsense.trainer import Trainer


def fit_model(
    dataset: Dataset,
    recipe: Recipe,
    directory: Path,
    provenance: Mapping[str, object],
    checkpoint_directory: Path | None = None,
) -> None:
    """Train one variant, and save it with `provenance`: `sources`, and a `vectors` file or None.

    A checkpoint's name is a digest of all inputs, so only an identical run resumes from it.
    """
    featurizer = dataset.fit_featurizer(recipe.architecture.context)
    examples = dataset.build_examples(featurizer)
    encoder = dataset.embedder.encoder
    checkpoint = None
    if checkpoint_directory:
        identities = encoder.identity, dataset.embedder.word_vectors.identity
        digest = storage.compute_fingerprint(asdict(recipe), identities, dataset.training)
        checkpoint = checkpoint_directory / f"checkpoint-{digest}"
    with torch.random.fork_rng([]):
        trainer = Trainer(dataset, examples, recipe)
        trainer.run(checkpoint)
    network, top_words = trainer.network, []
    if recipe.architecture.is_sparse:
        words, vectors = dataset.common_words
        with torch.no_grad():
            activations = network.extractor.compute_activations(torch.tensor(vectors))
        top_words = find_top_words(activations.numpy(), words)
    settings = {
        "recipe": asdict(recipe),
        "encoder": {"name": encoder.name, "revision": encoder.revision},
        **provenance,
        "triples": len(dataset.training),
        "history": trainer.history,
        "dimensions": [" ".join(words) for words in top_words],
        "tokens": " ".join(dataset.tokens),
        "sif": " ".join(featurizer.probabilities),
    }
    seen = [t for t in dataset.training + dataset.split.validation if not t.is_entry]
    arrays = _serialize_featurizer(featurizer) | {
        "frequencies": dataset.frequencies,
        # Hashes of the training data, so that evaluation can exclude it.
        "sentences": np.unique(hash_texts(triple.sentence for triple in seen)),
        "words": np.unique(hash_texts(triple.word for triple in dataset.training)),
    }
    rows = np.zeros(2, np.intp)
    word, context = (torch.tensor(part.take(rows)) for part in (examples.words, examples.contexts))
    with storage.save_directory(directory, KIND, FORMAT, settings, arrays) as temporary_path:
        export_network(network, word, context, temporary_path)


def _serialize_featurizer(featurizer: Featurizer) -> storage.Arrays:
    arrays: storage.Arrays = {"sif": np.array(list(featurizer.probabilities.values()), np.float32)}
    projections = {"word": featurizer.word_projection, "token": featurizer.token_projection}
    for name, projection in projections.items():
        if projection:
            arrays[f"{name}_mean"] = projection.mean
            arrays[f"{name}_axes"] = projection.axes.astype(np.float16)
    return arrays
