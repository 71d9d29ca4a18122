"""Browser test of the page that lists users."""

from playwright.sync_api import expect

from tests.browser.steps import click_button, create_first_admin, follow_link


def test_long_name_fits_phone_and_invitation_can_be_removed(installation, open_page):
    long_name = "W" * 80
    page = create_first_admin(open_page(), installation.serve(worker_count=0))
    page.set_viewport_size({"width": 320, "height": 640})
    follow_link(page, "Admin", "People")
    page.get_by_label("Name").fill(long_name)
    click_button(page, "Get a link")
    follow_link(page, "People")
    expect(page.get_by_role("rowheader", name=long_name)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    follow_link(page, long_name)
    click_button(page, "Remove the invitation")
    expect(page.get_by_role("rowheader")).to_have_text(["Head"])
