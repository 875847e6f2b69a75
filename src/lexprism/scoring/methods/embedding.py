"""What the methods that score a text's embedding have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Embeddings, Encoder, Vectors, l2_normalize, load_encoder
from lexprism.errors import InputError, emit_warning, format_names
from lexprism.lexicon import Category, Lexicon
from lexprism.scoring.anchors import Anchors
from lexprism.scoring.attribution import attribute_to_words
from lexprism.scoring.caching import load_lexicon_arrays
from lexprism.scoring.embedder import Embedder
from lexprism.scoring.methods.protocol import (
    Attribution,
    Contributions,
    SavedState,
    ScoringMethod,
    Span,
)
from lexprism.scoring.nearest_terms import find_nearest_terms
from lexprism.scoring.reference import Reference, compute_reference_fingerprint
from lexprism.scoring.settings import Settings
from lexprism.storage import Arrays, compute_fingerprint
from lexprism.text.words import count_words

MAX_EXPLAINED_CHARACTERS = 20_000


def load_saved_encoder(
    settings: Settings, saved: SavedState, adapter: Path | None = None
) -> Encoder:
    """Load the encoder of `settings`, and check it against a saved scorer's revision."""
    encoder = load_encoder(settings.model, settings.precision, adapter=adapter)
    saved.check_dependency("revision", encoder.revision, f"{encoder.name} is not the model")
    return encoder


def drop_grammatical_categories(lexicon: Lexicon, settings: Settings) -> Lexicon:
    """Return `lexicon` without the word classes that were not requested by name."""
    requested = settings.categories or ()
    if statistics := [
        c.name for c in lexicon if c.statistic and (lexicon.is_stylistic or c.name in requested)
    ]:
        raise InputError(f"Only the method 'count' computes {format_names(statistics)}. Use that.")
    names = [c.name for c in lexicon if c.grammatical and c.name not in requested]
    if not 0 < len(names) < len(lexicon):
        return lexicon
    emit_warning(
        f"The grammatical categories {format_names(names)} are left out, since an encoder "
        "measures meaning and not grammar. The method 'count' scores them."
    )
    return lexicon.drop(names)


class EmbeddingMethod(ScoringMethod):
    """Scores embeddings with anchors. A subclass defines the embedder and the anchors."""

    uses_embeddings: ClassVar[bool] = True
    max_explained_characters: ClassVar[int | None] = MAX_EXPLAINED_CHARACTERS
    anchors_class: ClassVar[type[Anchors]] = Anchors

    def __init__(self, settings: Settings, lexicon: Lexicon, saved: SavedState) -> None:
        self.lexicon = lexicon
        self._settings = settings
        self._saved = saved
        self._reusable: tuple[Lexicon, Anchors] | None = None

    @classmethod
    def select_categories(cls, lexicon: Lexicon, settings: Settings) -> Lexicon:
        lexicon = drop_grammatical_categories(lexicon, settings)
        if names := [category.name for category in lexicon if category.is_empty]:
            emit_warning(
                f"Only their names define {format_names(names)}, so their scores use those."
            )
        return lexicon

    @property
    def encoder(self) -> Encoder:
        return self.embedder.encoder

    @cached_property
    def embedder(self) -> Embedder:
        """Turns texts into the embeddings that the anchors apply to."""
        return self._create_embedder()

    @cached_property
    def anchors(self) -> Anchors:
        """The vectors that represent the categories."""
        if self._saved.arrays:
            return self.anchors_class.from_arrays(self._saved.arrays).select(self._saved_columns)
        if self._reusable:
            return self._update_anchors(*self._reusable)
        anchors = self._load_anchors(self.lexicon)
        reference = self._settings.reference
        return anchors if reference is None else self._adapt_anchors(anchors, reference)

    @property
    def _saved_columns(self) -> list[int]:
        return [self._saved.categories.index(name) for name in self.lexicon.names]

    def reuse_anchors(self, previous: EmbeddingMethod) -> None:
        """Keep the anchors of the categories that are unchanged since `previous`."""
        is_built = "anchors" in vars(previous)
        self._reusable = (previous.lexicon, previous.anchors) if is_built else previous._reusable

    def prepare(self) -> None:
        _ = self.embedder, self.anchors

    def get_fingerprint_parts(self) -> list[str]:
        reference = self._settings.reference
        reference_parts = [] if reference is None else [compute_reference_fingerprint(reference)]
        return [self.embedder.identity, *reference_parts, self._get_algorithm_fingerprint()]

    def export_state(self) -> SavedState:
        dependencies = {"revision": self.encoder.revision}
        return SavedState(self.version, self.anchors.to_arrays(), self.lexicon.names, dependencies)

    def score(
        self, texts: Sequence[str], embeddings: Embeddings | None
    ) -> tuple[NDArray[np.int64], Vectors]:
        self.prepare()
        vectors = (self.embedder.embed(texts) if embeddings is None else embeddings).vectors
        if vectors.shape[1] != self.anchors.vectors.shape[1]:
            raise InputError(
                f"The embeddings have {vectors.shape[1]} dimensions, and this scorer's have "
                f"{self.anchors.vectors.shape[1]}. Embed the texts again."
            )
        return count_words(texts, self.version), self._score_vectors(vectors, texts)

    def normalize_embeddings(self, vectors: Vectors) -> Vectors:
        """Return `vectors` as the anchors apply to them."""
        return l2_normalize(vectors)

    def score_span(self, text: str, span: Span) -> Vectors:
        """Return the scores (categories,) of the characters at `span`, in context."""
        return self.anchors.apply(
            self.normalize_embeddings(self.embedder.embed_span(text, span))[None]
        ).ravel()

    def compute_pooling_weights(
        self, texts: Sequence[str], word_counts: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        return np.maximum(word_counts, 1).astype(np.float64)

    def explain(self, text: str, word_spans: Sequence[Span], columns: list[int]) -> Attribution:
        categories = [self.lexicon.categories[column] for column in columns]
        return Attribution(
            self._attribute(text, word_spans, columns),
            find_nearest_terms(self.embedder, self.lexicon, categories, text),
        )

    @abstractmethod
    def _create_embedder(self) -> Embedder: ...

    @abstractmethod
    def _build_anchors(self, lexicon: Lexicon) -> Anchors: ...

    @abstractmethod
    def _adapt_anchors(self, anchors: Anchors, reference: Reference) -> Anchors: ...

    def _get_algorithm_fingerprint(self) -> str:
        return compute_fingerprint(self.name, int(self._settings.centroids), self.version)

    def _score_vectors(self, vectors: Vectors, texts: Sequence[str]) -> Vectors:
        return self.anchors.apply(self.normalize_embeddings(vectors))

    def _score_texts(self, texts: Sequence[str]) -> Vectors:
        return self._score_vectors(self.embedder.embed(texts).vectors, texts)

    def _attribute(
        self, text: str, word_spans: Sequence[Span], columns: list[int]
    ) -> Contributions:
        baseline = self.scale.typical
        baselines = self._score_texts([""])[0, columns] if baseline is None else baseline
        return attribute_to_words(
            lambda texts: self._score_texts(texts)[:, columns] - baselines, text, word_spans
        )

    def _load_anchors(self, lexicon: Lexicon) -> Anchors:
        def build_arrays() -> Arrays:
            return self._build_anchors(lexicon).to_arrays()

        key = compute_fingerprint(self.embedder.identity, self._get_algorithm_fingerprint())
        return self.anchors_class.from_arrays(
            load_lexicon_arrays(lexicon, self.encoder, key, build_arrays)
        )

    def _update_anchors(self, previous: Lexicon, anchors: Anchors) -> Anchors:
        """Build the anchors of the categories that differ from `previous`, and reuse the rest."""
        lexicon = self.lexicon
        edited_terms = set(previous.terms) ^ set(lexicon.terms)
        changed_names = [
            name
            for name in lexicon.names
            if name not in previous
            or _get_definition(previous, name) != _get_definition(lexicon, name)
            or (edited_terms and _may_compete(lexicon[name], edited_terms))
        ]
        columns = {name: column for column, name in enumerate(previous.names)}
        if changed_names:
            changed = lexicon.select(changed_names)
            columns |= {name: len(previous) + index for index, name in enumerate(changed.names)}
            anchors = anchors.extend(self._build_anchors(changed))
        return anchors.select([columns[name] for name in lexicon.names])


def _get_definition(lexicon: Lexicon, name: str) -> object:
    labels = [
        (sample.texts, sample.codes[name]) for sample in lexicon.coded if name in sample.codes
    ]
    return lexicon[name], list(lexicon[name].terms), labels


def _may_compete(category: Category, terms: set[str]) -> bool:
    """Whether adding or removing `terms` elsewhere may change which words `category` matches."""
    category_terms = " ".join(category.signed_terms)
    phrases = " ".join(term for term in terms if " " in term)
    has_wildcard = "*" in category_terms or "*" in phrases
    return has_wildcard or not set(category_terms.split()).isdisjoint(phrases.split())
