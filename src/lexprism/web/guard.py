"""Middleware that checks each request's host, origin, token and size."""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 500_000_000

_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port: it may be tunnelled
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self' '{import_map_hash}'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",  # keeps texts out of the browser's cache on disk
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def format_size_error(limit: int) -> str:
    """Return the message for an upload of more than `limit` bytes."""
    return (
        f"The explorer takes up to {limit / 1e6:g} MB at a time. Split the file, or score it with "
        "the command `lexprism score`, which takes any size."
    )


class Guard:
    """Serves `app` under `/TOKEN/`, only to same-origin requests for the loopback host.

    The token is in the path because a cookie would also go to every other port of this machine.
    """

    def __init__(self, app: ASGIApp, token: str, limit: int, import_map_hash: str) -> None:
        self._app, self._root, self._limit = app, f"/{token}", limit
        policy = _CONTENT_SECURITY_POLICY.format(import_map_hash=import_map_hash)
        self._headers = {**_HEADERS, "Content-Security-Policy": policy}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received_bytes = 0

        async def receive_within_limit() -> Message:
            nonlocal received_bytes
            message = await receive()
            received_bytes += len(message.get("body", b""))
            if received_bytes > self._limit:
                raise HTTPException(413, format_size_error(self._limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        app = self._check_request(scope) or self._app
        await app({**scope, "root_path": self._root}, receive_within_limit, send_with_headers)

    def _check_request(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOCAL_HOST.fullmatch(host):
            return PlainTextResponse("Invalid Host header; expected 127.0.0.1 or localhost.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Cross-origin requests are not permitted.", 403)
        root = "/".join(scope["path"].split("/")[:2])
        if not secrets.compare_digest(root.encode(errors="replace"), self._root.encode()):
            return PlainTextResponse(
                "This address is incomplete, or is from an earlier launch.\n"
                "Open the address that `lexprism serve` printed.",
                403,
            )
        if scope["path"] == self._root:
            return RedirectResponse(f"{self._root}/")
        if int(headers.get("content-length", 0)) > self._limit:
            return JSONResponse({"error": format_size_error(self._limit)}, 413)
        return None
