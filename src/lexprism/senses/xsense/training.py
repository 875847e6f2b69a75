"""Training of an xSense model from files and built-in sources."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from lexprism import storage
from lexprism.encoders import DEFAULT_MODEL, load_encoder
from lexprism.encoders.vectors import EncoderVectors, load_vectors
from lexprism.errors import InputError, require_extra
from lexprism.senses.xsense.features import Embedder
from lexprism.senses.xsense.model import KIND, SHIPPED_DIRECTORY, Model
from lexprism.senses.xsense.recipe import Recipe
from lexprism.senses.xsense.triples import Source, is_public, list_sources, read_triples


def train(
    sources: Source | Sequence[Source],
    directory: str | Path,
    recipe: Recipe | None = None,
    *,
    model: str = DEFAULT_MODEL,
    vectors: str | Path | None = None,
    encoding: str | None = None,
) -> Model:
    """Train a model and save it. An interrupted run resumes when it is started again.

    Until training ends, checkpoints and the embeddings of the user's sentences are stored in
    `DIRECTORY.xsense-resume`.

    Args:
        sources: "wordnet", "semcor", "supplement", "definitions", files of
            `word ; context ; definition` lines, or tables with those columns.
        directory: The output directory.
        recipe: The variant and its hyperparameters.
        model: The encoder.
        vectors: A word2vec or GloVe file that replaces the encoder's word vectors.
        encoding: The character encoding of the source files.
    """
    require_extra("torch", "Training xSense", "torch")
    recipe, sources = recipe or Recipe(), list_sources(sources)
    directory = Path(directory).resolve()
    storage.check_replaceable(directory, KIND)
    if directory == SHIPPED_DIRECTORY.resolve():
        raise InputError(f"{directory} is part of lexprism. Choose another output directory.")
    resume_directory = directory.with_name(f"{directory.name}.xsense-resume")
    triples = read_triples(sources, encoding)

    from lexprism.senses.xsense.dataset import Dataset
    from lexprism.senses.xsense.fitting import fit_model

    encoder = load_encoder(model)
    word_vectors = load_vectors(vectors) if vectors else EncoderVectors(encoder)
    embedder = Embedder(encoder, word_vectors, resume_directory)
    if is_public(sources):
        embedder.enable_cache()
    provenance = {
        "sources": [str(s).lower() if is_public([s]) else str(Path(s).resolve()) for s in sources],
        "vectors": vectors
        and {"path": str(Path(vectors).resolve()), "identity": word_vectors.identity},
    }
    fit_model(Dataset(triples, embedder, recipe), recipe, directory, provenance, resume_directory)
    shutil.rmtree(resume_directory)
    return Model(directory)
