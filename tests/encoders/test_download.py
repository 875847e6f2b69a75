"""The real Hub client against a local mock of the Hub."""

import hashlib
import json
import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub
import pytest
from filelock import FileLock
from huggingface_hub import constants

from lexprism.encoders.hub import find_model
from lexprism.errors import ModelError

NAME, COMMIT = "test/model", "1" * 40
FILES = {
    "config.json": b"{}",
    "modules.json": b"[]",
    "1_Pooling/config.json": b'{"pooling_mode": "cls"}',
    "model.safetensors": bytes(range(256)) * 1000,
    "pytorch_model.bin": b"pickle",
}
EXPECTED_FILES = {path: data for path, data in FILES.items() if not path.endswith(".bin")}


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.user_agents.append(self.headers["User-Agent"])
        if hub.mode == "login":
            self.send(200, b"<html>Log in</html>")
        elif hub.mode == "forbidden":
            self.send(403)
        elif NAME not in path:
            self.send(401, headers={"X-Error-Code": "RepoNotFound"})
        elif "nope" in path:
            self.send(404, headers={"X-Error-Code": "RevisionNotFound"})
        elif "/tree/" in path:
            entries = [
                {"type": "file", "path": name, "size": len(data), "oid": "0" * 40}
                for name, data in FILES.items()
            ]
            self.send(200, json.dumps(entries).encode())
        elif path.startswith("/api/"):
            self.send(200, json.dumps({"id": NAME, "sha": COMMIT}).encode())
        elif hub.mode == "gated":
            self.send(401, headers={"X-Error-Code": "GatedRepo"})
        else:
            data = FILES[path.split("/", 5)[5]]
            headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(data).hexdigest()}
            if hub.mode == "stall" and self.command == "GET" and path.endswith(".safetensors"):
                hub.stalled.set()
                hub.released.wait(60)
            else:
                self.send(200, data, headers)

    do_HEAD = do_GET  # the base class dispatches on these names

    def send(self, status, body=b"", headers=None):
        self.send_response(status)
        for key, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(key, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), HubHandler)
    server.mode, server.user_agents = "normal", []
    server.stalled, server.released = threading.Event(), threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    huggingface_hub.close_session()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()
    huggingface_hub.close_session()


def read_files(directory):
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def test_model_is_downloaded_once(hub):
    files = find_model(NAME)
    assert (files.revision, read_files(files.directory)) == (COMMIT, EXPECTED_FILES)
    hub.user_agents.clear()
    assert find_model(NAME) == find_model(f"{NAME}@{COMMIT}") == files
    assert hub.user_agents == []


def test_huge_timeouts_are_accepted(hub, monkeypatch):
    for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        monkeypatch.setattr(constants, name, 1_500_000_000)
    assert read_files(find_model(NAME).directory) == EXPECTED_FILES


def test_telemetry_is_disabled_after_earlier_import(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    find_model(NAME)
    components = {part.split("/")[0] for agent in hub.user_agents for part in agent.split("; ")}
    assert components == {"unknown", "hf_hub", "python"}


def test_partial_snapshot_from_transformers_is_completed(hub):
    for name in ("config.json", "model.safetensors"):
        huggingface_hub.hf_hub_download(NAME, name, endpoint=hub.url)
    assert read_files(find_model(NAME).directory) == EXPECTED_FILES


@pytest.mark.parametrize(
    ("mode", "model", "message"),
    [
        ("login", NAME, "login page"),
        ("login", "minilm", "login page"),
        ("gated", NAME, "is gated.*HF_TOKEN"),
        ("forbidden", NAME, "returned HTTP 403"),
        ("normal", f"{NAME}@nope", "no revision 'nope'"),
        ("normal", "all-MiniLM-L6-v3", "There is no model.*Did you mean 'all-MiniLM-L6-v2'"),
        ("normal", "not a name", "There is no model"),
    ],
)
def test_failure_message_names_cause(hub, mode, model, message):
    hub.mode = mode
    with pytest.raises(ModelError, match=message) as failure:
        find_model(model)
    assert "\n" not in str(failure.value)


def test_refused_connection_is_reported(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match=f"connection to {hub.url} failed"):
        find_model(NAME)


def test_offline_mode_is_reported(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE is set"):
        find_model(NAME)


@pytest.mark.parametrize(("scheme", "message"), [("socks5", "socksio"), ("socks", "proxy failed")])
def test_socks_proxy_is_reported(hub, monkeypatch, scheme, message):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://user:secret@127.0.0.1:{hub.server_port}")
    with pytest.raises(ModelError, match=message) as failure:
        find_model(NAME)
    assert "secret" not in str(failure.value)


def test_unwritable_cache_is_reported(hub):
    Path(constants.HF_HUB_CACHE).touch()  # a file blocks the directory, even for root
    with pytest.raises(ModelError, match=r"cannot write to .*Set HF_HOME"):
        find_model(NAME)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_interrupted_download_leaves_no_partial_file(hub, signal_name):
    hub.mode = "stall"
    cache = Path(constants.HF_HUB_CACHE)
    code = (
        "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"  # nohup ignores it
        f"from lexprism.encoders.hub import find_model; find_model({NAME!r})"
    )
    environment = os.environ | {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(cache)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as process:
        try:
            assert hub.stalled.wait(60)
            assert list(cache.rglob("*.incomplete"))
            process.send_signal(getattr(signal, signal_name))
            assert process.wait(30) != 0
        finally:
            process.kill()
    assert bool(list(cache.rglob("*.incomplete"))) == (signal_name == "SIGKILL")
    hub.mode = "normal"
    assert read_files(find_model(NAME).directory) == EXPECTED_FILES
    assert not list(cache.rglob("*.incomplete"))


def test_partial_file_of_running_download_is_kept(hub):
    cache = Path(constants.HF_HUB_CACHE)
    partial = cache / "models--test--model" / "blobs" / "etag.1234.incomplete"
    partial.parent.mkdir(parents=True)
    partial.touch()
    with FileLock(cache / ".locks" / "models--test--model" / "etag.lock"):
        find_model(NAME)
    assert partial.exists()
