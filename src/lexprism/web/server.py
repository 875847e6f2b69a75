"""The HTTP server, bound to the loopback interface."""

import secrets
import socket
from contextlib import suppress

import uvicorn

from lexprism.errors import InputError
from lexprism.web.app import create_app
from lexprism.web.guard import MAX_UPLOAD_BYTES
from lexprism.web.workspace import Workspace


class Server:
    """An explorer that listens at `url`, which contains a new random token.

    Args:
        workspace: The state to serve.
        port: The TCP port; 0 selects a free one.
        limit: The maximum size of an upload, in bytes.

    >>> from threading import Thread
    >>> from lexprism import Scorer
    >>> server = Server(Workspace(Scorer(method="count")))
    >>> server.url
    'http://127.0.0.1:.../.../'
    >>> Thread(target=server.run).start()
    >>> server.stop()
    """

    def __init__(
        self, workspace: Workspace, port: int = 0, *, limit: int = MAX_UPLOAD_BYTES
    ) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise InputError(
                f"Port {port} is in use or not permitted. Choose another, or omit --port."
            ) from error
        # Without this, each small response waits 40 ms for the acknowledgement of its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        token = secrets.token_urlsafe(24)
        self.workspace = workspace
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/{token}/"
        config = uvicorn.Config(
            create_app(workspace, token, limit=limit),
            log_config=None,
            access_log=False,  # request URLs contain the token and search queries
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve requests until Ctrl-C or `stop`."""
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])
        self.workspace.jobs.close()

    def stop(self) -> None:
        """Make `run` return."""
        self._server.should_exit = True
