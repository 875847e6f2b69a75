"""The state that clones of an estimator share within a process, so that a text is encoded once.

scikit-learn clones an estimator for every fold, so the estimator cannot hold this state. Texts are
identified by their digests, and nothing is written to disk.
"""

from cachetools import LRUCache

from lexprism.scoring import Scorer
from lexprism.scoring.embedder import Embedder

MAX_CACHED_TEXTS = 200_000

_embedders = LRUCache[str, Embedder](4)
_scorers = LRUCache[str, Scorer](8)


def get_shared_scorer(scorer: Scorer) -> Scorer:
    """Return an equal scorer that has the anchors and embeddings of earlier ones."""
    if scorer.uses_embeddings:
        identity = scorer.embedding_identity
        if identity not in _embedders:
            scorer.embedder.set_cache_size(MAX_CACHED_TEXTS)
        scorer.embedder = _embedders.setdefault(identity, scorer.embedder)
    return _scorers.setdefault(scorer.fingerprint, scorer)


def forget() -> None:
    """Clear the shared embeddings. A fitted estimator keeps its own until it is deleted.

    >>> forget()
    """
    _embedders.clear()
    _scorers.clear()
