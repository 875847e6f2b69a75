"""Conversion of a model's inputs: texts, scored tables, score matrices and covariates."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import polars as pl

from lexprism.analysis.models.covariates import Covariate
from lexprism.analysis.models.linear import Scores
from lexprism.analysis.outcomes import Floats
from lexprism.corpus import Corpus, open_corpus
from lexprism.errors import InputError, format_names
from lexprism.scoring import Scorer
from lexprism.scoring.batches import iter_scored_batches
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import ensure_scored, restore_scorer
from lexprism.scoring.scorer import Texts
from lexprism.tables.frames import FrameLike, convert_to_texts, to_polars


def open_texts(texts: Texts) -> Corpus:
    """Return a corpus with a row for each of `texts`."""
    return open_corpus({"text": pl.Series(convert_to_texts(texts), dtype=pl.String)})


def resolve_scorer(
    data: Corpus | ScoredCorpus, scorer: Scorer | None
) -> tuple[Corpus | ScoredCorpus, Scorer]:
    """Return the data and its scorer. If the data has scores, they are that scorer's."""
    if isinstance(data, Corpus):
        return data, scorer or Scorer()
    if scorer is None:
        return data, restore_scorer(data)
    is_complete = {*scorer.categories} <= {*data.categories}
    if is_complete and (stored := data.get_scorer()) and stored.fingerprint == scorer.fingerprint:
        return data, scorer
    return ensure_scored(data, scorer.replace(by="document")), scorer


def iter_rows_and_scores(
    data: Corpus | ScoredCorpus, scorer: Scorer
) -> Iterator[tuple[pl.DataFrame, Scores]]:
    """Yield batches of rows and their stored or computed scores. An empty input yields one."""
    if isinstance(data, ScoredCorpus):
        columns = dict(zip(data.categories, data.metadata.roles.scores, strict=True))
        for rows in data.iter_frames():
            yield rows, np.column_stack([rows[columns[c]].to_numpy() for c in scorer.categories])
    elif not len(data):
        yield data.empty_batch.rows, np.empty((0, len(scorer.categories)))
    else:
        for scored in iter_scored_batches(data, scorer):
            yield scored.batch.rows, scored.arrays.scores


def convert_to_matrix(scores: FrameLike, categories: Sequence[str]) -> Scores:
    """Return a frame or an array of scores as a matrix (rows, categories)."""
    if hasattr(scores, "columns"):
        if absent := [name for name in categories if name not in scores.columns]:
            raise InputError(f"The scores lack the category {absent[0]!r}. Use the same scorer.")
        scores = scores[list(categories)].to_numpy()
    matrix = np.asarray(scores)
    matrix = matrix if matrix.dtype == np.float32 else matrix.astype(np.float64)
    if matrix.ndim != 2 or matrix.shape[1] != len(categories):
        raise InputError(
            f"Expected a row of {len(categories)} scores per text, got the shape {matrix.shape}."
        )
    if np.isinf(matrix).any():
        raise InputError("The scores hold an infinite value. Use NaN for a missing score.")
    return matrix


def convert_covariates(
    covariates: Sequence[Covariate], values: FrameLike | None, row_count: int
) -> Floats:
    """Return the features (rows, features) of a frame or dict with a column per covariate."""
    if not covariates and values is not None:
        raise InputError("The model was fitted without covariates. Omit them.")
    frame = pl.DataFrame() if values is None else to_polars(values)
    if absent := [repr(c.name) for c in covariates if c.name not in frame.columns]:
        raise InputError(f"The model needs {format_names(absent)}. Pass them as covariates=.")
    if covariates and len(frame) != row_count:
        raise InputError(f"There are {row_count} texts, but {len(frame)} rows of covariates.")
    features = (covariate.encode_column(frame[covariate.name]) for covariate in covariates)
    return np.hstack([np.empty((row_count, 0)), *features])


def read_covariates(covariates: Sequence[Covariate], corpus: Corpus) -> Floats:
    """Return the features (rows, features) of the covariate columns of `corpus`."""
    columns = {covariate.name: _find_covariate(covariate.name, corpus) for covariate in covariates}
    # Each column is parsed whole, since its number and date formats depend on all its values.
    frames = [
        pl.DataFrame({name: batch.rows[column] for name, column in columns.items()})
        for batch in (chain([corpus.empty_batch], corpus.iter_batches()) if columns else ())
    ]
    return convert_covariates(covariates, pl.concat(frames) if frames else None, len(corpus))


def _find_covariate(name: str, corpus: Corpus) -> str:
    """Return the column of a covariate. `score` appends `_input` to one named like a category."""
    for candidate in (f"{name}_input", name, name.removesuffix("_input")):
        if candidate in corpus.columns:
            return candidate
    try:
        return corpus.get_column(name).name
    except InputError as error:
        raise InputError(f"The model needs the columns of its covariates. {error}") from error
