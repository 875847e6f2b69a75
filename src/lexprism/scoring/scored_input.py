"""The boundary of every analysis: from a path or data frame to a corpus or a scored corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import polars as pl

from lexprism.corpus import Corpus, CorpusBatch, CorpusOptions, CorpusSource, open_corpus
from lexprism.corpus.groups import GroupIndex, build_group_index, join_group_texts
from lexprism.corpus.opening import apply_filters, list_names, open_source_table
from lexprism.corpus.steps import PassState
from lexprism.errors import InputError, collect_warnings, emit_warning
from lexprism.scoring.batches import (
    ScoreArrays,
    Scorers,
    ScorerSet,
    concatenate_arrays,
    iter_scored_batches,
)
from lexprism.scoring.pooling import build_pooled_corpus, pool_batches
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_matching import match_stored_scores, restore_scorer
from lexprism.scoring.scored_tables import build_stored_corpus, find_score_metadata
from lexprism.tables import AmbiguousInputError, MemoryFile

type DataSource = ScoredCorpus | CorpusSource

__all__ = [
    "DataSource",
    "ensure_scored",
    "get_corpus",
    "open_data",
    "open_texts",
    "prepare_units",
    "restore_scorer",
    "score_corpus",
]

_MIN_CERTAIN_CATEGORIES = 5


def score_corpus(
    source: DataSource,
    scorer: Scorers | None = None,
    *,
    group_by: str | Sequence[str] | None = None,
    keep_embeddings: bool = False,
    **options: Unpack[CorpusOptions],
) -> ScoredCorpus:
    """Score texts in memory. For a corpus that does not fit, use `lexprism.jobs.score_file`.

    Args:
        source: A file or directory, a data frame, a list of texts or a corpus.
        scorer: A `Scorer` or a list of them; the default is `Scorer()`.
        group_by: The columns whose values define a group. The result has a row for each group.
        keep_embeddings: Retain the embeddings, so that passing the result as `source` with
            another lexicon needs no encoder pass.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> from lexprism import Scorer
    >>> data = {"person": ["ann", "ann", "bob"], "text": ["Tea again", "No more", "Tea"]}
    >>> scorer = Scorer({"drinks": ["tea"]}, method="count")
    >>> score_corpus(data, scorer, group_by="person").to_frame().rows()
    [('ann', 2, 4, 25.0), ('bob', 1, 1, 100.0)]
    """
    keys = list_names(group_by)
    data = open_data(source, scorer, columns=keys, require_certain=True, **options)
    if (reusable := _find_reusable_scores(data, scorer)) is not None:
        return _pool_scores(reusable, keys) if keys else reusable
    scorers, corpus = ScorerSet.build(scorer), get_corpus(data)
    previous = data if isinstance(data, ScoredCorpus) else None
    units, groups = prepare_units(corpus, scorers, keys)
    embedded_by, embeddings = None, None
    if previous is not None and previous.arrays and units is previous.corpus:
        embedded_by, embeddings = previous.embedded_by, previous.arrays.embeddings
    if (encoding_scorer := scorers.embedding_scorer) and not (
        embedded_by and embedded_by.embedding_identity == encoding_scorer.embedding_identity
    ):
        embedded_by, embeddings = encoding_scorer if keep_embeddings else None, None

    def score_batch(batch: CorpusBatch, start: int) -> ScoreArrays:
        return scorers.score_texts(
            batch.texts.to_list(),
            None if embeddings is None else embeddings[start : start + len(batch)],
            keep_embeddings=keep_embeddings and embeddings is None,
        )

    with collect_warnings() as notes:
        batches = iter_scored_batches(units, scorers, score_batch=score_batch)
        if groups is None:
            arrays = concatenate_arrays(batches, len(units), len(scorers.categories))
            arrays = arrays if embeddings is None else replace(arrays, embeddings=embeddings)
        else:
            rows, arrays = pool_batches(batches, scorers, groups)
            pooled, embedded_by = build_pooled_corpus(corpus, groups, rows, arrays), None
    for note in notes:
        emit_warning(note)
    report = replace(corpus.report, non_english_count=len(scorers.find_unscorable_rows(units)))
    rows_corpus = units if groups is None else pooled
    return ScoredCorpus(rows_corpus, scorers, arrays, (), report, tuple(notes), embedded_by)


def prepare_units(
    corpus: Corpus, scorers: ScorerSet, group_by: Sequence[str]
) -> tuple[Corpus, GroupIndex | None]:
    """Return the corpus with a row for each unit to score, and the groups to pool it into."""
    _ = corpus.text_column  # rejects a table of pooled scores
    if not group_by:
        return corpus.segment(scorers.by, scorers.segment_version), None
    groups = build_group_index(corpus, group_by)
    if scorers.by == "document":
        return corpus, groups
    return join_group_texts(corpus, groups).segment(scorers.by, scorers.segment_version), None


def open_data(
    source: DataSource,
    scorer: Scorers | None = None,
    *,
    columns: Iterable[str] = (),
    require_certain: bool = False,
    **options: Unpack[CorpusOptions],
) -> Corpus | ScoredCorpus:
    """Return a `ScoredCorpus` if `source` has the requested scores, and a `Corpus` otherwise.

    A table that `score` wrote is recognized in any format. Follow with `ensure_scored`.

    Args:
        source: A file or directory, a data frame, a list of texts, a corpus or a scored corpus.
        scorer: The requested scorers. None accepts any stored scores.
        columns: Other columns that the caller will use, such as an outcome.
        require_certain: Whether to treat as input columns a few unrecorded scores next to texts,
            which could be a study's own measures.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> open_data({"text": ["Tea time"], "word_count": [2], "drinks": [50.0]})
    <ScoredCorpus: 1 categories>
    """
    if isinstance(source, Corpus):
        return open_corpus(source, **options)
    if isinstance(source, ScoredCorpus):
        corpus = open_corpus(source.corpus, **options)
        return source if corpus is source.corpus else _replace_corpus(source, corpus)
    columns = list(columns)
    table = open_source_table(source, options, columns)
    try:
        metadata = find_score_metadata(table, _list_uploads(source), columns)
    except AmbiguousInputError as error:
        is_settled = scorer is not None or require_certain
        if not (options.get("text_column") if error.option == "text_column" else is_settled):
            raise
        metadata = None
    text_columns = list(map(table.find_column, list_names(options.get("text_column"))))
    if metadata and text_columns in ([], [metadata.roles.text]):
        corpus = apply_filters(build_stored_corpus(table, metadata), options)
        scored = ScoredCorpus(
            corpus, stored_records=metadata.records, source_report=metadata.report
        )
        if scorer is not None:
            if (matched := match_stored_scores(scored, ScorerSet.build(scorer))) is not None:
                return matched
        elif (
            not (require_certain and metadata.roles.text)
            or metadata.records[0].fingerprint
            or len(metadata.roles.scores) >= _MIN_CERTAIN_CATEGORIES
        ):
            return scored
        text_columns = list_names(metadata.roles.text)
    options["text_column"] = text_columns
    return open_corpus(table, columns=columns, **options)


def ensure_scored(data: Corpus | ScoredCorpus, scorer: Scorers | None = None) -> ScoredCorpus:
    """Return `data` if it has the requested scores, or any if `scorer` is None; else score it."""
    return score_corpus(data, scorer)


def open_texts(
    source: CorpusSource, *, columns: Iterable[str] = (), **options: Unpack[CorpusOptions]
) -> Corpus:
    """Like `open_corpus`, but the text column of a scored table is the one that was scored."""
    if isinstance(source, Corpus):
        return open_corpus(source, **options)
    columns = list(columns)
    table = open_source_table(source, options, columns)
    metadata = None
    if not options.get("text_column"):
        metadata = find_score_metadata(table, _list_uploads(source))
    if metadata and metadata.roles.text:
        options["text_column"] = metadata.roles.text
    elif metadata:
        raise InputError(
            "The input is a scored table without the texts that were scored. Pass the original "
            "file, or --text-column to use another column."
        )
    return open_corpus(table, columns=columns, **options)


def get_corpus(data: Corpus | ScoredCorpus) -> Corpus:
    """Return the rows of a corpus or of a scored corpus."""
    return data.corpus if isinstance(data, ScoredCorpus) else data


def _list_uploads(source: object) -> list[MemoryFile]:
    items = source if isinstance(source, list | tuple) else [source]
    return [item for item in items if isinstance(item, MemoryFile)]


def _find_reusable_scores(
    data: Corpus | ScoredCorpus, scorer: Scorers | None
) -> ScoredCorpus | None:
    if not isinstance(data, ScoredCorpus):
        return None
    if scorer is None:
        return data
    scorers = ScorerSet.build(scorer)
    if data.scorer_set is not None and data.scorer_set.scorers == scorers.scorers:
        return data
    return match_stored_scores(data, scorers) if data.arrays is None else None


def _pool_scores(scored: ScoredCorpus, group_by: Sequence[str]) -> ScoredCorpus:
    """Pool existing scores. The scorers supply only the weights, so nothing is encoded."""
    corpus, scorers = scored.corpus, scored.scorer_set
    _ = corpus.text_column  # the weights need the texts
    if scorers is None or scorers.categories != scored.categories:
        selections = (scored.select(record.categories) for record in scored.records)
        scorers = ScorerSet(tuple(map(restore_scorer, selections)))
    groups = build_group_index(corpus, group_by)
    rows, arrays = pool_batches(scored.iter_batches(), scorers, groups)
    pooled = build_pooled_corpus(corpus, groups, rows, arrays)
    return ScoredCorpus(pooled, scorers, arrays, scored.records, scored.report, scored.notes)


def _replace_corpus(scored: ScoredCorpus, corpus: Corpus) -> ScoredCorpus:
    """Return `scored` with `corpus`, which is its own corpus with further steps."""
    if scored.arrays is None:
        return replace(scored, corpus=corpus)
    # Apply those steps to row indices in the place of row numbers, to see which rows they keep.
    state, indices, start = PassState(), [np.empty(0, np.int64)], 0
    for batch in scored.corpus.iter_batches():
        selected = replace(batch, row_numbers=pl.int_range(start, start + len(batch), eager=True))
        for step in corpus.steps[len(scored.corpus.steps) :]:
            selected = step.apply(selected, state)
        indices.append(selected.row_numbers.to_numpy())
        start += len(batch)
    return replace(scored, corpus=corpus, arrays=scored.arrays[np.concatenate(indices)])
