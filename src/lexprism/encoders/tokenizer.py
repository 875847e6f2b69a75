"""Tokenization of texts into windows that fit a model's length limit."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import tokenizers
from numpy.typing import NDArray

from lexprism.encoders.config import ModelConfig, read_json
from lexprism.errors import ModelError, format_install_command
from lexprism.text.sentences import find_sentence_spans
from lexprism.text.windows import compute_window_bounds

_MAX_BATCH_CHARACTERS = 200_000  # an Encoding takes about 100 bytes per token
_MAX_CHUNK_CHARACTERS = 50_000
# Keys of tokenizer_config.json, and the BertNormalizer attributes that they override.
_NORMALIZER_OPTIONS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}

type Spans = list[tuple[int, int]]


class Window(NamedTuple):
    """The part of a text that an encoder processes as one sequence.

    `ids` include the special tokens. `offsets` (tokens, 2), if requested, index the whole text,
    and are empty spans for the special tokens.
    """

    text: str
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64] | None = None


class WindowSplitter(Protocol):
    """Splits texts into windows. `special_tokens` counts the tokens added to each window."""

    max_tokens: int
    special_tokens: int

    def knows(self, symbol: str) -> bool:
        """Return whether `symbol` is in the model's vocabulary."""

    def cut(self, texts: Sequence[str], offsets: bool = False) -> list[Window]:
        """Return one window per text, truncated to `max_tokens`."""

    def windows(self, texts: Sequence[str], offsets: bool = False) -> list[list[Window]]:
        """Return the windows that cover each text."""


class Tokenizer:
    """A model's tokenizer, without padding. `prompt` is empty or ends with whitespace.

    `overrides` lists the settings that replace those of tokenizer.json.
    """

    def __init__(
        self,
        backend: tokenizers.Tokenizer,
        max_tokens: int,
        prompt: str = "",
        overrides: Sequence[str] = (),
    ) -> None:
        self._backend, self._prompt = backend, prompt
        self.max_tokens, self.overrides = max_tokens, overrides
        backend.no_padding()
        backend.no_truncation()
        sample = backend.encode("a")
        content = [index for index, special in enumerate(sample.special_tokens_mask) if not special]
        prompt_ids = backend.encode(prompt.rstrip(), add_special_tokens=False).ids
        self._prompt_length = len(prompt_ids)
        self._prefix_ids: list[int] = sample.ids[: content[0]] + prompt_ids
        self._suffix_ids: list[int] = sample.ids[content[-1] + 1 :]
        self.special_tokens = len(self._prefix_ids) + len(self._suffix_ids)
        self._capacity = max_tokens - self.special_tokens

    def knows(self, symbol: str) -> bool:
        """Return whether `symbol` is in the model's vocabulary."""
        ids = self._backend.encode(symbol, add_special_tokens=False).ids
        return symbol[0] in self._backend.decode(ids)

    def cut(self, texts: Sequence[str], offsets: bool = False) -> list[Window]:
        """Return one window per text, truncated to `max_tokens`."""
        texts = [text[:_MAX_CHUNK_CHARACTERS] for text in texts]
        end = self._capacity
        return [
            self._create_window(text, ids[:end], spans[:end] if offsets else None)
            for text, (ids, spans) in zip(texts, self._encode_texts(texts, offsets), strict=True)
        ]

    def windows(self, texts: Sequence[str], offsets: bool = False) -> list[list[Window]]:
        """Return the windows that cover each text, split at sentence boundaries if possible."""
        chunks = [
            (row, start, text[start:end])
            for row, text in enumerate(texts)
            for start, end in _find_chunk_spans(text)
        ]
        result: list[list[Window]] = [[] for _ in texts]
        # Offsets are slow to compute, and a text that fits in one window does not need them.
        has_spans = offsets or any(len(text) > self._capacity for text in texts)
        encodings = self._encode_texts([chunk for _, _, chunk in chunks], has_spans)
        for (row, shift, chunk), (ids, spans) in zip(chunks, encodings, strict=True):
            if len(ids) <= self._capacity:
                window = self._create_window(chunk, ids, spans if offsets else None, shift)
                result[row].append(window)
                continue
            spans = spans or next(self._encode_texts([chunk], True))[1]
            breaks = _find_sentence_starts(chunk, spans)
            for start, end in compute_window_bounds(len(ids), breaks, self._capacity):
                text = chunk[spans[start][0] : spans[end - 1][1]]
                window_spans = spans[start:end] if offsets else None
                result[row].append(self._create_window(text, ids[start:end], window_spans, shift))
        return result

    def _encode_texts(
        self, texts: Sequence[str], offsets: bool
    ) -> Iterator[tuple[list[int], Spans]]:
        """Yield each text's token ids and, if `offsets`, their spans, without the prompt's."""
        encode = self._backend.encode_batch if offsets else self._backend.encode_batch_fast
        first, shift = self._prompt_length, len(self._prompt)
        start = size = 0
        for end, text in enumerate(texts, 1):
            size += len(text)
            if size < _MAX_BATCH_CHARACTERS and end < len(texts):
                continue
            batch = [self._prompt + text for text in texts[start:end]]
            for encoding in encode(batch, add_special_tokens=False):
                spans = encoding.offsets[first:] if offsets else []
                if shift:
                    spans = [(max(left - shift, 0), max(right - shift, 0)) for left, right in spans]
                yield encoding.ids[first:], spans
            start, size = end, 0

    def _create_window(
        self, text: str, ids: list[int], spans: Spans | None, shift: int = 0
    ) -> Window:
        all_ids = np.array(self._prefix_ids + ids + self._suffix_ids, np.int32)
        if spans is None:
            return Window(text, all_ids)
        spans = [(0, 0)] * len(self._prefix_ids) + spans + [(0, 0)] * len(self._suffix_ids)
        return Window(text, all_ids, np.array(spans, np.int64).reshape(-1, 2) + shift)


def load_tokenizer(directory: Path, config: ModelConfig) -> Tokenizer:
    """Load the tokenizer of the model in `directory`, as transformers configures it."""
    options = read_json(directory / "tokenizer_config.json")
    path = directory / "tokenizer.json"
    try:
        if path.is_file():
            backend = tokenizers.Tokenizer.from_file(str(path))
        else:
            path = directory / "vocab.txt"
            backend = _build_wordpiece(path, is_mpnet=config.first_position > 0)
    except Exception as error:  # tokenizers raises plain Exception
        raise ModelError(
            f"{path} is damaged ({error}). Delete the model and download it again."
        ) from error
    overrides = []
    is_generic = options.get("tokenizer_class") in ("PreTrainedTokenizerFast", "TokenizersBackend")
    if isinstance(backend.normalizer, tokenizers.normalizers.BertNormalizer) and not is_generic:
        for key, attribute in _NORMALIZER_OPTIONS.items():
            if key in options and options[key] != getattr(backend.normalizer, attribute):
                setattr(backend.normalizer, attribute, options[key])
                overrides.append(key)
    if config.lower_case:
        steps = [tokenizers.normalizers.Lowercase(), backend.normalizer]
        backend.normalizer = tokenizers.normalizers.Sequence([step for step in steps if step])
    return Tokenizer(backend, config.max_tokens, config.prompt, overrides)


def check_tokenizers_version() -> None:
    """Raise ModelError if the installed tokenizers package has no character offsets."""
    if not tokenizers.__version__.startswith("0."):
        raise ModelError(
            f"tokenizers {tokenizers.__version__} is installed, which has no character offsets. "
            f"Run: {format_install_command('tokenizers<0.24')}"
        )


def _build_wordpiece(path: Path, is_mpnet: bool) -> tokenizers.Tokenizer:
    """Build the tokenizer of a model that has vocab.txt but no tokenizer.json."""
    names = {"cls_token": "<s>", "sep_token": "</s>", "pad_token": "<pad>", "mask_token": "<mask>"}
    wordpiece = tokenizers.BertWordPieceTokenizer(str(path), **(names if is_mpnet else {}))
    added_ids = read_json(path.with_name("added_tokens.json"))
    wordpiece.add_tokens(sorted(added_ids, key=added_ids.get))
    return tokenizers.Tokenizer.from_str(wordpiece.to_str())


def _find_chunk_spans(text: str) -> Spans:
    if len(text) <= _MAX_CHUNK_CHARACTERS:
        return [(0, len(text))]
    sentence_ends = [end for _, end in find_sentence_spans(text, require_space=True)]
    return compute_window_bounds(len(text), sentence_ends, _MAX_CHUNK_CHARACTERS)


def _find_sentence_starts(text: str, spans: Spans) -> list[int]:
    """Return the index of each sentence's first token."""
    ends = [end for _, end in spans]
    return [bisect_right(ends, start) for start, _ in find_sentence_spans(text, require_space=True)]
