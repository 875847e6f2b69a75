import shutil
import threading
from contextlib import ExitStack

import httpx
import pytest

from lexprism import Scorer
from lexprism.progress import track_progress
from lexprism.web import Server, Workspace

LEXICON = {
    "joy": ["happy", "laughed", "delighted", "cheerful"],
    "worry": ["anxious", "worr*", "nervous", "dread"],
    "study": ["lecture*", "essay", "exam", "library"],
    "fishing": ["fish", "rod", "trout", "bait"],
}
GLOSSARY = {"bass": ["a fish that anglers catch", "the lowest part in music"]}
CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(autouse=True)
def data_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPRISM_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def diary_path(request):
    return request.config.rootpath / "src" / "lexprism" / "web" / "data" / "diary.csv"


@pytest.fixture
def start_server(small_model):
    """Start a real server. Servers of one test share a data directory, as after a restart."""
    with ExitStack() as stack:

        def start_server(method="count", lexicon=LEXICON, model=small_model, **options):
            scorer = Scorer(lexicon, model=model, method=method)
            server = Server(Workspace(scorer, glossary=GLOSSARY), **options)
            thread = threading.Thread(target=server.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(server.stop)
            return server

        yield start_server


class ApiClient(httpx.Client):
    def __init__(self, server):
        super().__init__(base_url=f"{server.url}api", trust_env=False, timeout=120)
        self.server = server

    def get_json(self, path, **query):
        response = self.get(path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def post_json(self, path, query=None, **body):
        response = self.post(path, params=query, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def wait_for_job(self, job):
        while job["state"] == "running":
            job = self.get_json(f"jobs/{job['id']}")
        return job

    def run_job(self, path, query=None, **body):
        job = self.wait_for_job(self.post_json(path, query, **body))
        assert job["state"] == "done", job["error"]
        return job["result"]

    def open_files(self, files):
        for name, content in files.items():
            query = {"name": name, "more": True}
            self.post("corpus/files", params=query, content=content).raise_for_status()
        return self.run_job("corpus/open", keep_open=True)

    def score_example(self):
        corpus = self.run_job("corpus/example")
        self.run_job("corpus/score")
        return corpus


@pytest.fixture
def connect(start_server):
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(
            ApiClient(start_server(*args, **options))
        )


@pytest.fixture
def block_calls(monkeypatch):
    """Make a function block, as a cancellable task, until the returned event is set."""
    released = threading.Event()

    def block_calls(owner, name, description):
        original = getattr(owner, name)

        def call_when_released(*args, **options):
            with track_progress(description, total=10) as advance:
                advance(4)
                while not released.wait(0.02):
                    advance(0)
            return original(*args, **options)

        monkeypatch.setattr(owner, name, call_when_released)
        return released

    yield block_calls
    released.set()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (executable := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH.")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=executable, args=CHROMIUM_ARGUMENTS)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser):
    """Open an explorer. A script error or a request to another origin fails the test."""
    context, errors = browser.new_context(viewport={"width": 1280, "height": 900}), []

    def open_page(server, tab=None):
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Content Security" in line.text and errors.append(line))
        page.on("request", lambda sent: sent.url.startswith(server.url) or errors.append(sent))
        page.goto(server.url)
        if tab:
            page.get_by_role("tab", name=tab).click()
        return page

    yield open_page
    context.close()
    assert errors == []
