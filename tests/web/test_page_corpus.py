"""The Corpus and Findings tabs and saved workspaces, in Chromium."""

import io

import docx
import openpyxl
import pytest

from lexprism import Scorer

expect = pytest.importorskip("playwright.sync_api").expect


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def upload_files(page, files):
    payloads = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.locator("input[aria-label='Choose files']").set_input_files(payloads)


def save_to_bytes(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def score_example(page):
    get_button(page, "Open the example data").click()
    get_button(page, "Score 96 texts").click()
    expect(page.get_by_text("96 texts scored")).to_be_visible()


def download_text(page, card, item):
    page.get_by_label(card, exact=True).get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        get_button(page, item).click()
    return download.value.path().read_text(encoding="utf-8")


def test_ambiguous_workbook_becomes_choices(start_server, open_page):
    workbook = openpyxl.Workbook()
    for sheet in (workbook.active, workbook.create_sheet("wave2")):
        sheet.append(["id", "hopes", "fears"])
        for number in range(1, 6):
            sheet.append(
                [
                    number,
                    f"I hope to be happy in {number} years",
                    f"I dread the exam in {number} days",
                ]
            )
    page = open_page(start_server(), "Corpus")
    upload_files(page, {"survey.xlsx": save_to_bytes(workbook)})
    get_button(page, "wave2").click()
    get_button(page, "All of these").click()
    get_button(page, "Score 10 texts").click()
    expect(page.get_by_label("Read report")).to_contain_text("sheet 'wave2'")
    expect(page.get_by_label("Distribution")).to_contain_text("survey.xlsx · row 1 · fears")


def test_word_and_pdf_files_are_scored_searched_and_closed(start_server, open_page, request):
    document = docx.Document()
    document.add_paragraph("We laughed all through the lecture.")
    pdf = request.config.rootpath / "tests" / "fixtures" / "texts" / "hyphens.pdf"
    page = open_page(start_server(), "Corpus")
    upload_files(page, {"a.docx": save_to_bytes(document), "b.pdf": pdf.read_bytes()})
    get_button(page, "Score 2 texts").click()
    page.get_by_role("tab", name="Table").click()
    page.get_by_label("Search the rows").fill("laughed")
    expect(page.get_by_text("1–1 of 1")).to_be_visible()
    page.get_by_role("cell", name="We laughed").click()
    expect(page.get_by_role("group", name="Words")).to_contain_text("We laughed")
    page.get_by_role("tab", name="Corpus").click()
    get_button(page, "Close").click()
    get_button(page, "Close the file").click()
    expect(page.get_by_text("Drop your texts here")).to_be_visible()
    page.get_by_role("tab", name="Try").click()
    expect(page.locator("main")).not_to_contain_text("laughed")


def test_cancelled_scoring_can_return_to_the_last_scores(start_server, open_page, block_calls):
    page = open_page(start_server())
    score_example(page)
    block_calls(Scorer, "prepare", "Loading")
    get_button(page, "Scoring options").click()
    page.get_by_label("Method").select_option("cosine")
    get_button(page, "Apply").click()
    get_button(page, "Score 96 texts").click()
    expect(page.get_by_text("Loading… 40%")).to_be_visible()
    page.reload()
    get_button(page, "Cancel").click()
    get_button(page, "Go back to the settings already scored").click()
    expect(page.get_by_text("96 texts scored")).to_be_visible()


def test_findings_follow_their_inputs_and_reopen_after_a_restart(start_server, open_page):
    page = open_page(start_server())
    score_example(page)
    page.get_by_role("tab", name="Findings").click()
    page.get_by_label("Who wrote each text").select_option("person")
    for outcome in ("person", "group"):
        page.get_by_role("combobox", name="Outcome", exact=True).select_option(outcome)
    get_button(page, "Compare").click()
    comparison = page.get_by_label("Comparison", exact=True)
    expect(comparison.locator("code")).to_contain_text("--outcome group --cluster person")
    report = download_text(page, "Comparison", "Report (HTML)")
    assert ("diary.csv" in report, "no predictive model" in report, "<blockquote" in report) == (
        True,
        True,
        False,
    )

    page.get_by_text("More options").click()
    page.get_by_label("False discovery rate").fill("20")
    expect(comparison.get_by_role("button", name="Download")).to_be_disabled()
    get_button(page, "Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("between 0 and 1")
    page.get_by_label("False discovery rate").fill("0.1")
    get_button(page, "Compare").click()
    get_button(page, "Fit a model").click()
    assert "no predictive model" not in download_text(page, "Model", "Report (HTML)")
    summary = comparison.locator(".lp-summary").first.text_content()
    get_button(page, "Workspaces").click()
    get_button(page, "Save").click()
    expect(page.get_by_text("Saved “diary”.")).to_be_visible()

    page = open_page(start_server(lexicon="empath"), "Corpus")
    get_button(page, "Open diary").click()
    expect(page.locator(".lp-summary").first).to_have_text(summary)
    expect(page.get_by_label("Model", exact=True).locator("code")).to_contain_text("lexprism fit")
    page.get_by_role("combobox", name="Lexicon").select_option("empath")
    expect(page.get_by_text("The scores have changed")).to_be_visible()
    expect(page.locator(".lp-summary")).to_have_count(0)


def test_labelling_by_keyboard_shows_agreement(start_server, open_page):
    page = open_page(start_server())
    score_example(page)
    page.get_by_role("tab", name="Label").click()
    expect(get_button(page, "Yes")).to_be_enabled()
    page.keyboard.type("ynynynynsynnb")
    expect(page.get_by_text("10 labels, 5 yes")).to_be_visible()
    expect(page.get_by_label("Agreement")).to_contain_text("AUC of the current scores")
    page.get_by_role("tab", name="Corpus").click()
    page.get_by_role("tab", name="Descriptives").click()
    expect(page.get_by_label("Descriptives")).to_contain_text("96 texts from 24")
