"""The features of the conditional logistic regression that ranks a word's candidate senses."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import TokenEmbeddings, Vectors, l2_normalize
from lexprism.senses import grammar
from lexprism.senses.candidates import Candidate
from lexprism.senses.dictionary import PARTS_OF_SPEECH, Sense
from lexprism.senses.embedding import TextSpan, pool_word
from lexprism.senses.evidence import USE_KINDS, Evidence, EvidenceStore
from lexprism.senses.occurrences import Span

_SOFTMAX_SCALE = 20
"""The inverse temperature of the soft maximum of similarities."""
_FIELD_COUNT = 45
"""The number of WordNet's lexicographer files, such as animals or motion."""

_ENTRY = tuple(map("_".join, product(("definition", "related"), ("middle", "last", "sentence"))))
_SIMILARITIES = tuple(
    map("_".join, product(("mean", "nearest", "centroid"), ("middle", "last"), USE_KINDS))
)
_USE_COUNTS = tuple(map("_".join, product(("any", "number"), USE_KINDS)))
_SURFACE = (
    *("inflected", "before_object", "phrase_particle", "phrase_long"),
    *("name_capitalized", "name_lowercase", "name_initial"),
    *(f"{prefix}_{pos}" for prefix in ("is", "phrase") for pos in PARTS_OF_SPEECH),
    *("count", "count_zero", "count_noun", "count_verb"),
)
FEATURES = (
    *_ENTRY,
    *_USE_COUNTS,
    *_SIMILARITIES,
    *(f"relative_{name}" for name in _SIMILARITIES),
    *_SURFACE,
    "class_pos",
    "class_field",
)


class Query(NamedTuple):
    """A word in a passage, its candidates, and the pooled vectors of each candidate's spans."""

    passage: TextSpan
    candidates: Sequence[Candidate]
    vectors: Mapping[tuple[Span, ...], Vectors]
    is_tagged: bool = False
    """Whether the user gave a part of speech that matches the dictionary."""
    document: int = -2
    """During training, the SemCor document of the passage, whose uses are then excluded."""

    @property
    def word_vectors(self) -> Vectors:
        """The result of `pool_word` for the requested span."""
        return self.vectors[self.passage[1:],]


def build_query(
    passage: TextSpan, candidates: Sequence[Candidate], tokens: TokenEmbeddings, is_tagged: bool
) -> Query:
    """Return the query for `passage`, whose text was encoded as `tokens`."""
    analyses = dict.fromkeys([(passage[1:],), *(candidate.spans for candidate in candidates)])
    vectors = {spans: pool_word(tokens, spans) for spans in analyses}
    return Query(passage, candidates, vectors, is_tagged)


class VectorStatistics(NamedTuple):
    """Statistics of an encoder's vectors. The first axis of each pair is (mean, deviation)."""

    words: Vectors
    """(2, 3, d), for `pool_word`."""
    entries: Vectors
    """(2, 4, d), for `Evidence.entry`."""
    classes: Vectors | None = None
    """(2d + 1, 4 + 45): linear discriminants of the part of speech and the field, with biases."""


def compute_moments(vectors: NDArray[np.floating]) -> Vectors:
    """Return means and deviations over the first axis. A floor bounds near-constant channels."""
    deviations = vectors.std(axis=0, dtype=np.float32)
    floor = 0.1 * np.median(deviations, axis=-1, keepdims=True) + 1e-6
    return np.array([vectors.mean(axis=0, dtype=np.float32), deviations + floor], np.float32)


def standardize(vectors: NDArray[np.floating], moments: Vectors) -> Vectors:
    """Return `vectors` (..., rows, d) standardized by `moments` and scaled to unit length."""
    means, deviations = moments[:, : vectors.shape[-2]]
    return l2_normalize((vectors - means) / deviations)


def get_field(sense: Sense) -> int:
    """Return the number of the lexicographer file of a WordNet sense."""
    return int(sense.key.rpartition("%")[2].split(":")[1])


def compute_features(
    queries: Sequence[Query], store: EvidenceStore, statistics: VectorStatistics
) -> Vectors:
    """Return (candidates, FEATURES) for the candidates of all `queries`, in order."""
    vectors: list[Vectors] = []
    senses: list[Sense] = []
    vector_indices, documents, surface = [], [], []
    rows_by_sense: dict[Sense, list[int]] = {}
    for query in queries:
        indices = {spans: len(vectors) + index for index, spans in enumerate(query.vectors)}
        vectors += query.vectors.values()
        for candidate in query.candidates:
            rows_by_sense.setdefault(candidate.sense, []).append(len(senses))
            senses.append(candidate.sense)
            vector_indices.append(indices[candidate.spans])
            documents.append(query.document)
            surface.append(_compute_surface_features(query.passage[0], candidate))
    words = standardize(np.array(vectors), statistics.words)
    word_rows, document_ids = np.array(vector_indices), np.array(documents)

    similarities = np.empty((len(senses), len(_ENTRY + _USE_COUNTS + _SIMILARITIES)), np.float32)
    evidence = store.iter_evidence(list(rows_by_sense))
    for rows, item in zip(rows_by_sense.values(), evidence, strict=True):
        similarities[rows] = _compare(words[word_rows[rows]], document_ids[rows], item, statistics)
    sizes = np.array([len(query.candidates) for query in queries])
    classes = np.zeros((len(senses), 2), np.float32)
    if statistics.classes is not None:
        logits = words[:, :2].reshape(len(words), -1) @ statistics.classes[:-1]
        logits += statistics.classes[-1]
        pos_scores, field_scores = _log_softmax(logits[:, :4]), _log_softmax(logits[:, 4:])
        for row, (sense, index) in enumerate(zip(senses, vector_indices, strict=True)):
            # An interjection has no class, and only WordNet has fields: assume uniform ones.
            classes[row] = -math.log(len(PARTS_OF_SPEECH)), -math.log(_FIELD_COUNT)
            if sense.pos in PARTS_OF_SPEECH:
                classes[row, 0] = pos_scores[index, PARTS_OF_SPEECH.index(sense.pos)]
            if sense.synset is not None:
                classes[row, 1] = field_scores[index, get_field(sense)]
    parts = (similarities, _center_similarities(similarities, sizes), np.array(surface), classes)
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _compare(
    words: Vectors, documents: NDArray[np.int64], evidence: Evidence, statistics: VectorStatistics
) -> Vectors:
    """Return the similarities of `words` (n, 3, d) to one sense."""
    entry = standardize(evidence.entry, statistics.entries)
    entry_cosines = np.einsum("nld,eld->nel", words, entry[[[0, 1, 1], [2, 3, 3]]])
    uses = standardize(evidence.uses, statistics.words).swapaxes(0, 1)  # (2, uses, d)
    kinds = np.eye(len(USE_KINDS), dtype=np.float32)[evidence.kinds]  # (uses, kinds)
    mask = (documents[:, None] != evidence.documents).astype(np.float32)  # (n, uses)
    counts = mask @ kinds
    cosines = words[:, :2].swapaxes(0, 1) @ uses.swapaxes(1, 2)  # (2, n, uses)
    totals = (cosines * mask) @ kinds
    nearest = np.log((np.exp(_SOFTMAX_SCALE * cosines) * mask) @ kinds + (counts == 0))
    gram = (uses @ uses.swapaxes(1, 2)) * (kinds @ kinds.T)
    norms = np.sqrt(np.maximum(((mask @ gram) * mask) @ kinds, 1e-6))
    values = (*(totals / np.maximum(counts, 1)), *(nearest / _SOFTMAX_SCALE), *(totals / norms))
    parts = (entry_cosines.reshape(len(words), -1), counts > 0, np.log1p(counts), *values)
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _center_similarities(features: Vectors, sizes: NDArray[np.int64]) -> Vectors:
    """Subtract from each similarity its mean over the candidates that have uses of that kind.

    All uses of one word are similar, so a sense must not gain merely by having some.
    """
    similarities = features[:, -len(_SIMILARITIES) :]
    has_uses = features[:, len(_ENTRY) :][:, : len(USE_KINDS)]
    mask = np.tile(has_uses, len(_SIMILARITIES) // len(USE_KINDS))
    starts = sizes.cumsum() - sizes
    means = np.add.reduceat(similarities, starts) / np.maximum(np.add.reduceat(mask, starts), 1)
    return np.asarray(mask * (similarities - means.repeat(sizes, axis=0)))


def _log_softmax(logits: Vectors) -> Vectors:
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))


def is_sentence_initial(text: str, start: int) -> bool:
    """Return whether a capital at `text[start]` is explained by its position or by all caps."""
    return text[:start].rstrip(" \"'“‘(`")[-1:] in ".!?:\n" or text.isupper()


def _compute_surface_features(text: str, candidate: Candidate) -> tuple[float, ...]:
    """Return the features that need no vectors: capitalization, phrases and sense frequency."""
    sense, start, is_phrase = candidate.sense, candidate.spans[0][0], candidate.extends_target
    # Only WordNet's capitalization of a headword is reliable evidence of a name.
    is_name = sense.synset is not None and sense.lemma[0].isupper()
    is_capital = text[start].isupper()
    is_initial = is_capital and is_sentence_initial(text, start)
    words, log_count = sense.lemma.split(), math.log(sense.count + 0.5)
    return (
        candidate.inflected,
        candidate.before_object,
        is_phrase and sense.pos in ("verb", None) and words[-1] in grammar.ADVERBIAL_PARTICLES,
        is_phrase and len(words) > 2,
        is_name and is_capital and not is_initial,
        is_name and not is_capital,
        is_name and is_initial,
        *(sense.pos == pos for pos in PARTS_OF_SPEECH),
        *(is_phrase and (sense.pos or "noun") == pos for pos in PARTS_OF_SPEECH),
        log_count,
        sense.count == 0,
        log_count * (sense.pos == "noun"),
        log_count * (sense.pos == "verb"),
    )
