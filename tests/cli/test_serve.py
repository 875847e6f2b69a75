import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest


@pytest.fixture(autouse=True)
def data_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPRISM_DATA", str(tmp_path / "data"))


@contextmanager
def run_server(*arguments):
    command = [sys.executable, "-m", "lexprism", "serve", "--no-browser", *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            url = f"{process.stdout.readline().strip()}api"
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as api:
                yield process, api
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent to one process there.")
def test_edit_survives_sigkill_and_reading_options_apply_to_uploads(tmp_path):
    with run_server("--method", "count") as (_, api):
        api.post("lexicon/add-terms", json={"category": "joy", "terms": ["yippee"]})
    (path := tmp_path / "first.csv").write_text("a,b\nOne long answer here,Other\n")
    with run_server(path, "--text-column", "b", "--encoding", "cp1251") as (process, api):
        assert api.get("state").json()["file"]["text_column"] == "b"
        query = {"lexicon": "empath (edited)", "name": "joy"}
        assert ["yippee", 1] in api.get("lexicon/category", params=query).json()["terms"]
        api.post("corpus/files?name=second.csv", content="a,b\nOne more,да\n".encode("cp1251"))
        job = api.post("corpus/open", json={}).json()
        while job["state"] == "running":
            job = api.get(f"jobs/{job['id']}").json()
        assert job["result"]["text_column"] == "b"
        assert api.get("corpus/preview").json()["rows"] == [["One more", "да"]]
        process.send_signal(signal.SIGINT)
        assert (len(process.stderr.read().splitlines()), process.wait()) == (1, 0)


@pytest.mark.parametrize("option", [(), ("--glossary",), ("--reference",), ("--model",)])
def test_missing_path_fails_at_launch(run_cli, tmp_path, option):
    run = run_cli("serve", *option, tmp_path / "absent.csv", "--no-browser")
    assert (run.code, run.out) == (1, "")
    assert "absent.csv" in run.err
