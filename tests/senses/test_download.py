import io
import os
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lexprism.errors import LexprismWarning, ModelError
from lexprism.senses import download
from lexprism.senses.wordnet import load_wordnet


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        status, body, headers = self.server.response
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def archive(tiny_wordnet):
    """The invented WordNet as the bytes of a zip archive. No copy remains installed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for path in tiny_wordnet.source.iterdir():
            file.write(path, f"wordnet/{path.name}")
    shutil.rmtree(tiny_wordnet.source)
    return buffer.getvalue()


@pytest.fixture
def server(archive, tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LEXPRISM_CACHE", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.response = [], (200, archive, {})
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv(download.URL_VARIABLE, server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_wordnet_is_downloaded_once_under_umask_002(server):
    previous = os.umask(0o002)
    try:
        assert load_wordnet().list_senses() == load_wordnet().list_senses() != []
    finally:
        os.umask(previous)
    assert server.paths == ["/wordnet.zip"]


def test_download_uses_the_configured_proxy(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    assert load_wordnet().list_senses()
    assert server.paths == [f"{server.url}/wordnet.zip"]  # Only a proxy receives absolute URLs.


@pytest.mark.parametrize(
    ("build_response", "cause"),
    [
        (lambda data: (404, b"", {}), "HTTP 404"),
        (lambda data: (407, b"", {}), "407 Proxy Authentication Required"),
        (lambda data: (200, b"<html>", {"Content-Type": "text/html"}), "login page"),
        (lambda data: (200, data[:500], {"Content-Length": len(data)}), "RemoteProtocolError"),
        (lambda data: (200, data.replace(b"rodent", b"RODENT"), {}), "checksum"),
        (lambda data: (200, data.replace(b"wordnet/", b"another/"), {}), "no directory wordnet"),
    ],
)
def test_failure_names_its_cause_and_leaves_no_file(
    server, archive, tmp_path, build_response, cause
):
    server.response = build_response(archive)
    with pytest.raises(ModelError, match=cause) as raised:
        load_wordnet()
    assert "\n" not in str(raised.value) and "nltk_data" in str(raised.value)
    assert all(path.suffix == ".lock" for path in (tmp_path / "cache" / "downloads").iterdir())
    server.response = (200, archive, {})
    assert load_wordnet().list_senses()


def test_oversized_response_is_rejected(server, monkeypatch):
    monkeypatch.setattr(download, "MAX_ARCHIVE_BYTES", 100)
    with pytest.raises(ModelError, match="exceeds 100 bytes"):
        load_wordnet()


def test_truncated_cached_archive_is_downloaded_again(server):
    path = download.fetch_corpus("WordNet")
    path.write_bytes(path.read_bytes()[:100])
    with pytest.warns(LexprismWarning):
        assert load_wordnet().list_senses()
    assert len(server.paths) == 2
