"""The ASGI application: the static files, the routes, and errors as one line of JSON."""

import base64
import hashlib
import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from lexprism.errors import LexprismError
from lexprism.views.markup import load_stylesheet
from lexprism.web.guard import MAX_UPLOAD_BYTES, Guard
from lexprism.web.jobs import format_error
from lexprism.web.registry import ConflictError
from lexprism.web.routes import (
    concordance,
    corpus,
    findings,
    labels,
    lexicon,
    results,
    scores,
    state,
    summaries,
    texts,
    workbench,
    workspaces,
)
from lexprism.web.workspace import Workspace

_STATIC_DIRECTORY = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
}
_ROUTE_MODULES = (
    state,
    texts,
    corpus,
    scores,
    lexicon,
    workbench,
    findings,
    summaries,
    concordance,
    labels,
    results,
    workspaces,
)
_HANDLED_ERRORS = (
    LexprismError,
    HTTPException,
    RequestValidationError,
    ClientDisconnect,
    Exception,
)


def create_app(workspace: Workspace, token: str, *, limit: int = MAX_UPLOAD_BYTES) -> ASGIApp:
    """Return the explorer as an ASGI application that responds only under `/TOKEN/`.

    Args:
        workspace: The state to serve.
        token: The secret first segment of every URL path.
        limit: The maximum size of an upload, in bytes.

    >>> from fastapi.testclient import TestClient
    >>> from lexprism import Scorer
    >>> app = create_app(Workspace(Scorer(method="count")), "token")
    >>> client = TestClient(app, base_url="http://127.0.0.1")
    >>> client.get("/token/api/state").json()["method"], client.get("/api/state").status_code
    ('count', 403)
    """
    app = create_api()
    app.state.workspace, app.state.limit = workspace, limit
    assets = {
        path.relative_to(_STATIC_DIRECTORY).as_posix(): path.read_bytes()
        for path in _STATIC_DIRECTORY.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }
    # Each file has its own route, so no request is ever resolved against the file system.
    for name, content in {**assets, "views.css": load_stylesheet().encode()}.items():
        handler = _create_asset_handler(content, _MEDIA_TYPES[Path(name).suffix])
        app.add_route("/" if name == "index.html" else f"/{name}", handler)
    return Guard(app, token, limit, _hash_import_map(assets["index.html"]))


def create_api() -> FastAPI:
    """Return the application with only the JSON routes."""
    # FastAPI's documentation pages load scripts from the internet, so only the schema is served.
    app = FastAPI(
        title="lexprism explorer",
        version=version("lexprism"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for module in _ROUTE_MODULES:
        app.include_router(module.router, prefix="/api")
    for error_type in _HANDLED_ERRORS:
        app.add_exception_handler(error_type, _handle_error)
    return app


def _hash_import_map(page: bytes) -> str:
    """Return the Content Security Policy source of the page's only inline script."""
    (script,) = re.findall(rb'<script type="importmap">(.*?)</script>', page, re.DOTALL)
    digest = hashlib.sha256(script.replace(b"\r\n", b"\n")).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"


def _create_asset_handler(content: bytes, media_type: str) -> Callable[[Request], Response]:
    return lambda request: Response(content, media_type=media_type)


def _handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        first_error = error.errors()[0]
        field = next(part for part in reversed(first_error["loc"]) if isinstance(part, str))
        return JSONResponse({"error": f"{field}: {first_error['msg']}."}, 422)
    if isinstance(error, ConflictError):
        return JSONResponse({"error": str(error)}, 409)
    status = 400 if isinstance(error, LexprismError) else 500
    return JSONResponse({"error": format_error(error)}, status)
