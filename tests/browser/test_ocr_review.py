"""Tests the script that keeps the highlights of doubtful words aligned during editing."""

from django.contrib.staticfiles import finders
from playwright.sync_api import expect

MARKUP = """<span id="doubtful-count"></span><button id="next-doubtful-word" hidden>Next</button>
<div id="ocr-highlights">The <mark>f0x</mark> saw the <mark>rivqer</mark>.</div>
<textarea id="id_text">The f0x saw the rivqer.</textarea>"""


def test_editing_moves_later_highlights_and_removes_corrected_ones(open_page):
    page = open_page()
    page.set_content(MARKUP)
    page.add_script_tag(path=finders.find("js/ocr-review.js"), type="module")
    page.click("#next-doubtful-word")
    page.keyboard.type("old fox")
    expect(page.locator("#ocr-highlights")).to_have_text("The old fox saw the rivqer.")
    expect(page.locator("mark")).to_have_text(["rivqer"])
    expect(page.locator("#doubtful-count")).to_have_text("1")
