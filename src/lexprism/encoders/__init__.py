"""Encoders: from texts to vectors."""

from lexprism.encoders.documents import Embeddings, embed_document_tokens, embed_documents
from lexprism.encoders.hub import DEFAULT_MODEL
from lexprism.encoders.loading import load_encoder
from lexprism.encoders.protocol import Encoder, TextEncoder, TokenEmbeddings, Vectors, l2_normalize

__all__ = [
    "DEFAULT_MODEL",
    "Embeddings",
    "Encoder",
    "TextEncoder",
    "TokenEmbeddings",
    "Vectors",
    "embed_document_tokens",
    "embed_documents",
    "l2_normalize",
    "load_encoder",
]
