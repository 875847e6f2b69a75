"""A model download from a local mock of the Hub, in Chromium."""

import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants

expect = pytest.importorskip("playwright.sync_api").expect

MODEL, COMMIT = "test/remote-model", "1" * 40


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.requested.set()
        if "/tree/" in path:
            entry = {"type": "file", "oid": "0" * 40}
            content = [
                entry | {"path": name, "size": len(data)} for name, data in hub.files.items()
            ]
            body = json.dumps(content).encode()
        elif path.startswith("/api/"):
            body = json.dumps({"id": MODEL, "sha": COMMIT}).encode()
        else:
            body = hub.files[path.rpartition("/")[2]]
            if self.command == "GET" and path.endswith(".safetensors"):
                hub.released.wait(120)
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tiny_model, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), HubHandler)
    server.files = {path.name: path.read_bytes() for path in Path(tiny_model).glob("*.*")}
    server.requested, server.released = threading.Event(), threading.Event()
    url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    overrides = {
        "HUGGINGFACE_CO_URL_TEMPLATE": constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(
            constants.ENDPOINT, url
        ),
        "ENDPOINT": url,
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in overrides.items():
        monkeypatch.setattr(constants, name, value)
    huggingface_hub.close_session()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()
    huggingface_hub.close_session()


def test_download_starts_on_apply_and_does_not_block_the_loaded_model(
    hub, tiny_model, start_server, open_page
):
    server = start_server("cosine", model=tiny_model)
    server.workspace.scorers.models[MODEL] = "A mock."
    page = open_page(server)
    bars = page.get_by_role("group", name="Scores")

    def select_model(model):
        page.get_by_role("button", name="Scoring options").click()
        page.get_by_role("combobox", name="Model").select_option(model)

    page.get_by_label("Text", exact=True).fill("a happy day")
    expect(bars).to_be_visible()
    select_model(MODEL)
    assert not hub.requested.is_set()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("status")).to_contain_text("Downloading")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()

    select_model(tiny_model)
    page.get_by_role("button", name="Apply").click()
    expect(bars).to_be_visible()
    expected = bars.text_content()

    hub.released.set()
    select_model(MODEL)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("button", name="Scoring options")).to_contain_text("remote-model")
    expect(bars).to_have_text(expected)
