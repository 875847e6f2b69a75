"""The method `contrast` for a model with a trained adapter: the mean of the sentences' scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexprism.encoders import Vectors
from lexprism.encoders.adapter import read_adapter
from lexprism.errors import ModelError
from lexprism.lexicon import Lexicon
from lexprism.scoring.adapted.adapters import ADAPTER_FILE_NAME, find_adapter, read_head
from lexprism.scoring.adapted.embedder import SentenceEmbedder
from lexprism.scoring.adapted.head import Head, Moments
from lexprism.scoring.adapted.labels import fit_directions
from lexprism.scoring.adapted.mapping import hash_definition, map_definitions
from lexprism.scoring.adapted.sentences import count_sentences, find_unit_spans, mask_addresses
from lexprism.scoring.anchors import Anchors
from lexprism.scoring.attribution import attribute_to_words
from lexprism.scoring.methods.embedding import EmbeddingMethod, load_saved_encoder
from lexprism.scoring.methods.protocol import Contributions, SavedState, Span
from lexprism.scoring.phrases import iter_category_groups, load_spellings
from lexprism.scoring.reference import Reference, sample_scale_texts
from lexprism.scoring.scale import STANDARD_SCALE

_MAX_ATTRIBUTED_WORDS = 400  # bounds the time of an explanation, whatever the text's length
_EMPTY_TEXT_WEIGHT = 1e-6  # a text that is only a link counts only where no other text does


class AdaptedContrastMethod(EmbeddingMethod):
    """Scores each sentence through the adapter and head that `training/scoring` trains."""

    name = "contrast"
    version = 3
    options = frozenset({"reference"})
    scale = STANDARD_SCALE
    max_explained_characters = None

    @classmethod
    def supports_model(cls, model: object) -> bool:
        return find_adapter(model) is not None

    def export_state(self) -> SavedState:
        state = super().export_state()
        return replace(state, dependencies=state.dependencies | {"adapter": self._adapter_digest})

    def _standardize(self, directions: Vectors, moments: Moments | None = None) -> Anchors:
        """Return anchors along `directions` with mean 0 and deviation 1 under `moments`."""
        moments = moments or self._head.background
        vectors = directions / moments.compute_deviations(directions)[:, None]
        return Anchors(vectors, -vectors @ moments.mean)

    def normalize_embeddings(self, vectors: Vectors) -> Vectors:
        return vectors

    def compute_pooling_weights(
        self, texts: Sequence[str], word_counts: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        return np.array([count_sentences(text) or _EMPTY_TEXT_WEIGHT for text in texts], np.float64)

    @cached_property
    def _adapter_path(self) -> Path:
        if (path := find_adapter(self._settings.model)) is None:
            raise ModelError(f"{self._settings.model} has no {ADAPTER_FILE_NAME}.")
        return path

    @cached_property
    def _adapter_digest(self) -> str:
        return read_adapter(self._adapter_path).digest

    @cached_property
    def _head(self) -> Head:
        return read_head(self._adapter_path)

    def _create_embedder(self) -> SentenceEmbedder:
        encoder = load_saved_encoder(self._settings, self._saved, self._adapter_path)
        self._saved.check_dependency("adapter", self._adapter_digest, "The adapter is not the one")
        return SentenceEmbedder(encoder, self._head.projection)

    def _load_anchors(self, lexicon: Lexicon) -> Anchors:
        is_builtin = all(hash_definition(c) in self._head.builtin_directions for c in lexicon)
        return self._build_anchors(lexicon) if is_builtin else super()._load_anchors(lexicon)

    def _build_anchors(self, lexicon: Lexicon) -> Anchors:
        builtin = self._head.builtin_directions
        directions = {
            c.name: builtin[key] for c in lexicon if (key := hash_definition(c)) in builtin
        }
        embed = partial(self.embedder.embed_with_progress, description="Embedding the lexicon")
        if unmapped := [category for category in lexicon if category.name not in directions]:
            for group in iter_category_groups(unmapped):
                mapped = map_definitions(group, load_spellings(lexicon), self._head, embed)
                directions.update(zip((category.name for category in group), mapped, strict=True))
        anchors = self._standardize(np.array([directions[name] for name in lexicon.names]))
        for sample in lexicon.coded:
            if columns := [i for i, name in enumerate(lexicon.names) if name in sample.codes]:
                labels = np.array([sample.codes[lexicon.names[i]] for i in columns], np.float32).T
                vectors = anchors.vectors.copy()
                vectors[columns] = fit_directions(vectors[columns], embed(sample.texts), labels)
                anchors = self._standardize(vectors)
        return anchors

    def _adapt_anchors(self, anchors: Anchors, reference: Reference) -> Anchors:
        texts, background_share = sample_scale_texts(reference)
        embeddings = self.embedder.embed_with_progress(texts, "Embedding the reference corpus")
        moments = Moments.from_embeddings(embeddings).mix(self._head.background, background_share)
        return self._standardize(anchors.vectors, moments)

    def _attribute(
        self, text: str, word_spans: Sequence[Span], columns: list[int]
    ) -> Contributions:
        """Divide each sentence's share of the score among its words.

        The sentences with the highest scores are divided by deletion, and the others evenly.
        """

        def score_columns(texts: Sequence[str]) -> Vectors:
            return self._score_texts(texts)[:, columns]

        spans = [(a, b) for a, b in find_unit_spans(text) if count_sentences(text[a:b])]
        sentences = [mask_addresses(text[start:end]) for start, end in spans]
        sentence_scores = score_columns([text[start:end] for start, end in spans])
        contributions = np.zeros((len(word_spans), len(columns)))
        word_starts, word_budget = (
            np.array([start for start, _ in word_spans]),
            _MAX_ATTRIBUTED_WORDS,
        )
        for index in np.argsort(-np.abs(sentence_scores).max(axis=1), kind="stable").tolist():
            offset, sentence = spans[index][0], sentences[index]
            rows = range(*np.searchsorted(word_starts, spans[index]))
            local_spans = {
                row: (word_spans[row][0] - offset, word_spans[row][1] - offset) for row in rows
            }
            local_spans = {
                row: (a, b) for row, (a, b) in local_spans.items() if sentence[a:b].strip()
            }
            if not local_spans:  # its score stays in the baseline
                continue
            if word_budget > 0:
                shares = attribute_to_words(score_columns, sentence, [*local_spans.values()])
            else:
                shares = sentence_scores[index] / len(local_spans)
            contributions[[*local_spans]] = shares / len(spans)
            word_budget -= len(local_spans)
        return contributions
