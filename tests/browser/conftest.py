"""Playwright fixtures."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSER_EXECUTABLES = ("chromium", "chromium-browser", "google-chrome")

expect.set_options(timeout=60_000)


# Not session-scoped: Django blocks database access while Playwright's event loop is running.
@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSER_EXECUTABLES)), None)
    if executable is None:
        pytest.skip("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser):
    """Yield a function that opens a page in a new browser context, with its own cookies.

    A JavaScript error or a content security policy violation fails the test.
    """
    contexts, errors = [], []

    def record_csp_violation(message):
        if "Content Security" in message.text:
            errors.append(message.text)

    def create_page():
        context = browser.new_context()
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", record_csp_violation)
        return page

    yield create_page
    for context in contexts:
        context.close()
    assert errors == []
