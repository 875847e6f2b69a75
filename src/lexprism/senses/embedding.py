"""Vectors of words in context."""

from collections.abc import Sequence

import numpy as np

from lexprism.encoders import Encoder, TokenEmbeddings, Vectors, embed_document_tokens
from lexprism.senses.occurrences import Span

type TextSpan = tuple[str, int, int]
"""A text, and the start and end offsets of a word in it."""


def encode_texts(encoder: Encoder, texts: Sequence[str]) -> dict[str, TokenEmbeddings]:
    """Return the token vectors of each unique text."""
    unique = list(dict.fromkeys(texts))
    return dict(zip(unique, embed_document_tokens(encoder, unique) if unique else [], strict=True))


def embed_spans(encoder: Encoder, spans: Sequence[TextSpan]) -> Vectors:
    """Return the last-layer vector of each span. Each text is encoded once."""
    tokens = encode_texts(encoder, [text for text, _, _ in spans])
    return np.stack([tokens[text].span(start, end) for text, start, end in spans])


def pool_word(tokens: TokenEmbeddings, spans: Sequence[Span]) -> Vectors:
    """Return (3, d): a word in the middle layer, the word in the last layer, and its whole text.

    The middle layer reflects syntax and adjacent words, and the last layer the topic.
    """
    layers = [sum(tokens.span(*span, middle=middle) for span in spans) for middle in (True, False)]
    return np.array([*(layer / len(spans) for layer in layers), tokens.vectors.mean(axis=0)])
