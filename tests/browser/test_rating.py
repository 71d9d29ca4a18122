"""Browser tests of the rating page and rating.js."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    PASSWORD,
    assert_accessible,
    click_button,
    create_first_admin,
    follow_link,
    read_assigned_text,
)


@pytest.fixture
def page(installation, open_page):
    page = create_first_admin(open_page(), installation.serve(worker_count=0))
    click_button(page, "Add the sample texts")
    follow_link(page, "Rate")
    page.wait_for_load_state()
    return page


def export_rated_levels(installation):
    lines = installation.run("export", "--format", "jsonl").stdout.splitlines()
    return sorted(json.loads(line)["level"] for line in lines)


def assert_rated_count(page, rated_count):
    expect(page.locator("#progress")).to_contain_text(f"rated {rated_count} of 18")


def test_keyboard_shortcuts_rate_skip_flag_and_correct(installation, page):
    assert_accessible(page)
    for rated_count, key in enumerate("126", start=1):
        third_text = read_assigned_text(page)
        page.keyboard.press(key)
        assert_rated_count(page, rated_count)
    fourth_text = read_assigned_text(page)

    with page.expect_navigation():
        page.keyboard.press("b")
    assert read_assigned_text(page) == third_text
    assert_accessible(page)
    with page.expect_navigation():
        page.keyboard.press("4")
    assert read_assigned_text(page) == fourth_text

    page.keyboard.press("s")
    page.keyboard.press("f")
    page.keyboard.type("1 line is missing")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".assignment-form:visible")).to_have_count(1)
    page.keyboard.press("f")
    page.keyboard.type("A typo")
    page.get_by_role("button", name="Advanced").click()

    follow_link(page, "Admin", "Moderation")
    expect(page.get_by_text("Broken, says Head: “1 line is missing”")).to_be_visible()
    expect(page.get_by_text("A note from Head: “A typo”")).to_be_visible()
    assert_accessible(page)
    for link_name in ("Ratings", "People", "Settings"):
        follow_link(page, link_name)
        assert_accessible(page)
    assert export_rated_levels(installation) == [
        "Advanced",
        "Beginner",
        "Elementary",
        "Intermediate",
    ]


def test_offline_answer_shows_next_text_and_is_saved_after_reconnect(installation, page):
    first_text = read_assigned_text(page)
    page.context.set_offline(True)
    page.keyboard.press("3")
    assert read_assigned_text(page) != first_text
    expect(page.get_by_text("Your last answer is not saved yet")).to_be_visible()

    page.context.set_offline(False)

    assert_rated_count(page, 1)
    assert export_rated_levels(installation) == ["Lower Intermediate"]


def test_answer_after_session_expiry_is_saved_at_sign_in(installation, page):
    page.context.clear_cookies()
    page.keyboard.press("5")
    expect(page.get_by_text("your answer will be saved")).to_be_visible()
    page.get_by_label("Name").fill("head")
    page.get_by_label("Password").fill(PASSWORD)
    click_button(page, "Sign in")

    assert_rated_count(page, 1)
    assert export_rated_levels(installation) == ["Upper Intermediate"]


def test_stale_answer_is_refused_with_note_kept_and_escape_closes_flag_box(installation, page):
    first_text = read_assigned_text(page)
    other_page = page.context.new_page()
    other_page.goto(page.url)
    other_page.keyboard.press("1")
    assert_rated_count(other_page, 1)

    page.keyboard.press("f")
    page.keyboard.type("A typo")
    page.keyboard.press("Escape")
    expect(page.locator("textarea:visible")).to_have_count(0)
    page.keyboard.press("6")

    expect(page.get_by_role("alert")).to_contain_text("perhaps on another device")
    expect(page.get_by_label("What is wrong with it?")).to_have_value("A typo")
    assert read_assigned_text(page) == first_text
    assert_accessible(page)
    assert export_rated_levels(installation) == ["Beginner"]


def test_double_click_rates_one_text(installation, page):
    page.get_by_role("button", name="Advanced").dblclick()
    follow_link(page, "Your ratings")
    expect(page.locator(".results > li")).to_have_count(1)
