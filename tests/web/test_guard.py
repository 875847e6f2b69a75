import os
import re
import sys
from urllib.parse import urlsplit

import pytest

from lexprism.errors import InputError
from lexprism.web import Server


def test_nothing_is_served_without_the_token(connect):
    api = connect()
    token = urlsplit(api.server.url).path.strip("/")
    root = api.server.url.removesuffix(f"/{token}/")
    for path in ("/", "/main.js", "/api/state", f"/{token[:-1]}/api/state", f"/{token}x/", "/é/"):
        response = api.get(root + path)
        assert response.status_code == 403
        assert token not in response.text
    assert api.get(f"{root}/{token}", follow_redirects=True).text.startswith("<!doctype html>")
    assert token not in connect().server.url
    assert root.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "127.0.0.1.example.invalid"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_foreign_host_or_origin_is_rejected(connect, headers):
    api = connect()
    assert api.put("scorer", json={"lexicon": "empath"}, headers=headers).status_code == 403
    assert api.get("state").json()["lexicon"] == "custom"


def test_request_cannot_name_a_path(connect, tmp_path):
    (lexicon_path := tmp_path / "own.csv").write_text("category,term\nsecret,word\n")
    api = connect()
    for name in ("..%2Fapp.py", "static/main.js", str(lexicon_path)):
        assert api.get(api.server.url + name).status_code == 404
    for setting in ("lexicon", "model"):
        assert api.put("scorer", json={setting: str(lexicon_path)}).status_code == 400
    api.open_files({str(lexicon_path): b"text\nsent with the request\n"})
    assert api.get("corpus/preview").json()["rows"] == [["sent with the request"]]


def test_declared_chunked_and_combined_uploads_respect_the_limit(connect):
    api = connect(limit=10_000)

    def send(content, **query):
        return api.post("corpus/files", params={"name": "a.txt", **query}, content=content)

    declared, chunked = send(b"x" * 10_001), send(iter([b"x" * 6000] * 2))
    assert send(b"x" * 6000).status_code == 200
    for response in (declared, chunked, send(b"x" * 6000, more=True)):
        assert response.status_code == 413
        assert "up to 0.01 MB" in response.json()["error"]


def test_uploads_and_downloads_write_no_file(connect, diary_path):
    api, written, is_recording = connect(), [], [True]

    def record_write(event, details):
        if is_recording and event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
            written.append(str(details[0]))

    sys.addaudithook(record_write)
    try:
        header, rows = diary_path.read_bytes().split(b"\n", 1)
        api.open_files({"big.csv": header + b"\n" + rows * 120})  # form parsers would spool it
        api.run_job("corpus/score")
        for suffix in ("csv", "xlsx", "parquet"):
            api.get(f"corpus/scores.{suffix}").raise_for_status()
        api.post("lexicon/file?name=a.csv", content=b"category,term\na,b").raise_for_status()
        api.get("lexicon/lexicon.xlsx").raise_for_status()
    finally:
        is_recording.clear()
    assert [name for name in written if not re.search(r"\.pyc|^\d+$", name)] == []


def test_responses_disable_caching_and_restrict_sources(connect):
    api = connect()
    for response in (api.get(api.server.url), api.get("state"), api.get("nothing")):
        assert response.headers["Cache-Control"] == "no-store"
        assert (
            "default-src 'none'; script-src 'self'" in response.headers["Content-Security-Policy"]
        )


def test_port_in_use_raises_input_error(start_server):
    first = start_server()
    with pytest.raises(InputError, match="is in use"):
        Server(first.workspace, urlsplit(first.url).port)
