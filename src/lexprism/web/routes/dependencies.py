"""What routes receive and return: the selection, the corpus, uploads and downloads."""

import io
import json
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict

from lexprism.errors import collect_warnings
from lexprism.tables import MemoryFile
from lexprism.web.context import CorpusContext
from lexprism.web.results import FileBuilder
from lexprism.web.selection import Selection
from lexprism.web.workspace import Workspace

type TableFormat = Literal["csv", "tsv", "xlsx", "parquet", "jsonl", "sav", "dta"]


class RequestBody(BaseModel):
    """A JSON request body. An unknown field is an error."""

    model_config = ConfigDict(extra="forbid")


class NoticesResponse(BaseModel):
    """The warnings that a request emitted."""

    notices: list[str] = []


async def _get_workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


CurrentWorkspace = Annotated[Workspace, Depends(_get_workspace)]


def _get_selection(
    workspace: CurrentWorkspace,
    lexicon: Annotated[list[str], Query(default_factory=list)],
    model: str | None = None,
    method: str | None = None,
) -> Selection:
    return workspace.select(lexicon, model, method)


CurrentSelection = Annotated[Selection, Depends(_get_selection)]


async def _get_context(
    workspace: CurrentWorkspace, selection: CurrentSelection, corpus: str | None = None
) -> CorpusContext:
    return workspace.get_context(corpus, selection)


async def _read_upload(request: Request, name: Annotated[str, Query(min_length=1)]) -> MemoryFile:
    # The body is the file itself, because a multipart parser would spool it to disk.
    content = io.BytesIO()
    async for chunk in request.stream():
        content.write(chunk)
    return MemoryFile(name, content.getvalue())


CurrentContext = Annotated[CorpusContext, Depends(_get_context)]
Upload = Annotated[MemoryFile, Depends(_read_upload)]


def build_download(file_name: str, build: FileBuilder) -> Response:
    """Return `build(file_name)` as an attachment, with its warnings in the header `X-Notices`."""
    with collect_warnings() as notices:
        content = build(file_name)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name, safe='')}",
        "X-Notices": json.dumps(notices),
    }
    return Response(content, media_type="application/octet-stream", headers=headers)
