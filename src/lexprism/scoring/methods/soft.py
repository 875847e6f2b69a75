"""The method `soft`: `count`, where a word also counts if it is close in meaning to a term."""

from dataclasses import replace
from functools import cached_property

from lexprism.encoders import Encoder, l2_normalize
from lexprism.encoders.vectors import EncoderVectors, WordVectors, load_vectors
from lexprism.encoders.vocabulary import load_common_words
from lexprism.lexicon import Lexicon
from lexprism.scoring.caching import load_lexicon_arrays
from lexprism.scoring.methods.count import CountMethod
from lexprism.scoring.methods.embedding import drop_grammatical_categories, load_saved_encoder
from lexprism.scoring.methods.protocol import SavedState
from lexprism.scoring.settings import Settings
from lexprism.scoring.soft import SoftMatcher, center_vectors, list_anchor_words
from lexprism.storage import Arrays, compute_fingerprint


class SoftMethod(CountMethod):
    """Soft counting (Gong et al. 2018), with an encoder's word vectors or those of a file."""

    name = "soft"
    uses_model = True
    options = frozenset({"vectors"})
    scale = replace(
        CountMethod.scale,
        description="Scores are percentages of words: 1.3 means that 1.3% of the words are the "
        "category's terms, or close to them in meaning.",
        methods_phrase="as the percentage of words that are the category's terms or close to one "
        "in meaning",
    )

    @classmethod
    def select_categories(cls, lexicon: Lexicon, settings: Settings) -> Lexicon:
        return super().select_categories(drop_grammatical_categories(lexicon, settings), settings)

    @cached_property
    def encoder(self) -> Encoder | None:
        return None if self._settings.vectors else load_saved_encoder(self._settings, self._saved)

    @cached_property
    def _word_vectors(self) -> WordVectors:
        if self.encoder:
            return EncoderVectors(self.encoder)
        path = str(self._settings.vectors)
        vectors = load_vectors(path)
        self._saved.check_dependency("vectors", vectors.identity, f"{path} is not the vectors file")
        return vectors

    @cached_property
    def matcher(self) -> SoftMatcher:
        source = self._word_vectors

        def build_arrays() -> Arrays:
            common = source.lookup(load_common_words(2000))
            centre = l2_normalize(common).sum(axis=0) / max(1, int(common.any(axis=1).sum()))
            term_vectors = source.lookup(list(list_anchor_words(self.lexicon, self.version)))
            return {"anchors": center_vectors(term_vectors, centre), "centre": centre}

        if self.encoder is None:  # lookups in a file are too cheap to cache
            return SoftMatcher(self.lexicon, self.version, source, **build_arrays())
        key = compute_fingerprint(source.identity, self.name, self.version)
        arrays = load_lexicon_arrays(self.lexicon, self.encoder, key, build_arrays)
        return SoftMatcher(self.lexicon, self.version, source, **arrays)

    def get_fingerprint_parts(self) -> list[str]:
        return [self._word_vectors.identity, *super().get_fingerprint_parts()]

    def export_state(self) -> SavedState:
        if self.encoder:
            return SavedState(self.version, dependencies={"revision": self.encoder.revision})
        return SavedState(self.version, dependencies={"vectors": self._word_vectors.identity})


class SoftV1Method(SoftMethod):
    """`soft` with the rules of version 1, for saved scorers."""

    version = 1
