"""End-to-end browser tests that start from an empty installation."""

import re

from playwright.sync_api import expect

from annotation.scales import ESL
from tests.browser.steps import (
    assert_accessible,
    click_button,
    create_first_admin,
    follow_link,
    invite_teacher,
    read_assigned_text,
)
from tests.support.corpus_archive import make_collection_zip, serve_content
from tests.support.factories import EASY_TEXT, HARD_TEXT, SAMPLE_TEXTS

LOW_LEVEL_PATTERN = re.compile("Beginner|Elementary")
PASTED_TEXT = f"The lighthouse keeper wrote this. {HARD_TEXT}"


def choose_inflated_level(displayed_text):
    """Return the level name two above the intended level of the sample in `displayed_text`."""
    sample_index = next(
        index for index, sample in enumerate(SAMPLE_TEXTS) if sample[-25:] in displayed_text
    )
    return ESL.levels[min(sample_index // 3 + 2, 5)].name


def test_score_rate_search_and_retrain_workflow(installation, open_page):
    admin_page = create_first_admin(open_page(), installation.serve())
    assert_accessible(admin_page)
    click_button(admin_page, "Add the sample texts")
    teacher_page = invite_teacher(admin_page, open_page())

    # 1. Paste one text and upload another.
    follow_link(teacher_page, "Level a text")
    teacher_page.get_by_label("Paste a text").fill(PASTED_TEXT)
    click_button(teacher_page, "Find the level")
    expect(teacher_page.locator(".effective-level")).to_contain_text("Advanced")
    expect(teacher_page.locator(".effective-level")).to_contain_text("Estimated by the model")
    assert_accessible(teacher_page)
    follow_link(teacher_page, "Level a text")
    file_content = f"Zoë’s diary.\r\n{EASY_TEXT}".encode("cp1252")
    teacher_page.locator("[type=file]").set_input_files(
        {"name": "Diary.txt", "mimeType": "text/plain", "buffer": file_content}
    )
    click_button(teacher_page, "Find the level")
    expect(teacher_page.locator(".effective-level")).to_contain_text(LOW_LEVEL_PATTERN)
    expect(teacher_page.locator("article")).to_contain_text("Zoë’s diary.")

    # 2. Rate all 20 texts blind.
    follow_link(teacher_page, "Rate")
    assigned_texts = []
    for rated_count in range(20):
        expect(teacher_page.locator("#progress")).to_contain_text(f"rated {rated_count} of 20")
        expect(teacher_page.locator("main")).not_to_contain_text("model")
        assigned_texts.append(read_assigned_text(teacher_page))
        click_button(teacher_page, choose_inflated_level(assigned_texts[-1]))
    expect(teacher_page.get_by_text("You have seen every text")).to_be_visible()
    assert len(set(assigned_texts)) == 20

    # 3. Search, and check the source of each level.
    follow_link(teacher_page, "Level a text")
    teacher_page.get_by_label("Paste a text").fill(f"{EASY_TEXT} We live in a lighthouse.")
    click_button(teacher_page, "Find the level")
    expect(teacher_page.locator(".effective-level")).to_contain_text(LOW_LEVEL_PATTERN)
    unrated_text_url = teacher_page.url
    follow_link(teacher_page, "Library")
    teacher_page.get_by_label("Keywords").fill("lighthouses")
    click_button(teacher_page, "Search")
    results = teacher_page.locator(".results > li")
    expect(results).to_have_count(2)
    expect(results.filter(has_text=LOW_LEVEL_PATTERN)).to_contain_text("Estimated by the model")
    teacher_page.get_by_label("Level", exact=True).select_option("Advanced")
    click_button(teacher_page, "Search")
    expect(results).to_have_count(1)
    expect(results).to_contain_text("Rated by teachers")
    assert_accessible(teacher_page)

    # 4. Retrain and activate. The unrated text's level shifts toward the school's ratings.
    follow_link(admin_page, "Admin")
    click_button(admin_page, "Retrain")
    expect(
        admin_page.get_by_role("row", name=re.compile(r"^Model 1 \d\.\d\d levels"))
    ).to_be_visible()
    assert_accessible(admin_page)
    click_button(admin_page, "Activate")
    expect(admin_page.get_by_text("The library’s levels are up to date.")).to_be_visible()
    teacher_page.goto(unrated_text_url)
    expect(teacher_page.locator(".effective-level")).to_contain_text("Intermediate")


def test_report_shows_missing_worker_and_updates_when_worker_starts(installation, open_page):
    page = create_first_admin(open_page(), installation.serve(worker_count=0))
    follow_link(page, "Level a text")
    page.get_by_label("Paste a text").fill(EASY_TEXT)
    click_button(page, "Find the level")
    expect(page.get_by_text("No worker is running")).to_be_visible()
    page.evaluate("window.neverReloaded = true")

    installation.start("worker")

    expect(page.locator(".effective-level")).to_contain_text(LOW_LEVEL_PATTERN)
    assert page.evaluate("window.neverReloaded")


def test_collection_download_populates_empty_library(installation, open_page):
    with serve_content(make_collection_zip()) as url:
        installation.environment["LEVELSHELF_COLLECTION_URL"] = url
        page = create_first_admin(open_page(), installation.serve())
        click_button(page, "Download OneStopEnglish")
        expect(page.locator("progress")).to_be_visible()
        expect(page.get_by_text("Publisher’s level")).to_have_count(6)
    expect(page.locator("progress")).to_have_count(0)
    follow_link(page, "Nature")
    expect(page.locator(".attribution")).to_contain_text("Vajjala")
    assert installation.get_status() == {
        "texts": 6,
        "scored": 6,
        "pending": 0,
        "failed": 0,
        "ratings": 0,
    }
