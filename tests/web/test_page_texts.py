"""The Try and Lexicon tabs, in Chromium."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_typed_text_is_explained_and_survives_reload_and_example(start_server, open_page):
    page, text = open_page(start_server()), f"😀 A happy bass. {MARKUP} No fish."
    page.get_by_label("Text", exact=True).fill(text)
    words = page.get_by_role("group", name="Words")
    expect(words).to_contain_text(MARKUP)
    expect(words.locator(".sentence-score").first).to_have_text("25.00")
    get_button(page, "happy").focus()
    expect(page.locator("output")).to_contain_text("“happy” adds +")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Sense")).to_contain_text("From", timeout=120_000)
    expect(get_button(page, "bass")).to_be_focused()

    page.reload()
    expect(page.get_by_label("Text", exact=True)).to_have_value(text)
    get_button(page, "We caught two bass before noon.").click()
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Text", exact=True)).to_have_value(text)
    assert "happy" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_edits_undo_redo_and_restart(start_server, open_page):
    page = open_page(start_server(), "Lexicon")
    terms = page.get_by_role("group", name="Terms").get_by_role("button")
    get_button(page, "Remove happy").dblclick()
    expect(page.get_by_role("status")).to_have_text("Saved: remove “happy” from joy.")
    page.get_by_label("Add terms").fill("kind; gentle\nmercy, ;)")
    page.keyboard.press("Enter")
    expected = ["laughed", "delighted", "cheerful", "kind", "gentle", "mercy", ";)"]
    expect(terms).to_have_text(expected)

    page.get_by_role("button", name="fishing").click()
    get_button(page, "Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Undone: add “kind”")
    get_button(page, "Redo").click()
    expect(page.get_by_role("status")).to_contain_text("Redone: add “kind”")

    get_button(page, "Edit definition").click()
    page.get_by_label("Example sentences").fill("We cast a line.")
    page.keyboard.press("Escape")
    get_button(page, "Edit definition").click()
    expect(page.get_by_label("Example sentences")).to_have_value("We cast a line.")

    page = open_page(start_server(), "Lexicon")
    page.get_by_role("combobox", name="Lexicon").select_option("custom (edited)")
    expect(page.get_by_role("group", name="Terms").get_by_role("button")).to_have_text(expected)


def test_overridden_wildcard_asks_before_the_edit(start_server, open_page):
    page = open_page(start_server(), "Lexicon")
    page.get_by_label("Add terms").fill("worry")
    page.keyboard.press("Enter")
    get_button(page, "Keep it there too").click()
    expect(page.get_by_role("status")).to_have_text("Saved: add “worry” to joy, worry.")


def test_two_windows_act_on_their_own_selection(start_server, open_page):
    server = start_server()
    first, second = open_page(server, "Lexicon"), open_page(server, "Try")
    second.get_by_role("combobox", name="Lexicon").select_option("empath")
    second.get_by_label("Text", exact=True).fill("The wedding")
    expect(second.get_by_role("group", name="Scores")).to_contain_text("wedding")
    get_button(first, "Remove happy").click()
    expect(first.get_by_role("combobox", name="Lexicon")).to_have_value("custom (edited)")
    expect(second.get_by_role("option", name="custom (edited)")).to_be_attached()
    expect(second.get_by_role("combobox", name="Lexicon")).to_have_value("empath")
