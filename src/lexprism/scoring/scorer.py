"""`Scorer`: a lexicon, an encoder and a method, ready to score texts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexprism.encoders import DEFAULT_MODEL, Embeddings, Encoder, TextEncoder, Vectors
from lexprism.encoders.hub import MULTILINGUAL_MODEL, find_known_model
from lexprism.errors import InputError, LexiconError, emit_warning
from lexprism.lexicon import Lexicon
from lexprism.scoring import evidence, saving
from lexprism.scoring.anchors import Anchors
from lexprism.scoring.corrections import Correction, apply_corrections
from lexprism.scoring.embedder import Embedder
from lexprism.scoring.explanation import Explanation
from lexprism.scoring.methods import METHODS, get_method_class
from lexprism.scoring.methods.count import STATISTICS_SCALE
from lexprism.scoring.methods.embedding import EmbeddingMethod
from lexprism.scoring.methods.protocol import SavedState, ScoringMethod
from lexprism.scoring.reference import Reference, get_reference_name
from lexprism.scoring.scale import ScoreScale
from lexprism.scoring.settings import LexiconSource, Settings
from lexprism.storage import compute_fingerprint, hash_arrays
from lexprism.tables import append_columns
from lexprism.tables.frames import convert_to_input_type, convert_to_texts
from lexprism.tables.slicing import iter_batch_slices
from lexprism.text.language import is_partly_non_english
from lexprism.text.segments import split_text

type Texts = str | Iterable[object]
"""One text, or a list, array, series or single-column frame of texts."""

_TRAINING_PREFIX = "training texts of "


class Scorer:
    """Scores texts on a lexicon's categories. Nothing is loaded until it is needed.

    Args:
        lexicon: "empath", "psych", "style" (always counted), a dictionary file, a mapping or a
            `Lexicon`.
        model: The encoder: a Hugging Face name, a directory, or an object with `embed(texts)`.
        method: "contrast" (0 is typical, 1 a standard deviation above), "cosine" (SenteCon),
            "count" (percentage of words) or "soft" (count, with near matches).
        reference: Unlabelled texts of your domain, or a file of them, to adapt to.
        centroids: The number of anchors per category under "cosine".
        precision: "fast" or "exact".
        by: Unit of one output row: "document", "sentence" or a segment count.
        categories: The categories to score; by default, all.
        exclude: The categories to omit.
        vectors: A word2vec or GloVe file for "soft", instead of the encoder.

    >>> scorer = Scorer({"drinks": ["tea", "coffee"]}, method="count")
    >>> scorer.score(["Tea for two, please", None]).rows()
    [(4, 25.0), (None, None)]
    """

    def __init__(
        self,
        lexicon: LexiconSource = "empath",
        *,
        model: str | Path | TextEncoder = DEFAULT_MODEL,
        method: str = "contrast",
        reference: Reference | None = None,
        centroids: int = 1,
        precision: str = "fast",
        by: str | int = "document",
        categories: Iterable[str] | None = None,
        exclude: Iterable[str] | None = None,
        vectors: str | Path | None = None,
    ) -> None:
        self.settings = Settings(
            lexicon,
            model,
            method,
            reference,
            centroids,
            precision,
            by,
            categories,
            exclude,
            vectors,
        )
        self._saved = SavedState()
        for option in self.settings.get_method_options():
            if option not in self._method_class.options:
                valid = [name for name in METHODS if option in get_method_class(name).options]
                raise InputError(
                    f"The method {method!r} has no use for {option}. "
                    f"Omit it, or use the method {' or '.join(map(repr, valid))}."
                )
        get_method_class(method)

    def __repr__(self) -> str:
        lexicon = self.settings.lexicon
        label = str(lexicon) if isinstance(lexicon, str | Path) else self.whole_lexicon
        return f"Scorer({label!r}, method={self.method!r}, model={self.model!r})"

    def __getstate__(self) -> dict[str, object]:
        # A pickle holds no reference or labelled texts, so it holds the anchors built from them.
        has_texts = self.settings.reference is not None or (
            isinstance(self.settings.lexicon, Lexicon) and self.settings.lexicon.coded
        )
        if not has_texts and "_method" not in vars(self):
            return {"settings": self.settings, "_saved": self._saved}
        settings, state = self._export()
        return {"settings": settings, "_saved": state, "lexicon": replace(self.lexicon, coded=())}

    @property
    def method(self) -> str:
        """The name of the scoring method."""
        return self.settings.method

    @property
    def method_version(self) -> int:
        """The version of the method's rules. A saved scorer keeps its own."""
        return self._method_class.version

    @property
    def model(self) -> str:
        """The encoder's name or directory as given, or the class name of an encoder object."""
        model = self.settings.model
        return str(model) if isinstance(model, str | Path) else type(model).__name__

    @property
    def precision(self) -> str:
        """Either "fast" or "exact"."""
        return self.settings.precision

    @property
    def by(self) -> str | int:
        """Unit of one output row: "document", "sentence" or a segment count."""
        return self.settings.by

    @property
    def scale(self) -> ScoreScale:
        """What the scores mean."""
        if not self.uses_embeddings and any(category.statistic for category in self.lexicon):
            return STATISTICS_SCALE
        return self._method_class.scale

    @property
    def uses_embeddings(self) -> bool:
        """Whether scores are computed from embeddings, as opposed to word counts."""
        return self._method_class.uses_embeddings

    @property
    def has_saved_anchors(self) -> bool:
        """Whether the anchors were loaded or trained, so that the lexicon cannot rebuild them."""
        return bool(self._saved.arrays)

    @cached_property
    def whole_lexicon(self) -> Lexicon:
        """The lexicon before `categories` and `exclude` are applied."""
        return Lexicon.load(self.settings.lexicon)

    @cached_property
    def lexicon(self) -> Lexicon:
        """The lexicon with only the categories that are scored."""
        lexicon, settings = self.whole_lexicon, self.settings
        if settings.categories is not None:
            lexicon = lexicon.select(settings.categories)
        if settings.exclude:
            lexicon = lexicon.drop(settings.exclude)
        if "word_count" in lexicon.names:
            raise LexiconError("'word_count' is the name of an output column. Rename the category.")
        return self._method_class.select_categories(lexicon, settings)

    @property
    def categories(self) -> tuple[str, ...]:
        """The names of the score columns."""
        return self.lexicon.names

    @property
    def encoder(self) -> Encoder:
        """The encoder, which is downloaded on first use."""
        if (encoder := self._method.encoder) is None:
            raise InputError(f"This scorer uses no encoder: its method is {self.method!r}.")
        return encoder

    @property
    def embedder(self) -> Embedder:
        """Turns texts into this scorer's embeddings. Scorers can share one to share its cache."""
        return self._embedding_method.embedder

    @embedder.setter
    def embedder(self, embedder: Embedder) -> None:
        self._embedding_method.embedder = embedder

    @property
    def embedding_identity(self) -> str:
        """A digest that is equal for scorers that can use each other's embeddings."""
        return self.embedder.identity

    @property
    def anchors(self) -> Anchors:
        """The vectors that represent the categories."""
        return self._embedding_method.anchors

    @cached_property
    def fingerprint(self) -> str:
        """A digest of everything that shapes the scores."""
        lexicon_digest = self._saved.dependencies.get("lexicon", self.whole_lexicon.fingerprint)
        parts = self._method.get_fingerprint_parts()
        return compute_fingerprint(lexicon_digest, self.categories, *parts, self.by)

    def prepare(self) -> None:
        """Download, load and build now what the first call of `score` would."""
        self._method.prepare()

    def replace(self, **settings: Any) -> Scorer:
        """Return a scorer with some settings changed.

        After an edit of the lexicon, only the anchors of changed categories are rebuilt.
        """
        scorer = Scorer(**vars(replace(self.settings, **settings)))
        if settings.keys() <= {"by"}:
            vars(scorer).update(vars(self), settings=scorer.settings)
            vars(scorer).pop("fingerprint", None)
        elif (
            self._saved.version
            and settings.keys() <= {"by", "categories", "exclude"}
            and (not self._saved.arrays or {*scorer.categories} <= {*self._saved.categories})
        ):
            scorer._saved = self._saved
        elif self._can_share_anchors(scorer):
            scorer.embedder = self.embedder
            scorer._embedding_method.reuse_anchors(self._embedding_method)
        return scorer

    @property
    def training_digests(self) -> dict[str, str]:
        """For each trained category, the digests of the texts that it was trained on."""
        saved = self._saved.dependencies
        return {c: saved[key] for c in self.categories if (key := _TRAINING_PREFIX + c) in saved}

    def with_corrections(self, corrections: Mapping[str, Correction]) -> Scorer:
        """Return this scorer with the scores of some categories corrected, as by training."""
        self._embedding_method.prepare()
        settings, state = self._export()
        scorer = Scorer(**vars(settings))
        arrays = apply_corrections(state, corrections)
        dependencies = state.dependencies | {"lexicon": hash_arrays(arrays).hex()}
        dependencies |= {_TRAINING_PREFIX + n: c.training_digests for n, c in corrections.items()}
        scorer._saved = replace(state, arrays=arrays, dependencies=dependencies)
        return scorer

    def describe(self) -> dict[str, Any]:
        """Return the facts that a methods section should state."""
        settings, encoder = self.settings, self._method.encoder
        reference = settings.reference
        return {
            "lexprism": version("lexprism"),
            "lexicon": self.lexicon.name,
            "categories": len(self.lexicon),
            "method": settings.method,
            "method_version": self._method.version,
            "model": encoder and encoder.name,
            "revision": encoder and encoder.revision,
            "precision": encoder and settings.precision,
            "reference": None if reference is None else get_reference_name(reference),
            "centroids": int(settings.centroids),
            "background": self.scale.background_version,
            "vectors": settings.vectors and Path(settings.vectors).name,
            "by": settings.by,
        }

    def score(self, texts: Texts) -> Any:
        """Return `word_count` and a column per category: pandas for pandas, otherwise polars.

        Missing and blank texts keep their rows, with missing scores. Unless `by` is "document",
        a row is a segment of a text, and `row`, `segment` (both from 1) and `text` come first.
        """
        input_texts = convert_to_texts(texts)
        if self.by == "document":
            return convert_to_input_type(texts, self._score_to_frame(input_texts))
        rows = [
            (row, number, segment or None)
            for row, text in enumerate(input_texts, 1)
            for number, segment in enumerate(
                split_text(text or "", self.by, self.method_version), 1
            )
        ]
        schema = {"row": pl.Int64, "segment": pl.Int64, "text": pl.String}
        segments = pl.DataFrame(rows, schema=schema, orient="row")
        frame = append_columns(segments, self._score_to_frame(segments["text"].to_list()))
        if hasattr(texts, "iloc"):  # each segment gets the index of its text
            texts = texts.iloc[segments["row"].to_numpy() - 1]
        return convert_to_input_type(texts, frame)

    def score_array(self, texts: Texts) -> Vectors:
        """Return scores (texts, categories), a row per text whatever `by` is, NaN if missing."""
        input_texts = convert_to_texts(texts)
        self._check_language(input_texts)
        return self.score_batch(input_texts)[1]

    def score_batch(
        self, texts: Sequence[str | None], embeddings: Embeddings | None = None
    ) -> tuple[NDArray[np.int64], Vectors]:
        """Return word counts (texts,) and scores (texts, categories), with 0 and NaN for None.

        Args:
            texts: Valid, non-blank strings or None.
            embeddings: The result of `embed(texts)`, which then replaces the encoder.
        """
        if embeddings is not None and len(embeddings) != len(texts):
            raise InputError(f"There are {len(embeddings)} embeddings for {len(texts)} texts.")
        scores = np.full((len(texts), len(self.categories)), np.nan, np.float32)
        word_counts = np.zeros(len(texts), np.int64)
        present_rows = np.flatnonzero([text is not None for text in texts])
        present_texts = [text for text in texts if text is not None]
        for batch in iter_batch_slices(present_texts) if present_texts else ():
            rows = present_rows[batch]
            word_counts[rows], scores[rows] = self._method.score(
                present_texts[batch], None if embeddings is None else embeddings[rows]
            )
        return word_counts, scores

    def compute_pooling_weights(
        self, texts: Sequence[str | None], word_counts: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        """Return each text's weight in the mean that scores several texts as one; 0 for None."""
        weights = self._method.compute_pooling_weights([text or "" for text in texts], word_counts)
        return np.where([text is not None for text in texts], weights.T, 0.0).T

    def embed(self, texts: Texts) -> Embeddings:
        """Return the embeddings of `texts`, for `score_embeddings` with any lexicon."""
        input_texts = convert_to_texts(texts)
        self._check_language(input_texts)
        return self.embedder.embed(input_texts)

    def score_embeddings(self, embeddings: Embeddings, texts: Texts) -> Vectors:
        """Return scores (texts, categories) from `embeddings`, without running the encoder."""
        self._embedding_method.prepare()
        return self.score_batch(convert_to_texts(texts), embeddings)[1]

    def normalize_embeddings(self, embeddings: Embeddings) -> Vectors:
        """Return the vectors (texts, d) that anchors and corrections apply to."""
        return self._embedding_method.normalize_embeddings(embeddings.vectors)

    def _build_frame(
        self, word_counts: NDArray[np.int64], scores: NDArray[np.floating]
    ) -> pl.DataFrame:
        """Return the result of `score_batch` as the frame of `score`."""
        columns = np.asarray(scores.T, np.float32, order="C")
        missing_rows = np.flatnonzero(np.isnan(columns).all(axis=0))
        series = [
            pl.Series(name, column, nan_to_null=True)
            for name, column in zip(self.categories, columns, strict=True)
        ]
        return pl.DataFrame(
            [pl.Series("word_count", word_counts).scatter(missing_rows, None), *series]
        )

    def explain(
        self,
        text: str,
        top: int = 5,
        categories: Iterable[str] | None = None,
        *,
        senses: bool = False,
    ) -> Explanation:
        """Return the contribution of each word and sentence to a text's scores.

        Args:
            text: The text to explain.
            top: How many of the highest-scoring categories to explain.
            categories: The categories to explain, instead of the highest.
            senses: Whether to add the dictionary senses of the words that drive the scores.

        >>> scorer = Scorer({"drinks": ["tea", "coffee"]}, method="count")
        >>> scorer.explain("Tea for two, please")["drinks"].contributions
        (25.0, 0.0, 0.0, 0.0)
        """
        text = evidence.check_single_text(text, self._method_class.max_explained_characters)
        scores = self.score_array(text)[0]
        explanation = evidence.build_explanation(self._method, text, scores, top, categories)
        return (
            evidence.add_senses(explanation, self.model, self.precision) if senses else explanation
        )

    def score_word(self, word: str, sentence: str, start: int | None = None) -> dict[str, float]:
        """Return the category scores of one word as it is used in a sentence.

        Args:
            word: The word, as it is written in `sentence`.
            sentence: Its context.
            start: The character offset of the occurrence to score; by default, the first.
        """
        sentence = evidence.check_single_text(sentence)
        span = evidence.find_word_span(word, sentence, start)
        scores = self._embedding_method.score_span(sentence, span)
        return dict(zip(self.categories, scores.tolist(), strict=True))

    def save(self, folder: str | Path) -> None:
        """Save the settings, lexicon and anchors, without labelled or reference texts."""
        saving.save_scorer(folder, *self._export(), self._method.encoder)

    @classmethod
    def load(cls, folder: str | Path, *, model: str | Path | TextEncoder | None = None) -> Scorer:
        """Open a saved scorer, which gives the scores that it gave when it was saved.

        Args:
            folder: The directory that `save` wrote.
            model: The encoder, if it is an object of your own or its directory has moved.
        """
        settings, state = saving.load_scorer(folder)
        if (model or settings.model) is None:
            raise InputError(f"{folder} was saved with an encoder object. Pass that as model=.")
        scorer = cls(**vars(replace(settings, model=model or settings.model)))
        scorer._saved = replace(state, categories=state.categories or scorer.categories)
        return scorer

    @property
    def _method_class(self) -> type[ScoringMethod]:
        return get_method_class(self.method, self._saved.version, self.settings.model)

    @cached_property
    def _method(self) -> ScoringMethod:
        return self._method_class(self.settings, self.lexicon, self._saved)

    @property
    def _embedding_method(self) -> EmbeddingMethod:
        if not isinstance(self._method, EmbeddingMethod):
            raise InputError(
                f"The method {self.method!r} counts words. Use 'contrast' or 'cosine'."
            )
        return self._method

    def _export(self) -> tuple[Settings, SavedState]:
        state = self._method.export_state()
        lexicon_digest = self._saved.dependencies.get("lexicon", self.whole_lexicon.fingerprint)
        training = {_TRAINING_PREFIX + c: d for c, d in self.training_digests.items()}
        dependencies = state.dependencies | training | {"lexicon": lexicon_digest}
        state = replace(state, dependencies=dependencies)
        return saving.remove_texts(self.settings, self.whole_lexicon), state

    def _can_share_anchors(self, other: Scorer) -> bool:
        """Whether this scorer has anchors that `other` would build for the same category."""
        return (
            "_method" in vars(self)
            and self.uses_embeddings
            and not self.training_digests
            and self._method_class is other._method_class
            and self.settings.reference is other.settings.reference is None
            and all(
                getattr(self.settings, name) == getattr(other.settings, name)
                for name in ("model", "centroids", "precision")
            )
        )

    def _score_to_frame(self, texts: Sequence[str | None]) -> pl.DataFrame:
        self._check_language(texts)
        return self._build_frame(*self.score_batch(texts))

    def _check_language(self, texts: Sequence[str | None]) -> None:
        known_model = find_known_model(self.model.partition("@")[0])
        if not (known_model and known_model.english_only and self._method.encoder):
            return
        if is_partly_non_english([text for text in texts if text]):
            emit_warning(
                f"Many of these texts do not seem to be in English, and {known_model.alias} "
                f"reads only English. For other languages, use the model {MULTILINGUAL_MODEL}."
            )
