"""Scoring a corpus, and reading its scores."""

from typing import Annotated

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from lexprism.analysis import browsing
from lexprism.errors import InputError
from lexprism.scoring.scale import ScoreScale
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.tables import serialize_table
from lexprism.views.charts import draw_histogram
from lexprism.web.context import CorpusContext
from lexprism.web.corpora import CorpusEntry
from lexprism.web.jobs import JobResponse
from lexprism.web.results import Provenance
from lexprism.web.routes.corpus import MAX_CELL_LENGTH, format_rows
from lexprism.web.routes.dependencies import (
    CurrentContext,
    CurrentWorkspace,
    RequestBody,
    TableFormat,
    build_download,
)

router = APIRouter(prefix="/corpus")


class ScoreRequest(RequestBody):
    text_column: str | None = None


class ScoresResponse(BaseModel):
    """`scored_count` is the number of rows that have a score."""

    provenance: Provenance
    scored_count: int
    columns: list[str]
    means: list[tuple[str, float]]
    notes: list[str]


class ScoredRow(BaseModel):
    """`row` is the position in the corpus, and `input_row` that in the input; both from 1."""

    row: int
    input_row: int
    cells: list[str | None]
    word_count: int | None
    scores: list[float | None]
    strongest: list[tuple[str, float]]


class RowsResponse(BaseModel):
    scores_id: str
    total: int
    columns: list[str]
    text_index: int | None
    rows: list[ScoredRow]


class TextResponse(BaseModel):
    source: str
    text: str


class Excerpt(BaseModel):
    """The start of a row's text. `source` names its file, input row and text column."""

    row: int
    source: str
    text: str
    score: float | None = None


class DistributionResponse(BaseModel):
    scores_id: str
    category: str
    edges: list[float]
    counts: list[int]
    mean: float
    deviation: float
    highest: list[Excerpt]
    lowest: list[Excerpt]
    scale: str
    score_scale: ScoreScale
    chart: str | None


@router.post("/score")
def score_corpus(
    workspace: CurrentWorkspace, context: CurrentContext, request: ScoreRequest
) -> JobResponse[ScoresResponse]:
    """Start a job that scores the corpus. Another `text_column` opens it as a new corpus."""
    entry = context.entry
    text_columns = None if entry.corpus is None else entry.corpus.text_columns
    if request.text_column and (request.text_column,) != text_columns:
        settings = entry.settings.model_copy(update={"text_column": [request.text_column]})
        entry = entry.reread(settings, entry.metadata)
        entry.require_corpus()
        workspace.add_corpus(entry)
        context = CorpusContext(entry, context.selection, workspace.jobs)
    entry.require_corpus()
    job = workspace.jobs.start(
        "score",
        lambda: _summarize_scores(context, context.get_scores(encode=True)),
        key=context.scores_id,
        corpus_id=entry.id,
    )
    return job.build_response()


@router.get("/categories")
def get_category_means(context: CurrentContext) -> ScoresResponse:
    """Return each category's mean score."""
    return _summarize_scores(context, context.get_scores())


@router.get("/rows")
def get_rows(
    context: CurrentContext,
    category: Annotated[list[str], Query(default_factory=list)],
    search: Annotated[str, Query(max_length=500)] = "",
    sort: str | None = None,
    descending: bool = False,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 25,
) -> RowsResponse:
    """Return a page of rows with the scores of each `category`. Long cells are truncated."""
    scored = context.get_scores()
    corpus, score_columns = scored.corpus, [scored.get_scores(name) for name in category]
    matches = browsing.find_rows(scored, search=search, sort=sort, descending=descending)
    indices = matches[offset : offset + limit].tolist()
    cells = format_rows(corpus.frame.select(pl.all().gather(indices)))
    ranked_count = len(context.selection.scorer.categories) if scored.scorer_set else None

    def build_row(index: int, row_cells: list[str | None]) -> ScoredRow:
        strongest = browsing.get_top_categories(scored, index, category_count=ranked_count)
        return ScoredRow(
            row=index + 1,
            input_row=corpus.row_numbers[index],
            cells=row_cells,
            word_count=corpus.word_counts[index] if corpus.has_text[index] else None,
            scores=[float(column[index]) for column in score_columns],
            strongest=[(name, score) for name, score in strongest.items() if score > 0],
        )

    text_column = corpus.roles.text
    return RowsResponse(
        scores_id=context.scores_id,
        total=len(matches),
        columns=[scored.layout.input_names.get(name, name) for name in corpus.frame.columns],
        text_index=corpus.frame.columns.index(text_column) if text_column else None,
        rows=list(map(build_row, indices, cells, strict=True)),
    )


@router.get("/rows/{row}")
def get_text(workspace: CurrentWorkspace, row: int, corpus: str | None = None) -> TextResponse:
    """Return the whole text of a row, counted from 1."""
    entry = workspace.get_corpus(corpus)
    texts = entry.require_corpus().texts
    if not 1 <= row <= len(texts):
        raise InputError(f"There is no row {row}. The corpus has {len(texts):,}.")
    return TextResponse(source=build_excerpt(entry, row - 1).source, text=texts[row - 1] or "")


@router.get("/distribution")
def get_distribution(
    context: CurrentContext, category: str, chart: bool = True
) -> DistributionResponse:
    """Return a category's histogram, with its highest and lowest texts."""
    scored = context.get_scores()
    distribution = browsing.compute_distribution(scored, category)
    scale, scores = scored.get_scale(category), scored.get_scores(category)
    edges, counts = distribution.edges, distribution.counts
    return DistributionResponse(
        scores_id=context.scores_id,
        category=category,
        edges=edges,
        counts=counts,
        mean=distribution.mean,
        deviation=distribution.deviation,
        highest=[build_excerpt(context.entry, i, float(scores[i])) for i in distribution.highest],
        lowest=[build_excerpt(context.entry, i, float(scores[i])) for i in distribution.lowest],
        scale=scale.description,
        score_scale=scale,
        chart=draw_histogram(edges, counts, axis="Score", reference=scale.typical).html()
        if chart
        else None,
    )


@router.get("/scores.{suffix}")
def download_scores(context: CurrentContext, suffix: TableFormat) -> Response:
    """Return the whole table, as `lexprism score` writes it."""
    scored = context.get_scores()
    return build_download(
        f"{context.entry.stem}-scores.{suffix}",
        lambda name: serialize_table(scored.to_frame(), name, **scored.write_options),
    )


def build_excerpt(
    entry: CorpusEntry, index: int, score: float | None = None, detail: str = ""
) -> Excerpt:
    """Return the excerpt of the row `index`, with `detail` after its source."""
    corpus = entry.require_corpus()
    frame, question = corpus.frame, corpus.roles.question
    file_column = next((name for name in ("file", "conversation") if name in frame.columns), None)
    parts = [
        entry.name,
        f"row {corpus.row_numbers[index]:,}",
        file_column and f"{file_column} {frame[file_column][index]}",
        question and frame[question][index],
        detail,
    ]
    text = corpus.texts[index] or ""
    return Excerpt(
        row=index + 1,
        source=" · ".join(filter(None, parts)),
        text=text[:MAX_CELL_LENGTH] + "…" * (len(text) > MAX_CELL_LENGTH),
        score=score,
    )


def _summarize_scores(context: CorpusContext, scored: ScoredCorpus) -> ScoresResponse:
    return ScoresResponse(
        provenance=context.build_provenance(["score"], output="scores.csv"),
        scored_count=browsing.count_scored_rows(scored),
        columns=list(scored.layout.input_names.values()),
        means=list(browsing.compute_means(scored).items()),
        notes=list(scored.notes),
    )
