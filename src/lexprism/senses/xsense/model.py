"""Inference with a trained model, without torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexprism import progress, storage
from lexprism.encoders import Vectors, load_encoder
from lexprism.encoders.runtime import open_session
from lexprism.encoders.vectors import EncoderVectors, load_vectors
from lexprism.errors import InputError, ModelError, StorageError
from lexprism.senses.xsense.architectures import ARCHITECTURES
from lexprism.senses.xsense.dimensions import Dimension, select_distinct_words
from lexprism.senses.xsense.features import Embedder, Featurizer, Projection, Use
from lexprism.senses.xsense.search import Array, Search
from lexprism.senses.xsense.slurs import is_displayable
from lexprism.senses.xsense.vocabulary import UNKNOWN, detokenize
from lexprism.threads import map_parallel

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

KIND, FORMAT = "xsense", 1
SHIPPED_DIRECTORY = Path(__file__).with_name("shipped")
BATCH_SIZE = 64
DIMENSIONS_PER_ACCOUNT = 3
WORDS_PER_DIMENSION = 5


@dataclass(frozen=True)
class Account:
    """xSense's output for one use of a word.

    Args:
        definition: The generated definition, which can be wrong.
        dimensions: The dimensions with the most attention, in descending order. The baselines
            have none.

    >>> Account("a deep voice", ()).definition
    'a deep voice'
    """

    definition: str
    dimensions: tuple[Dimension, ...]


class Model:
    """A model that `train` saved. Its encoder and graphs are loaded on first use.

    Args:
        directory: The model's directory.

    >>> load_model().variant
    'contextual'
    """

    def __init__(self, directory: str | Path) -> None:
        self.directory = Path(directory)
        self.settings, self.arrays = storage.load_directory(directory, KIND, FORMAT)
        settings, arrays = self.settings, self.arrays

        def read_projection(name: str) -> Projection:
            return Projection(arrays[f"{name}_mean"], arrays[f"{name}_axes"].astype(np.float32))

        try:
            self.variant: str = settings["recipe"]["variant"]
            self.architecture = ARCHITECTURES[self.variant]
            self.encoder_name: str = settings["encoder"]["name"]
            self._tokens: list[str] = settings["tokens"].split()
            self._top_words: list[str] = settings["dimensions"]
            self.featurizer = Featurizer(
                self.architecture.context,
                read_projection("word"),
                read_projection("token") if "token_mean" in arrays else None,
                dict(zip(settings["sif"].split(), arrays["sif"].tolist(), strict=True)),
            )
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise StorageError(f"The xSense model in {directory} is damaged: {error!r}.") from error
        self._token_ids = {token: index for index, token in enumerate(self._tokens)}
        self.search = Search()

    def beam_search(self, beams: int = 4, reward: float = 0.0) -> Search:
        """Return a beam search to assign to `search`, which is greedy by default.

        Args:
            beams: The beam width.
            reward: The weight of a bonus for each token's negative log frequency.
        """
        return Search(beams, -reward * np.log(self.arrays["frequencies"]))

    def explain(self, uses: Sequence[Use], span_vectors: Vectors | None = None) -> list[Account]:
        """Return an account of each use.

        Args:
            uses: (word, sentence, start, end) tuples, with the word's base form if it is known.
            span_vectors: The uses' vectors from this model's encoder, if already computed.
        """
        for word, sentence, start, end in uses:
            if not word.strip() or not 0 <= start < end <= len(sentence):
                raise InputError(f"There is no word {word!r} at {start}:{end} of its sentence.")
        if not uses:
            return []
        uses = [(word.lower(), text, int(start), int(end)) for word, text, start, end in uses]
        words = self.featurizer.encode_words(self.embedder, [use[0] for use in uses])
        contexts = self.featurizer.encode_contexts(self.embedder, uses, span_vectors)
        _ = self._sessions  # Load the graphs before the worker threads need them.

        def explain_batch(rows: slice) -> list[Account]:
            return self._explain_batch(uses[rows], words.take(rows), contexts.take(rows))

        accounts: list[Account] = []
        with progress.track_progress("Generating definitions", len(uses)) as advance:
            batches = [slice(row, row + BATCH_SIZE) for row in range(0, len(uses), BATCH_SIZE)]
            for batch in map_parallel(explain_batch, batches):
                accounts += batch
                advance(len(batch))
        return accounts

    def dimensions(self, word: str, top: int = 5) -> tuple[Dimension, ...]:
        """Return the highest dimensions of a word without context.

        Args:
            word: The word.
            top: The maximum number of dimensions.
        """
        if not word.strip():
            raise InputError("word is empty.")
        vector = self.featurizer.encode_words(self.embedder, [word.strip().lower()]).table
        if not vector.any():
            raise InputError(f"The model's word vectors do not contain {word!r}.")
        code = self.compute_codes(vector)[0]
        indices = np.argsort(-code, kind="stable")[:top]
        return tuple(self._build_dimension(i, code[i], word) for i in indices if code[i])

    def words(self, dimension: int) -> tuple[str, ...]:
        """Return the common words with the highest values in a dimension.

        Args:
            dimension: The index of the dimension.

        >>> len(load_model().words(0))
        12
        """
        self._require_dimensions()
        if not 0 <= dimension < len(self._top_words):
            last = len(self._top_words) - 1
            raise InputError(f"There is no dimension {dimension}. The range is 0 to {last}.")
        return tuple(filter(is_displayable, self._top_words[dimension].split()))

    def compute_codes(self, vectors: Vectors) -> Vectors:
        """Return the sparse codes (words, dimensions) of projected word `vectors`."""
        self._require_dimensions()
        axes = (self.featurizer.token_projection or self.featurizer.word_projection).axes
        return np.concatenate(
            [
                self._run_condition(batch, np.zeros((len(batch), axes.shape[1]), np.float32))[4]
                for batch in np.array_split(vectors, len(vectors) // 1024 + 1)
            ]
        )

    @cached_property
    def embedder(self) -> Embedder:
        """The encoder and the word vectors that the model was trained with."""
        expected, file = self.settings["encoder"], self.settings["vectors"]
        encoder = load_encoder(self.encoder_name)
        embedder = Embedder(
            encoder, load_vectors(file["path"]) if file else EncoderVectors(encoder)
        )
        if file and embedder.word_vectors.identity != file["identity"]:
            changed = file["path"]
        elif encoder.revision != expected["revision"]:
            changed = self.encoder_name
        else:
            return embedder
        raise ModelError(
            f"{changed} has changed since the xSense model in {self.directory} was trained with "
            "it. Restore it, or train the model again."
        )

    @cached_property
    def _sessions(self) -> list[InferenceSession]:
        try:
            # Constant folding dequantizes the weights once, at load time.
            names = ("condition.onnx", "step.onnx")
            return [open_session(self.directory / name, folded=True) for name in names]
        except Exception as error:  # onnxruntime's exceptions have no common base class.
            raise StorageError(
                f"A graph of the xSense model in {self.directory} is damaged."
            ) from error

    def _run_condition(self, word: Vectors, context: Vectors) -> list[Array]:
        return _run_session(self._sessions[0], word=word, context=context)

    def _run_step(self, token: Array, state: Array, signal: Array) -> list[Array]:
        token = token.astype(np.int64)
        return _run_session(self._sessions[1], token=token, state=state, signal=signal)

    def _explain_batch(self, uses: Sequence[Use], word: Vectors, context: Vectors) -> list[Account]:
        state, signal, *mask = self._run_condition(word, context)
        banned = np.full((len(uses), 3), UNKNOWN)
        if self.search.rewards is not None:  # Exclude circular definitions.
            for row, (headword, sentence, start, end) in enumerate(uses):
                forms = headword, f"{headword}s", sentence[start:end].lower()
                banned[row] = [self._token_ids.get(form, UNKNOWN) for form in forms]
        accounts = []
        for row, token_ids in enumerate(self.search(self._run_step, state, signal, banned)):
            order = np.argsort(-mask[1][row], kind="stable") if mask else np.arange(0)
            dimensions = tuple(
                self._build_dimension(mask[0][row, column], mask[1][row, column], uses[row][0])
                for column in order[:DIMENSIONS_PER_ACCOUNT]
            )
            accounts.append(Account(detokenize(self._tokens[i] for i in token_ids), dimensions))
        return accounts

    def _build_dimension(self, index: int, weight: float, word: str) -> Dimension:
        words = select_distinct_words(self.words(index), WORDS_PER_DIMENSION, exclude=word)
        return Dimension(int(index), float(weight), tuple(words))

    def _require_dimensions(self) -> None:
        if not self.architecture.is_sparse:
            raise InputError(f"The {self.variant} baseline has no sparse dimensions.")


def _run_session(session: InferenceSession, **inputs: Array) -> list[Array]:
    # A graph omits the inputs that its variant ignores.
    return list(session.run(None, {node.name: inputs[node.name] for node in session.get_inputs()}))


def load_model(directory: str | Path | None = None) -> Model:
    """Load an xSense model.

    Args:
        directory: The directory of a trained model, or None for the shipped model.

    >>> load_model().encoder_name
    'sentence-transformers/all-mpnet-base-v2'
    """
    return _load_shipped_model() if directory is None else Model(directory)


@cache
def _load_shipped_model() -> Model:
    return Model(SHIPPED_DIRECTORY)
