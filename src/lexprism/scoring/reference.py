"""A reference corpus: unlabelled texts of the user's domain, read in batches."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lexprism.corpus import Corpus, open_corpus
from lexprism.errors import InputError, emit_warning

MAX_SCALE_TEXTS, MIN_SCALE_TEXTS = 5000, 100


@dataclass(frozen=True)
class ReferenceFile:
    """A file of reference texts. `text_column` is used if the file has it."""

    path: str | Path
    text_column: str | None = None
    encoding: str | None = None

    def open_corpus(self) -> Corpus:
        """Return the file as a corpus. If it lacks `text_column`, the text column is inferred."""
        try:
            return open_corpus(self.path, text_column=self.text_column, encoding=self.encoding)
        except InputError:  # the reference may name its text column differently from the input
            return open_corpus(self.path, encoding=self.encoding)


@dataclass(frozen=True)
class ForgottenReference:
    """Replaces the reference corpus in a saved or pickled scorer, which holds none of its texts."""

    fingerprint: str


type Reference = str | Path | ReferenceFile | ForgottenReference | Iterable[str | None]


def get_reference_name(reference: Reference) -> str:
    """Return the file name of `reference`, or "given texts"."""
    path = reference.path if isinstance(reference, ReferenceFile) else reference
    return Path(path).name if isinstance(path, str | Path) else "given texts"


def iter_reference_batches(reference: Reference) -> Iterator[list[str]]:
    """Yield the texts of `reference`, without the missing ones."""
    if isinstance(reference, ForgottenReference):
        raise InputError("A saved scorer does not store its reference corpus. Pass it again.")
    if isinstance(reference, str | Path):
        reference = ReferenceFile(reference)
    corpus = (
        reference.open_corpus() if isinstance(reference, ReferenceFile) else open_corpus(reference)
    )
    return corpus.iter_texts("Reading the reference corpus")


def sample_reference(reference: Reference, max_count: int) -> list[str]:
    """Return at most `max_count` distinct texts, chosen by hash so that order has no effect.

    >>> sorted(sample_reference(["tea", None, "tea", "coffee"], max_count=5))
    ['coffee', 'tea']
    """
    sample: list[str] = []
    for texts in iter_reference_batches(reference):
        sample = heapq.nsmallest(max_count, {*sample, *texts}, key=_hash_text)
    return sample


def sample_scale_texts(reference: Reference) -> tuple[list[str], float]:
    """Return the texts that define the scale, and the weight that the background keeps in it."""
    texts = sample_reference(reference, MAX_SCALE_TEXTS)
    if len(texts) < MIN_SCALE_TEXTS:
        emit_warning(
            f"The reference corpus has only {len(texts)} distinct texts, so the scale depends "
            f"partly on the general background. With {MIN_SCALE_TEXTS} or more it does not."
        )
    return texts, max(0.0, 1 - len(texts) / MIN_SCALE_TEXTS)


def compute_reference_fingerprint(reference: Reference) -> str:
    """Return a digest of the texts of `reference`."""
    if isinstance(reference, ForgottenReference):
        return reference.fingerprint
    digest = hashlib.blake2b(digest_size=12)
    for texts in iter_reference_batches(reference):
        digest.update(b"".join(map(_hash_text, texts)))
    return digest.hexdigest()


def _hash_text(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()
