"""Browser test of API tokens and the Swagger UI reference page."""

import re

import requests
from playwright.sync_api import expect

from benchmarks.harness.installation import wait_until
from tests.browser.steps import (
    click_button,
    create_first_admin,
    find_contrast_violations,
    follow_link,
)


def test_token_authorizes_swagger_ui_requests_until_revoked(installation, open_page):
    page = open_page()
    create_first_admin(page, installation.serve())
    page.get_by_title("Your password and API tokens").click()
    follow_link(page, "API tokens")
    page.get_by_label("What is it for?").fill("Moodle")
    click_button(page, "Make a token")
    token = page.get_by_label("Your new token").input_value()

    def post_score_request():
        headers = {"Authorization": f"Bearer {token}"}
        return requests.post(
            f"{installation.url}/api/v1/score", json={"text": "Hi."}, headers=headers
        )

    wait_until(lambda: post_score_request().ok)
    requested_urls = []
    page.on("request", lambda request: requested_urls.append(request.url))
    follow_link(page, "API reference")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(token)
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    page.locator(".opblock-summary-description", has_text="Level a text").click()
    click_button(page, "Try it out")
    assert "language" not in page.locator("textarea.body-param__text").input_value()
    click_button(page, "Execute")
    expect(page.locator(".live-responses-table")).to_contain_text(re.compile(r'"level": "\w+'))
    page.locator(".opblock-get .opblock-summary-description").first.click()
    expect(page.locator(".opblock-get .parameter__in").first).to_be_visible()
    assert find_contrast_violations(page) == []
    assert all(url.startswith(installation.url) for url in requested_urls)

    page.goto(f"{installation.url}/tokens/")
    click_button(page, "Revoke Moodle")
    expect(page.get_by_role("status")).to_contain_text("Revoked")
    assert post_score_request().status_code == 401
