"""The background: model-written ordinary text, against which contrast scores are standardised."""

from functools import cache
from importlib.resources import files

from lexprism.encoders import Vectors, l2_normalize
from lexprism.scoring.embedder import Embedder
from lexprism.storage import compute_fingerprint, load_cached_arrays

FILE = files(__package__) / "data" / "background.tsv"


@cache
def load_background_texts() -> tuple[str, ...]:
    """Return the background's texts.

    >>> len(load_background_texts()) > 1000
    True
    """
    lines = FILE.read_text(encoding="utf-8")
    return tuple(line.split("\t")[1] for line in lines.splitlines()[1:])


def load_background_vectors(embedder: Embedder) -> Vectors:
    """Return the background's unit vectors (texts, d), computed once for each encoder."""
    texts = load_background_texts()
    return load_cached_arrays(
        "background",
        compute_fingerprint(embedder.identity, texts),
        lambda: {
            "vectors": l2_normalize(
                embedder.embed_with_progress(texts, "Embedding the background (only once)")
            )
        },
        embedder.encoder.cache,
    )["vectors"]
