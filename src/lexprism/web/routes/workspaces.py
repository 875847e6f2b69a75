"""Listing, saving, opening and deleting saved workspaces."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lexprism.errors import collect_warnings
from lexprism.web import saved_workspaces
from lexprism.web.context import CorpusContext
from lexprism.web.jobs import JobResponse
from lexprism.web.routes.dependencies import (
    CurrentContext,
    CurrentWorkspace,
    NoticesResponse,
    RequestBody,
)
from lexprism.web.routes.lexicon import Name
from lexprism.web.saved_workspaces import SavedWorkspace
from lexprism.web.workspace import WindowState

router = APIRouter(prefix="/workspaces")


class WorkspaceRequest(RequestBody):
    name: Name


class SaveWorkspaceRequest(WorkspaceRequest):
    window: WindowState = Field(default_factory=dict)
    overwrite: bool = False


class WorkspacesResponse(NoticesResponse):
    directory: str
    workspaces: list[SavedWorkspace]


class OpenedWorkspace(BaseModel):
    """The corpus and selection that later requests should name, and the saved window state."""

    corpus: str
    lexicons: list[str]
    model: str
    method: str
    window: WindowState


@router.get("")
def list_workspaces(workspace: CurrentWorkspace) -> WorkspacesResponse:
    """Return the saved workspaces, the most recent first."""
    with collect_warnings() as notices:
        summaries = saved_workspaces.list_workspaces(workspace)
    directory = str(workspace.data_directory)
    return WorkspacesResponse(directory=directory, workspaces=summaries, notices=notices)


@router.post("/save")
def save_workspace(
    workspace: CurrentWorkspace, context: CurrentContext, request: SaveWorkspaceRequest
) -> JobResponse[SavedWorkspace]:
    """Start a job that writes the corpus, its texts included, and its results to disk."""
    arguments = workspace, context, request.name, request.window, request.overwrite
    job = workspace.jobs.start("save", lambda: saved_workspaces.save_workspace(*arguments))
    return job.build_response()


@router.post("/open")
def open_workspace(
    workspace: CurrentWorkspace, request: WorkspaceRequest
) -> JobResponse[OpenedWorkspace]:
    """Start a job that opens a saved workspace, without encoding its texts."""
    contexts: list[CorpusContext] = []

    def load_workspace() -> OpenedWorkspace:
        context, window = saved_workspaces.open_workspace(workspace, request.name)
        contexts.append(context)
        return OpenedWorkspace(
            corpus=context.entry.id,
            lexicons=[revision.name for revision in context.selection.revisions],
            model=context.selection.model,
            method=context.selection.method,
            window=window,
        )

    job = workspace.jobs.start(
        "open", load_workspace, commit=lambda _: workspace.add_corpus(contexts[0].entry)
    )
    return job.build_response()


@router.post("/delete")
def delete_workspace(workspace: CurrentWorkspace, request: WorkspaceRequest) -> NoticesResponse:
    """Delete a saved workspace from disk."""
    saved_workspaces.delete_workspace(workspace, request.name)
    return NoticesResponse()
