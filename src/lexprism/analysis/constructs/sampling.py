"""Drawing texts into a blind coding sheet."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, Unpack, get_args

import numpy as np
import polars as pl

from lexprism.analysis.constructs.corpus_labels import (
    get_input_row_numbers,
    locate_sheet_rows,
    open_sheet,
)
from lexprism.analysis.constructs.labeled_data import (
    Data,
    convert_to_scorer,
    embed_rows,
    find_cluster_column,
    index_clusters,
)
from lexprism.analysis.constructs.labels import (
    CLUSTER_COLUMN,
    PROBABILITY_COLUMN,
    QUESTION_COLUMN,
    ROW_COLUMN,
)
from lexprism.analysis.constructs.measures import Floats, Indices
from lexprism.analysis.constructs.ridge import select_informative_rows
from lexprism.analysis.workbench.results import Section, TabularResult
from lexprism.corpus import Corpus, CorpusOptions, CorpusSource
from lexprism.corpus.opening import list_names
from lexprism.errors import InputError, emit_warning
from lexprism.scoring import Scorer
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_input import (
    DataSource,
    ensure_scored,
    get_corpus,
    open_data,
    restore_scorer,
)
from lexprism.scoring.settings import LexiconSource

SamplingDesign = Literal["random", "stratified", "informative"]

# From the highest scores down: each stratum's share of the corpus, and of the sample.
_STRATA = ((0.05, 0.3), (0.15, 0.3), (0.8, 0.4))
_MIN_STRATIFIED_SIZE = 10
_MAX_EXPECTED_CATEGORIES = 20
_MAX_CANDIDATES = 2000


@dataclass(frozen=True, repr=False)
class Sample(TabularResult):
    """Sampled texts in random order, so that the first rows of a sheet are a sample too.

    Args:
        indices: The index of each text in the corpus.
        probabilities: Each text's probability of being drawn; None for an informative sample.
        design: How the texts were drawn.
        seed: The random seed.
        sheet: The coding sheet.
    """

    indices: tuple[int, ...]
    probabilities: tuple[float, ...] | None
    design: str
    seed: int
    sheet: pl.DataFrame = field(compare=False)

    def __repr__(self) -> str:
        return f"<Sample: {len(self.indices):,} texts, {self.design}, seed {self.seed}>"

    def to_frame(self) -> pl.DataFrame:
        """Return the coding sheet: `row`, the text, and an empty column for each category."""
        return self.sheet

    def to_dict(self) -> dict[str, object]:
        """Return the indices and the design as JSON values."""
        probabilities = self.probabilities and list(self.probabilities)
        content = {"indices": list(self.indices), "probabilities": probabilities}
        return content | {"design": self.design, "seed": self.seed}

    def to_sections(self) -> list[Section]:
        """Return the sheet as one table."""
        note = "Fill in each category with 0 and 1, or with ratings."
        return [Section(f"Sample ({self.design}, seed {self.seed})", self.sheet.to_dicts(), note)]


def sample(
    data: DataSource,
    size: int,
    *,
    scorer: Scorer | LexiconSource | None = None,
    categories: str | Sequence[str] | None = None,
    design: SamplingDesign = "random",
    seed: int = 0,
    coders: int = 1,
    labeled: CorpusSource | set[int] | frozenset[int] | None = None,
    cluster: str | None = None,
    independent: bool = False,
    **options: Unpack[CorpusOptions],
) -> Sample:
    """Draw texts into a coding sheet that shows neither scores nor groups.

    Args:
        data: A file, a data frame, a list of texts, a corpus or a scored corpus.
        size: The number of texts.
        scorer: A `Scorer` or a lexicon; by default, the stored scores or Empath.
        categories: The categories to label; by default, all. A random sample takes any names.
        design: "random" needs no scores. "stratified" draws more of the texts that score highest,
            for a rare category. "informative" selects texts for training, not for validation.
        seed: The random seed.
        coders: The number of label columns for each category.
        labeled: An earlier sheet, or a set of row indices, whose texts are not drawn again.
        cluster: The column that identifies each text's writer; by default, it is detected.
        independent: Whether every text has a different writer.
        **options: How to read and filter the rows, as for `lexprism.corpus.open_corpus`.

    >>> sheet = sample(["Tea time", "A walk", "Cocoa", "Rain"], 2, categories="drinks").to_frame()
    >>> sheet.columns, sheet["sampling_probability"].to_list()
    (['row', 'text', 'drinks', 'sampling_probability'], [0.5, 0.5])
    """
    _check_arguments(size, design, seed, coders)
    scorer = None if scorer is None else convert_to_scorer(scorer)
    opened = open_data(data, scorer, columns=list_names(cluster), **options)
    corpus = get_corpus(opened)
    _ = corpus.text_column
    if not (names := list(dict.fromkeys(list_names(categories)))):
        is_stored = scorer is None and isinstance(opened, ScoredCorpus)
        names = list((opened if is_stored else scorer or Scorer()).categories)  # type: ignore[union-attr]
    if len(names) > _MAX_EXPECTED_CATEGORIES:
        emit_warning(f"The sheet has {len(names)} categories. Pass --categories to label fewer.")
    candidates = _list_candidates(corpus, labeled, names)
    if size > len(candidates):
        raise InputError(f"--size is {size:,}, but only {len(candidates):,} texts can be drawn.")
    if cluster is None and not independent:
        cluster = find_cluster_column(corpus, corpus.has_text, names)
    clusters = index_clusters(corpus, corpus.has_text, cluster, independent) if cluster else None

    rng = np.random.default_rng(seed)
    candidates = rng.permutation(candidates)
    probabilities: Floats | None = np.full(size, size / len(candidates))
    if design == "stratified":
        ranked = _sort_by_score(ensure_scored(opened, scorer), names, candidates)
        indices, probabilities = _draw_strata(ranked, size, rng)
    elif design == "informative":
        indices, probabilities = _select_informative(opened, scorer, names, candidates, size), None
    else:
        indices = candidates[:size]
    order = rng.permutation(size)
    indices = indices[order]
    probabilities = None if probabilities is None else probabilities[order]
    sheet = _build_sheet(corpus, indices, probabilities, clusters, names, coders)
    probability_values = None if probabilities is None else tuple(probabilities.tolist())
    return Sample(tuple(indices.tolist()), probability_values, design, seed, sheet)


def _check_arguments(size: int, design: str, seed: int, coders: int) -> None:
    if design not in get_args(SamplingDesign):
        raise InputError(f"design is {design!r}; expected one of {get_args(SamplingDesign)}.")
    min_size = _MIN_STRATIFIED_SIZE if design == "stratified" else 1
    for name, value, minimum in (
        ("size", size, min_size),
        ("seed", seed, 0),
        ("coders", coders, 1),
    ):
        if value < minimum:
            raise InputError(f"--{name} is {value}; expected at least {minimum}.")


def _list_candidates(
    corpus: Corpus, labeled: CorpusSource | Collection[int] | None, categories: Sequence[str]
) -> Indices:
    excluded: Collection[object] = ()
    if isinstance(labeled, set | frozenset):
        excluded = labeled
    elif labeled is not None:
        excluded = locate_sheet_rows(open_sheet(labeled, corpus, categories), corpus).tolist()
    return np.setdiff1d(np.flatnonzero(corpus.has_text), np.array([*excluded], np.int64))


def _sort_by_score(scored: ScoredCorpus, categories: Sequence[str], indices: Indices) -> Indices:
    """Sort `indices` by their highest rank in any category. Tied and missing scores rank low."""
    columns = (np.nan_to_num(scored.get_scores(c)[indices], nan=-np.inf) for c in categories)
    ranks = np.max([np.searchsorted(np.sort(scores), scores) for scores in columns], axis=0)
    return np.asarray(indices[np.argsort(-ranks, kind="stable")])


def _draw_strata(ranked: Indices, size: int, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """Draw `size` of the rows `ranked` by descending score, and return their probabilities."""
    corpus_shares, sample_shares = np.array(_STRATA).T
    strata = np.split(ranked, np.ceil(np.cumsum(corpus_shares[:-1]) * len(ranked)).astype(int))
    indices: list[Indices] = []
    probabilities: list[Floats] = []
    for number, stratum in enumerate(strata):
        remaining = size - sum(map(len, indices))
        count = round(remaining * sample_shares[number] / sample_shares[number:].sum())
        count = min(max(count, remaining - sum(map(len, strata[number + 1 :]))), len(stratum))
        indices.append(rng.choice(stratum, count, replace=False))
        probabilities.append(np.full(count, count / len(stratum)))
    return np.concatenate(indices), np.concatenate(probabilities)


def _select_informative(
    data: Data, scorer: Scorer | None, categories: Sequence[str], candidates: Indices, size: int
) -> Indices:
    """Return distinct texts, out of the highest-scoring and random ones, that train best."""
    scored = ensure_scored(data, scorer)
    scorer = scorer or restore_scorer(scored)
    if not scorer.uses_embeddings:
        raise InputError(f"The method {scorer.method!r} cannot be trained. Use another --design.")
    is_first = pl.Series(scored.corpus.texts).gather(candidates).is_first_distinct().to_numpy()
    ranked = _sort_by_score(scored, categories, candidates[is_first])
    top = ranked[: _MAX_CANDIDATES // 2]  # so that the pool includes a rare category
    others = candidates[is_first & ~np.isin(candidates, top)]
    pool = np.sort(np.concatenate([top, others[: _MAX_CANDIDATES // 2]]))
    embeddings, _ = embed_rows(scored, scorer, pool)
    pool, embeddings = (values[~np.isnan(embeddings[:, 0])] for values in (pool, embeddings))
    if size > len(pool):
        raise InputError(
            f"--size is {size:,}, and an informative sample takes at most {len(pool):,} of "
            "these texts. Use the random design."
        )
    return np.asarray(pool[select_informative_rows(embeddings, size)])


def _build_sheet(
    corpus: Corpus,
    indices: Indices,
    probabilities: Floats | None,
    clusters: Indices | None,
    categories: Sequence[str],
    coder_count: int,
) -> pl.DataFrame:
    suffixes = [f"_coder{n}" for n in range(1, coder_count + 1)] if coder_count > 1 else [""]
    label_columns = [name + suffix for name in categories for suffix in suffixes]
    reserved = [ROW_COLUMN, CLUSTER_COLUMN, PROBABILITY_COLUMN]
    text_column = "text" if corpus.text_column in [*reserved, *categories] else corpus.text_column
    if collisions := {*label_columns} & {*reserved, text_column}:
        raise InputError(f"{min(collisions)!r} is a column of the sheet. Rename the category.")
    empty, question = [None] * len(indices), corpus.roles.question
    columns = [
        pl.Series(ROW_COLUMN, get_input_row_numbers(corpus)[indices]),
        *([corpus.frame[question].gather(indices).alias(QUESTION_COLUMN)] if question else []),
        pl.Series(text_column, [corpus.texts[index] for index in indices], pl.String),
        *(pl.Series(name, empty, pl.Float64) for name in label_columns),
        *([] if clusters is None else [pl.Series(CLUSTER_COLUMN, clusters[indices] + 1)]),
        pl.Series(
            PROBABILITY_COLUMN, empty if probabilities is None else probabilities, pl.Float64
        ),
    ]
    return pl.DataFrame(columns)
