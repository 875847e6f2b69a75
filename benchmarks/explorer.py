"""The explorer's latency in headless Chromium, from an action to its rendered result.

    python benchmarks/explorer.py --data DIR [--model NAME] [--method NAME] [--part typing|corpus]

The corpus repeats the first 2,000 texts of DIR/meld/train.csv to keep encoding short. No timed
action benefits from the repetition.
"""

import argparse
import shutil
import threading
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polars as pl
from playwright.sync_api import Page, sync_playwright

from lexprism import Scorer
from lexprism.web import Server, Workspace

CHROMIUM_ARGUMENTS = (
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic "
    "--no-first-run"
)
# Clicks or fills `target`, then waits until `result` has been busy or absent and is ready again.
MEASURE_SCRIPT = """async ([target, value, result]) => {
    let wasBusy = false;
    const { promise, resolve } = Promise.withResolvers();
    const observer = new MutationObserver(() => {
        const element = document.querySelector(result);
        const isBusy = !element || element.ariaBusy === "true";
        if (wasBusy && !isBusy) resolve();
        wasBusy ||= isBusy;
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    const [element, start] = [document.querySelector(target), performance.now()];
    if (value === null) element.click();
    else {
        element.value = value;
        element.dispatchEvent(new Event("input"));
        await null;
        element.form?.requestSubmit();
    }
    await promise;
    observer.disconnect();
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
TEXT_INPUT, BARS, WORDS = "[aria-label=Text]", ".split > .card", ".evidence"
TABLE, DISTRIBUTION = "table[aria-label=Scores]", "[aria-label=Distribution]"
HIGHEST_TEXTS = "[aria-label='Highest texts']"


def measure_actions(
    page: Page, name: str, actions: list[tuple[str, str | None]], result: str
) -> None:
    durations = []
    for target, value in actions:
        durations.append(page.evaluate(MEASURE_SCRIPT, [target, value, result]))
        page.wait_for_selector("[aria-busy=true]", state="detached")
    print(f"{name:36} median {median(durations):6.0f} ms, max {max(durations):6.0f} ms", flush=True)


def measure_typing(page: Page, data_directory: Path) -> None:
    first_text, *texts = pl.read_csv(data_directory / "sst" / "train.csv")["text"][:61]
    measure_actions(page, "First sentence, with loading", [(TEXT_INPUT, first_text)], WORDS)
    page.click(".bars button")  # so that a text without matches has evidence too
    page.wait_for_timeout(500)
    actions = [(TEXT_INPUT, text) for text in texts]
    measure_actions(page, "A new sentence, to its bars", actions[:30], BARS)
    measure_actions(page, "A new sentence, to its shaded words", actions[30:], WORDS)


def measure_corpus(page: Page, data_directory: Path, row_count: int) -> None:
    texts = pl.read_csv(data_directory / "meld" / "train.csv").head(min(2000, row_count))
    content = pl.concat([texts] * (row_count // len(texts))).write_csv().encode()
    page.get_by_role("tab", name="Corpus").click()
    upload = {"name": "meld.csv", "mimeType": "text/csv", "buffer": content}
    page.set_input_files("input[aria-label='Choose files']", upload)
    page.get_by_role("button", name=" texts").click()
    page.wait_for_selector(".histogram")
    categories = [(f".category-list button:nth-child({index})", None) for index in range(2, 8)]
    measure_actions(page, "Another category's distribution", categories, DISTRIBUTION)

    page.get_by_role("tab", name="Table").click()
    page.wait_for_selector(TABLE)
    next_page = [("[role=status] + button + button", None)] * 8
    measure_actions(page, "Next page", next_page, TABLE)
    for name, column in (("a score", 3), ("text", 2)):
        header = f"{TABLE} th:nth-child({column}) button"
        measure_actions(page, f"Sort by {name}", [(header, None)] * 4, TABLE)
    searches = [("input[type=search]", word) for word in ("w", "we", "wed", "sorry", "")]
    measure_actions(page, "Search", searches, TABLE)

    page.get_by_role("tab", name="Lexicon").click()
    page.wait_for_selector(HIGHEST_TEXTS)
    terms = ("first prize", "personal best", "zeal", "trophy case", "milestones", "big break")
    edits = [("textarea", term) for term in terms]
    measure_actions(page, "Adding a term, to new scores", edits, HIGHEST_TEXTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="all-mpnet-base-v2")
    parser.add_argument("--method", default="contrast")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--part", choices=["typing", "corpus"])
    arguments = parser.parse_args()
    scorer = Scorer(model=arguments.model, method=arguments.method)
    with TemporaryDirectory() as directory, sync_playwright() as driver:
        server = Server(Workspace(scorer, data_directory=Path(directory)))
        threading.Thread(target=server.run, daemon=True).start()
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_ARGUMENTS.split()
        )
        page = browser.new_page()
        page.set_default_timeout(0)
        page.goto(server.url)
        page.wait_for_selector(TEXT_INPUT)
        if arguments.part != "corpus":
            measure_typing(page, arguments.data)
        if arguments.part != "typing":
            measure_corpus(page, arguments.data, arguments.rows)
        server.stop()


if __name__ == "__main__":
    main()
