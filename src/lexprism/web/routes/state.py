"""The workspace's state, its default selection, window states and jobs."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from lexprism.errors import LexprismError
from lexprism.scoring.scale import ScoreScale
from lexprism.web.context import CorpusContext
from lexprism.web.guard import format_size_error
from lexprism.web.jobs import JobResponse
from lexprism.web.registry import LexiconEntry, LexiconKind
from lexprism.web.routes.corpus import CorpusSummary, summarize_corpus
from lexprism.web.routes.dependencies import CurrentWorkspace, NoticesResponse, RequestBody
from lexprism.web.workspace import WindowState

router = APIRouter()


class SelectionRequest(RequestBody):
    lexicon: str | None = None
    model: str | None = None
    method: str | None = None


class LexiconSummary(BaseModel):
    """`undo` and `redo` describe the changes that they would affect."""

    name: str
    revision: str
    kind: LexiconKind
    undo: str | None
    redo: str | None


class ScoreStatus(BaseModel):
    """`current` means that the scores can be read without an encoder pass."""

    id: str
    current: bool


class UploadLimit(BaseModel):
    bytes: int
    message: str


class StateResponse(BaseModel):
    """The choices, and the state of the selection and corpus that the request names."""

    lexicon: str
    lexicons: list[str]
    selected: list[LexiconSummary]
    available: list[LexiconSummary]
    model: str
    models: dict[str, str]
    method: str
    selection_id: str
    categories: list[str]
    scale: str
    score_scale: ScoreScale
    notes: list[str]
    file: CorpusSummary | None
    files: list[CorpusSummary]
    scores: ScoreStatus | None
    jobs: dict[str, int]
    upload_limit: UploadLimit


@router.get("/state")
def get_state(
    workspace: CurrentWorkspace,
    request: Request,
    lexicon: Annotated[list[str], Query(default_factory=list)],
    model: str | None = None,
    method: str | None = None,
    corpus: str | None = None,
) -> StateResponse:
    """Return the state for these lexicon names. A name or corpus that was closed is ignored."""
    entries = {entry.current.name: entry for entry in workspace.lexicons.list_entries()}
    notes = list(workspace.lexicons.load_errors.values())
    try:
        selection = workspace.select([name for name in lexicon if name in entries], model, method)
    except LexprismError as error:
        selection = workspace.select()
        notes.append(str(error))
    with workspace.jobs.lock:
        corpora = dict(workspace.corpora)
        entry = corpora.get(next(reversed(corpora), "") if corpus is None else corpus)
        scores = None
        if entry and entry.corpus is not None:
            is_current = entry.stored is not None or entry.can_rescore(selection)
            scores_id = CorpusContext(entry, selection, workspace.jobs).scores_id
            scores = ScoreStatus(id=scores_id, current=is_current)
        jobs = workspace.jobs.list_running()
    limit = request.app.state.limit
    return StateResponse(
        lexicon=selection.revisions[0].name,
        lexicons=list(entries),
        selected=[_summarize_lexicon(entries[revision.name]) for revision in selection.revisions],
        available=list(map(_summarize_lexicon, entries.values())),
        model=selection.model,
        models=workspace.scorers.models,
        method=selection.method,
        selection_id=selection.id,
        categories=list(selection.scorers.categories),
        scale=selection.scorer.scale.description,
        score_scale=selection.scorer.scale,
        notes=[*notes, *selection.notes],
        file=summarize_corpus(entry) if entry else None,
        files=list(map(summarize_corpus, corpora.values())),
        scores=scores,
        jobs={job.kind: job.id for job in jobs if job.corpus_id in (None, entry and entry.id)},
        upload_limit=UploadLimit(bytes=limit, message=format_size_error(limit)),
    )


@router.put("/scorer")
def set_defaults(workspace: CurrentWorkspace, request: SelectionRequest) -> NoticesResponse:
    """Set the lexicon, model or method for the requests that name none."""
    lexicons = [request.lexicon] if request.lexicon else []
    selection = workspace.select(lexicons, request.model, request.method)
    workspace.default_lexicon = selection.revisions[0].name
    workspace.default_model, workspace.default_method = selection.model, selection.method
    return NoticesResponse(notices=list(selection.notes))


@router.get("/windows/{window_id}")
async def get_window_state(workspace: CurrentWorkspace, window_id: str) -> WindowState:
    """Return a window's state. A new window gets the state that was stored last."""
    return workspace.windows.get(window_id, workspace.latest_window)


@router.put("/windows/{window_id}", status_code=204)
async def set_window_state(workspace: CurrentWorkspace, window_id: str, state: WindowState) -> None:
    """Keep a window's state in memory, since a browser would write its own storage to disk."""
    workspace.windows[window_id] = workspace.latest_window = state


@router.get("/jobs/{number}")
def get_job(workspace: CurrentWorkspace, number: int) -> JobResponse[object]:
    """Return a job's status, after waiting up to 0.25 seconds for it to end."""
    return workspace.jobs.get_job(number).build_response()


@router.delete("/jobs/{number}")
def cancel_job(workspace: CurrentWorkspace, number: int) -> JobResponse[object]:
    """Cancel a job, and discard its partial result."""
    with workspace.jobs.lock:
        (job := workspace.jobs.get_job(number)).end("cancelled")
    return job.build_response()


def _summarize_lexicon(entry: LexiconEntry) -> LexiconSummary:
    return LexiconSummary(
        name=entry.current.name,
        revision=entry.current.id,
        kind=entry.kind,
        undo=entry.current.change if entry.undo_stack else None,
        redo=entry.redo_stack[-1].change if entry.redo_stack else None,
    )
