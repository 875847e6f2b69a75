"""Digests by which a text is recognized, in a coding sheet or among a scorer's training texts."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from lexprism.analysis.constructs.measures import Mask
from lexprism.errors import emit_warning
from lexprism.scoring import Scorer
from lexprism.scoring.scored_corpus import ScoredCorpus

type Digests = NDArray[np.uint32]

_DTYPE = np.dtype(">u4")  # 32 bits identify a known text, and are too few to recover a sentence
_IGNORED = re.compile(r"[\s!-/:-@\[-`{-~‘’“”–—…]+")


def normalize_text(text: str | None) -> str:
    """Return `text` without the case, spacing and punctuation that a spreadsheet may change.

    >>> normalize_text("'- So  happy!")
    'sohappy'
    """
    folded = unicodedata.normalize("NFKC", text or "").casefold()
    return _IGNORED.sub("", folded) or folded.strip()


def hash_texts(texts: Iterable[str | None]) -> Digests:
    """Return the digest of each normalized text."""
    digests = (hashlib.blake2b(normalize_text(t).encode(), digest_size=4).digest() for t in texts)
    return np.frombuffer(b"".join(digests), _DTYPE)


def encode_digests(digests: Digests) -> str:
    """Return the distinct digests as the string that a saved scorer stores."""
    return np.unique(digests).astype(_DTYPE).tobytes().hex()


def get_training_digests(source: Scorer | ScoredCorpus, category: str) -> Digests:
    """Return the digests of the texts that `category` was trained on or is defined by."""
    if isinstance(source, Scorer):
        stored, scorer = source.training_digests.get(category, ""), source
    else:
        record = next(record for record in source.records if category in record.categories)
        stored = (record.training_digests or {}).get(category, "")
        if (corpus_scorer := source.get_scorer(category)) is None:
            if record.description is None:
                emit_warning(
                    "The table does not record its scorer. If that was trained on these labels, "
                    "the result is too optimistic: pass it as --lexicon, or score to Parquet."
                )
            return np.frombuffer(bytes.fromhex(stored), _DTYPE)
        scorer = corpus_scorer
    texts = _list_defining_texts(scorer, category.removeprefix(f"{scorer.lexicon.name}_"))
    texts = _list_defining_texts(scorer, category) or texts
    return np.concatenate([np.frombuffer(bytes.fromhex(stored), _DTYPE), hash_texts(texts)])


def find_training_texts(
    digests: Digests, sources: Sequence[Scorer | ScoredCorpus], category: str
) -> Mask:
    """Return the mask of `digests` that any of `sources` has learned `category` from."""
    masks = [np.isin(digests, get_training_digests(source, category)) for source in sources]
    return np.asarray(np.any(masks, axis=0))


def _list_defining_texts(scorer: Scorer, name: str) -> list[str]:
    lexicon = scorer.whole_lexicon
    if name not in lexicon.names:
        return []
    poles = filter(None, [lexicon[name], lexicon[name].opposite])
    return [
        *(text for pole in poles for text in (*pole.sentences, *pole.counterexamples)),
        *(text for sample in lexicon.coded if name in sample.codes for text in sample.texts),
    ]
