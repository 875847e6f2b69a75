"""xSense's output for `define`, without the generated definitions that do not fit their use."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexprism.encoders import Encoder, Vectors, l2_normalize
from lexprism.senses.embedding import embed_spans
from lexprism.senses.features import Query
from lexprism.senses.results import Definition
from lexprism.senses.xsense import load_model

MIN_FIT = 0.15
"""A generated definition with a lower fit is withheld. `benchmarks/xsense.py` selects the value."""


def compute_fits(encoder: Encoder, definitions: Sequence[str], span_vectors: Vectors) -> Vectors:
    """Return the cosine between each word in context and its generated definition."""
    return np.asarray(
        (l2_normalize(encoder.embed(definitions)) * l2_normalize(span_vectors)).sum(1)
    )


def add_accounts(
    results: Sequence[Definition], queries: Sequence[Query], encoder: Encoder
) -> list[Definition]:
    """Return `results` with xSense's fields set. The vectors of `queries` come from `encoder`."""
    model = load_model()
    if encoder.revision == model.embedder.encoder.revision:
        vectors = np.array([query.word_vectors[1] for query in queries])
    else:
        encoder = model.embedder.encoder
        vectors = embed_spans(encoder, [query.passage for query in queries])
    uses = [(r.lemma or r.word, *q.passage) for r, q in zip(results, queries, strict=True)]
    accounts = model.explain(uses, vectors)
    fits = compute_fits(encoder, [account.definition for account in accounts], vectors)
    return [
        replace(
            result,
            generated=account.definition if fit >= MIN_FIT else None,
            dimensions=account.dimensions,
        )
        for result, account, fit in zip(results, accounts, fits, strict=True)
    ]
