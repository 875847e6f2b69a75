"""Uploading files, reading them as a corpus, and closing it."""

from collections.abc import Callable
from importlib.resources import files
from typing import Annotated

import polars as pl
from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field

from lexprism.analysis.browsing import format_cells
from lexprism.errors import InputError
from lexprism.tables import MemoryDirectory, MemoryFile
from lexprism.tables.reading import Input
from lexprism.web.context import get_input_name
from lexprism.web.corpora import CorpusEntry, ReadSettings
from lexprism.web.guard import format_size_error
from lexprism.web.jobs import Ambiguity, JobResponse
from lexprism.web.routes.dependencies import (
    CurrentWorkspace,
    NoticesResponse,
    RequestBody,
    Upload,
)
from lexprism.web.workspace import Workspace

router = APIRouter(prefix="/corpus")

MAX_CELL_LENGTH = 280
_MAX_LISTED_VALUES = 30


class OpenRequest(RequestBody):
    """Without `keep_open`, the corpus that was opened last is closed."""

    encoding: str | None = None
    upload: str = ""
    keep_open: bool = False


class RereadRequest(RequestBody):
    """`metadata_upload` names an upload to join; null keeps the present table, and "" drops it."""

    settings: ReadSettings
    metadata_upload: str | None = None


class UploadResponse(BaseModel):
    files: int


class CorpusSummary(BaseModel):
    """An open corpus. If it could not be read, `error` and `ambiguity` give the reason."""

    id: str
    name: str
    settings: ReadSettings
    metadata: str | None
    has_inputs: bool
    error: str | None
    ambiguity: Ambiguity | None
    report: str
    has_stored_scores: bool
    input_columns: list[str]
    rows: int = 0
    text_count: int = 0
    columns: list[str] = []
    descriptions: dict[str, str] = {}
    text_column: str | None = None
    text_columns: list[str] = []
    sheets: list[str] = []


class PreviewResponse(BaseModel):
    """The first rows, and the values of each column that has few distinct ones."""

    columns: list[str]
    rows: list[list[str | None]]
    values: Annotated[dict[str, list[str]], Field(default_factory=dict)]


@router.post("/files")
def upload_file(
    workspace: CurrentWorkspace,
    file: Upload,
    request: Request,
    more: bool = False,
    upload: str = "",
) -> UploadResponse:
    """Receive the body as a file of the upload `upload`. Without `more`, it starts the upload."""
    limit = request.app.state.limit
    with workspace.jobs.lock:
        previous_files = workspace.uploads.pop(upload, [])
        uploaded = [*previous_files, file] if more else [file]
        if sum(len(item.data) for item in uploaded) > limit:
            raise HTTPException(413, format_size_error(limit))
        workspace.uploads[upload] = uploaded
    return UploadResponse(files=len(uploaded))


@router.post("/open")
def open_upload(workspace: CurrentWorkspace, request: OpenRequest) -> JobResponse[CorpusSummary]:
    """Start a job that reads an upload. File names with a relative path form a directory."""
    inputs = _group_by_directory(_take_upload(workspace, request.upload))
    update = {"encoding": request.encoding} if request.encoding else {}
    settings = workspace.read_settings.model_copy(update=update)
    previous_id = None if request.keep_open else next(reversed(workspace.corpora), None)

    def read_corpus() -> CorpusEntry:
        entry = workspace.read_corpus(inputs, settings)
        if entry.error and not entry.ambiguity and not request.keep_open:
            raise InputError(entry.error)
        return entry

    return _start_reading(workspace, read_corpus, previous_id)


@router.post("/example")
def open_example(workspace: CurrentWorkspace) -> JobResponse[CorpusSummary]:
    """Start a job that reads the example data: invented, model-written diary entries."""
    file = MemoryFile("diary.csv", (files("lexprism.web") / "data" / "diary.csv").read_bytes())
    return _start_reading(workspace, lambda: workspace.read_corpus([file], ReadSettings()), None)


@router.post("/reread")
def reread_corpus(
    workspace: CurrentWorkspace, request: RereadRequest, corpus: str | None = None
) -> JobResponse[CorpusSummary]:
    """Start a job that reads a corpus with other settings. A scored one also stays open."""
    entry = workspace.get_corpus(corpus)
    metadata = entry.metadata if request.metadata_upload is None else None
    if request.metadata_upload:
        metadata = _take_upload(workspace, request.metadata_upload)[0]
    is_scored = entry.scores or entry.encodings or not entry.inputs
    return _start_reading(
        workspace, lambda: entry.reread(request.settings, metadata), None if is_scored else entry.id
    )


@router.get("/preview")
def get_preview(workspace: CurrentWorkspace, corpus: str | None = None) -> PreviewResponse:
    """Return the first five rows."""
    frame = workspace.get_corpus(corpus).require_corpus().frame
    distinct = (
        format_cells(column.unique(maintain_order=True).drop_nulls().to_frame()).to_series()
        for column in frame
        if not column.dtype.is_nested() and column.head(1000).n_unique() <= _MAX_LISTED_VALUES
    )
    values = {c.name: sorted(c) for c in distinct if len(c) <= _MAX_LISTED_VALUES}
    return PreviewResponse(columns=frame.columns, rows=format_rows(frame.head(5)), values=values)


@router.delete("")
def close_corpus(workspace: CurrentWorkspace, corpus: str | None = None) -> NoticesResponse:
    """Close a corpus, with its scores and results."""
    workspace.close_corpus(corpus or next(reversed(workspace.corpora), ""))
    return NoticesResponse()


def summarize_corpus(entry: CorpusEntry) -> CorpusSummary:
    """Return the summary of `entry`."""
    summary = CorpusSummary(
        id=entry.id,
        name=entry.name,
        settings=entry.settings,
        metadata=get_input_name(entry.metadata) if entry.metadata else None,
        has_inputs=bool(entry.inputs),
        error=entry.error,
        ambiguity=entry.ambiguity,
        report=entry.report,
        has_stored_scores=entry.stored is not None,
        input_columns=list(entry.input_columns),
    )
    if (corpus := entry.corpus) is not None:
        summary.rows, summary.text_count = corpus.frame.height, int(corpus.has_text.sum())
        summary.columns, summary.descriptions = corpus.frame.columns, corpus.table.descriptions
        summary.text_column, summary.text_columns = corpus.roles.text, list(corpus.text_columns)
        summary.sheets = [file.sheet for file in corpus.report.files if file.sheet]
    return summary


def format_rows(frame: pl.DataFrame) -> list[list[str | None]]:
    """Return the cells as strings of at most `MAX_CELL_LENGTH` characters."""
    cells = format_cells(frame).select(pl.all().str.head(MAX_CELL_LENGTH))
    return list(map(list, cells.rows()))


def _take_upload(workspace: Workspace, upload_id: str) -> list[MemoryFile]:
    with workspace.jobs.lock:
        if not (uploaded := workspace.uploads.pop(upload_id, [])):
            raise InputError("No file has been uploaded. Choose one first.")
    return uploaded


def _group_by_directory(uploaded: list[MemoryFile]) -> list[Input]:
    loose_files: list[Input] = []
    directories: dict[str, list[MemoryFile]] = {}
    for file in uploaded:
        directory, _, relative_path = file.name.partition("/")
        if directory and relative_path:
            directories.setdefault(directory, []).append(MemoryFile(relative_path, file.data))
        else:
            loose_files.append(file)
    return [*loose_files, *(MemoryDirectory(n, tuple(items)) for n, items in directories.items())]


def _start_reading(
    workspace: Workspace, read: Callable[[], CorpusEntry], replaced_id: str | None
) -> JobResponse[CorpusSummary]:
    entries: list[CorpusEntry] = []

    def read_and_summarize() -> CorpusSummary:
        entries.append(read())
        return summarize_corpus(entries[0])

    def register(_: CorpusSummary) -> None:
        if replaced_id:
            workspace.close_corpus(replaced_id)
        workspace.add_corpus(entries[0])

    return workspace.jobs.start("open", read_and_summarize, commit=register).build_response()
