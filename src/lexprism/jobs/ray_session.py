"""Connecting to a Ray cluster, or starting a local one that makes no external connection."""

import logging
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

from lexprism.errors import LexprismError

_RAY_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_BACKEND_LOG_LEVEL": "fatal",
}


@contextmanager
def open_ray_session(address: str | None) -> Iterator[None]:
    """Connect to Ray for the duration of the block, or reuse the session that is running."""
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, _RAY_ENVIRONMENT))
        import ray
        from ray._private import ray_constants

        if not ray.is_initialized():
            # Under `uv run`, Ray would upload the working directory, with any texts in it. It
            # reads the environment variable on import, which may have happened already.
            stack.enter_context(patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False))
            try:
                if address is None:
                    _start_local(stack)
                else:
                    _check_listening(address)
                    stack.callback(ray.shutdown)
                    ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except Exception as error:  # Ray raises plain Exception on a start-up timeout
                action = f"join the Ray cluster at {address}" if address else "start a local Ray"
                raise LexprismError(f"Cannot {action}: {' '.join(str(error).split())}") from error
        yield


def _check_listening(address: str) -> None:
    """Raise OSError if `address` refuses connections; Ray would retry for many minutes."""
    url = urlsplit(address if "//" in address else f"//{address}")
    if url.port:
        socket.create_connection((url.hostname, url.port), timeout=10).close()


def _start_local(stack: ExitStack) -> None:
    import ray
    from ray._private import node, ray_constants

    # Ray writes its logs, and batches that overflow its memory, to this directory. It also holds
    # sockets, whose paths must be shorter than macOS's own temporary directory allows.
    parent = os.environ.get("RAY_TMPDIR", "/tmp" if os.name == "posix" else None)
    directory = stack.enter_context(
        tempfile.TemporaryDirectory("", "ray", parent, ignore_cleanup_errors=True)
    )
    stack.callback(ray.shutdown)
    # Ray's workers would otherwise run at a lower priority than other processes.
    stack.enter_context(patch.dict(os.environ, {ray_constants.RAY_WORKER_NICENESS: "0"}))
    # With clusters disabled, Ray binds to loopback only and probes no external route.
    stack.enter_context(patch.dict(os.environ, {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}))
    stack.enter_context(patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False))
    # Even with the dashboard and telemetry off, Ray's API server queries three cloud metadata
    # endpoints. No setting stops that, and scoring doesn't need the server.
    with patch.object(node.Node, "start_api_server"):
        ray.init(
            "local",
            include_dashboard=False,
            resources={"TPU": 0},  # TPU detection also queries a metadata endpoint
            logging_level=logging.ERROR,
            log_to_driver=False,
            _temp_dir=directory,
        )
