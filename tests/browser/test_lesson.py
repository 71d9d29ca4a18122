"""Browser tests of lesson preparation, against a server and a worker process."""

import docx
import pytest
from playwright.sync_api import expect

from benchmarks.harness import documents
from benchmarks.harness.installation import Installation
from tests.browser.steps import assert_accessible, click_button, create_first_admin, follow_link
from tests.support.factories import HARD_TEXT, RUSSIAN_TEXT


@pytest.fixture(scope="module")
def url_and_admin_cookies(browser, tmp_path_factory):
    """Yield the URL of an installation with scored sample texts, and its admin's cookies."""
    with Installation(tmp_path_factory.mktemp("lesson") / "data") as installation:
        page = create_first_admin(browser.new_page(), installation.serve())
        click_button(page, "Add the sample texts")
        expect(page.locator(".results > li", has_text="Estimated by the model")).to_have_count(18)
        yield installation.url, page.context.cookies()


@pytest.fixture
def page(url_and_admin_cookies, open_page):
    url, cookies = url_and_admin_cookies
    page = open_page()
    page.context.add_cookies(cookies)
    page.goto(url)
    return page


def upload_files(page, content_by_name):
    follow_link(page, "Level a text")
    page.get_by_label("Or drop files here").set_input_files(
        [
            {"name": name, "mimeType": "text/plain", "buffer": content}
            for name, content in content_by_name.items()
        ]
    )
    assert_accessible(page)
    click_button(page, "Find the level")


def test_search_report_and_handout_workflow(page, tmp_path):
    page.get_by_label("Level", exact=True).select_option("Lower Intermediate")
    page.get_by_label("Up to").select_option("Upper Intermediate")
    page.get_by_label("Topic").fill("adolescent insomnia")
    page.get_by_label("Grammar").select_option("present-perfect")
    click_button(page, "Search")
    expect(page.locator(".results h2").first).to_have_text("Why teenagers sleep late")
    assert_accessible(page)

    follow_link(page, "Why teenagers sleep late")
    page.wait_for_load_state()  # The class selector needs report.js and its imports.
    page.get_by_label("My class").dispatch_event("pointerdown")
    page.get_by_label("My class").select_option("Elementary")
    expect(page.get_by_role("heading", name="For a class at Elementary")).to_be_visible()
    expect(page.locator("article mark.grammar").first).to_be_visible()
    expect(page.get_by_role("heading", name="Same topic, easier")).to_be_visible()
    assert_accessible(page)
    selected_words = [
        checkbox.input_value() for checkbox in page.locator(".glossary-entries :checked").all()
    ]

    click_button(page, "Handout")
    expect(page.locator("tbody th")).to_have_count(len(selected_words))
    assert sorted(page.locator("tbody th").all_inner_texts()) == sorted(selected_words) != []
    assert_accessible(page)
    page.evaluate("addEventListener('beforeprint', () => document.body.dataset.printed = 'yes')")
    click_button(page, "Print")
    expect(page.locator("body")).to_have_attribute("data-printed", "yes")
    with page.expect_download() as download:
        follow_link(page, "Download for Word")
    download.value.save_as(tmp_path / "handout.docx")
    assert len(docx.Document(tmp_path / "handout.docx").tables[0].rows) == len(selected_words) + 1
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(0)


def test_word_panel_adds_to_glossary_and_corrects_level(page):
    body = f"😀 The hyenas slept near the muddy bank of the river. {HARD_TEXT}"
    upload_files(page, {"Hyenas.txt": body.encode()})
    panel, hyena_mark = page.get_by_role("dialog"), page.locator(".above-level", has_text="hyenas")
    page.get_by_label("My class").select_option("Elementary")
    click_button(page, "Show")
    expect(page.get_by_role("heading", name="For a class at Elementary")).to_be_visible()

    hyena_mark.click()
    panel.get_by_text("Correct its level").click()
    assert_accessible(page)
    panel.get_by_label("Level for the whole school").select_option("Beginner")
    click_button(page, "Save")
    expect(hyena_mark).to_have_count(0)
    expect(panel).to_contain_text("Corrected by your school")

    for key in ("Escape", *["ArrowRight"] * 5, "Enter"):
        page.keyboard.press(key)
    expect(panel.get_by_role("heading", level=2)).to_have_text("bank noun")
    panel.get_by_label("money").check()
    click_button(page, "Add to glossary")
    page.get_by_label("My class").select_option("Advanced")
    click_button(page, "Show")
    expect(page.get_by_role("heading", name="For a class at Advanced")).to_be_visible()
    expect(page.get_by_role("checkbox", name="bank")).to_be_checked()
    click_button(page, "Handout")
    expect(page.get_by_role("row", name="muddy")).to_contain_text("money")


def test_upload_edit_delete_and_restore_workflow(page):
    upload_files(
        page, {"Essay.pdf": documents.make_pdf(f"{HARD_TEXT} The end."), "Notes.pages": b"x"}
    )
    expect(page.locator(".results > li").first).to_contain_text("Estimated by the model")
    expect(page.locator(".results > li").last).to_contain_text("Not added")
    assert_accessible(page)
    follow_link(page, "Essay", "Edit")
    page.get_by_label("Tags").fill("Year 12")
    assert_accessible(page)
    click_button(page, "Save")
    click_button(page, "Delete")
    assert_accessible(page)
    click_button(page, "Restore Essay")
    follow_link(page, "year 12")
    expect(page.locator(".results h2")).to_have_text(["Essay"])


def test_russian_upload_is_scored_rated_and_searchable_by_lemma(page):
    upload_files(page, {"Ёжик.txt": RUSSIAN_TEXT.encode("cp1251")})
    expect(page.locator(".effective-level")).to_contain_text("Grade")
    expect(page.locator("article")).to_contain_text(RUSSIAN_TEXT)
    assert_accessible(page)

    follow_link(page, "Rate")
    expect(page.locator(".assignment-form article")).to_have_text(RUSSIAN_TEXT)
    assert_accessible(page)
    page.keyboard.press("0")
    expect(page.get_by_text("You have seen every text")).to_be_visible()

    follow_link(page, "Library")
    page.get_by_label("Keywords").fill("человек")
    click_button(page, "Search")
    expect(page.locator(".results mark")).to_have_text("Люди")
    expect(page.locator(".result-level")).to_contain_text("Grade 10")


def test_dropped_and_chosen_files_accumulate(page):
    def drop_file(target, name):
        transfer = page.evaluate_handle(
            """name => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([`The file ${name}.`], `${name}.txt`));
                return transfer;
            }""",
            name,
        )
        target.dispatch_event("drop", {"dataTransfer": transfer})

    follow_link(page, "Level a text")
    file_input = page.get_by_label("Or drop files here")
    drop_file(file_input, "first")
    drop_file(file_input, "removed")
    drop_file(page.get_by_label("Paste a text"), "second")
    file_input.set_input_files({"name": "third.txt", "mimeType": "text/plain", "buffer": b"Third."})
    page.get_by_role("button", name="Remove removed.txt").click()
    page.get_by_label("Keep it private").check()
    click_button(page, "Find the level")
    expect(page.locator(".results h2 a")).to_have_text(["first", "second", "third"])
